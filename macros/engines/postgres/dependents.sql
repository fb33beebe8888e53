{#
    PostgreSQL will not drop or retype what a view depends on, and `cascade` would take users' views
    along. So they are dropped one by one, and created again from their definitions before the commit.
#}
{% macro postgres_detach(relation) %}
    {% set oid = dbt_ingest.postgres_oid_sql(relation) %}
    {# Two loads under one view would each lock it and the other's table, so they take turns. #}
    {% set lock -%}
        select pg_advisory_xact_lock(hashtextextended('dbt_ingest views', 0))
        where exists (
            select 1
            from pg_depend
            inner join pg_rewrite on pg_rewrite.oid = objid
            where refobjid = {{ oid }} and ev_class <> refobjid
        )
    {%- endset %}
    {% do dbt_ingest.run_sql(lock) %}

    {% set grants_sql -%}
        select {{ dbt_ingest.postgres_grants_sql() }} as statements from pg_class as c where c.oid = {{ oid }}
    {%- endset %}
    {% set views = dbt_ingest.fetch_rows(dbt_ingest.postgres_dependents_sql(oid)) %}
    {% set grants = dbt_ingest.fetch_row(grants_sql) or {} %}
    {% for view in views | reverse %}
        {% set drop -%}
            drop {{ view.kind }} {{ view.qualified }}
        {%- endset %}
        {% do dbt_ingest.run_sql(drop) %}
    {% endfor %}
    {% do return({'views': views, 'grants': grants.get('statements')}) %}
{% endmacro %}


{# The same if the alteration `schema` needs it, and otherwise none. #}
{% macro postgres_detach_for(relation, schema) %}
    {% if schema.widened or schema.dropped %}
        {% do return(dbt_ingest.postgres_detach(relation)) %}
    {% endif %}
    {% do return(none) %}
{% endmacro %}


{# Brings back what was `detached`, if anything was. #}
{% macro postgres_reattach(name, relation, detached) %}
    {% if not detached %}
        {% do return(none) %}
    {% endif %}
    {% if detached.grants %}
        {% do dbt_ingest.run_sql(detached.grants) %}
    {% endif %}
    {% for view in detached.views %}
        {% do dbt_ingest.postgres_restore_view(name, relation, view) %}
    {% endfor %}
{% endmacro %}


{# A dbt model that no longer fits stays dropped until dbt builds it again. Any other view stops the load. #}
{% macro postgres_restore_view(name, relation, view) %}
    {% set is_model = dbt_ingest.postgres_is_model_view(view) %}
    {% set problem -%}
        {{ name }}: the view {{ view.qualified }} depends on it and does not fit its new columns.
        Nothing was changed. Change or drop that view, or keep the columns that it uses. PostgreSQL says:
    {%- endset %}
    {% set block -%}
        begin
            execute {{ dbt_ingest.literal(view.statements) }};
        exception when syntax_error_or_access_rule_violation or data_exception then
            {% if is_model -%}
            null;
            {%- else -%}
            raise exception '% %', {{ dbt_ingest.literal(dbt_ingest.one_line(problem)) }}, sqlerrm;
            {%- endif %}
        end
    {%- endset %}
    {% do dbt_ingest.run_sql(dbt_ingest.postgres_do_sql(block)) %}

    {% set restored = relation.incorporate(path={'schema': view.schema_name, 'identifier': view.view_name}) %}
    {% if is_model and not dbt_ingest.find_relation(restored) %}
        {% do adapter.cache_dropped(restored) %}
        {% set message -%}
            {{ name }}: dropped the view {{ view.qualified }}, which does not fit its new columns. Run that model again.
        {%- endset %}
        {% do log(message, info=true) %}
    {% endif %}
{% endmacro %}


{% macro postgres_is_model_view(view) %}
    {% for node in graph.nodes.values() if node.resource_type == 'model' and node.schema == view.schema_name %}
        {# dbt points a view of the bare name, or of this alias, at a model's latest version. #}
        {% set pointer = (node.config.latest_version_pointer or {}).alias or node.name %}
        {% if view.view_name == node.alias or (node.version is not none and view.view_name == pointer) %}
            {% do return(true) %}
        {% endif %}
    {% endfor %}
    {% do return(false) %}
{% endmacro %}


{# The views that depend on `oid`, directly or not, in an order in which they can be created. #}
{% macro postgres_dependents_sql(oid) -%}
    with recursive dependents (oid, depth) as (
        select {{ oid }}, 0
        union
        select ev_class, depth + 1
        from dependents
        inner join pg_depend on refobjid = dependents.oid and classid = cast('pg_rewrite' as regclass)
        inner join pg_rewrite on pg_rewrite.oid = objid and ev_class <> dependents.oid and rulename = '_RETURN'
    )

    select
        nspname as schema_name,
        relname as view_name,
        kind,
        qualified,
        concat_ws(
            '; ',
            format(
                'create %s %s %s as %s %s',
                kind, qualified, 'with (' || array_to_string(reloptions, ', ') || ')',
                rtrim(pg_get_viewdef(c.oid), ';'), case when not relispopulated then 'with no data' end
            ),
            (select string_agg(pg_get_indexdef(indexrelid), '; ') from pg_index where indrelid = c.oid),
            (select string_agg(pg_get_triggerdef(t.oid), '; ') from pg_trigger as t where tgrelid = c.oid),
            (select string_agg(pg_get_ruledef(r.oid), ' ') from pg_rewrite as r where ev_class = c.oid
                and rulename <> '_RETURN'),
            format('comment on %s %s is %L', kind, qualified, obj_description(c.oid, 'pg_class')),
            (
                select string_agg(format('comment on column %s.%I is %L', qualified, attname,
                    col_description(c.oid, attnum)), '; ')
                from pg_attribute
                where attrelid = c.oid and attnum > 0
            ),
            {{ dbt_ingest.postgres_grants_sql() }},
            format('alter %s %s owner to %s', kind, qualified, cast(relowner as regrole))
        ) as statements
    from (select oid, max(depth) as depth from dependents where depth > 0 group by oid) as found
    inner join pg_class as c on c.oid = found.oid
    inner join pg_namespace on pg_namespace.oid = relnamespace
    cross join lateral (
        select
            case relkind when 'm' then 'materialized view' else 'view' end as kind,
            format('%I.%I', nspname, relname) as qualified
    ) as spelled
    order by depth, qualified
{%- endmacro %}
