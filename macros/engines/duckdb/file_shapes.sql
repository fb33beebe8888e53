{% macro duckdb__ingest_parquet_shapes(reader) %}
    {% if reader.options.format == 'avro' %}
        {% do return(dbt_ingest.duckdb_avro_shapes(reader)) %}
    {% endif %}
    {% set files = 'from ' ~ reader.files.to_read %}
    {% do dbt_ingest.duckdb_refuse_unopened(reader, files, 'read_parquet', reader.options.passed, 'Mend the cause') %}
    {% do return(dbt_ingest.duckdb_shapes(reader, files)) %}
{% endmacro %}


{# The shapes of these Parquet files. union_by_name would cast a bigint in one file to the double of another. #}
{% macro duckdb_shapes(reader, files_sql) %}
    {% set sql -%}
        select *, min(file) over (partition by shape) as first_file
        from (
            select
                {{ dbt_ingest.duckdb_file_sql('file_name') }} as file,
                list(
                    struct_pack(name, type, converted_type, logical_type, num_children, scale, precision)
                    order by column_id
                ) as shape,
                min(name) filter (precision > 38) as too_precise,
                {#- Before 2.0, a field without a type passes for an integer. So each of either kind is noted. #}
                string_agg(if(duckdb_type = 'INTEGER', 'i', 'n'), '' order by column_id)
                    filter (duckdb_type in ('INTEGER', '"NULL"')) as integers
            from parquet_schema({{ dbt_ingest.duckdb_paths_sql(files_sql) }})
            group by file_name
        )
    {%- endset %}
    {% set relation = dbt_ingest.stage_file_sql(reader, sql) %}

    {% set first_files -%}
        select file, too_precise, integers from {{ relation }} where file = first_file order by file
    {%- endset %}
    {% set shapes = [] %}
    {% for row in dbt_ingest.fetch_rows(first_files) %}
        {% if row.too_precise %}
            {% set problem = 'has over 38 digits in "' ~ row.too_precise ~ '", which DuckDB would round.' %}
            {% do dbt_ingest.refuse_file(reader, row.file, problem, 'Have that column written as text') %}
        {% endif %}
        {% set files -%}
            from {{ relation }} where first_file = {{ dbt_ingest.literal(row.file) }}
        {%- endset %}
        {% set rows = dbt_ingest.duckdb_rows_sql('read_parquet', files, reader.options.passed, '__ingest_file') %}
        {% set columns = dbt_ingest.query_columns(rows)[:-1] %}
        {% if 'n' in (row.integers or '') %}
            {% set columns = dbt_ingest.duckdb_with_null_types(columns, row.integers) %}
        {% endif %}
        {% do shapes.append({'file': row.file, 'columns': columns, 'rows': rows}) %}
    {% endfor %}
    {% do return(shapes) %}
{% endmacro %}


{# The columns with the type "NULL" for each integer, at any depth, that has an n in `integers`. #}
{% macro duckdb_with_null_types(columns, integers) %}
    {% set seen = namespace(count=0) %}
    {% set retyped = [] %}
    {% for column in columns %}
        {% set type = column.type %}
        {% if column.family == 'null' %}
            {% set type = '"NULL"' %}
        {% endif %}
        {% set tokens = [] %}
        {% for token in modules.re.findall('(?s)"[^"]*"|\\w+|.', type) %}
            {% if token in ('INTEGER', '"NULL"') and integers[seen.count:].startswith('n') %}
                {% do tokens.append('"NULL"') %}
            {% else %}
                {% do tokens.append(token) %}
            {% endif %}
            {% if token in ('INTEGER', '"NULL"') %}
                {% set seen.count = seen.count + 1 %}
            {% endif %}
        {% endfor %}
        {% do retyped.append(dbt_ingest.column(column.name, ''.join(tokens))) %}
    {% endfor %}
    {% do return(retyped) %}
{% endmacro %}
