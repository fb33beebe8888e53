{% macro postgres__ingest_publish_view(name, relation, existing, sql, keep_as) %}
    {% set access_rules = [] %}
    {% if existing and existing.is_table %}
        {% do dbt_ingest.postgres_refuse_lost_attachments(name, existing) %}
    {% elif existing and existing.is_view %}
        {% set access_rules = dbt_ingest.postgres_view_statements(existing, sql) %}
    {% endif %}

    {% set detached = none %}
    {% if existing and not dbt_ingest.postgres_can_replace_view(existing, sql) %}
        {% set detached = dbt_ingest.postgres_detach(existing) %}
        {% if not existing.is_table %}
            {% do dbt_ingest.run_sql(dbt_ingest.drop_sql(existing)) %}
        {% endif %}
    {% endif %}
    {% do dbt_ingest.default__ingest_publish_view(name, relation, existing, sql, keep_as) %}
    {% do dbt_ingest.run_sql(access_rules) %}
    {% do dbt_ingest.postgres_reattach(name, relation, detached) %}
{% endmacro %}


{# `create or replace view` keeps dependents and grants, but not options, and can only add columns at the end. #}
{% macro postgres_can_replace_view(existing, sql) %}
    {% if not existing.is_view %}
        {% do return(false) %}
    {% endif %}
    {% set old = dbt_ingest.relation_columns(existing) %}
    {% do return(old == dbt_ingest.query_columns(sql)[:old | length]) %}
{% endmacro %}


{# What keeps a view's access rules once it selects `sql`: its options, and those of the version behind it. #}
{% macro postgres_view_statements(view, sql) %}
    {% set found = modules.re.search('^select \\* from (.*__v\\d+"?)$', sql) %}
    {% set version = none %}
    {% if found %}
        {% set version = found.group(1) %}
    {% endif %}
    {% set query -%}
        select
            array_to_string(c.reloptions, ', ') as options,
            case when {{ dbt_ingest.postgres_is_invoker_sql() }} then (
                select {{ dbt_ingest.postgres_grants_sql(version) }} from pg_class as c where c.oid = live.oid
            ) end as grants
        from pg_class as c
        inner join pg_class as live on live.oid = {{ dbt_ingest.postgres_live_oid_sql() }}
        where c.oid = {{ dbt_ingest.postgres_oid_sql(view) }}
    {%- endset %}
    {% set row = dbt_ingest.fetch_row(query) or {} %}

    {% set statements = [] %}
    {% if row.options %}
        {% set alter -%}
            alter view {{ view }} set ({{ row.options }})
        {%- endset %}
        {% do statements.append(alter) %}
    {% endif %}
    {% if version %}
        {% do statements.extend(dbt_ingest.postgres_inherited_statements(view, version)) %}
    {% endif %}
    {% if version and row.grants %}
        {% do statements.append(row.grants) %}
    {% endif %}
    {% do return(statements) %}
{% endmacro %}
