{#
    DuckLake sees no conflict between two inserts, which may be of one key. It does between two updates of a table,
    so each load updates the one row of `<model>__lock`. A first build or a new version conflicts by its name.
#}
{% macro duckdb__ingest_lock_writes(target) %}
    {% set table = adapter.is_ducklake(target) and not dbt_ingest.writes_one_by_one()
        and load_cached_relation(target) %}
    {% if table and table.is_table %}
        {% set lock = dbt_ingest.side_relation(target, '__lock') %}
        {% do dbt_ingest.run_sql([
            'create table if not exists %s as select cast(0 as bigint) as loads' % lock,
            'update %s set loads = loads + 1' % lock
        ]) %}
    {% endif %}
{% endmacro %}
