{# The source side without the rows that were erased from the model. #}
{% macro unerased_side(comparison, node, side) %}
    {% set stored = dbt_ingest.find_relation(dbt_ingest.side_relation(dbt_ingest.node_relation(node), '__erased')) %}
    {% set erasures = dbt_ingest.erasures_in_force(
        dbt_ingest.open_erasures(stored), node, dbt_ingest.configured_key_names(node)) %}
    {% set tests = dbt_ingest.erasure_tests(erasures, side.columns,
        dbt_ingest.is_truncate_event_sql(comparison.settings, side.columns)) %}
    {% do return(dict(side, sql=dbt_ingest.screened_sql(tests, side.sql)) if tests else side) %}
{% endmacro %}
