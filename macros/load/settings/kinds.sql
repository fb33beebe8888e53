{# A list of one complaint about a setting's value, or of none. #}
{% macro setting_problems(setting, kind, value) %}
    {% set wanted = dbt_ingest.setting_complaint(kind, value) %}
    {% if not wanted %}
        {% do return([]) %}
    {% endif %}
    {% do return([setting ~ ' is ' ~ dbt_ingest.shown(value) ~ '. Set it to ' ~ wanted ~ '.']) %}
{% endmacro %}


{# What a value of this kind should have been, or none if it is fine. A kind is a name, or a list of choices. #}
{% macro setting_complaint(kind, value) %}
    {% if dbt_ingest.is_of_kind(kind, value) %}
        {% do return(none) %}
    {% elif kind is not string %}
        {% do return('one of ' ~ kind | join(', ')) %}
    {% endif %}
    {% set descriptions = {
        'flag': 'true or false',
        'count': 'a whole number, 1 or more',
        'share': 'a number from 0 to 1',
        'column': 'the name of one column',
        'columns': 'a column name or a list of them',
        'flag_or_columns': 'true, false or a list of columns',
        'mapping': 'a mapping, such as {orders: region}',
        'predicate': 'a SQL condition, as text',
        'predicates': "a mapping of names to SQL conditions, such as {positive: 'amount > 0'}",
        'renames': 'a mapping of old names to new ones, with no new name twice',
        'duration': "a time with its unit, such as '3 hours'",
        'duration_or_false': "a time with its unit, such as '3 hours', or false",
        'retention': "a time column and a time with its unit, such as {column: paid_at, for: '90 days'}",
        'span': "a time with its unit, such as '3 hours', or for a numeric watermark a number, 0 or more",
        'value': 'a single date, time, number or text'
    } %}
    {% do return(descriptions[kind]) %}
{% endmacro %}


{% macro is_of_kind(kind, value) %}
    {% if kind is not string %}
        {% do return(value in kind) %}
    {% elif value is boolean %}
        {% do return(kind in ('flag', 'flag_or_columns') or (kind == 'duration_or_false' and not value)) %}
    {% elif kind in ('column', 'predicate') %}
        {% do return(dbt_ingest.is_filled_text(value)) %}
    {% elif kind in ('columns', 'flag_or_columns') %}
        {% do return(dbt_ingest.is_filled_text(value) or dbt_ingest.is_list_of_texts(value)) %}
    {% elif kind == 'count' %}
        {% do return(value is integer and value >= 1) %}
    {% elif kind == 'share' %}
        {% do return(value is number and value >= 0 and value <= 1) %}
    {% elif kind == 'mapping' %}
        {% do return(value is mapping) %}
    {% elif kind == 'predicates' %}
        {% do return(dbt_ingest.is_mapping_to_texts(value)) %}
    {% elif kind == 'renames' %}
        {% do return(dbt_ingest.is_mapping_to_texts(value) and dbt_ingest.has_distinct_values(value)) %}
    {% elif kind in ('duration', 'duration_or_false') %}
        {% do return(dbt_ingest.duration_seconds(value) is not none) %}
    {% elif kind == 'retention' %}
        {% set has_both = dbt_ingest.is_mapping_to_texts(value) and value | list | sort == ['column', 'for'] %}
        {% do return(has_both and dbt_ingest.duration_seconds(value['for']) is not none) %}
    {% elif kind == 'span' %}
        {% set is_number = modules.re.search('^\\d+(\\.\\d+)?$', value | string) is not none %}
        {% do return(is_number or dbt_ingest.duration_seconds(value) is not none) %}
    {% elif kind == 'value' %}
        {% do return(value is string or value is number or value.year is defined) %}
    {% endif %}
    {% do return(false) %}
{% endmacro %}


{% macro is_filled_text(value) %}
    {% do return(value is string and value | trim != '') %}
{% endmacro %}


{% macro is_list_of_texts(value) %}
    {% do return(dbt_ingest.is_list(value) and not value | reject('string') | list) %}
{% endmacro %}


{% macro is_mapping_to_texts(value) %}
    {% if value is not mapping %}
        {% do return(false) %}
    {% endif %}
    {% for text in value.values() if not dbt_ingest.is_filled_text(text) %}
        {% do return(false) %}
    {% endfor %}
    {% do return(true) %}
{% endmacro %}


{% macro has_distinct_values(mapping) %}
    {% do return(mapping.values() | unique | list | length == mapping | length) %}
{% endmacro %}
