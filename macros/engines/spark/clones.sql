{# Delta's history names the source of a clone. Unity Catalog refuses to show it for a table with a row filter. #}
{% macro spark__ingest_clone_source(table, unchanged) %}
    {% if dbt_ingest.spark_table_format(table) != 'delta' %}
        {% do return(none) %}
    {% elif adapter.type() == 'databricks' and not load_cached_relation(table).is_shallow_clone %}
        {% do return(none) %}
    {% endif %}
    {% set history -%}
        describe history {{ table }}{% if unchanged %} limit 1{% endif %}
    {%- endset %}
    {% for version in dbt_ingest.fetch_rows(history) if version.operation == 'CLONE' %}
        {% do return(dbt_ingest.named_relation(table, dict(fromjson(version.operationparameters)).source)) %}
    {% endfor %}
    {% do return(none) %}
{% endmacro %}
