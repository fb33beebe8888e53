{# A date or time, moved on by a `number` of days, seconds or milliseconds. #}
{% macro dateadd_sql(unit, number, value) %}
    {% do return(adapter.dispatch('ingest_dateadd_sql', 'dbt_ingest')(unit, number, value)) %}
{% endmacro %}

{% macro default__ingest_dateadd_sql(unit, number, value) -%}
    {{ dbt.dateadd(unit, number, value) | trim }}
{%- endmacro %}
