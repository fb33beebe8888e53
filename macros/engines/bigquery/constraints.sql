{# A column cannot be made NOT NULL later, so the rows are checked for those that are not. #}
{% macro bigquery__ingest_check_constraints(plan, rows_sql) %}
    {% if plan.rebuild %}
        {% do return(none) %}
    {% endif %}
    {% set fields = adapter.get_bq_table(plan.spec.target).schema %}
    {% set enforced = fields | selectattr('mode', 'eq', 'REQUIRED') | map(attribute='name') | list %}
    {% set required = dbt_ingest.not_null_columns(plan.columns) | rejectattr('name', 'in', enforced) | list %}
    {% do dbt_ingest.refuse_broken_constraints(plan.spec, rows_sql, required) %}
{% endmacro %}


{# The stored rows are checked when a constraint is new, and each batch from then on. #}
{% macro bigquery__ingest_complete_table(plan, relation) %}
    {% if plan.spec.contract and 'identity' in plan.facts.prior %}
        {% do dbt_ingest.bigquery__ingest_check_constraints(plan, 'select * from ' ~ dbt_ingest.all_rows(relation)) %}
    {% endif %}
{% endmacro %}
