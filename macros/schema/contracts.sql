{# Asserts the contract on `columns`, and returns them with the types that it declares. #}
{% macro contracted_columns(columns) %}
    {% do get_assert_columns_equivalent('select ' ~ dbt_ingest.converted_sql([], columns)) %}
    {% do return(dbt_ingest.query_columns(get_empty_schema_sql(model.columns))) %}
{% endmacro %}


{# dbt's contract check overlooks precision and length, and the engine would round without a word. #}
{% macro assert_values_fit(plan, rows_sql) %}
    {% for column in dbt_ingest.same_columns(plan.facts.model_columns, plan.declared) %}
        {% set wanted = dbt_ingest.find_column(plan.declared, column.name) %}
        {% set changed = not dbt_ingest.holds_type(wanted, column) and dbt_ingest.count_rows(
            '%s as model_rows where cast(%s as %s) is distinct from %s'
            % (dbt_ingest.bracketed(rows_sql), column.quoted, wanted.type, column.quoted)) %}
        {% if changed %}
            {% do dbt_ingest.fail(plan.spec.name, 'UNNAMED', 'the contract declares "%s" as %s, which would change %s. Declare a wider type, or'
                ' cast the column in the model.' % (column.name, wanted.type, dbt_ingest.counted(changed, 'value'))) %}
        {% endif %}
    {% endfor %}
{% endmacro %}
