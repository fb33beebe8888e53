{% macro trino__ingest_build_table(plan, relation, existing, columns, sql) %}
    {% set create = dbt_ingest.trino_create_sql(plan, relation, sql) %}
    {% if plan.candidate %}
        {# Dropping a table empties its location, so each version gets one of its own. #}
        {% set location = "((?:WITH \\(|,\n  )location = '[^']*?)/?'" %}
        {% set create = modules.re.sub(location, '\\1__v' ~ plan.id ~ "'", create, 1) %}
    {% endif %}
    {% if existing and not existing.is_table %}
        {% do dbt_ingest.run_sql(dbt_ingest.drop_sql(existing)) %}
    {% endif %}
    {% do dbt_ingest.run_sql(create) %}
{% endmacro %}


{#
    CREATE OR REPLACE is one commit. Under a contract the adapter creates an empty table and then fills it, which is
    only fit for a version that no reader sees yet.
#}
{% macro trino_create_sql(plan, relation, sql) %}
    {% set given = config.get('properties') or {} %}
    {% set original = dict(given) %}
    {% set create -%}
        {% if plan.spec.contract and not plan.candidate -%}
            create or replace table {{ relation }} {{ comment(model.description) }} {{ properties() }}
            as {{ dbt_ingest.bracketed(sql) }}
        {%- else -%}
            {{ create_table_as(false, relation, sql, 'replace') }}
        {%- endif %}
    {%- endset %}
    {# The adapter adds file_format to the model's properties, and refuses to find it there a second time. #}
    {% do given.clear() %}
    {% do given.update(original) %}
    {% do return(create) %}
{% endmacro %}


{% macro trino__ingest_write_side_table(relation, sql, partition_by, replace) %}
    {% if partition_by %}
        {% do dbt_ingest.trino_create_ledger(relation, sql, partition_by) %}
    {% elif replace %}
        {% do dbt_ingest.run_sql(dbt_ingest.create_as_sql('or replace table', relation, sql)) %}
    {% else %}
        {% do dbt_ingest.run_sql(dbt_ingest.create_as_sql('table', relation, sql)) %}
    {% endif %}
{% endmacro %}


{# The first table that the package makes in a schema, and one that all of its loads commit to. #}
{% macro trino_create_ledger(relation, sql, partition_by) %}
    {% do dbt_ingest.trino_require_iceberg(relation) %}
    {% set create -%}
        create table if not exists {{ relation }}
        with (
            partitioning = array['{{ partition_by }}']
            {%- if dbt_ingest.trino_sets_retries() %}, max_commit_retry = 20{% endif %}
        ) as
        {{ sql }}
    {%- endset %}
    {% do dbt_ingest.run_sql(create) %}
{% endmacro %}


{% macro trino_require_iceberg(relation) %}
    {% set sql -%}
        select connector_name
        from system.metadata.catalogs
        where catalog_name = {{ dbt_ingest.literal(relation.database | lower) }}
    {%- endset %}
    {% set connector = dbt_ingest.fetch_row(sql).connector_name %}
    {% if connector != 'iceberg' %}
        {% set message -%}
            the catalog {{ relation.database }} has the {{ connector }} connector, and ingest models need Iceberg.
            Set their database to an Iceberg catalog; their sources may be in any.
        {%- endset %}
        {% do dbt_ingest.fail(relation.schema, 'needs_iceberg', message) %}
    {% endif %}
{% endmacro %}


{# No table can be both replaced in one commit and given NOT NULL, so the rows are checked before they are written. #}
{% macro trino__ingest_check_constraints(plan, rows_sql) %}
    {% do dbt_ingest.refuse_broken_constraints(plan.spec, rows_sql, dbt_ingest.not_null_columns(plan.columns)) %}
{% endmacro %}


{# There are no indexes, and constraints are checked at every load. #}
{% macro trino__ingest_complete_table(plan, relation) %}{% endmacro %}


{# Iceberg adds, drops and makes a few widenings without touching a file. For the others, the table replaces itself. #}
{% macro trino__ingest_alter_columns(plan, relation, schema) %}
    {% do dbt_ingest.rename_and_merge(relation, schema) %}
    {% if dbt_ingest.retyped_columns(schema, ['integer', 'float', 'decimal']) %}
        {% do dbt_ingest.replace_with_planned_rows(plan, relation, schema) %}
    {% else %}
        {% do dbt_ingest.run_sql(dbt_ingest.set_data_type_statements(relation, schema)) %}
    {% endif %}
{% endmacro %}


{# A rollback has no `config`, and must not turn an invoker's view into a definer's. #}
{% macro trino__ingest_publish_view(name, relation, existing, sql, keep_as) %}
    {% if existing and existing.is_table %}
        {% do dbt_ingest.run_sql(dbt_ingest.rename_table_sql(existing, keep_as)) %}
    {% endif %}
    {% set is_invoker = dbt_ingest.config_of_relation(relation).get('view_security') == 'invoker' %}
    {% set create -%}
        create or replace view {{ relation }} security {{ 'invoker' if is_invoker else 'definer' }} as
        {{ sql }}
    {%- endset %}
    {% do dbt_ingest.run_sql(create) %}
{% endmacro %}


{# MERGE refuses a row that two others match, and DELETE takes no alias, so the table's name stands in for it. #}
{% macro trino__ingest_delete_matching_sql(relation, sql, condition) -%}
    delete from {{ relation }}
    where exists (select 1 from ({{ sql }}) as __fresh where {{ condition | replace('__held.', relation ~ '.') }})
{%- endmacro %}
