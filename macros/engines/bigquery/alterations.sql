{# A column such as NUMERIC(10, 2) would round what it is given, and a query does not show its size. #}
{% macro bigquery__ingest_take_over_table(plan) %}
    {% set widened = [] %}
    {% for field in adapter.get_bq_table(plan.spec.target).schema if field.precision and field.mode != 'REPEATED' %}
        {% do widened.append(dbt_ingest.column(field.name, field.field_type)) %}
    {% endfor %}
    {% do dbt_ingest.bigquery_alter(plan.spec.target, 'widen', widened) %}
{% endmacro %}


{# Only a number widens in place. #}
{% macro bigquery__ingest_alter_columns(plan, relation, schema) %}
    {% do dbt_ingest.bigquery_keep_layout(plan.spec, relation, 'rename', schema.renamed | map('first') | list) %}
    {% do dbt_ingest.rename_and_merge(relation, schema) %}
    {% do dbt_ingest.bigquery_keep_layout(plan.spec, relation, 'drop', schema.dropped) %}

    {% set before = dbt_ingest.same_columns(schema.readable, schema.widened) %}
    {% set numbers = before | selectattr('family', 'in', ['integer', 'decimal']) | list %}
    {% if numbers | length == schema.widened | length %}
        {% do dbt_ingest.bigquery_alter(relation, 'add', schema.added) %}
        {% do dbt_ingest.bigquery_alter(relation, 'widen', schema.widened) %}
        {% do dbt_ingest.bigquery_alter(relation, 'drop', schema.dropped) %}
    {% else %}
        {% if dbt_ingest.is_model_table(plan.spec, relation) %}
            {% do dbt_ingest.bigquery_guard_defaults(plan.spec, relation, schema.widened) %}
        {% endif %}
        {% do dbt_ingest.replace_with_planned_rows(plan, relation, schema, existing=relation) %}
    {% endif %}
{% endmacro %}


{% macro bigquery_keep_layout(spec, relation, action, columns) %}
    {% if not columns %}
        {% do return(none) %}
    {% endif %}
    {% set table = adapter.get_bq_table(relation) %}
    {% set partition = table.time_partitioning or table.range_partitioning or {} %}
    {% set layout = ((table.clustering_fields or []) + [partition.field]) | select | map('lower') | list %}
    {% for column in columns if column.id in layout %}
        {% set message -%}
            BigQuery cannot {{ action }} "{{ column.name }}", by which {{ relation }} is partitioned or clustered.
            Keep the column as it was, or run with --full-refresh.
        {%- endset %}
        {% do dbt_ingest.fail(spec.name, 'layout_column', message) %}
    {% endfor %}
{% endmacro %}


{% macro bigquery_guard_defaults(spec, relation, widened) %}
    {% if adapter.get_bq_table(relation).schema | selectattr('default_value_expression') | list %}
        {% set problem -%}
            BigQuery cannot give {{ dbt_ingest.column_names(widened) }} a new type in place, and a new table would
            lose the defaults of its columns.
        {%- endset %}
        {% do dbt_ingest.guard(spec, 'lossy_table_copy', problem, 'Cast the column to its old type in the model.') %}
    {% endif %}
{% endmacro %}


{# One statement for all columns, as a table takes only five changes of its metadata in ten seconds. #}
{% macro bigquery_alter(relation, action, columns) %}
    {% set sql -%}
        alter table {{ relation }}
        {% for column in columns -%}
            {% if action == 'add' -%}
                add column {{ column.quoted }} {{ column.type }}
            {%- elif action == 'widen' -%}
                alter column {{ column.quoted }} set data type {{ column.type }}
            {%- else -%}
                drop column {{ column.quoted }}
            {%- endif %}
            {%- if not loop.last %}, {% endif %}
        {%- endfor %}
    {%- endset %}
    {% if columns %}
        {% do dbt_ingest.run_sql(sql) %}
    {% endif %}
{% endmacro %}
