{# The nodes whose stored rows the running model reads (`tables`), and the `views` and `functions` on the way. #}
{% macro model_inputs() %}
    {% set inputs = {'tables': [], 'views': [], 'functions': []} %}
    {% for node in dbt_ingest.nodes_read_through(model.depends_on.nodes | unique | list) %}
        {% set materialization = node.config.get('materialized') %}
        {% if node.resource_type == 'function' %}
            {% do inputs.functions.append(node) %}
        {% elif materialization == 'view' %}
            {% do inputs.views.append(node) %}
        {% elif materialization != 'ephemeral' %}
            {% do inputs.tables.append(node) %}
        {% endif %}
    {% endfor %}
    {% do return(inputs) %}
{% endmacro %}


{# The nodes with these ids, and then what those of them read that store no rows, nearest first. #}
{% macro nodes_read_through(ids) %}
    {% set nodes = [] %}
    {% set further = [] %}
    {% for id in ids %}
        {% set node = graph.nodes.get(id) or graph.sources.get(id) or graph.get('functions', {}).get(id) %}
        {% if node %}
            {% do nodes.append(node) %}
            {% if node.resource_type == 'function' or node.config.get('materialized') in ('view', 'ephemeral') %}
                {% do further.extend(node.depends_on.nodes | reject('in', ids) | list) %}
            {% endif %}
        {% endif %}
    {% endfor %}
    {% if not further %}
        {% do return(nodes) %}
    {% endif %}
    {% do return(dbt_ingest.nodes_read_through(ids + further | unique | list)) %}
{% endmacro %}


{# `ref` knows where --defer has put a parent, but serves only those that the model names itself. #}
{% macro input_relation(node) %}
    {% if node.resource_type == 'source' or node.unique_id not in model.depends_on.nodes %}
        {% do return(dbt_ingest.node_relation(node)) %}
    {% endif %}
    {% set relation = ref(node.package_name, node.name, version=node.get('version')) %}
    {% do return(dbt_ingest.without_trial_filter(relation)) %}
{% endmacro %}


{# The relation that `ref` gave, without the filter that --empty and --sample put on it. #}
{% macro without_trial_filter(relation) %}
    {% set place = {'database': relation.database, 'schema': relation.schema, 'alias': relation.identifier} %}
    {% do return(dbt_ingest.node_relation(place)) %}
{% endmacro %}


{% macro input_columns(relation) %}
    {% do return(dbt_ingest.relation_columns(dbt_ingest.all_rows(relation) ~ ' as __input')) %}
{% endmacro %}
