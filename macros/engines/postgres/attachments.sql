{# What a table has that dropping it would lose, in words. #}
{% macro postgres_attachments(table) %}
    {% set sql -%}
        select
            case when relrowsecurity or exists (select 1 from pg_policy where polrelid = c.oid) then 'row-level security' end as a,
            case when exists (select 1 from pg_publication_rel where prrelid = c.oid) then 'a publication' end as b,
            case when exists (select 1 from pg_trigger where tgrelid = c.oid and not tgisinternal) then 'a trigger' end as c,
            case when exists (select 1 from pg_rewrite where ev_class = c.oid) then 'a rule' end as d,
            case when relkind = 'p' or relispartition then 'partitioning' end as e,
            case when relreplident <> 'd' then 'a replica identity' end as f,
            case when exists (select 1 from pg_attribute where attrelid = c.oid and not attisdropped and (atthasdef or attidentity <> ''))
                then 'a default' end as g,
            (
                select 'a foreign key from ' || min(cast(cast(conrelid as regclass) as text))
                from pg_constraint where confrelid = c.oid and conrelid <> c.oid
            ) as h,
            case when exists (select 1 from pg_seclabel where objoid = c.oid and provider <> 'selinux')
                then 'a security label' end as i
        from pg_class as c
        where oid = {{ dbt_ingest.postgres_oid_sql(table) }}
    {%- endset %}
    {% do return(dbt_ingest.fetch_row(sql).values() | select | list) %}
{% endmacro %}


{# Rebuilds a table without dropping it. Its columns keep their places, and PostgreSQL refuses a change that a policy needs. #}
{% macro postgres_refill(plan, table, columns, sql, attachments) %}
    {% for attachment in attachments if 'foreign key' in attachment %}
        {% do dbt_ingest.fail(plan.spec.name, 'UNNAMED', 'it cannot be rebuilt, as %s refers to its rows. Nothing was changed. Run without'
            ' --full-refresh, rewind it, or drop that constraint first.' % attachment) %}
    {% endfor %}
    {% set stored, traits = dbt_ingest.relation_columns(table), plan.facts.stored.traits or {} %}
    {% set managed = stored | selectattr('id', 'in', traits.generated or []) | list
        + dbt_ingest.other_columns(stored | selectattr('id', 'in', traits.defaulted or []), columns) %}
    {% set written = dbt_ingest.other_columns(columns, managed) %}
    {% set schema = {
        'added': dbt_ingest.other_columns(written, stored), 'widened': [],
        'dropped': dbt_ingest.other_columns(stored, columns + managed)
    } %}
    {% set kept = dbt_ingest.same_columns(stored, written) %}
    {% for old, new in zip(kept, dbt_ingest.same_columns(written, kept)) if old.type != new.type %}
        {% do schema.widened.append(dict(new, quoted=old.quoted, blank=true)) %}
    {% endfor %}
    {% set detached = dbt_ingest.postgres_detach(table) if schema.widened or schema.dropped else none %}
    {% do dbt_ingest.run_sql(['truncate ' ~ table] + dbt_ingest.alter_statements(table, schema)) %}
    {% if plan.spec.layout %}
        {% do dbt_ingest.complete_table(plan, table) %}
    {% endif %}
    {% do dbt_ingest.run_sql(dbt_ingest.insert_sql(table, dbt_ingest.as_named(written, stored),
        'overriding system value select %s from (%s) as __source' % (dbt_ingest.columns_sql(written), sql))) %}
    {% if detached %}
        {% do dbt_ingest.postgres_reattach(plan.spec.name, table, detached) %}
    {% endif %}
{% endmacro %}


{#
    The statements that give `table` the row-level security and the publications of the version table
    behind `view`, so that the next version shows no reader more, and no subscriber less.
#}
{% macro postgres_inherited_statements(view, table) %}
    {% set sql -%}
        with version as (
            select distinct c.oid, relrowsecurity, relforcerowsecurity, cast({{ dbt_ingest.literal(table) }} as text) as heir
            from pg_rewrite
            inner join pg_depend on objid = pg_rewrite.oid and classid = cast('pg_rewrite' as regclass)
            inner join pg_class as c on c.oid = refobjid and relkind = 'r' and relname ~ '__v[0-9]+$'
            where ev_class = {{ dbt_ingest.postgres_oid_sql(view) }}
        )
        select format('alter table %s enable row level security', heir) as statement from version where relrowsecurity
        union all
        select format('alter table %s force row level security', heir) from version where relforcerowsecurity
        union all
        select format('alter table %s disable row level security', heir) from version
        where not relrowsecurity and (select relrowsecurity from pg_class where oid = to_regclass(heir))
        union all
        select format('security label for %I on column %s.%I is %L', provider, heir, attname, label)
        from version
        inner join pg_seclabel on objoid = version.oid and provider <> 'selinux'
        inner join pg_attribute on attrelid = objoid and attnum = objsubid
        union all
        select format(
            'drop policy if exists %1$I on %2$s; create policy %1$I on %2$s as %3$s for %4$s to %5$s %6$s %7$s',
            polname, heir, case when polpermissive then 'permissive' else 'restrictive' end,
            case polcmd when 'r' then 'select' when 'a' then 'insert' when 'w' then 'update' when 'd' then 'delete' else 'all' end,
            (select string_agg(case when role = 0 then 'public' else cast(cast(role as regrole) as text) end, ', ') from unnest(polroles) as role),
            'using (' || pg_get_expr(polqual, polrelid) || ')', 'with check (' || pg_get_expr(polwithcheck, polrelid) || ')'
        )
        from version inner join pg_policy on polrelid = version.oid
        union all
        select format(
            'alter publication %I add table %s %s %s', pubname, heir,
            (select '(' || string_agg(quote_ident(attname), ', ') || ')' from pg_attribute where attrelid = prrelid and attnum = any(prattrs)),
            'where (' || pg_get_expr(prqual, prrelid) || ')'
        )
        from version
        inner join pg_publication_rel on prrelid = version.oid
        inner join pg_publication as p on p.oid = prpubid
        where not exists (select 1 from pg_publication_rel where prpubid = p.oid and prrelid = to_regclass(heir))
    {%- endset %}
    {% do return(dbt_ingest.fetch_rows(sql) | map(attribute='statement') | list) %}
{% endmacro %}
