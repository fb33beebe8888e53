{{ config(materialized='view', enabled=dbt_ingest.has_dialect()) }}
{% do dbt_ingest.refuse_dbt2_without_adapter('dbt_ingest') %}

{{ dbt_ingest.all_loads_sql() }}
