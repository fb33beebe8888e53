{# union_by_name would cast a bigint in one file to the double of another. #}
{% macro duckdb__ingest_parquet_shapes(reader) %}
    {% set reader, planned = 'read_' ~ reader.spec.format, reader.files.to_read %}
    {% do dbt_ingest.duckdb_refuse_unopened(reader, 'from ' ~ planned, reader, reader.spec.passed) %}
    {% set sql -%}
        select file, min(file) over (partition by shape) as first_file, shape is null as cut
        from (
            {%- if reader.spec.format == 'avro' %}
            {#- The header is the schema and then 16 bytes that end each block. The reader accepts a cut file. #}
            select file, nullif(split_part(head, '00' || hex(content[-16:]), 1), head) as shape
            from (select *, hex(content[:1000000]) as head from ({{ dbt_ingest.duckdb_contents_sql(planned) }}))
            {%- else %}
            select {{ dbt_ingest.duckdb_file_sql('file_name') }} as file, list(
                (name, type, converted_type, logical_type, num_children, scale, precision) order by column_id) as shape
            from parquet_schema({{ dbt_ingest.duckdb_paths_sql('from ' ~ planned) }})
            group by file_name
            {%- endif %}
        )
    {%- endset %}
    {% set relation, shapes = dbt_ingest.stage_file_sql(reader, sql), [] %}
    {% for row in dbt_ingest.fetch_rows('from ' ~ relation ~ ' where file = first_file order by file') %}
        {% if row.cut %}
            {% do dbt_ingest.refuse_file(reader, row.file, 'is cut short.', 'Wait until it is complete') %}
        {% endif %}
        {% set files = 'from %s where first_file = %s' % (relation, dbt_ingest.literal(row.file)) %}
        {% set rows = dbt_ingest.duckdb_rows_sql(reader, files, reader.spec.passed, '__ingest_file') %}
        {% do shapes.append({'file': row.file, 'rows': rows}) %}
    {% endfor %}
    {% do return(shapes) %}
{% endmacro %}
