{#
    Workbooks and Avro files are read by the plugin in src/dbt_ingest/plugin. DuckDB hands it each file's bytes, and it
    answers with the `path` of a Parquet file of their rows, or with a `problem`. Those files go once they are staged.
#}
{% macro duckdb_convert_files(reader) %}
    {% set options = reader.options %}
    {% if not dbt_ingest.has_rows("duckdb_functions() where function_name = 'dbt_ingest_convert'") %}
        {% set message -%}
            workbooks and Avro files are read by a plugin of dbt-duckdb. Install the Python package dbt-ingest with its
            extra `files` beside dbt, and add `plugins: [{module: dbt_ingest.plugin}]` to the target in profiles.yml.
            dbt 2 runs no plugins, so there run this model with dbt 1, or convert the files to CSV or Parquet.
        {%- endset %}
        {% do dbt_ingest.fail(reader.spec.name, 'missing_plugin', message) %}
    {% endif %}
    {% set sql -%}
        select file, converted.*
        from (
            select file, dbt_ingest_convert(
                content, {{ dbt_ingest.literal(options.format) }}, {{ dbt_ingest.literal(options.sheet or '') }}
            ) as converted
            from ({{ dbt_ingest.duckdb_contents_sql(reader.files.to_read) }})
        )
    {%- endset %}
    {% set converted = dbt_ingest.stage_file_sql(reader, sql) %}
    {% set found = dbt_ingest.first_file('from ' ~ converted, 'problem is not null') %}
    {% if found %}
        {% do dbt_ingest.duckdb_discard_converted(converted) %}
        {% do dbt_ingest.refuse_file(reader, found.file, found.problem, 'Mend the cause') %}
    {% endif %}
    {% do return(converted) %}
{% endmacro %}


{% macro duckdb_discard_converted(converted) %}
    {% do dbt_ingest.fetch_row('select count(dbt_ingest_discard(path)) as n from ' ~ converted) %}
{% endmacro %}


{% macro duckdb__ingest_sheet_cells(reader) %}
    {% set converted = dbt_ingest.duckdb_convert_files(reader) %}
    {% set paths = 'select path as file from ' ~ converted %}
    {% set sql -%}
        select cells.* exclude (path), converted.file
        from ({{ dbt_ingest.duckdb_rows_sql('read_parquet', paths, {'union_by_name': true}, 'path') }}) as cells
        inner join {{ converted }} as converted using (path)
    {%- endset %}
    {% set cells = dbt_ingest.stage_file_sql(reader, sql) %}
    {% do dbt_ingest.duckdb_discard_converted(converted) %}

    {% set empty = dbt_ingest.first_file('from ' ~ converted, 'width = 0') %}
    {% if empty %}
        {% do dbt_ingest.warn(reader.spec.name, empty.file ~ ' gives no rows, as its sheet is empty.') %}
    {% endif %}
    {% set widest = dbt_ingest.tally(converted, {}, {'width': 'max(width)'}).width | int %}
    {% do return((cells, widest)) %}
{% endmacro %}


{% macro duckdb_avro_shapes(reader) %}
    {% set converted = dbt_ingest.duckdb_convert_files(reader) %}
    {% set shapes = [] %}
    {% for shape in dbt_ingest.duckdb_shapes(reader, 'select path as file from ' ~ converted) %}
        {% set sql -%}
            select shape.* replace (converted.file as __ingest_file)
            from ({{ shape.rows }}) as shape
            inner join {{ converted }} as converted on shape.__ingest_file = converted.path
        {%- endset %}
        {% set rows = 'from ' ~ dbt_ingest.stage_file_sql(reader, sql) %}
        {% set first = dbt_ingest.first_file('from ' ~ converted, 'path = ' ~ dbt_ingest.literal(shape.file)) %}
        {% do shapes.append(dict(shape, file=first.file, rows=rows)) %}
    {% endfor %}
    {% do dbt_ingest.duckdb_discard_converted(converted) %}
    {% do return(shapes | sort(attribute='file')) %}
{% endmacro %}
