{#
    Builds a table of the model's rows, with its contract, indexes and layout, in one atomic step.
    `existing` is the table or view that it replaces, or none. `sql` selects exactly `columns`.
    Rows that are still `plan.unchecked` get their indexes later, from `complete_table`.
#}
{% macro build_table(plan, relation, existing, columns, sql) %}
    {% do adapter.dispatch('ingest_build_table', 'dbt_ingest')(plan, relation, existing, columns, sql) %}
    {% if existing %}
        {% do dbt_ingest.uncache(existing) %}
    {% endif %}
    {% do dbt_ingest.cache(relation) %}
{% endmacro %}

{% macro default__ingest_build_table(plan, relation, existing, columns, sql) %}
    {% if existing %}
        {% do dbt_ingest.run_sql(dbt_ingest.drop_sql(existing)) %}
    {% endif %}
    {% if plan.spec.contract %}
        {% set create -%}
            create table {{ relation }} {{ get_table_columns_and_constraints() }}
        {%- endset %}
        {% do dbt_ingest.run_sql([create, dbt_ingest.insert_sql(relation, columns, sql)]) %}
    {% else %}
        {% do dbt_ingest.run_sql(dbt_ingest.create_as_sql('table', relation, sql)) %}
    {% endif %}
    {% if not plan.unchecked %}
        {% do dbt_ingest.run_sql(dbt_ingest.missing_index_statements(relation, [])) %}
    {% endif %}
{% endmacro %}


{#
    Whether a new table can be filled before its rows are checked: nobody sees it, and it refuses none.
    DuckLake would upload files that it may then not need.
#}
{% macro takes_unchecked_rows(spec) %}
    {% if spec.contract or dbt_ingest.in_ducklake(spec.target) %}
        {% do return(false) %}
    {% endif %}
    {% do return(dbt_ingest.engine().transactions) %}
{% endmacro %}


{# One of the package's own tables, free of the model's config. Only the ledger has a `partition_by`. #}
{% macro create_side_table(relation, sql, partition_by=none) %}
    {% do adapter.dispatch('ingest_write_side_table', 'dbt_ingest')(relation, sql, partition_by, false) %}
    {% do dbt_ingest.cache(relation) %}
{% endmacro %}

{% macro replace_side_table(relation, sql) %}
    {% do adapter.dispatch('ingest_write_side_table', 'dbt_ingest')(relation, sql, none, true) %}
    {% do dbt_ingest.cache(relation) %}
{% endmacro %}

{% macro default__ingest_write_side_table(relation, sql, partition_by, replace) %}
    {% set create = dbt_ingest.create_as_sql('table', relation, sql) %}
    {% if replace %}
        {% do dbt_ingest.run_together(['drop table if exists ' ~ relation, create]) %}
    {% else %}
        {% do dbt_ingest.run_sql(create) %}
    {% endif %}
{% endmacro %}


{# Never cascades: a view of the user's on one of our tables is not ours to drop. #}
{% macro drop_table(relation) %}
    {% do adapter.dispatch('ingest_drop_table', 'dbt_ingest')(relation) %}
    {% do dbt_ingest.uncache(relation) %}
{% endmacro %}

{% macro default__ingest_drop_table(relation) %}
    {% do dbt_ingest.run_sql('drop table if exists ' ~ relation) %}
{% endmacro %}


{# `kind` is what follows CREATE, such as 'or replace table'. #}
{% macro create_as_sql(kind, relation, sql) -%}
    create {{ kind }} {{ relation }} as
    {{ sql }}
{%- endmacro %}


{% macro drop_sql(relation) -%}
    drop {{ relation.type | replace('_', ' ') }} {{ relation }}
{%- endmacro %}
