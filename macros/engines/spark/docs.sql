{# dbt-spark writes comments only for a table whose config names its format. #}
{% macro spark__ingest_write_docs(relation) %}
    {% do dbt_ingest.spark__ingest_restore_docs(model, relation) %}
{% endmacro %}


{% macro spark__ingest_restore_docs(node, relation) %}
    {% set comment, columns = dbt_ingest.spark_comments(node, relation) %}
    {% if relation.is_view and columns %}
        {# A view takes comments only when it is created. #}
        {% set create -%}
            create or replace view {{ relation }} (
                {%- for name, text in columns.items() %}
                {{ name }}{{ ' comment ' ~ text if text }}{{ ',' if not loop.last }}
                {%- endfor %}
            ) {{ 'comment ' ~ comment if comment }}
            as {{ modules.re.search('(?i)select \\* from \\S+\\s*$', dbt_ingest.view_definition(relation))[0] }}
        {%- endset %}
        {% do dbt_ingest.run_sql(create) %}
    {% elif columns %}
        {% if comment %}
            {% do dbt_ingest.run_sql('comment on table %s is %s' % (relation, comment)) %}
        {% endif %}
        {% for name, text in columns.items() if text %}
            {% do dbt_ingest.run_sql('alter table %s alter column %s comment %s' % (relation, name, text)) %}
        {% endfor %}
    {% endif %}
{% endmacro %}


{# The relation's comment and each column's, as literals or none. Without any comment there are no columns. #}
{% macro spark_comments(node, relation) %}
    {% set wanted, columns = node.config.persist_docs or {}, {} %}
    {% set described = node.columns.values() | selectattr('description') | list if wanted.get('columns') else [] %}
    {% set comment = wanted.get('relation') and node.description and dbt_ingest.literal(node.description) %}
    {% for column in (dbt_ingest.relation_columns(relation) if described or comment else []) %}
        {% set documented = described | selectattr('name', 'in', [column.name, column.id]) | first %}
        {% do columns.update({column.quoted: documented and dbt_ingest.literal(documented.description)}) %}
    {% endfor %}
    {% do return((comment, columns)) %}
{% endmacro %}
