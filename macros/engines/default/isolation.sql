{# Keeps other dbt processes off the relation until this transaction ends, as far as the engine can. #}
{% macro lock_relation(relation) %}
    {% do adapter.dispatch('ingest_lock_relation', 'dbt_ingest')(relation) %}
{% endmacro %}

{% macro default__ingest_lock_relation(relation) %}{% endmacro %}


{# Text that identifies the state of the sources being read, or none. #}
{% macro source_snapshot(spec) %}
    {% do return(adapter.dispatch('ingest_source_snapshot', 'dbt_ingest')(spec)) %}
{% endmacro %}

{% macro default__ingest_source_snapshot(spec) %}
    {% do return(none) %}
{% endmacro %}
