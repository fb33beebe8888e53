{% macro hook_templates(node) %}
    {% if node.resource_type == 'operation' %}
        {% do return([node.raw_code]) %}
    {% endif %}
    {% set hooks = dbt_ingest.node_hooks(node, 'pre') + dbt_ingest.node_hooks(node, 'post') %}
    {% do return(hooks | map(attribute='sql') | list) %}
{% endmacro %}


{# These templates, and the source of each of the user's macros that they call, however indirectly. #}
{% macro with_called_macros(templates) %}
    {% set called = [] %}
    {% for name in dbt_ingest.template_calls(templates) %}
        {% set code = dbt_ingest.user_macro_code(name) %}
        {% if code and code not in templates + called %}
            {% do called.append(code) %}
        {% endif %}
    {% endfor %}
    {% if not called %}
        {% do return(templates) %}
    {% endif %}
    {% do return(dbt_ingest.with_called_macros(templates + called)) %}
{% endmacro %}


{# Whether the templates may call a user's macro whose source dbt does not show, and which may so name any model. #}
{% macro calls_hidden_macro(templates) %}
    {% if dbt_ingest.shows_macro_code() %}
        {% do return(false) %}
    {% endif %}
    {% for name in dbt_ingest.template_calls(templates) %}
        {% if name != 'run_query' and name.split('.')[0] not in ('dbt', 'dbt_ingest', 'adapter') %}
            {% do return(true) %}
        {% endif %}
    {% endfor %}
    {% do return(false) %}
{% endmacro %}


{% macro template_calls(templates) %}
    {% set calls = [] %}
    {% for template in templates %}
        {% for piece in dbt_ingest.jinja_pieces(template) %}
            {% if loop.index is even %}
                {% do calls.extend(dbt_ingest.jinja_calls(piece)) %}
            {% endif %}
        {% endfor %}
    {% endfor %}
    {% do return(calls) %}
{% endmacro %}


{# A template's texts and tags, in turns. #}
{% macro jinja_pieces(template) %}
    {% do return(modules.re.split('(?s)([{][#].*?[#][}]|[{][%].*?[%][}]|[{][{].*?[}][}])', template)) %}
{% endmacro %}


{# What a Jinja tag calls, apart from filters and the functions that write no model's rows. #}
{% macro jinja_calls(tag) %}
    {% set harmless = [
        'if', 'elif', 'in', 'not', 'and', 'or', 'ref', 'source', 'var', 'env_var', 'log', 'print', 'statement',
        'is_incremental', 'should_full_refresh', 'adapter\\.quote', 'adapter\\.commit', 'dbt\\.current_timestamp',
        'dbt_ingest\\.(mark_ready|compact|require_ready|check_ready)',
        '.*\\.(get|items|join|lower|upper|render|include|strftime)'
    ] %}
    {% set code = modules.re.sub('\'[^\']*\'|"[^"]*"|\\|\\s*\\w+', ' ', tag) %}
    {% set calls = [] %}
    {% for name in modules.re.findall('([\\w.]+)\\s*\\(', code) %}
        {% if not modules.re.search('^(?:' ~ harmless | join('|') ~ ')$', name) %}
            {% do calls.append(name) %}
        {% endif %}
    {% endfor %}
    {% do return(calls) %}
{% endmacro %}


{% macro without_jinja(template) %}
    {# The text of a set block is judged where it stands, so running it adds nothing. #}
    {% set blocks = modules.re.findall('[{][%]-?\\s*set\\s+(\\w+)\\s*-?[%][}]', template) %}
    {% set template = modules.re.sub('run_query\\(\\s*(' ~ blocks | join('|') ~ ')\\s*\\)', 'log()', template) %}
    {% set pieces = [] %}
    {% for piece in dbt_ingest.jinja_pieces(template) %}
        {% if loop.index is odd %}
            {% do pieces.append(piece) %}
        {% elif piece[1] != '#' %}
            {% do pieces.append(dbt_ingest.jinja_stand_in(piece)) %}
        {% endif %}
    {% endfor %}
    {% do return(pieces | join) %}
{% endmacro %}


{#
    The SQL that is read in place of a tag. A branch, a loop or a macro ends the statement, so that what follows
    is judged as a statement of its own. `__unknown` and `__value` are no statement that is known to keep rows.
#}
{% macro jinja_stand_in(tag) %}
    {% set calls = dbt_ingest.jinja_calls(tag) %}
    {% for name in calls if not dbt_ingest.user_macro_code(name) %}
        {% do return('; __unknown ;') %}
    {% endfor %}
    {% set expression = tag[2:(tag | length) - 2] | trim('-') | trim %}
    {% set named = modules.re.search('^(ref|source)\\(.*[\'"](\\w+)[\'"]\\s*\\)$', expression) %}
    {% if tag[1] == '%' or calls or modules.re.match('(dbt_ingest\\.\\w+|log|print)\\s*\\(', expression) %}
        {% do return(';') %}
    {% elif expression in ('this', 'this.identifier', 'this.name', 'this.table') %}
        {% do return('__this') %}
    {% elif named and '~' not in expression %}
        {% do return(named.group(2)) %}
    {% endif %}
    {% do return('__value') %}
{% endmacro %}
