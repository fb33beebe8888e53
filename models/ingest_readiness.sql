{{ config(materialized='view', enabled=dbt_ingest.has_dialect()) }}
{% do dbt_ingest.refuse_dbt2_without_adapter('dbt_ingest') %}

{# It refers to no model, so a parse is spared the work. #}
{% if execute %}
    {{ dbt_ingest.readiness_sql() }}
{% endif %}
