{% macro postgres__ingest_compactor(relation) %}
    {% do return({'name': 'PostgreSQL'}) %}
{% endmacro %}


{# The figures are PostgreSQL's own estimates, the ones that autovacuum goes by. #}
{% macro postgres__ingest_table_health(name, table, options) %}
    {# A connection reports its changes late, so a hook would not see those of its own load. #}
    {% if dbt_ingest.count_rows("pg_proc where proname = 'pg_stat_force_next_flush'") %}
        {% do dbt_ingest.run_sql('select pg_stat_force_next_flush()') %}
    {% endif %}
    {% do adapter.commit() %}
    {% set sql -%}
        select
            pg_total_relation_size(relid) as bytes,
            n_live_tup as "rows",
            n_dead_tup as dead_rows,
            n_mod_since_analyze as changed_rows
        from pg_stat_all_tables
        where relid = {{ dbt_ingest.postgres_oid_sql(table) }}
    {%- endset %}
    {% do return(dbt_ingest.fetch_row(sql)) %}
{% endmacro %}


{# Never VACUUM FULL, which would lock readers out. #}
{% macro postgres__ingest_compaction_steps(name, table, health, due, options) %}
    {% if due.purge %}
        {% set vacuum -%}
            vacuum (analyze) {{ table }}
        {%- endset %}
        {% do return([{'label': 'vacuum and analyze', 'statements': [vacuum], 'outside_transaction': true}]) %}
    {% elif due.analyze %}
        {% set analyze -%}
            analyze {{ table }}
        {%- endset %}
        {% do return([{'label': 'analyze', 'statements': [analyze]}]) %}
    {% endif %}
    {% do return([]) %}
{% endmacro %}
