{% macro duckdb__ingest_tables_ending_in(relation, suffix) %}
    {% set own = 'lower(table_catalog) = ' ~ dbt_ingest.literal(relation.database | lower) %}
    {% do return(dbt_ingest.listed_tables_ending_in('information_schema.tables', suffix, own)) %}
{% endmacro %}
