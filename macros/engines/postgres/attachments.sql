{# What a table has that dropping it would lose, in words. #}
{% macro postgres_attachments(table) %}
    {% set sql -%}
        select label
        from pg_class as c
        cross join lateral (
            select min(cast(cast(conrelid as regclass) as text)) as referrer
            from pg_constraint
            where confrelid = c.oid and conrelid <> c.oid
        ) as foreign_keys
        cross join lateral (values
            ('row-level security', relrowsecurity or exists (select 1 from pg_policy where polrelid = c.oid)),
            ('a publication', exists (select 1 from pg_publication_rel where prrelid = c.oid)),
            ('a trigger', exists (select 1 from pg_trigger where tgrelid = c.oid and not tgisinternal)),
            ('a rule', exists (select 1 from pg_rewrite where ev_class = c.oid)),
            ('partitioning', relkind = 'p' or relispartition),
            ('a replica identity', relreplident <> 'd'),
            ('a default', exists (
                select 1 from pg_attribute
                where attrelid = c.oid and not attisdropped and (atthasdef or attidentity <> '')
            )),
            ('a foreign key from ' || referrer, referrer is not null),
            ('a security label', exists (select 1 from pg_seclabel where objoid = c.oid and provider <> 'selinux'))
        ) as attachments (label, present)
        where c.oid = {{ dbt_ingest.postgres_oid_sql(table) }} and present
    {%- endset %}
    {% do return(dbt_ingest.fetch_rows(sql) | map(attribute='label') | list) %}
{% endmacro %}


{% macro postgres_refuse_referenced(name, attachments) %}
    {% for attachment in attachments if attachment.startswith('a foreign key') %}
        {% set message -%}
            it cannot be rebuilt, as {{ attachment }} refers to its rows. Nothing was changed.
            Run without --full-refresh, rewind it, or drop that constraint first.
        {%- endset %}
        {% do dbt_ingest.fail(name, 'referenced_table', message) %}
    {% endfor %}
{% endmacro %}


{# For a table that is to become a version behind a view. What only concerns its writes is no loss. #}
{% macro postgres_refuse_lost_attachments(name, table) %}
    {% set harmless = ['partitioning', 'a replica identity', 'a default'] %}
    {% set lost = dbt_ingest.postgres_attachments(table) | reject('in', harmless) | list %}
    {% if lost %}
        {% set message -%}
            its table has {{ lost | join(' and ') }}, which the view that would replace it cannot keep.
            Nothing was changed. Use incremental_load with detect_deletes, which keeps the table, or remove that first.
        {%- endset %}
        {% do dbt_ingest.fail(name, 'view_cannot_keep', message) %}
    {% endif %}
{% endmacro %}


{#
    The statements that give `table` the row-level security and the publications of the version table
    behind `view`, so that the next version shows no reader more, and no subscriber less.
#}
{% macro postgres_inherited_statements(view, table) %}
    {% set sql -%}
        with version as (
            select distinct
                c.oid, relrowsecurity, relforcerowsecurity, cast({{ dbt_ingest.literal(table) }} as text) as successor
            from pg_rewrite
            inner join pg_depend on objid = pg_rewrite.oid and classid = cast('pg_rewrite' as regclass)
            inner join pg_class as c on c.oid = refobjid and relkind = 'r' and relname ~ '__v[0-9]+$'
            where ev_class = {{ dbt_ingest.postgres_oid_sql(view) }}
        )

        select format('alter table %s enable row level security', successor) as statement
        from version
        where relrowsecurity

        union all
        select format('alter table %s force row level security', successor)
        from version
        where relforcerowsecurity

        union all
        select format('alter table %s disable row level security', successor)
        from version
        where not relrowsecurity and (select relrowsecurity from pg_class where oid = to_regclass(successor))

        union all
        select format('security label for %I on column %s.%I is %L', provider, successor, attname, label)
        from version
        inner join pg_seclabel on objoid = version.oid and provider <> 'selinux'
        inner join pg_attribute on attrelid = objoid and attnum = objsubid

        union all
        select format(
            'drop policy if exists %1$I on %2$s; create policy %1$I on %2$s as %3$s for %4$s to %5$s %6$s %7$s',
            polname,
            successor,
            case when polpermissive then 'permissive' else 'restrictive' end,
            case polcmd
                when 'r' then 'select' when 'a' then 'insert' when 'w' then 'update' when 'd' then 'delete' else 'all'
            end,
            (select string_agg({{ dbt_ingest.postgres_role_sql('role') }}, ', ') from unnest(polroles) as role),
            'using (' || pg_get_expr(polqual, polrelid) || ')',
            'with check (' || pg_get_expr(polwithcheck, polrelid) || ')'
        )
        from version
        inner join pg_policy on polrelid = version.oid

        union all
        select format(
            'alter publication %I add table %s %s %s',
            pubname,
            successor,
            (
                select '(' || string_agg(quote_ident(attname), ', ') || ')'
                from pg_attribute
                where attrelid = prrelid and attnum = any(prattrs)
            ),
            'where (' || pg_get_expr(prqual, prrelid) || ')'
        )
        from version
        inner join pg_publication_rel on prrelid = version.oid
        inner join pg_publication as p on p.oid = prpubid
        where not exists (select 1 from pg_publication_rel where prpubid = p.oid and prrelid = to_regclass(successor))
    {%- endset %}
    {% do return(dbt_ingest.fetch_rows(sql) | map(attribute='statement') | list) %}
{% endmacro %}


{#
    The statements that give the pg_class row `c` its grants again, or NULL. They first take back what
    default privileges give a new relation. A grant on a column that is gone by then is passed over.
    With a `successor`, they go to that table instead.
#}
{% macro postgres_grants_sql(successor=none) -%}
    {% set relation -%}
        {% if successor -%}
            {{ dbt_ingest.literal(successor) }}
        {%- else -%}
            format('%s.%I', cast(c.relnamespace as regnamespace), c.relname)
        {%- endif %}
    {%- endset -%}
    {% set role = dbt_ingest.postgres_role_sql('grantee') -%}
    {% set option = "case when is_grantable then 'with grant option' end" -%}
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


{% macro postgres_role_sql(oid) -%}
    case when {{ oid }} = 0 then 'public' else cast(cast({{ oid }} as regrole) as text) end
{%- endmacro %}
