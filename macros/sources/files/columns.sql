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
            {% do dbt_ingest.fail(reader.name, 'UNNAMED', file ~ ' has two columns that are both named "' ~ name ~ '". Rename one'
                ~ (', or name all with the option names.' if reader.spec.format in ('csv', 'xlsx') else '.')) %}
        {% endif %}
        {% do names.append(name) %}
    {% endfor %}
    {% do return(names) %}
{% endmacro %}


{% macro text_field(name, value) %}
    {% do return(dict(dbt_ingest.column(name, dbt_ingest.engine().text_type), value=value)) %}
{% endmacro %}


{# The option `types`, in the engine's spelling. #}
{% macro declared_file_columns(reader) %}
    {% set items = [] %}
    {% for name, type in reader.spec.types.items() %}
        {% do items.append('cast(null as %s) as %s'
            % (dbt_ingest.file_reader().type(type), dbt_ingest.quoted(dbt_ingest.field_name(name)))) %}
    {% endfor %}
    {% do return(dbt_ingest.query_columns('select ' ~ items | join(', ')) if items else []) %}
{% endmacro %}


{# Every column that any file has had, so that the model sees the same whichever files arrive together. #}
{% macro merged_file_columns(reader, parts, prior, declared) %}
    {% set text_type = dbt_ingest.engine().text_type %}
    {% set columns = {} %}
    {% for name, type in prior.get('file_columns', []) %}
        {% do columns.update({name: dbt_ingest.column(name, type)}) %}
    {% endfor %}
    {% for part in parts %}
        {% for field in part.fields %}
            {% if field.id.startswith('__ingest_') %}
                {% do dbt_ingest.fail(reader.name, 'UNNAMED', (part.file or 'a file') ~ ' has the column "' ~ field.name
                    ~ '", a name that dbt_ingest reserves. Rename it, or exclude the file.') %}
            {% elif field.id in ('_ingest_file', '_ingest_loaded_at') %}
                {# An export of another file_load model keeps its lineage under these names. #}
                {% do field.update(dbt_ingest.column('_source' ~ field.id, field.type)) %}
            {% endif %}
            {% set known = columns.get(field.id) %}
            {% set type = field.type if not known else text_type if dbt_ingest.find_column(declared, field.name)
                else dbt_ingest.common_type(known, field) %}
            {% if not type %}
                {% do dbt_ingest.fail(reader.name, 'UNNAMED', '"' ~ field.name ~ '" is ' ~ field.type ~ ' in ' ~ part.file ~ ' and '
                    ~ known.type ~ ' in other files. No type holds both without loss, so nothing was changed.'
                    ~ ' Declare one with the option types, or exclude the file.') %}
            {% endif %}
            {% if known or field.family != 'null' %}
                {% do columns.update({field.id: dbt_ingest.column(field.name, type)}) %}
            {% endif %}
        {% endfor %}
    {% endfor %}
    {% do return(columns.values() | list) %}
{% endmacro %}


{# Reports a file whose header lacks columns that earlier files had. JSON has no header to go by. #}
{% macro compare_file_columns(reader, parts, prior) %}
    {% set seen = prior.get('headings', []) | list %}
    {% set reported = prior.get('lacking', []) | list %}
    {% for part in parts if part.file %}
        {% set names = part.fields | map(attribute='id') | list %}
        {% set lacking = seen | reject('in', names) | list %}
        {% for line in dbt_ingest.name_lines(reader.renames, seen + names) if line | select('in', names) | list %}
            {% for name in line if name in lacking %}
                {% do lacking.remove(name) %}
            {% endfor %}
        {% endfor %}
        {% set problem = part.file ~ ' lacks the columns ' ~ lacking | join(', ') ~ ', which other files have.' %}
        {% if seen and lacking == seen %}
            {% do dbt_ingest.guard(reader, 'UNNAMED', problem ~ ' It has ' ~ names | join(', ') ~ '.',
                'If it has no header or belongs elsewhere, mend or exclude it.') %}
        {% elif lacking and reader.settings.on_schema_change == 'fail' %}
            {% do dbt_ingest.fail(reader.name, 'UNNAMED', 'on_schema_change is fail, and ' ~ problem ~ ' Mend or exclude it.') %}
        {% elif lacking | reject('in', reported) | list %}
            {% do dbt_ingest.warn(reader.name, problem ~ ' Its rows hold NULL there.') %}
        {% endif %}
        {% do reported.extend(lacking | reject('in', reported) | list) %}
        {% do seen.extend(names | reject('in', seen) | list) %}
    {% endfor %}
    {% do return({'headings': seen, 'lacking': reported}) %}
{% endmacro %}


{# Folders named key=value become text fields, unless the file has that column itself. #}
{% macro add_partition_fields(reader, parts) %}
    {% set keys = {} %}
    {% set shape = dbt_ingest.replace_pattern_sql('file', '([^/=]*=)[^/]*/|[^/]*/?', '\\1') %}
    {% for row in dbt_ingest.fetch_rows("select distinct %s as shape from %s as planned where file like '%%=%%/%%'"
        % (shape, reader.files.to_read) ~ ' order by 1') %}
        {% for key in modules.re.findall('([^=]+)=', row.shape) %}
            {% do keys.update({dbt_ingest.field_name(key): key}) %}
        {% endfor %}
    {% endfor %}
    {% for name, key in keys.items() %}
        {% set value = dbt_ingest.pattern_group_sql('file', '(?i)(?:^|/)%s=([^/]*)/' % modules.re.escape(key)) %}
        {% set value = dbt_ingest.file_reader().url_decoded_sql(
            "nullif(nullif(nullif(%s, ''), 'NULL'), '__HIVE_DEFAULT_PARTITION__')" % value) %}
        {% for part in parts if not dbt_ingest.find_column(part.fields, name) %}
            {% do part.fields.append(dbt_ingest.text_field(name, value)) %}
        {% endfor %}
    {% endfor %}
{% endmacro %}
