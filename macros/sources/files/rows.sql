{# The `columns`, `good` and `bad` of `read_files`. A column with a declared type is first read as text. #}
{% macro rows_of_parts(reader, parts, found) %}
    {% set engine = dbt_ingest.engine() %}
    {% set raw = [] %}
    {% set typed = [] %}
    {% for column in found %}
        {% set declared = reader.file_types | selectattr('id', 'eq', column.id) | first %}
        {% if declared %}
            {% do raw.append(dbt_ingest.column(column.name, engine.text_type)) %}
            {% do typed.append(declared) %}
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

    {% set records = '(' ~ dbt_ingest.united_parts_sql(parts, raw) ~ ')' %}
    {% if reader.options.format == 'json' or not engine.cheap_scans %}
        {% set records = dbt_ingest.stage_file_sql(reader, records) %}
    {% endif %}
    {% if reader.file_types %}
        {% set records = dbt_ingest.typed_records(reader, records, typed, reader.file_types) %}
    {% endif %}
    {% set bad = none %}
    {% if reader.file_types or 'notes' in parts[0] %}
        {% set bad = dbt_ingest.bad_lines_sql(reader, records) %}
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


{% macro united_parts_sql(parts, columns) %}
    {%- set text = dbt_ingest.engine().text_type %}
    {%- set note_types = {
        'line': 'bigint',
        'position': 'bigint',
        'spans': 'boolean',
        'error': text,
        'text': text,
        'total': 'boolean',
        'foreign': 'boolean'
    } %}
    {%- for part in parts %}
        {%- set notes = part.get('notes', {}) %}
        {{ 'union all' if not loop.first }}
        select
            {%- for column in columns %}
            {%- set field = part.fields | selectattr('id', 'eq', column.id) | first %}
            {%- if not field %}
            cast(null as {{ column.type }})
            {%- elif column.family == 'text' and field.family != 'text' %}
            {{ dbt_ingest.text_sql(field.value, field) }}
            {%- else %}
            cast({{ field.value }} as {{ column.type }})
            {%- endif %} as {{ column.quoted }},
            {%- endfor %}
            {%- for note, type in note_types.items() %}
            cast({{ notes.get(note, 'null') }} as {{ type }}) as __ingest_{{ note }},
            {%- endfor %}
            file as _ingest_file
        from ({{ part.rows }}) as records
    {%- endfor %}
{% endmacro %}


{# A select of the records that cannot be read, or none. Warns of a total among the others. #}
{% macro bad_lines_sql(reader, records) %}
    {% set total = '__ingest_total and __ingest_error is null' %}
    {% set found = dbt_ingest.tally(records ~ ' as records', {'bad': '__ingest_error is not null', 'total': total}) %}
    {% if found.total %}
        {% set problem -%}
            has a row that looks like a total. Such rows are loaded, so sums may double.
            Set the option total_rows to 'quarantine' or 'load'.
        {%- endset %}
        {% call dbt_ingest.report_file(reader, problem) %}
            select _ingest_file as file from {{ records }} as records where {{ total }}
        {% endcall %}
    {% endif %}
    {% if not found.bad %}
        {% do return(none) %}
    {% elif reader.options.format == 'csv' %}
        {% do return(dbt_ingest.located_csv_lines_sql(reader, records)) %}
    {% endif %}
    select _ingest_file, __ingest_line as _ingest_line, __ingest_text as _ingest_text, __ingest_error
    from {{ records }} as records
    where __ingest_error is not null
{% endmacro %}
