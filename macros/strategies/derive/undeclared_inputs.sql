{# A table or a reader of files in the code that dbt does not know as an input, or none. #}
{% macro undeclared_input(inputs, code) %}
    {% set relations = [] %}
    {% for node in inputs.tables + inputs.views %}
        {% do relations.append(dbt_ingest.input_relation(node)) %}
    {% endfor %}
    {% set words = dbt_ingest.without_relations(code.words, relations) %}
    {# A view's definition may leave out the schema of what it reads. #}
    {% set known = ['__known', 'dual'] + relations | map(attribute='identifier') | map('lower') | list %}
    {# A source may itself be files, and then `follows` has said what to do about it. #}
    {% set has_source = 'source' in inputs.tables | map(attribute='resource_type') %}
    {% for item in dbt_ingest.from_items(words) if item.name not in known %}
        {% set calls_reader = item.is_call and modules.re.search('^(?:read_\\w+|\\w+_scan)$', item.name) %}
        {% if calls_reader or item.name == "''" %}
            {% if not has_source %}
                {% do return('files') %}
            {% endif %}
        {% elif not item.is_call and not dbt_ingest.is_local_name(item.name, words) %}
            {% do return(item.name) %}
        {% endif %}
    {% endfor %}
    {% do return(none) %}
{% endmacro %}


{# The words with `__known` for each of the `relations`, whose names may have spaces or be keywords. #}
{% macro without_relations(words, relations) %}
    {% set texts = [words] %}
    {% for relation in relations %}
        {% set database = modules.re.escape(relation.database | lower) if relation.database else '\\w+' %}
        {% set table = modules.re.escape((relation.schema ~ '.' ~ relation.identifier) | lower) %}
        {% set pattern = '(?<![\\w$.-])(' ~ database ~ '\\.)?' ~ table ~ '(?![\\w$])' %}
        {% do texts.append(modules.re.sub(pattern, '__known', texts[-1])) %}
    {% endfor %}
    {% do return(texts[-1]) %}
{% endmacro %}


{# What the FROM clauses in these `words` list: the `name` of each, and whether it `is_call` of a function. #}
{% macro from_items(words) %}
    {% set other_clauses = [
        'select', 'with', 'values', 'where', 'by', 'having', 'window', 'qualify', 'limit', 'union', 'intersect',
        'except', 'view', 'pivot', 'unpivot', ';'
    ] %}
    {# In these functions FROM stands before a value. #}
    {% set functions = ['extract', 'trim', 'substring', 'substr', 'overlay'] %}
    {% set words = modules.re.sub('\\bis (not )?distinct from\\b|\\brows from\\b', 'is', words) %}
    {% set words = modules.re.sub('(?<=[ ,(])(lateral|only) (?!view )', '', words) %}
    {% set tokens = [''] + modules.re.findall("''|[\\w$.-]+|[\\]\\[(){},;]", words) | list + [''] %}

    {# For each open bracket, the clause that it has reached, or else the word before it. #}
    {% set clauses = [''] %}
    {% set items = [] %}
    {% for previous, token, next in zip(tokens, tokens[1:], tokens[2:]) %}
        {% set begins_item = clauses[-1] == 'from' and previous in ('from', 'join', ',', '(') %}
        {% if token == '(' and begins_item %}
            {% do clauses.append('from') %}
        {% elif token in ('(', '[', '{') %}
            {% do clauses.append(previous if previous in functions else '') %}
        {% elif token in (')', ']', '}') and clauses[1:] %}
            {% do clauses.pop() %}
        {% elif token in other_clauses or (token in ('from', 'join') and clauses[-1] not in functions) %}
            {% do clauses.pop() %}
            {% do clauses.append('from' if token == 'join' else token) %}
        {% elif begins_item %}
            {% do items.append({'name': token, 'is_call': next == '('}) %}
        {% endif %}
    {% endfor %}
    {% do return(items) %}
{% endmacro %}


{# Whether the code itself gives `name` its rows. #}
{% macro is_local_name(name, words) %}
    {% set first = '(?<![\\w$.])' ~ modules.re.escape(name.split('.')[0]) %}
    {% if '.' in name %}
        {# A warehouse may also select from an array in a row, as in `join orders.items`. #}
        {% set is_alias = modules.re.search(first ~ '(?![\\w.])', words) is not none %}
        {% do return(is_alias and dbt_ingest.engine().distributed) %}
    {% endif %}
    {# A CTE, or a table of the sql_header. A quoted name may have further words. #}
    {% set definition = first ~ '( (?!window )\\w+){0,3}? ?(\\([^()]*\\) ?)?\\bas ?(\\(|select|not|materialized)' %}
    {% do return(modules.re.search(definition, words) is not none) %}
{% endmacro %}
