{# Asserts the contract on `columns`, and returns them with the types that it declares. #}
{% macro contracted_columns(columns) %}
    {% set sql -%}
        select {{ dbt_ingest.converted_sql([], columns) }}
    {%- endset %}
    {% do dbt_ingest.send_queue() %}
    {% do get_assert_columns_equivalent(sql) %}
    {% do return(dbt_ingest.query_columns(get_empty_schema_sql(model.columns))) %}
{% endmacro %}


{# dbt's contract check overlooks precision and length, and the engine would round without a word. #}
{% macro assert_values_fit(plan, rows_sql) %}
    {% for column in dbt_ingest.same_columns(plan.facts.model_columns, plan.declared) %}
        {% set declared = dbt_ingest.find_column(plan.declared, column.name) %}
        {% if not dbt_ingest.holds_type(declared, column) %}
            {% do dbt_ingest.refuse_rounded_values(plan.spec, rows_sql, column, declared.type) %}
        {% endif %}
    {% endfor %}
{% endmacro %}


{% macro refuse_rounded_values(spec, rows_sql, column, type) %}
    {% set rounded -%}
        {{ dbt_ingest.bracketed(rows_sql) }} as model_rows
        where cast({{ column.quoted }} as {{ type }}) is distinct from {{ column.quoted }}
    {%- endset %}
    {% set count = dbt_ingest.count_rows(rounded) %}
    {% if count %}
        {% set message -%}
            the contract declares "{{ column.name }}" as {{ type }}, which would change
            {{ dbt_ingest.counted(count, 'value') }}. Declare a wider type, or cast the column in the model.
        {%- endset %}
        {% do dbt_ingest.fail(spec.name, 'narrow_contract', message) %}
    {% endif %}
{% endmacro %}
