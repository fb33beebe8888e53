{#
    A mapping on some topic that lasts for this run, and that all its threads share. dbt gives a package no store
    of its own, and `graph` is the one mapping that every macro can reach on both dbts.
#}
{% macro run_memory(topic) %}
    {% if not execute %}
        {% do return({}) %}
    {% endif %}
    {% do return(graph.setdefault('dbt_ingest ' ~ invocation_id ~ ' ' ~ topic, {})) %}
{% endmacro %}


{# A mapping for the running node alone, through which a load and its hooks reach each other. #}
{% macro node_memory() %}
    {% if model is not defined %}
        {% do return(dbt_ingest.run_memory('operation')) %}
    {% endif %}
    {% do return(dbt_ingest.run_memory(model.unique_id)) %}
{% endmacro %}


{# The config of the running model. An operation has none. #}
{% macro running_config() %}
    {% if model is not defined %}
        {% do return({}) %}
    {% endif %}
    {% do return(model.config or {}) %}
{% endmacro %}
