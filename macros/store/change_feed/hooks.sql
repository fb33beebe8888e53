{#
    What a hook writes passes the change feed by. A hook cannot be rendered to see what it does, as rendering may
    itself run SQL, so its template and the user's macros that it calls are read instead.

    A model's own hook counts as writing its rows unless each statement is known not to. Any other hook in the
    project counts only if it also names the model.
#}
{% macro own_hooks_may_write(node) %}
    {% for hook in dbt_ingest.hook_templates(node) %}
        {% for statement in dbt_ingest.hook_statements(dbt_ingest.with_called_macros([hook])) %}
            {# An update or a delete elsewhere may reach the model through a view or a foreign key. #}
            {% set table = dbt_ingest.written_table(statement) %}
            {% if not table or not dbt_ingest.only_appends(statement) %}
                {% do return(true) %}
            {% elif table == '__this' or dbt_ingest.may_be_table_of(node, table) %}
                {% do return(true) %}
            {% endif %}
        {% endfor %}
    {% endfor %}
    {% do return(false) %}
{% endmacro %}


{#
    Each hook in the project, with its `templates`, the `words` in them, whether some of its code is `hidden`, and one
    `owner`. Many nodes may share one.
#}
{% macro project_hooks() %}
    {% set owners = {} %}
    {% set nodes = graph.nodes.values() | rejectattr('resource_type', 'eq', 'test') %}
    {% for node in nodes if node.package_name != 'dbt_ingest' %}
        {% for hook in dbt_ingest.hook_templates(node) %}
            {% do owners.setdefault(hook, node.name) %}
        {% endfor %}
    {% endfor %}

    {% set hooks = [] %}
    {% for hook, owner in owners.items() %}
        {% set templates = dbt_ingest.with_called_macros([hook]) %}
        {% set words = modules.re.findall('\\w+', templates | join(' ') | lower) %}
        {% set hidden = dbt_ingest.calls_hidden_macro(templates) %}
        {% do hooks.append({'owner': owner, 'templates': templates, 'words': words, 'hidden': hidden}) %}
    {% endfor %}
    {% do return(hooks) %}
{% endmacro %}


{# The owner of one of these `project_hooks` that names `node` and may write its rows, or none. #}
{% macro writer_of(node, hooks) %}
    {% for hook in hooks if hook.hidden or node.name | lower in hook.words or node.alias | lower in hook.words %}
        {% for statement in dbt_ingest.hook_statements(hook.templates) %}
            {% set table = dbt_ingest.written_table(statement) %}
            {% if not table or dbt_ingest.may_be_table_of(node, table) %}
                {% do return(hook.owner) %}
            {% endif %}
        {% endfor %}
    {% endfor %}
    {% do return(none) %}
{% endmacro %}


{# Whether the name `table` is the node's, that of a version behind it, or one that Jinja fills in. #}
{% macro may_be_table_of(node, table) %}
    {% set name = modules.re.sub('__v\\d+$', '', table) %}
    {% do return(name in (node.name | lower, node.alias | lower) or '__value' in name) %}
{% endmacro %}
