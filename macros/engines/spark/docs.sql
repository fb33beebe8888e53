{# dbt-spark writes comments only for a table whose config names its format. #}
{% macro spark__ingest_write_docs(node, relation, in_operation) %}
    {% set comments = dbt_ingest.spark_comments(node, relation) %}
    {% if not comments.columns %}
        {% do return(none) %}
    {% elif relation.is_view %}
        {% do dbt_ingest.run_sql(dbt_ingest.spark_commented_view_sql(relation, comments)) %}
        {% do return(none) %}
    {% endif %}

    {% if comments.relation %}
        {% do dbt_ingest.run_sql(dbt_ingest.comment_sql('table', relation, comments.relation)) %}
    {% endif %}
    {% for name, text in comments.columns.items() if text %}
        {% set sql -%}
            alter table {{ relation }} alter column {{ name }} comment {{ dbt_ingest.literal(text) }}
        {%- endset %}
        {% do dbt_ingest.run_sql(sql) %}
    {% endfor %}
{% endmacro %}


{# A view takes comments only when it is created. #}
{% macro spark_commented_view_sql(view, comments) -%}
    create or replace view {{ view }} (
        {%- for name, text in comments.columns.items() %}
        {{ name }}{% if text %} comment {{ dbt_ingest.literal(text) }}{% endif %}{% if not loop.last %},{% endif %}
        {%- endfor %}
    )
    {% if comments.relation %}comment {{ dbt_ingest.literal(comments.relation) }}{% endif %}
    as {{ modules.re.search('(?i)select \\* from \\S+\\s*$', dbt_ingest.view_definition(view)).group(0) }}
{%- endmacro %}


{# The text for the `relation` and for each of its `columns`, or none. Without any text there are no columns. #}
{% macro spark_comments(node, relation) %}
    {% set wanted = node.config.persist_docs or {} %}
    {% set comments = {'relation': none, 'columns': {}} %}
    {% if wanted.get('relation') %}
        {% do comments.update({'relation': node.description}) %}
    {% endif %}
    {% set descriptions = {} %}
    {% for column in node.columns.values() if wanted.get('columns') and column.description %}
        {% do descriptions.update({column.name: column.description}) %}
    {% endfor %}

    {% if descriptions or comments.relation %}
        {% for column in dbt_ingest.relation_columns(relation) %}
            {% set text = descriptions.get(column.name) or descriptions.get(column.id) %}
            {% do comments.columns.update({column.quoted: text}) %}
        {% endfor %}
    {% endif %}
    {% do return(comments) %}
{% endmacro %}
