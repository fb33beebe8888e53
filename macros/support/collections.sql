{# The members of several lists, as one list. #}
{% macro flattened(lists) %}
    {% set members = [] %}
    {% for each in lists %}
        {% do members.extend(each) %}
    {% endfor %}
    {% do return(members) %}
{% endmacro %}


{# A mapping with those of `keys` that it has, and no others. #}
{% macro only_keys(mapping, keys) %}
    {% set kept = {} %}
    {% for key in keys if key in mapping %}
        {% do kept.update({key: mapping[key]}) %}
    {% endfor %}
    {% do return(kept) %}
{% endmacro %}


{% macro without_keys(mapping, keys) %}
    {% do return(dbt_ingest.only_keys(mapping, mapping | reject('in', keys) | list)) %}
{% endmacro %}


{% macro is_list(value) %}
    {% do return(value is iterable and value is not string and value is not mapping) %}
{% endmacro %}


{# A value as text that is the same on both dbts, for fingerprints. Keys are sorted, and empty ones left out. #}
{% macro canonical_text(value) %}
    {% set parts = [] %}
    {% if value is string or value.year is defined %}
        {% do return(value | string | length ~ ':' ~ value) %}
    {% elif value is float %}
        {# Only one of them writes a small or a large number with an exponent. #}
        {% do return((value * 1000000000) | round | int ~ 'e-9') %}
    {% elif value is mapping %}
        {% for key, member in value.items() if member is not none %}
            {% do parts.append(dbt_ingest.canonical_text(key) ~ '=' ~ dbt_ingest.canonical_text(member)) %}
        {% endfor %}
        {% do return('{' ~ parts | sort(case_sensitive=true) | join(',') ~ '}') %}
    {% elif value is not none and value is iterable %}
        {% for member in value %}
            {% do parts.append(dbt_ingest.canonical_text(member)) %}
        {% endfor %}
        {% do return('[' ~ parts | join(',') ~ ']') %}
    {% endif %}
    {% do return(value | string) %}
{% endmacro %}


{% macro fingerprint(value) %}
    {% do return(local_md5(dbt_ingest.canonical_text(value))[:16]) %}
{% endmacro %}
