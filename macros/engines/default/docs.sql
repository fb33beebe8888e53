{% macro write_docs(relation) %}
    {% do adapter.dispatch('ingest_write_docs', 'dbt_ingest')(relation) %}
{% endmacro %}

{% macro default__ingest_write_docs(relation) %}
    {% do persist_docs(relation, model) %}
{% endmacro %}


{# Puts a node's descriptions back on its view after an operation, which cannot call persist_docs. #}
{% macro restore_docs(node, view) %}
    {% do adapter.dispatch('ingest_restore_docs', 'dbt_ingest')(node, view) %}
{% endmacro %}

{% macro default__ingest_restore_docs(node, view) %}
    {% set wanted = node.config.persist_docs or {} %}
    {% if wanted.get('relation') and node.description %}
        {% do dbt_ingest.run_sql(alter_relation_comment(view, node.description)) %}
    {% endif %}
    {% set comments = alter_column_comment(view, node.columns) | trim if wanted.get('columns') else '' %}
    {% if comments %}
        {% do dbt_ingest.run_sql(comments) %}
    {% endif %}
{% endmacro %}
