{# In place, a column only gains length, or precision at the same scale. Otherwise the table replaces itself. #}
{% macro snowflake__ingest_alter_columns(plan, relation, schema) %}
    {% set retyped = dbt_ingest.retyped_columns(schema, ['text', 'integer', 'decimal']) %}
    {% if retyped %}
        {% do dbt_ingest.snowflake_guard_copy(plan, relation, retyped[0]) %}
    {% endif %}
    {% do dbt_ingest.rename_and_merge(relation, schema) %}

    {% if not retyped %}
        {% do dbt_ingest.run_sql(dbt_ingest.set_data_type_statements(relation, schema)) %}
    {% elif dbt_ingest.is_model_table(plan.spec, relation) %}
        {% set rows = dbt_ingest.planned_rows_sql(relation, schema) %}
        {% do dbt_ingest.run_sql(dbt_ingest.snowflake_copy_sql(plan.spec, relation, rows)) %}
    {% else %}
        {% do dbt_ingest.replace_side_table(relation, dbt_ingest.planned_rows_sql(relation, schema)) %}
    {% endif %}
{% endmacro %}


{# Under a policy a copy would hold only what dbt's role sees, and shed the policy. #}
{% macro snowflake_guard_copy(plan, relation, column) %}
    {% set is_model = dbt_ingest.is_model_table(plan.spec, relation) %}
    {% set protections = dbt_ingest.snowflake_protections(dbt_ingest.snowflake_ddl(relation)) %}
    {% if is_model and dbt_ingest.snowflake_can_copy_tags() %}
        {% set protections = protections | rejectattr('kind', 'eq', 'tag') | list %}
    {% endif %}
    {% set lost = protections | map(attribute='label') | list %}
    {% for trait in ['generated', 'identity', 'defaulted'] if is_model %}
        {% do lost.extend((plan.traits or {}).get(trait, [])) %}
    {% endfor %}
    {% if lost %}
        {% set problem -%}
            to make "{{ column.name }}" {{ column.type }}, Snowflake must copy {{ relation }}, which would lose the
            policy or the default of {{ lost | join(', ') }}.
        {%- endset %}
        {% set fix = 'Cast the column to its old type in the model.' %}
        {% do dbt_ingest.guard(plan.spec, 'lossy_table_copy', problem, fix) %}
    {% endif %}
{% endmacro %}


{# Nobody asked for a new table, so it keeps its grants and tags whatever the model's config says. #}
{% macro snowflake_copy_sql(spec, relation, rows) -%}
    {% set last_of_head = relation | string -%}
    {% if spec.contract -%}
        {% set last_of_head = get_table_columns_and_constraints() | trim -%}
    {% endif -%}
    {% set start, _, rest = dbt_ingest.snowflake_create_sql(relation, rows).partition(last_of_head) -%}
    {{ start }}{{ last_of_head }}
    copy grants {% if dbt_ingest.snowflake_can_copy_tags() %}copy tags{% endif %}
    {{ modules.re.sub('^(?:\\s*copy (?:grants|tags))+', '', rest) }}
{%- endmacro %}
