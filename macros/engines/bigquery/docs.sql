{# The adapter writes descriptions through its API, and would take the policy tags off a column that names none. #}
{% macro bigquery__ingest_write_docs(node, relation, in_operation) %}
    {% set columns = dbt_ingest.bigquery_documented_columns(node, relation) %}
    {% if not in_operation %}
        {% do persist_docs(relation, dict(node, columns=columns)) %}
        {% do return(none) %}
    {% endif %}
    {% if node.config.persist_docs.get('relation') and node.description %}
        {% do adapter.update_table_description(
            relation.database, relation.schema, relation.identifier, node.description
        ) %}
    {% endif %}
    {% if node.config.persist_docs.get('columns') %}
        {% do adapter.update_columns(relation, columns) %}
    {% endif %}
{% endmacro %}
