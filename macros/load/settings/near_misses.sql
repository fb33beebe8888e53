{% macro refuse_near_miss(spec, key, settings) %}
    {% for setting in settings if dbt_ingest.resembles_setting(key, setting) %}
        {% set message -%}
            "{{ key }}" is not a setting. Did you mean "{{ setting }}"? Correct it, or give a key of your own a name
            that is less alike.
        {%- endset %}
        {% do dbt_ingest.fail(spec.name, 'misspelt_setting', message) %}
    {% endfor %}
{% endmacro %}


{# Also with "columns" cut short or added, as in exclude_cols and watermark_column, or without "type", as in scd. #}
{% macro resembles_setting(key, setting) %}
    {% set stem = modules.re.sub('(?i)[-_ ]?col(umn)?s?$', '', key) %}
    {% if stem != key and stem | lower in (setting, setting | replace('_columns', '')) %}
        {% do return(true) %}
    {% elif key | lower ~ '_type' == setting %}
        {% do return(true) %}
    {% endif %}
    {% do return(dbt_ingest.is_near_miss(key, setting)) %}
{% endmacro %}


{# Whether, case and separators aside, the names differ by one letter, by two more or fewer, or by a swap of two. #}
{% macro is_near_miss(written, wanted) %}
    {% set written = modules.re.sub('[-_ ]', '', written | lower) %}
    {% set wanted = wanted | replace('_', '') %}
    {% if (written | length - wanted | length) | abs > 2 %}
        {% do return(false) %}
    {% endif %}
    {% for start in range(wanted | length + 1) if written[:start] == wanted[:start] %}
        {% for extra, missing in [(0, 0), (0, 1), (1, 0), (1, 1), (0, 2), (2, 0)] %}
            {% if written[start + extra:] == wanted[start + missing:] %}
                {% do return(true) %}
            {% endif %}
        {% endfor %}
        {% set swapped = wanted[start + 1:start + 2] ~ wanted[start:start + 1] ~ wanted[start + 2:] %}
        {% if written[start:] == swapped %}
            {% do return(true) %}
        {% endif %}
    {% endfor %}
    {% do return(false) %}
{% endmacro %}
