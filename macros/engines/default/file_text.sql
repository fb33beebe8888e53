{# Whether the regular expression matches anywhere in the value. Patterns keep to what RE2 and Java share. #}
{% macro has_pattern_sql(value, pattern) %}
    {% do return(adapter.dispatch('ingest_has_pattern_sql', 'dbt_ingest')(value, pattern)) %}
{% endmacro %}

{% macro default__ingest_has_pattern_sql(value, pattern) -%}
    regexp_matches({{ value }}, {{ dbt_ingest.literal(pattern) }})
{%- endmacro %}


{# Replaces every match. \1 in the replacement is the first group. #}
{% macro replace_pattern_sql(value, pattern, replacement) %}
    {% do return(adapter.dispatch('ingest_replace_pattern_sql', 'dbt_ingest')(value, pattern, replacement)) %}
{% endmacro %}

{% macro default__ingest_replace_pattern_sql(value, pattern, replacement) -%}
    regexp_replace({{ value }}, {{ dbt_ingest.literal(pattern) }}, {{ dbt_ingest.literal(replacement) }}, 'g')
{%- endmacro %}


{# The first group of the first match, or empty text. #}
{% macro pattern_group_sql(value, pattern) -%}
    regexp_extract({{ value }}, {{ dbt_ingest.literal(pattern) }}, 1)
{%- endmacro %}


{# Whether two texts of values, parted by CRs, have one in common that is not empty. #}
{% macro default__ingest_share_a_value_sql(first, second) -%}
    list_has_any(regexp_extract_all({{ first }}, '[^\r]+'), regexp_extract_all({{ second }}, '[^\r]+'))
{%- endmacro %}


{# An aggregate: the texts in the order of their lines, as one. #}
{% macro default__ingest_joined_lines_sql(text, line) -%}
    string_agg({{ text }}, chr(10) order by {{ line }})
{%- endmacro %}


{# A type from the option `types`, as the engine must be given it. #}
{% macro default__ingest_file_type(type) -%}
    {{ type }}
{%- endmacro %}


{# A timestamp in UTC from text in the engine's notation for `format`, or NULL. %Y would take 24 for the year 24. #}
{% macro default__ingest_formatted_time_sql(text, format) -%}
    {% set parsed -%}
        try_strptime({{ text }}, {{ dbt_ingest.literal(format) }})
    {%- endset -%}
    {% if '%z' in format | lower -%}
        {% set parsed = dbt_ingest.file_hooks().utc_time_sql(parsed) -%}
    {% endif -%}
    {% if '%Y' in format -%}
        case when regexp_matches({{ text }}, '\d{4}') then {{ parsed }} end
    {%- else -%}
        {{ parsed }}
    {%- endif %}
{%- endmacro %}


{# A timestamp from `1 Mar 2024` or `March 1 2024`, with or without a time of day, or NULL. #}
{% macro default__ingest_worded_time_sql(text) -%}
    try_strptime({{ text }}, [
        {%- for day in ['%d %b %Y', '%d %B %Y', '%b %d %Y', '%B %d %Y'] %}
        '{{ day }}', '{{ day }} %H:%M', '{{ day }} %H:%M:%S'{% if not loop.last %},{% endif %}
        {%- endfor %}
    ])
{%- endmacro %}


{# An instant as a timestamp in UTC, and the reverse. #}
{% macro default__ingest_utc_time_sql(instant) -%}
    timezone('UTC', {{ instant }})
{%- endmacro %}

{% macro default__ingest_instant_sql(utc_time) -%}
    timezone('UTC', {{ utc_time }})
{%- endmacro %}


{# Undoes %20 and its like, and leaves text that is not validly escaped as it is. #}
{% macro default__ingest_url_decoded_sql(text) -%}
    coalesce(try(url_decode({{ text }})), {{ text }})
{%- endmacro %}


{# A glob as a regular expression. #}
{% macro glob_pattern(glob) %}
    {% set wildcards = {'**/': '(.*/)?', '**': '.*', '*': '[^/]*', '?': '[^/]'} %}
    {% set pieces = [] %}
    {% for token in modules.re.findall('(?s)\\*\\*/?|\\[[^\\]]+\\]|.', glob) %}
        {% if token in wildcards %}
            {% do pieces.append(wildcards[token]) %}
        {% elif token | length > 1 %}
            {% do pieces.append(token | replace('[!', '[^')) %}
        {% else %}
            {% do pieces.append(dbt_ingest.pattern_literal(token)) %}
        {% endif %}
    {% endfor %}
    {% do return(pieces | join) %}
{% endmacro %}


{# A regular expression for this very text, also inside a class, for which dbt 2's `re.escape` escapes too little. #}
{% macro pattern_literal(text) -%}
    {% for character in text %}{{ '\\' if character in '\\.^$*+?()[]{}|-&' }}{{ character }}{% endfor %}
{%- endmacro %}
