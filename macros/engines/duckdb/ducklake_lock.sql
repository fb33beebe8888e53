{#
    DuckLake sees no conflict between two inserts, which may be of one key. It does between two updates of a table,
    so each load updates the one row of `<model>__lock`. A first build or a new version conflicts by its name.
#}
{% macro duckdb__ingest_lock_writes(target) %}
    {% if not adapter.is_ducklake(target) %}
        {% do return(none) %}
    {% endif %}
    {% set existing = load_cached_relation(target) %}
    {% if existing and existing.is_table %}
        {% set lock = dbt_ingest.side_relation(target, '__lock') %}
        {% set sql -%}
            create table if not exists {{ lock }} as select cast(0 as bigint) as loads;
            update {{ lock }} set loads = loads + 1
        {%- endset %}
        {% do dbt_ingest.run_sql(sql) %}
    {% endif %}
{% endmacro %}
