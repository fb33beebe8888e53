{# Users' SQL as words to search: in lower case and on one line, without comments or quotes, and with empty strings. #}
{% macro bare_sql(sql) %}
    {# One pass, as a string may hold what looks like a comment, and the reverse. #}
    {% set pattern = '(?s)\'[^\']*\'|"[^"\\n]*"|`[^`\\n]*`|--[^\\n]*|/\\*.*?\\*/|[^\'"`/\\-]+|.' %}
    {% set pieces = [] %}
    {% for token in modules.re.findall(pattern, sql) %}
        {% if token.startswith("'") and token != "'" %}
            {% do pieces.append("'' ") %}
        {% elif token.startswith('--') or token.startswith('/*') %}
            {% do pieces.append(' ') %}
        {% else %}
            {% do pieces.append(token | replace('"', '') | replace('`', '')) %}
        {% endif %}
    {% endfor %}
    {% do return(''.join(pieces).split() | join(' ') | lower) %}
{% endmacro %}


{# The names in a piece of users' SQL, in lower case, without its strings, comments, functions and types. #}
{% macro mentioned_names(sql) %}
    {% set skipped = "'[^']*'|--[^\\n]*|/\\*.*?\\*/|(?:::\\s*|\\bas\\s+)\\w+|\\w+\\s*\\(" %}
    {% set name = '"[^"]*"|`[^`]*`|[\\w$]+' %}
    {% set names = [] %}
    {% for token in modules.re.findall('(?s)' ~ skipped ~ '|' ~ name, sql | lower) %}
        {% if token[0] in ('"', '`') or not modules.re.search('[^\\w$]', token) %}
            {% do names.append(token.strip('"`')) %}
        {% endif %}
    {% endfor %}
    {% do return(names) %}
{% endmacro %}


{# One of the engine's templates, with each {name} replaced. Braces within the `values` stay as they are. #}
{% macro from_template(template, values) %}
    {% set pieces = [] %}
    {% for piece in template.split('{') %}
        {% if loop.first %}
            {% do pieces.append(piece) %}
        {% else %}
            {% set name, _, rest = piece.partition('}') %}
            {% do pieces.append(values[name] ~ rest) %}
        {% endif %}
    {% endfor %}
    {% do return(''.join(pieces)) %}
{% endmacro %}
