{# The model, seed or snapshot that is being built, or none in an operation or a hook of the project. #}
{% macro node_being_built() %}
    {% if model is defined and model and model.resource_type in ('model', 'seed', 'snapshot') %}
        {% do return(graph.nodes[model.unique_id]) %}
    {% endif %}
    {% do return(none) %}
{% endmacro %}


{# The `name` of the node whose hook is running, if any, and whether mark_ready `commits`, as nothing else would. #}
{% macro marking_site() %}
    {% set node = dbt_ingest.node_being_built() %}
    {% if not node %}
        {% do return({'name': none, 'commits': true}) %}
    {% endif %}
    {% set name = dbt_ingest.dataset_name(node) %}
    {% if node.resource_type != 'seed' and not model.get('compiled_code') %}
        {% set message -%}
            mark_ready was called before the model was built. Call it in a post-hook, in quotes:
            post_hook="{% raw %}{{ dbt_ingest.mark_ready() }}{% endraw %}".
        {%- endset %}
        {% do dbt_ingest.fail(name, 'misplaced_mark', message) %}
    {% endif %}

    {% set kinds = dbt_ingest.marking_hooks(node) | map(attribute='transaction') | unique | list %}
    {% if kinds | length != 1 %}
        {% set message -%}
            mark_ready must be called from post-hooks, and either all inside the transaction or all after it.
            Name dbt_ingest.mark_ready in the post-hooks of one kind.
        {%- endset %}
        {% do dbt_ingest.fail(name, 'misplaced_mark', message) %}
    {% endif %}
    {% do return({'name': name, 'commits': not kinds[0], 'materialized': node.config.materialized}) %}
{% endmacro %}


{# The post-hooks from which the call may have come. There are none if a pre-hook makes it. #}
{% macro marking_hooks(node) %}
    {% if dbt_ingest.hooks_containing(node, 'pre', 'mark_ready') %}
        {% do return([]) %}
    {% endif %}
    {% set naming = dbt_ingest.hooks_containing(node, 'post', 'mark_ready') %}
    {# Behind a user's own macro the call may be in any hook that has Jinja. #}
    {% do return(naming or dbt_ingest.hooks_containing(node, 'post', '{')) %}
{% endmacro %}


{% macro hooks_containing(node, moment, text) %}
    {% set hooks = [] %}
    {% for hook in dbt_ingest.node_hooks(node, moment) if text in hook.sql %}
        {% do hooks.append(hook) %}
    {% endfor %}
    {% do return(hooks) %}
{% endmacro %}
