{% macro postgres__ingest_build_table(plan, relation, existing, columns, sql) %}
    {% set attachments = [] %}
    {% if existing and existing.is_table %}
        {% set attachments = dbt_ingest.postgres_attachments(existing) %}
    {% endif %}
    {% if attachments %}
        {% do dbt_ingest.postgres_refuse_referenced(plan.spec.name, attachments) %}
        {% do dbt_ingest.postgres_refill(existing, columns, sql, plan) %}
    {% else %}
        {% do dbt_ingest.postgres_create_table(plan, relation, existing, columns, sql) %}
    {% endif %}
{% endmacro %}


{% macro postgres_create_table(plan, relation, existing, columns, sql) %}
    {% set detached = none %}
    {% if existing %}
        {% set detached = dbt_ingest.postgres_detach(existing) %}
    {% endif %}
    {% set inherited = [] %}
    {% if existing and existing.is_view %}
        {% set inherited = dbt_ingest.postgres_inherited_statements(existing, relation) %}
    {% endif %}

    {% do dbt_ingest.default__ingest_build_table(plan, relation, existing, columns, sql) %}
    {% do dbt_ingest.run_sql(inherited) %}
    {% if plan.spec.contract and not dbt_ingest.is_model_table(plan.spec, relation) %}
        {% do dbt_ingest.postgres_free_key_names(relation) %}
    {% endif %}
    {% do dbt_ingest.postgres_reattach(plan.spec.name, relation, detached) %}
{% endmacro %}


{# A key's name is unique in its schema, and the next version will be created with the same contract. #}
{% macro postgres_free_key_names(table) %}
    {% set sql -%}
        select conname as name
        from pg_constraint
        where contype in ('p', 'u') and conrelid = {{ dbt_ingest.postgres_oid_sql(table) }}
    {%- endset %}
    {% for key in dbt_ingest.fetch_rows(sql) %}
        {% set new_name = key.name[:40] ~ '_' ~ local_md5(table.identifier ~ key.name)[:8] %}
        {% set rename -%}
            alter table {{ table }}
            rename constraint {{ dbt_ingest.quoted(key.name) }} to {{ dbt_ingest.quoted(new_name) }}
        {%- endset %}
        {% do dbt_ingest.run_sql(rename) %}
    {% endfor %}
{% endmacro %}


{% macro postgres__ingest_write_side_table(relation, sql, partition_by, replace) %}
    {% if replace and dbt_ingest.find_relation(relation) %}
        {% do dbt_ingest.postgres_refill(relation, dbt_ingest.query_columns(sql), sql) %}
    {% else %}
        {% do dbt_ingest.run_sql(dbt_ingest.create_as_sql('table', relation, sql)) %}
    {% endif %}
{% endmacro %}


{#
    Rebuilds a table without dropping it. Its columns keep their places, and PostgreSQL refuses a change to one that a
    policy needs. A side table has no `plan`.
#}
{% macro postgres_refill(table, columns, sql, plan=none) %}
    {% set name = table.identifier %}
    {% set traits = {} %}
    {% if plan %}
        {% set name = plan.spec.name %}
        {% set traits = plan.facts.stored.traits or {} %}
    {% endif %}
    {% set stored = dbt_ingest.relation_columns(table) %}
    {% set generated = stored | selectattr('id', 'in', traits.generated or []) | list %}
    {% set defaulted = stored | selectattr('id', 'in', traits.defaulted or []) | list %}
    {% set managed = generated + dbt_ingest.other_columns(defaulted, columns) %}
    {% set written = dbt_ingest.other_columns(columns, managed) %}
    {% set schema = {
        'added': dbt_ingest.other_columns(written, stored),
        'widened': dbt_ingest.postgres_retyped_while_empty(stored, written),
        'dropped': dbt_ingest.other_columns(stored, columns + managed)
    } %}

    {% set detached = dbt_ingest.postgres_detach_for(table, schema) %}
    {% do dbt_ingest.run_sql(['truncate ' ~ table] + dbt_ingest.alter_statements(table, schema)) %}
    {% if plan and plan.spec.layout %}
        {% do dbt_ingest.complete_table(plan, table) %}
    {% endif %}
    {% set rows -%}
        overriding system value
        select {{ dbt_ingest.columns_sql(written) }} from ({{ sql }}) as __source
    {%- endset %}
    {% do dbt_ingest.insert_rows(table, dbt_ingest.as_named(written, stored), rows) %}
    {% do dbt_ingest.postgres_reattach(name, table, detached) %}
{% endmacro %}


{# The `written` columns that are stored in another type, under their stored names. #}
{% macro postgres_retyped_while_empty(stored, written) %}
    {% set kept = dbt_ingest.same_columns(stored, written) %}
    {% set retyped = [] %}
    {% for old, new in zip(kept, dbt_ingest.same_columns(written, kept)) if old.type != new.type %}
        {% do retyped.append(dict(new, quoted=old.quoted, blank=true)) %}
    {% endfor %}
    {% do return(retyped) %}
{% endmacro %}


{% macro postgres__ingest_alter_columns(plan, relation, schema) %}
    {# Views follow a renamed column, so they are read only after that. #}
    {% do dbt_ingest.rename_and_merge(relation, schema) %}
    {% set detached = dbt_ingest.postgres_detach_for(relation, schema) %}
    {% do dbt_ingest.run_sql(dbt_ingest.alter_statements(relation, schema)) %}
    {% do dbt_ingest.postgres_reattach(plan.spec.name, relation, detached) %}
{% endmacro %}
