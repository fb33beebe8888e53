{% macro postgres__ingest_complete_table(plan, relation) %}
    {% if plan.spec.contract %}
        {% for constraint in dbt_ingest.contract_constraints() if constraint.type != 'custom' %}
            {% do dbt_ingest.postgres_add_constraint(relation, constraint) %}
        {% endfor %}
    {% endif %}
    {% if config.get('indexes') %}
        {% set built = dbt_ingest.postgres_built_indexes(relation) %}
        {% do dbt_ingest.run_sql(dbt_ingest.missing_index_statements(relation, built)) %}
    {% endif %}
{% endmacro %}


{% macro postgres_add_constraint(relation, constraint) %}
    {% if constraint.type == 'not_null' %}
        {% for column in constraint.columns %}
            {% do dbt_ingest.run_sql(dbt_ingest.set_not_null_sql(relation, column)) %}
        {% endfor %}
    {% else %}
        {% set block = dbt_ingest.postgres_add_constraint_block(relation, constraint) %}
        {% do dbt_ingest.run_sql(dbt_ingest.postgres_do_sql(block)) %}
    {% endif %}
{% endmacro %}


{#
    Only PostgreSQL can tell whether two constraints are the same. So this adds one in a subtransaction, which is undone
    if the table turns out to have had its like. A key is looked for first, as adding it would build an index.
#}
{% macro postgres_add_constraint_block(relation, constraint) -%}
    {% set definitions -%}
        array(
            select pg_get_constraintdef(oid) from pg_constraint
            where conrelid = {{ dbt_ingest.postgres_oid_sql(relation) }}
        )
    {%- endset -%}
    declare
        known text[] := {{ definitions }};
    begin
        {%- if constraint.type in ('primary_key', 'unique') %}
        {% set key -%}
            {{ constraint.type | replace('_', ' ') }} ({{ constraint.columns | join(', ') | replace('"', '') }})
        {%- endset %}
        if {{ dbt_ingest.literal(key | lower) }} in (select lower(replace(each, '"', '')) from unnest(known) as each)
        then
            return;
        end if;
        {%- endif %}
        {%- if constraint.name %}
        alter table {{ relation }} drop constraint if exists {{ constraint.name }};
        {%- endif %}
        alter table {{ relation }} add {{ adapter.render_raw_model_constraints(raw_constraints=[constraint]) | first }};
        if {{ definitions }} <@ known then
            raise duplicate_object;
        end if;
    exception when duplicate_object then null;
    end
{%- endmacro %}
