{# The dateadd of dbt-spark drops fractions of a second. #}
{% macro spark__ingest_dateadd_sql(unit, number, value) -%}
    timestampadd({{ unit }}, cast({{ number }} as int), {{ value }})
{%- endmacro %}
