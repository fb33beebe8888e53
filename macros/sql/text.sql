{# Users' SQL as words to search: in lower case and on one line, without comments or quotes, and with empty strings. #}
{% macro bare_sql(sql) %}
    {# One pass, as a string may hold what looks like a comment, and the reverse. #}
    {% set pattern = '(?s)(\')[^\']*\'|("[^"\\n]*"|`[^`\\n]*`)|--[^\\n]*|/\\*.*?\\*/' %}
    {% set text = modules.re.sub(pattern, '\\1\\1\\2\\0', sql) %}
    {# The NUL marks where a match ended: it joins a quoted name to what follows, and parts the rest. #}
    {% set text = modules.re.sub('(["`])\\0?', '', text) | replace('\0', ' ') %}
    {% do return(text.split() | join(' ') | lower) %}
{% endmacro %}
