{# Delta's history names the source of a clone. Unity Catalog refuses to show it for a table with a row filter. #}
{% macro spark__ingest_clone_source(table, unchanged) %}
    {% if dbt_ingest.spark_table_format(table) != 'delta' %}
        {% do return(none) %}
    {% elif adapter.type() == 'databricks' and not load_cached_relation(table).is_shallow_clone %}
        {% do return(none) %}
    {% endif %}
    {% set history = dbt_ingest.fetch_rows('describe history ' ~ table ~ (' limit 1' if unchanged else '')) %}
    {% for version in history if version.operation == 'CLONE' %}
        {% do return(dbt_ingest.named_relation(table, dict(fromjson(version.operationparameters)).source)) %}
    {% endfor %}
    {% do return(none) %}
{% endmacro %}
