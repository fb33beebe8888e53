{% macro trino__ingest_tables_ending_in(relation, suffix) %}
    {% set tables %}{{ dbt_ingest.quoted(relation.database) }}.information_schema.tables{% endset %}
    {% do return(dbt_ingest.listed_tables_ending_in(tables, suffix)) %}
{% endmacro %}
