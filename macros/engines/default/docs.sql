{% macro write_docs(relation) %}
    {# dbt's macros read the table, and do not know the queue. #}
    {% do dbt_ingest.send_queue() %}
    {% do adapter.dispatch('ingest_write_docs', 'dbt_ingest')(model, relation, false) %}
{% endmacro %}


{# Puts a node's descriptions back on its view after an operation. #}
{% macro restore_docs(node, view) %}
    {% if node.config.persist_docs %}
        {% do dbt_ingest.send_queue() %}
        {% do adapter.dispatch('ingest_write_docs', 'dbt_ingest')(node, view, true) %}
    {% endif %}
{% endmacro %}


{# An operation cannot call persist_docs, which reads the running model's config. #}
{% macro default__ingest_write_docs(node, relation, in_operation) %}
    {% if not in_operation %}
        {% do persist_docs(relation, node) %}
        {% do return(none) %}
    {% endif %}
    {% set statements = [] %}
    {% if node.config.persist_docs.get('relation') and node.description %}
        {% do statements.append(alter_relation_comment(relation, node.description)) %}
    {% endif %}
    {% if node.config.persist_docs.get('columns') %}
        {% do statements.append(alter_column_comment(relation, node.columns)) %}
    {% endif %}
    {% do dbt_ingest.run_sql(statements | map('trim') | select | list) %}
{% endmacro %}


{% macro comment_sql(kind, name, text) -%}
    comment on {{ kind }} {{ name }} is {{ dbt_ingest.literal(text) }}
{%- endmacro %}
