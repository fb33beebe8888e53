{# union_by_name would cast a bigint in one file to the double of another. #}
{% macro duckdb__ingest_parquet_shapes(reader) %}
    {% set options = reader.options %}
    {% set function = 'read_' ~ options.format %}
    {% do dbt_ingest.duckdb_refuse_unopened(reader, 'from ' ~ reader.files.to_read, function, options.passed) %}
    {% set sql -%}
        select file, min(file) over (partition by shape) as first_file, shape is null as cut
        from ({{ dbt_ingest.duckdb_file_schemas_sql(options.format, reader.files.to_read) }})
    {%- endset %}
    {% set relation = dbt_ingest.stage_file_sql(reader, sql) %}

    {% set first_files -%}
        from {{ relation }} where file = first_file order by file
    {%- endset %}
    {% set shapes = [] %}
    {% for row in dbt_ingest.fetch_rows(first_files) %}
        {% if row.cut %}
            {% do dbt_ingest.refuse_file(reader, row.file, 'is cut short.', 'Wait until it is complete') %}
        {% endif %}
        {% set files -%}
            from {{ relation }} where first_file = {{ dbt_ingest.literal(row.file) }}
        {%- endset %}
        {% set rows = dbt_ingest.duckdb_rows_sql(function, files, options.passed, '__ingest_file') %}
        {% do shapes.append({'file': row.file, 'rows': rows}) %}
    {% endfor %}
    {% do return(shapes) %}
{% endmacro %}


{# Each file with its schema as `shape`, which is NULL if the file is cut short. #}
{% macro duckdb_file_schemas_sql(format, files) -%}
    {% if format == 'avro' -%}
        {# The header is the schema and then 16 bytes that end each block. The reader accepts a cut file. -#}
        select file, nullif(split_part(head, '00' || hex(content[-16:]), 1), head) as shape
        from (select *, hex(content[:1000000]) as head from ({{ dbt_ingest.duckdb_contents_sql(files) }}))
    {%- else -%}
        select
            {{ dbt_ingest.duckdb_file_sql('file_name') }} as file,
            list((name, type, converted_type, logical_type, num_children, scale, precision) order by column_id) as shape
        from parquet_schema({{ dbt_ingest.duckdb_paths_sql('from ' ~ files) }})
        group by file_name
    {%- endif %}
{%- endmacro %}
