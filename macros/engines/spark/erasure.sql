{% macro spark__ingest_tables_ending_in(relation, suffix) %}
    {% set sql -%}
        show schemas{% if relation.database %} in {{ dbt_ingest.quoted(relation.database) }}{% endif %}
    {%- endset %}
    {% set found = [] %}
    {% for row in dbt_ingest.fetch_rows(sql) %}
        {% set schema = row.values() | first %}
        {% set neighbour = relation.incorporate(path={'schema': schema}) %}
        {% for name in dbt_ingest.spark__ingest_table_names(neighbour, '*' ~ suffix) %}
            {% do found.append([relation.database, schema, name]) %}
        {% endfor %}
    {% endfor %}
    {% do return(found) %}
{% endmacro %}
