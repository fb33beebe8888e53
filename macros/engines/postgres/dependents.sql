{#
    PostgreSQL will not drop or retype what a view depends on, and `cascade` would take users' views
    along. So they are dropped one by one, and created again from their definitions before the commit.
#}
{% macro postgres_detach(relation) %}
    {% set oid = dbt_ingest.postgres_oid_sql(relation) %}
    {# Two loads under one view would each lock it and the other's table, so they take turns. #}
    {% do dbt_ingest.run_sql("select pg_advisory_xact_lock(hashtextextended('dbt_ingest views', 0)) where exists (select 1 from"
        " pg_depend inner join pg_rewrite as r on r.oid = objid where refobjid = %s and ev_class <> refobjid)" % oid) %}
    {% set views = dbt_ingest.fetch_rows(dbt_ingest.postgres_dependents_sql(oid)) %}
    {% set grants = dbt_ingest.fetch_row('select ' ~ dbt_ingest.postgres_grants_sql()
        ~ ' as statements from pg_class as c where c.oid = ' ~ oid) %}
    {% for view in views | reverse %}
        {% do dbt_ingest.run_sql('drop ' ~ view.kind ~ ' ' ~ view.qualified) %}
    {% endfor %}
    {% do return({'views': views, 'grants': grants.statements}) %}
{% endmacro %}


{# A dbt model that no longer fits stays dropped until dbt builds it again. Any other view stops the load. #}
{% macro postgres_reattach(name, relation, detached) %}
    {% if detached.grants %}
        {% do dbt_ingest.run_sql(detached.grants) %}
    {% endif %}
    {% for view in detached.views %}
        {% set models = [] %}
        {% for node in graph.nodes.values() if node.resource_type == 'model' and node.schema == view.schema_name %}
            {# dbt points a view of the bare name, or of this alias, at a model's latest version. #}
            {% set pointer = node.version is not none and ((node.config.latest_version_pointer or {}).alias or node.name) %}
            {% if view.view_name in (node.alias, pointer) %}
                {% do models.append(node) %}
            {% endif %}
        {% endfor %}
        {% set problem = name ~ ': the view ' ~ view.qualified ~ ' depends on it and does not fit its new columns.'
            ~ ' Nothing was changed. Change or drop that view, or keep the columns that it uses. PostgreSQL says: ' %}
        {% set block -%}
            begin
                execute {{ dbt_ingest.literal(view.statements) }};
            exception when syntax_error_or_access_rule_violation or data_exception then
                {{ 'null' if models else "raise exception '%', " ~ dbt_ingest.literal(problem) ~ ' || sqlerrm' }};
            end
        {%- endset %}
        {% do dbt_ingest.run_sql('do ' ~ dbt_ingest.literal(block)) %}
        {% set restored = relation.incorporate(path={'schema': view.schema_name, 'identifier': view.view_name}) %}
        {% if models and not dbt_ingest.find_relation(restored) %}
            {% do adapter.cache_dropped(restored) %}
            {% do log(name ~ ': dropped the view ' ~ view.qualified
                ~ ', which does not fit its new columns. Run that model again.', info=true) %}
        {% endif %}
    {% endfor %}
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


{#
    The statements that give the pg_class row `c` its grants again, or NULL. They first take back what
    default privileges give a new relation. A grant on a column that is gone by then is passed over.
    With `heir`, they go to that table instead.
#}
{% macro postgres_grants_sql(heir=none) -%}
    {%- set own_name = "format('%s.%I', cast(c.relnamespace as regnamespace), c.relname)" %}
    {%- set relation = dbt_ingest.literal(heir) if heir else own_name %}
    {%- set role = "case when grantee = 0 then 'public' else cast(cast(grantee as regrole) as text) end" %}
    {%- set option = "case when is_grantable then 'with grant option' end" -%}
    (
        select string_agg(statement, '; ' order by step)
        from (
            select 1 as step, format('revoke all on %s from %s', {{ relation }}, {{ role }}) as statement
            from pg_default_acl, aclexplode(defaclacl)
            where defaclobjtype = 'r' and grantee not in (c.relowner, defaclrole)
            union all
            select 2, format('grant %s on %s to %s %s', privilege_type, {{ relation }}, {{ role }}, {{ option }})
            from aclexplode(c.relacl)
            where grantee <> c.relowner
            union all
            select 3, format('do %L', format(
                'begin grant %s (%I) on %s to %s %s; exception when undefined_column then null; end',
                privilege_type, attname, {{ relation }}, {{ role }}, {{ option }}
            ))
            from pg_attribute, aclexplode(attacl)
            where attrelid = c.oid and not attisdropped
        ) as grants
    )
{%- endmacro %}
