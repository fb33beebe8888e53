{# BigQuery has no VALUES in a query, and takes a bracket with one value for that value. #}
{% macro bigquery__ingest_text_rows_sql(rows) -%}
    unnest(array<struct<
        {%- for _ in rows[0] %}text_{{ loop.index }} string{% if not loop.last %}, {% endif %}{% endfor -%}
    >>[struct{{ dbt_ingest.text_tuples(rows) | join(', struct') }}]) as __given
{%- endmacro %}


{# A query cannot read a dataset of another location, so those are passed over. #}
{% macro bigquery__ingest_tables_ending_in(relation, suffix) %}
    {% set found = [] %}
    {% for schema in adapter.list_schemas(relation.database) %}
        {% set neighbour = relation.incorporate(path={'schema': schema}) %}
        {% for name in dbt_ingest.table_names(neighbour) if name.endswith(suffix) %}
            {% if adapter.get_dataset_location(neighbour) == adapter.get_dataset_location(relation) %}
                {% do found.append([relation.database, schema, name]) %}
            {% endif %}
        {% endfor %}
    {% endfor %}
    {% do return(found) %}
{% endmacro %}
