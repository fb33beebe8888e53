{# The `columns`, `good` and `bad` of `read_files`. A column with a declared type is first read as text. #}
{% macro rows_of_parts(reader, parts, found, declared) %}
    {% set engine = dbt_ingest.engine() %}
    {% set raw = [] %}
    {% set typed = [] %}
    {% for column in found %}
        {% if column.id in dbt_ingest.ids_of(declared) %}
            {% do raw.append(dbt_ingest.column(column.name, engine.text_type)) %}
            {% do typed.append(dbt_ingest.columns_by_id(declared)[column.id]) %}
        {% else %}
            {% do raw.append(column) %}
            {% do typed.append(column) %}
        {% endif %}
    {% endfor %}
    {% set read = typed + [dbt_ingest.file_name_column()] %}
    {% set columns = read + [dbt_ingest.column('_ingest_loaded_at', engine.timestamp_type)] %}
    {% if not parts %}
        {% do return({'columns': columns, 'good': dbt_ingest.no_rows_sql(columns), 'bad': none}) %}
    {% endif %}

    {% set records = '(' ~ dbt_ingest.united_parts_sql(parts, raw, declared) ~ ')' %}
    {% if reader.options.format == 'json' or not engine.cheap_scans %}
        {% set records = dbt_ingest.stage_file_sql(reader, records) %}
    {% endif %}
    {% if declared %}
        {% set records = dbt_ingest.typed_records(reader, records, typed, declared) %}
    {% endif %}
    {% set bad = none %}
    {% set may_be_bad = declared or reader.options.format not in ('parquet', 'avro') %}
    {% if may_be_bad and dbt_ingest.has_rows(records ~ ' as records where __ingest_error is not null') %}
        {% set bad = dbt_ingest.bad_lines_sql(records, parts[0].origins) %}
    {% endif %}
    {% set good -%}
        (
            select
                {{ dbt_ingest.columns_sql(read) }},
                {{ dbt_ingest.time_literal(reader.spec.started_at) }} as _ingest_loaded_at
            from {{ records }} as records
            where __ingest_error is null
        )
    {%- endset %}
    {% do return({'columns': columns, 'good': good, 'bad': bad}) %}
{% endmacro %}


{% macro united_parts_sql(parts, columns, declared) %}
    {%- set text = dbt_ingest.engine().text_type %}
    {%- for part in parts %}
        {%- set fields = dbt_ingest.columns_by_id(part.fields) %}
        {{ 'union all' if not loop.first }}
        select
            {%- for column in columns %}
            {{ dbt_ingest.field_value_sql(fields.get(column.id), column) }} as {{ column.quoted }},
            {%- endfor %}
            {%- for column in declared %}
            {% if column.id in fields %}{{ fields[column.id].is_typed }}{% else %}false{% endif %}
                as {{ dbt_ingest.typed_flag(column) }},
            {%- endfor %}
            cast({{ part.place }} as bigint) as __ingest_place,
            cast({{ part.text }} as {{ text }}) as __ingest_text,
            cast({{ part.error }} as {{ text }}) as __ingest_error,
            {{ part.foreign }} as __ingest_foreign,
            file as _ingest_file
        from ({{ part.rows }}) as records
    {%- endfor %}
{% endmacro %}


{% macro field_value_sql(field, column) -%}
    {% if not field -%}
        cast(null as {{ column.type }})
    {%- elif column.family == 'text' and field.family != 'text' -%}
        {{ dbt_ingest.text_sql(field.value, field) }}
    {%- else -%}
        cast({{ field.value }} as {{ column.type }})
    {%- endif %}
{%- endmacro %}


{# A select of the records that cannot be read. #}
{% macro bad_lines_sql(records, origins) -%}
    {% if origins -%}
        select
            _ingest_file,
            min(origins.line) as _ingest_line,
            {{ dbt_ingest.file_hooks().joined_lines_sql('origins.text', 'origins.line') }} as _ingest_text,
            __ingest_error
        from {{ records }} as records
        left join ({{ origins }}) as origins on _ingest_file = origins.file and __ingest_place = origins.place
        where __ingest_error is not null
        group by _ingest_file, __ingest_place, __ingest_error
    {%- else -%}
        select _ingest_file, __ingest_place as _ingest_line, __ingest_text as _ingest_text, __ingest_error
        from {{ records }} as records
        where __ingest_error is not null
    {%- endif %}
{%- endmacro %}
