{% macro duckdb__ingest_compactor(relation) %}
    {% if adapter.is_ducklake(relation) %}
        {% do return(dbt_ingest.ducklake_compactor()) %}
    {% endif %}
    {% do return({'name': 'DuckDB'}) %}
{% endmacro %}


{# `estimated_size` goes on counting deleted rows for as long as they take room. #}
{% macro duckdb__ingest_table_health(name, table, options) %}
    {% if adapter.is_ducklake(table) %}
        {% do return(dbt_ingest.ducklake_health(table, options)) %}
    {% endif %}
    {% set database = dbt_ingest.literal(table.database | lower) %}
    {% set kind_sql -%}
        select type from duckdb_databases() where lower(database_name) = {{ database }}
    {%- endset %}
    {% set kind = dbt_ingest.fetch_row(kind_sql).type %}
    {% if kind != 'duckdb' %}
        {% do return({'note': 'an attached ' ~ kind ~ ' database maintains its own tables'}) %}
    {% endif %}

    {% set rows = dbt_ingest.count_rows(table) %}
    {% set stored = dbt_ingest.duckdb_catalog_rows('tables', table)[0].estimated_size | int %}
    {% set size -%}
        select nullif(count(distinct block), 0) * (
            select block_size from pragma_database_size() where lower(database_name) = {{ database }}
        ) as bytes
        from (
            select unnest(list_append(additional_block_ids, block_id)) as block
            from pragma_storage_info({{ dbt_ingest.literal(table) }})
        ) as blocks
        where block >= 0
    {%- endset %}
    {% do return({'rows': rows, 'dead_rows': [stored - rows, 0] | max, 'bytes': dbt_ingest.fetch_row(size).bytes}) %}
{% endmacro %}


{% macro duckdb__ingest_compaction_steps(name, table, health, due, options) %}
    {% if adapter.is_ducklake(table) %}
        {% do return(dbt_ingest.ducklake_compaction_steps(table, health, due, options)) %}
    {% elif not due.purge or health.dead_rows is none %}
        {% do return([]) %}
    {% endif %}
    {% set dependents = dbt_ingest.duckdb_referring_tables(table) %}
    {% if dependents %}
        {% set message -%}
            it is not compacted, as DuckDB cannot replace a table that the foreign key of
            {{ dependents | join(' and ') }} refers to.
        {%- endset %}
        {% do dbt_ingest.warn(name, message) %}
        {% do return([]) %}
    {% endif %}

    {% set steps = [dbt_ingest.duckdb_rewrite_step(table, options.order)] %}
    {# A checkpoint frees the old blocks at once, but fails while another thread is writing. #}
    {% if not options.in_load %}
        {% set checkpoint -%}
            checkpoint {{ dbt_ingest.quoted(table.database) }}
        {%- endset %}
        {% do steps.append({'statements': [checkpoint], 'outside_transaction': true}) %}
    {% endif %}
    {% do return(steps) %}
{% endmacro %}


{# Writes the table anew, sorted by those of the `names` that it has. #}
{% macro duckdb_rewrite_step(table, names) %}
    {% set columns = dbt_ingest.relation_columns(table) %}
    {% set order = [] %}
    {% for name in names %}
        {% do order.extend(columns | selectattr('id', 'eq', name) | list) %}
    {% endfor %}
    {% set label = 'rewrite' %}
    {% if order %}
        {% set label = 'rewrite in order of ' ~ dbt_ingest.column_names(order) %}
    {% endif %}
    {% set rows -%}
        select * from {{ table }}
    {%- endset %}
    {% do return({'label': label, 'statements': dbt_ingest.duckdb_rewrite_statements(table, rows, order=order)}) %}
{% endmacro %}


{% macro duckdb_referring_tables(table) %}
    {% set sql -%}
        select distinct table_name
        from duckdb_constraints()
        where constraint_type = 'FOREIGN KEY' and {{ dbt_ingest.duckdb_names_sql(table, 'referenced_table') }}
        order by table_name
    {%- endset %}
    {% do return(dbt_ingest.fetch_rows(sql) | map(attribute='table_name') | list) %}
{% endmacro %}


{% macro duckdb__ingest_expiry_steps(table, seconds) %}
    {% if adapter.is_ducklake(table) %}
        {% do return(dbt_ingest.ducklake_expiry_steps(table, seconds)) %}
    {% endif %}
    {% do return([]) %}
{% endmacro %}
