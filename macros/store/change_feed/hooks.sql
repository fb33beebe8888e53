{#
    What a hook writes passes the change feed by. A hook cannot be rendered to see what it does, as rendering may
    itself run SQL, so its template and the user's macros that it calls are read instead.

    A model's own hook counts as writing its rows unless each statement is known not to. Any other hook in the
    project counts only if it also names the model.
#}
{% macro own_hooks_may_write(node) %}
    {% for hook in dbt_ingest.hook_templates(node) %}
        {% for statement in dbt_ingest.hook_statements(dbt_ingest.with_called_macros(hook)) %}
            {# An update or a delete elsewhere may reach the model through a view or a foreign key. #}
            {% set table = dbt_ingest.written_table(statement) %}
            {% set appends_elsewhere = table and dbt_ingest.only_appends(statement)
                and not dbt_ingest.may_name_table(table, [node.name, node.alias, '__this', '.*__value.*']) %}
            {% if not appends_elsewhere %}
                {% do return(true) %}
            {% endif %}
        {% endfor %}
    {% endfor %}
    {% do return(false) %}
{% endmacro %}


{# The name of another node, or of a project hook, that may write the rows of `node`, or none. #}
{% macro other_writer_of(node) %}
    {% set owners = {} %}
    {% for other in graph.nodes.values() if other.unique_id != node.unique_id and other.package_name != 'dbt_ingest' %}
        {# Many nodes share one hook, which is read once. #}
        {% if other.resource_type == 'operation' or other.config.get('pre-hook') or other.config.get('post-hook') %}
            {% for hook in dbt_ingest.hook_templates(other) %}
                {% do owners.setdefault(hook, other.name) %}
            {% endfor %}
        {% endif %}
    {% endfor %}

    {% set names = [node.name, node.alias] %}
    {% for hook, owner in owners.items() %}
        {% set templates = dbt_ingest.with_called_macros(hook) %}
        {% set words = modules.re.findall('\\w+', templates | join(' ') | lower) %}
        {% if node.name | lower in words or node.alias | lower in words %}
            {% for statement in dbt_ingest.hook_statements(templates) %}
                {% set table = dbt_ingest.written_table(statement) %}
                {% if not table or dbt_ingest.may_name_table(table, names + ['.*__value.*']) %}
                    {% do return(owner) %}
                {% endif %}
            {% endfor %}
        {% endif %}
    {% endfor %}
    {% do return(none) %}
{% endmacro %}


{% macro hook_templates(node) %}
    {% if node.resource_type == 'operation' %}
        {% do return([node.raw_code]) %}
    {% endif %}
    {% set hooks = node.config.get('pre-hook', []) + node.config.get('post-hook', []) %}
    {% do return(hooks | map(attribute='sql') | list) %}
{% endmacro %}


{# The unqualified name of the one table that a statement writes, or none if that is not plain to see. #}
{% macro written_table(statement) %}
    {% set verbs = [
        'insert( or \\w+)? into', 'insert overwrite( table)?', 'update( only)?', 'delete from( only)?', 'merge into',
        'truncate( table)?', 'create( or replace)?( temp| temporary)? (table|view)( if not exists)?'
    ] %}
    {% set pattern = '(' ~ verbs | join('|') ~ ') ([\\w-]+\\.)*(?P<table>\\w+)(?=$|[ (])(?! ,)' %}
    {% set found = modules.re.match(pattern, statement) %}
    {% if not found %}
        {% do return(none) %}
    {% endif %}
    {% do return(found.group('table')) %}
{% endmacro %}


{# Whether `table` is one of `names`, which are patterns, or a version behind one. #}
{% macro may_name_table(table, names) %}
    {% do return(modules.re.fullmatch('(?i)(' ~ names | join('|') ~ ')(__v\\d+)?', table) is not none) %}
{% endmacro %}


{% macro only_appends(statement) %}
    {% set found = modules.re.match('(?:insert into|create table if not exists) [\\w.-]+(.*)', statement) %}
    {% do return(found is not none and dbt_ingest.only_reads(found.group(1))) %}
{% endmacro %}
