{% macro snowflake__ingest_tables_ending_in(relation, suffix) %}
    {% set tables %}{{ relation.include(schema=false, identifier=false) }}.information_schema.tables{% endset %}
    {% do return(dbt_ingest.listed_tables_ending_in(tables, suffix)) %}
{% endmacro %}
