{# `Order ID ` becomes order_id. The characters that go are those that Delta forbids in a name. #}
{% macro field_name(text) %}
    {% do return(modules.re.split('[\\s,;{}()=\ufeff]+', (text or '') | lower) | select | join('_')) %}
{% endmacro %}


{# The column names for a file's headings. #}
{% macro field_names(reader, file, headings) %}
    {% set names = [] %}
    {% for heading in headings %}
        {% set name = dbt_ingest.field_name(heading) or 'column_' ~ loop.index %}
        {% if name in names %}
            {% set message -%}
                {{ file }} has two columns of one name. Rename one
                {%- if reader.options.format in ('csv', 'xlsx') %}, or name all with the option names{% endif %}.
            {%- endset %}
            {% do dbt_ingest.fail(reader.spec.name, 'duplicate_column', message, {'name': name}) %}
        {% endif %}
        {% do names.append(name) %}
    {% endfor %}
    {% do return(names) %}
{% endmacro %}


{# The option `types`, in the engine's spelling. #}
{% macro declared_file_columns(reader) %}
    {% if not reader.options.types %}
        {% do return([]) %}
    {% endif %}
    {% set hooks = dbt_ingest.file_hooks() %}
    {% set sql -%}
        select
            {%- for name, type in reader.options.types %}
            cast(null as {{ hooks.type(type) }}) as {{ dbt_ingest.quoted(dbt_ingest.field_name(name)) }}
            {{- ',' if not loop.last }}
            {%- endfor %}
    {%- endset %}
    {% do return(dbt_ingest.query_columns(sql)) %}
{% endmacro %}


{# An export of another file_load model keeps its lineage, under other names. #}
{% macro with_unreserved_names(reader, part) %}
    {% set fields = [] %}
    {% for field in part.fields %}
        {% if field.id.startswith('__ingest_') %}
            {% set message -%}
                {{ part.file or 'a file' }} has the column "{{ field.name }}", a name that dbt_ingest reserves.
                Rename it, or exclude the file.
            {%- endset %}
            {% do dbt_ingest.fail(reader.spec.name, 'reserved_name', message) %}
        {% elif field.id in ('_ingest_file', '_ingest_loaded_at') %}
            {% do fields.append(dbt_ingest.renamed_field(field, '_source' ~ field.id, field.value)) %}
        {% else %}
            {% do fields.append(field) %}
        {% endif %}
    {% endfor %}
    {% do return(dict(part, fields=fields)) %}
{% endmacro %}


{# Every column that any file has had, so that the model sees the same whichever files arrive together. #}
{% macro merged_file_columns(reader, parts, prior, declared) %}
    {% set columns = {} %}
    {% for name, type in prior.get('file_columns', []) %}
        {% do columns.update({name: dbt_ingest.column(name, type)}) %}
    {% endfor %}
    {% for part in parts %}
        {% for field in part.fields if field.family != 'null' %}
            {% set known = columns.get(field.id) %}
            {% if not known %}
                {% set type = field.type %}
            {% elif dbt_ingest.find_column(declared, field.name) %}
                {% set type = dbt_ingest.engine().text_type %}
            {% else %}
                {% set type = dbt_ingest.common_file_type(reader.spec.name, part.file, known, field) %}
            {% endif %}
            {% do columns.update({field.id: dbt_ingest.column(field.name, type)}) %}
        {% endfor %}
    {% endfor %}
    {% do return(columns.values() | list) %}
{% endmacro %}


{% macro common_file_type(name, file, known, field) %}
    {% set type = dbt_ingest.common_type(known, field) %}
    {% if not type %}
        {% set message -%}
            "{{ field.name }}" is {{ field.type }} in {{ file }} and {{ known.type }} in other files. No type holds
            both without loss, so nothing was changed. Declare one with the option types, or exclude the file.
        {%- endset %}
        {% do dbt_ingest.fail(name, 'type_conflict', message) %}
    {% endif %}
    {% do return(type) %}
{% endmacro %}


{# Reports a file whose header lacks columns that earlier files had. JSON has no header to go by. #}
{% macro compare_file_columns(reader, parts, prior) %}
    {% set spec = reader.spec %}
    {% set seen = prior.get('headings', []) | list %}
    {% set reported = prior.get('lacking', []) | list %}
    {% set present_now = [] %}
    {% for part in parts if part.file %}
        {% set names = part.fields | map(attribute='id') | list %}
        {% set present = names | list %}
        {% for line in dbt_ingest.name_lines(reader.renames, seen + names) if line | select('in', names) | list %}
            {% do present.extend(line) %}
        {% endfor %}
        {% set lacking = seen | reject('in', present) | list %}
        {# The first file may have had no header, so the names may be those of a row. #}
        {% set problem = part.file ~ ' lacks ' ~ dbt_ingest.counted(lacking | length, 'column') ~ ' of other files.' %}
        {% set values = {'lacking': lacking | join(', ')} %}
        {% if seen and lacking == seen %}
            {% set fix = 'If it has no header or belongs elsewhere, mend or exclude it.' %}
            {% do dbt_ingest.guard(spec, 'other_columns', problem, fix, dict(values, header=names | join(', '))) %}
        {% elif lacking and spec.settings.on_schema_change == 'fail' %}
            {% set message = 'on_schema_change is fail, and ' ~ problem ~ ' Mend or exclude it.' %}
            {% do dbt_ingest.fail(spec.name, 'schema_change', message, values) %}
        {% elif lacking | reject('in', reported) | list %}
            {% set message = part.file ~ ' lacks the columns ' ~ values.lacking ~ ', which other files have.' %}
            {% do dbt_ingest.warn(spec.name, message ~ ' Its rows hold NULL there.') %}
        {% endif %}
        {% do present_now.extend(present) %}
        {% do reported.extend(lacking | reject('in', reported) | list) %}
        {% do seen.extend(names | reject('in', seen) | list) %}
    {% endfor %}

    {% set lost = seen | reject('in', present_now) | list %}
    {% if not present_now %}
        {% set lost = (prior.lost_headings or []) | reject('in', reader.renames | map('first') | list) | list %}
    {% endif %}
    {% do return({'headings': seen, 'lacking': reported, 'lost_headings': lost or none}) %}
{% endmacro %}


{# Folders named key=value become text fields. #}
{% macro partition_fields(reader) %}
    {% set sql -%}
        select distinct {{ dbt_ingest.replace_pattern_sql('file', '([^/=]*=)[^/]*/|[^/]*/?', '\\1') }} as shape
        from {{ reader.files.to_read }} as planned
        where file like '%=%/%'
        order by 1
    {%- endset %}
    {% set keys = {} %}
    {% for row in dbt_ingest.fetch_rows(sql) %}
        {% for key in modules.re.findall('([^=]+)=', row.shape) %}
            {% do keys.update({dbt_ingest.field_name(key): key}) %}
        {% endfor %}
    {% endfor %}
    {% set fields = [] %}
    {% for name, key in keys.items() %}
        {% set pattern = '(?i)(?:^|/)' ~ dbt_ingest.pattern_literal(key) ~ '=([^/]*)/' %}
        {% set written = dbt_ingest.pattern_group_sql('file', pattern) %}
        {% set value -%}
            nullif(nullif(nullif({{ written }}, ''), 'NULL'), '__HIVE_DEFAULT_PARTITION__')
        {%- endset %}
        {% do fields.append(dbt_ingest.file_field(name, dbt_ingest.file_hooks().url_decoded_sql(value))) %}
    {% endfor %}
    {% do return(fields) %}
{% endmacro %}
