{# On Spark only a view can give a reader options, so files are read through temporary views. #}

{# A preview has no end at which to drop tables. #}
{% macro spark__ingest_stage_file_sql(reader, name, sql) %}
    {% if reader.spec.trial != 'preview' %}
        {% do return(dbt_ingest.create_scratch(reader.spec, name, sql)) %}
    {% endif %}
    {% set view = dbt_ingest.spark_view_name(reader, sql) %}
    {% set create -%}
        create or replace temporary view {{ view }} as
        {{ sql }}
    {%- endset %}
    {% do dbt_ingest.run_sql(create) %}
    {% do return(view) %}
{% endmacro %}


{# Views last for the session, so one of the same `content` has the same name. #}
{% macro spark_view_name(reader, content) %}
    {% do return('_ingest_files_' ~ local_md5(reader.spec.name ~ reader.spec.target ~ content)[:20]) %}
{% endmacro %}


{% macro spark_reader_view_sql(view, format, options, columns=none) -%}
    create or replace temporary view {{ view }}{% if columns %} ({{ columns }}){% endif %}
    using {{ format }}
    options (
        {%- for name, value in options.items() %}
        {{ dbt_ingest.quoted(name) }} {{ dbt_ingest.literal(value) }}{% if not loop.last %},{% endif %}
        {%- endfor %}
    )
{%- endmacro %}


{# A view of these `files`, which are sorted. #}
{% macro spark_files_view(reader, format, files, options={}, columns=none) %}
    {% set options = dict(options, recursiveFileLookup=true, path=dbt_ingest.spark_glob_of(files)) %}
    {% set view = dbt_ingest.spark_view_name(reader, [format, options, columns]) %}
    {% do dbt_ingest.run_sql(dbt_ingest.spark_reader_view_sql(view, format, options, columns)) %}
    {% do return(view) %}
{% endmacro %}


{# A view takes one path. Hadoop drops escapes inside braces, so a special character is matched by ? there. #}
{% macro spark_glob_of(files) %}
    {% set folder = dbt_ingest.shared_folder(files[0], files[-1]) %}
    {% set names = [] %}
    {% for file in files %}
        {% do names.append(modules.re.sub('[\\\\*\\[\\]{},]', '?', file[folder | length:])) %}
    {% endfor %}
    {% if names | length == 1 %}
        {% do return(dbt_ingest.spark_plain_path(folder) ~ names[0]) %}
    {% endif %}
    {% do return(dbt_ingest.spark_plain_path(folder) ~ '{' ~ names | join(',') ~ '}') %}
{% endmacro %}


{# The deepest folder that holds both files, with its last slash. #}
{% macro shared_folder(first, last) %}
    {% set shared = namespace(folder='') %}
    {% for name in first.split('/')[:-1] %}
        {% if not last.startswith(shared.folder ~ name ~ '/') %}
            {% do return(shared.folder) %}
        {% endif %}
        {% set shared.folder = shared.folder ~ name ~ '/' %}
    {% endfor %}
    {% do return(shared.folder) %}
{% endmacro %}


{% macro spark_plain_path(path) %}
    {% do return(modules.re.sub('([\\\\*?\\[\\]{},])', '\\\\\\1', path)) %}
{% endmacro %}


{% macro spark_file_names(files) %}
    {% set sql -%}
        select file from {{ files }} as files order by file
    {%- endset %}
    {% do return(dbt_ingest.fetch_rows(sql) | map(attribute='file') | list) %}
{% endmacro %}


{# A file's name, from the listing's `path` or else from the row being read. #}
{% macro spark_file_sql(path=none) %}
    {% set path = path or dbt_ingest.file_hooks().url_decoded_sql('input_file_name()') %}
    {% do return(dbt_ingest.replace_pattern_sql(path, '^file:/+', '/')) %}
{% endmacro %}


{# A view of what is at the path, or none. Spark raises for a missing path, and only a SQL script can catch that. #}
{% macro spark_listing(reader, path, recursive=false) %}
    {% set view = dbt_ingest.spark_view_name(reader, [path, recursive]) %}
    {% set options = {'recursiveFileLookup': recursive, 'path': dbt_ingest.spark_plain_path(path)} %}
    {% set script -%}
        begin
            declare exit handler for PATH_NOT_FOUND select 0 as found;
            {{ dbt_ingest.spark_reader_view_sql(view, 'binaryFile', options) }};
            select 1 as found;
        end
    {%- endset %}
    {% if not dbt_ingest.fetch_row(script).found %}
        {% do return(none) %}
    {% endif %}
    {% do return(view) %}
{% endmacro %}
