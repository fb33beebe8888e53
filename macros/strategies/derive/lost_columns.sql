{#
    Stops a model that still reads a column which a parent has just dropped. The engine would fail too, as soon as it
    is asked for the model's columns, but would name neither the parent nor a way out.
#}
{% macro refuse_lost_columns(spec) %}
    {% if spec.refresh %}
        {% do return(none) %}
    {% endif %}
    {% for id in model.depends_on.nodes if id in graph.nodes %}
        {% set parent = graph.nodes[id] %}
        {% if parent.config.get('on_schema_change') == 'sync_all_columns' %}
            {% do dbt_ingest.refuse_columns_lost_by(spec, parent) %}
        {% endif %}
    {% endfor %}
{% endmacro %}


{% macro refuse_columns_lost_by(spec, parent) %}
    {% set mentioned = dbt_ingest.mentioned_names(model.compiled_code) %}
    {% for name in dbt_ingest.newly_dropped_columns(spec, parent) %}
        {% if name in mentioned and not dbt_ingest.another_input_has(parent, name) %}
            {% set message -%}
                it reads a column that is gone from {{ parent.name }}: "{{ name }}". Select that column there again, or
                take it out of this model. If the name means something else here, run with --full-refresh.
            {%- endset %}
            {% do dbt_ingest.fail(spec.name, 'lost_column', message) %}
        {% endif %}
    {% endfor %}
{% endmacro %}


{# The names of the columns that the parent has dropped since the last load, unless this model has changed too. #}
{% macro newly_dropped_columns(spec, parent) %}
    {% set relation = dbt_ingest.input_relation(parent) %}
    {% set feed = dbt_ingest.open_ledger(parent.name, relation, lock=false).state.change_feed %}
    {% if not (feed and feed.dropped) %}
        {% do return([]) %}
    {% endif %}
    {% set state = dbt_ingest.open_ledger(spec.name, spec.target, lock=false).state %}
    {% set position = (state.positions or {}).get(parent.unique_id) %}
    {% if position and position.epoch != feed.epoch and state.code_version == spec.code_version %}
        {% do return(feed.dropped) %}
    {% endif %}
    {% do return([]) %}
{% endmacro %}


{# An input that is no model with a relation, such as a source, may have any column. #}
{% macro another_input_has(parent, name) %}
    {% for id in model.depends_on.nodes if id != parent.unique_id %}
        {% set node = graph.nodes.get(id) %}
        {% if not node or node.config.materialized == 'ephemeral' %}
            {% do return(true) %}
        {% elif dbt_ingest.find_column(dbt_ingest.input_columns(dbt_ingest.input_relation(node)), name) %}
            {% do return(true) %}
        {% endif %}
    {% endfor %}
    {% do return(false) %}
{% endmacro %}
