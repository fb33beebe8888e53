{# The side's rows without those that were erased from the model. #}
{% macro unerased_side_sql(settings, node, side) %}
    {% set stored = dbt_ingest.find_relation(dbt_ingest.side_relation(dbt_ingest.node_relation(node), '__erased')) %}
    {% set erasures = dbt_ingest.open_erasures(stored) %}
    {% set in_force = dbt_ingest.erasures_in_force(erasures, node, dbt_ingest.configured_key_names(node)) %}
    {% set is_truncate = dbt_ingest.is_truncate_event_sql(settings, side.columns) %}
    {% set tests = dbt_ingest.erasure_tests(in_force, side.columns, is_truncate) %}
    {% if not tests %}
        {% do return(side.sql) %}
    {% endif %}
    {% do return(dbt_ingest.screened_sql(tests, side.sql)) %}
{% endmacro %}
