{# A view's text leaves out a schema that is on the search path, so the catalog is asked. #}
{% macro postgres__ingest_viewed_relation(view) %}
    {% set sql -%}
        select distinct source_schema, source_name
        from ({{ dbt_ingest.postgres_view_sources_sql() }}) as sources
        where view_oid = {{ dbt_ingest.postgres_oid_sql(view) }} and pg_get_viewdef(view_oid) ~ 'FROM \S+;$'
    {%- endset %}
    {% set sources = dbt_ingest.fetch_rows(sql) %}
    {% if sources | length != 1 %}
        {% do return(none) %}
    {% endif %}
    {% set path = {'schema': sources[0].source_schema, 'identifier': sources[0].source_name} %}
    {% do return(view.incorporate(type='table', path=path)) %}
{% endmacro %}


{# Each view with each relation that it reads. #}
{% macro postgres_view_sources_sql() -%}
    select ev_class as view_oid, nspname as source_schema, relname as source_name
    from pg_rewrite
    inner join pg_depend on classid = cast('pg_rewrite' as regclass) and objid = pg_rewrite.oid
    inner join pg_class on refclassid = cast('pg_class' as regclass) and pg_class.oid = refobjid
    inner join pg_namespace on pg_namespace.oid = relnamespace
    where rulename = '_RETURN' and refobjid <> ev_class
{%- endmacro %}


{# Only the project's schemas are looked at, as the question locks each view for a moment. #}
{% macro postgres__ingest_writable_views() %}
    {% set sql -%}
        with candidates as materialized (
            select distinct view_oid, lower(nspname) as schema_name, lower(relname) as view_name
            from ({{ dbt_ingest.postgres_view_sources_sql() }}) as sources
            inner join pg_class on pg_class.oid = view_oid
            inner join pg_namespace on pg_namespace.oid = relnamespace
            where relkind = 'v' and nspname <> source_schema and pg_has_role(relowner, 'usage')
                and lower(nspname) in (
                    {%- for schema in dbt_ingest.built_nodes() | map(attribute='schema') | map('lower') | unique %}
                    {{ dbt_ingest.literal(schema) }},
                    {%- endfor %} ''
                )
        )
        select schema_name, view_name from candidates where pg_relation_is_updatable(view_oid, false) <> 0
    {%- endset %}
    {% set views = [] %}
    {% for row in dbt_ingest.fetch_rows(sql) %}
        {% do views.append((row.schema_name, row.view_name)) %}
    {% endfor %}
    {% do return(views) %}
{% endmacro %}


{# PostgreSQL passes no write through a view that has WITH. It reads the same, and keeps its grants and dependents. #}
{% macro postgres__ingest_seal_view(view) %}
    {% set sql -%}
        select
            pg_get_viewdef(oid) as definition,
            'with (' || array_to_string(reloptions, ', ') || ')' as options
        from pg_class
        where oid = {{ dbt_ingest.postgres_oid_sql(view) }}
    {%- endset %}
    {% set found = dbt_ingest.fetch_row(sql) %}
    {% set seal -%}
        create or replace view {{ view }} {{ found.options or '' }} as
        with read_only_clone as (select) {{ found.definition }}
    {%- endset %}
    {% do dbt_ingest.run_sql(seal) %}
    {% do adapter.commit() %}
{% endmacro %}


{% macro postgres__ingest_replace_view_by_table(name, relation, sql) %}
    {% set detached = dbt_ingest.postgres_detach(relation) %}
    {% do dbt_ingest.default__ingest_replace_view_by_table(name, relation, sql) %}
    {% do dbt_ingest.postgres_reattach(name, relation, detached) %}
{% endmacro %}
