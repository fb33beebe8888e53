{#
    Refuses the first file that `function` cannot open. Jinja cannot catch an error, and many name no file, but
    json_serialize_plan returns that of binding a query.
#}
{% macro duckdb_refuse_unopened(reader, files_sql, function, options, fix) %}
    {% set sql -%}
        select file, json_serialize_plan(concat(
            'select __ingest_opened from {{ function }}(''',
            replace({{ dbt_ingest.duckdb_path_sql() }}, '''', ''''''),
            '''', {{ dbt_ingest.literal(dbt_ingest.duckdb_options_sql(options)) }}, ')'
        )) ->> 'error_message' as error
        from ({{ files_sql }})
    {%- endset %}
    {# Faults of single lines are left to the read itself. #}
    {% set is_unopened = "not regexp_matches(error, '__ingest_opened|^CSV Error|^Error when sniffing')" %}
    {% set found = dbt_ingest.first_file(sql, is_unopened) %}
    {% if found and 'encodings extension' in found.error %}
        {% set fix -%}
            Check the option encoding, and add `extensions: [encodings]` to the target in profiles.yml.
            If the driver of dbt 2 cannot load that, run this model with dbt 1
        {%- endset %}
        {% do dbt_ingest.refuse_file(reader, found.file, 'has an encoding that DuckDB does not know.', fix) %}
    {% elif found %}
        {% do dbt_ingest.refuse_file(reader, found.file, 'cannot be read: ' ~ found.error.split('\n')[0] ~ '.', fix) %}
    {% endif %}
{% endmacro %}


{# Damage inside a Parquet file shows only when its rows are read. #}
{% macro duckdb__ingest_try_each_file(reader) %}
    {% set options = reader.options %}
    {% if options.format != 'parquet' %}
        {% do return(none) %}
    {% endif %}
    {# This refuses, by name, the files that cannot even be opened. #}
    {% do dbt_ingest.duckdb__ingest_parquet_shapes(reader) %}
    {% for row in dbt_ingest.fetch_rows('from ' ~ reader.files.to_read ~ ' order by file') %}
        {% do log(reader.spec.name ~ ': the last load failed, so checking ' ~ row.file, info=true) %}
        {% set file = 'select ' ~ dbt_ingest.literal(row.file) ~ ' as file' %}
        {% set sql -%}
            select max(hash(file_rows))::varchar
            from ({{ dbt_ingest.duckdb_rows_sql('read_parquet', file, options.passed) }}) as file_rows
        {%- endset %}
        {% do dbt_ingest.fetch_row(sql) %}
    {% endfor %}
{% endmacro %}
