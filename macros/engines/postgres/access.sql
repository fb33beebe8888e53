{# The table that has the rows of the pg_class row `c`: the live version of a published view, or `c` itself. #}
{% macro postgres_live_oid_sql() -%}
    coalesce((
        select min(version.oid)
        from pg_rewrite
        inner join pg_depend on objid = pg_rewrite.oid and classid = cast('pg_rewrite' as regclass)
        inner join pg_class as version on version.oid = refobjid
        where c.relkind = 'v' and ev_class = c.oid and version.relnamespace = c.relnamespace
            and version.relkind = 'r' and version.relname ~ '__v[0-9]+$'
    ), c.oid)
{%- endmacro %}


{# Whether the pg_class row `live` hides rows, or has the labels by which extensions mask columns. #}
{% macro postgres_has_policies_sql() -%}
    (live.relrowsecurity or exists (
        select 1 from pg_seclabel
        where classoid = cast('pg_class' as regclass) and objoid = live.oid and provider <> 'selinux'
    ))
{%- endmacro %}


{% macro postgres_has_column_grants_sql() -%}
    exists (select 1 from pg_attribute where attrelid in (c.oid, live.oid) and attacl <> '{}' and not attisdropped)
{%- endmacro %}


{# The roles that may read each new table beside the pg_class row `c`. #}
{% macro postgres_default_readers_sql() -%}
    select grantee from pg_default_acl, aclexplode(defaclacl)
    where defaclobjtype = 'r' and privilege_type = 'SELECT'
        and defaclrole = c.relowner and defaclnamespace in (0, c.relnamespace)
{%- endmacro %}


{# Whether the view `c` reads its version with the reader's own rights. #}
{% macro postgres_is_invoker_sql() -%}
    exists (
        select 1 from pg_options_to_table(c.reloptions)
        where case when option_name = 'security_invoker' then cast(option_value as boolean) end
    )
{%- endmacro %}


{% macro postgres_reads_model_sql(role) -%}
    (
        has_table_privilege({{ role }}, c.oid, 'select')
        and (has_table_privilege({{ role }}, live.oid, 'select') or not {{ dbt_ingest.postgres_is_invoker_sql() }})
    )
{%- endmacro %}


{# Whether the model `c` keeps anything from a role that could read its side tables. #}
{% macro postgres_restricted_sql() -%}
    (
        {{ dbt_ingest.postgres_has_policies_sql() }}
        or {{ dbt_ingest.postgres_has_column_grants_sql() }}
        or exists (
            {{ dbt_ingest.postgres_default_readers_sql() }} and not {{ dbt_ingest.postgres_reads_model_sql('grantee') }}
        )
    )
{%- endmacro %}


{% macro postgres__ingest_is_restricted(target) %}
    {% set rows -%}
        pg_class as c
        inner join pg_class as live on live.oid = {{ dbt_ingest.postgres_live_oid_sql() }}
        where c.oid = {{ dbt_ingest.postgres_oid_sql(target) }} and {{ dbt_ingest.postgres_restricted_sql() }}
    {%- endset %}
    {% do return(dbt_ingest.has_rows(rows)) %}
{% endmacro %}


{# Whether row security applies to dbt's own role on `live`, with no policy that plainly lets it see every row. #}
{% macro postgres_hides_rows_from_us_sql() -%}
    (row_security_active(live.oid) and not (
        select count(distinct command) filter (where polpermissive and is_true) = 3
            and count(*) filter (where not polpermissive and not is_true) = 0
        from pg_policy
        inner join unnest(array['r', 'w', 'd']) as command on cast(polcmd as text) in (command, '*')
        cross join lateral (select pg_get_expr(polqual, polrelid) = 'true' as is_true) as judged
        where polrelid = live.oid and exists (
            select 1 from unnest(polroles) as role where role = 0 or pg_has_role(role, 'usage')
        )
    ))
{%- endmacro %}


{# A load would insert the hidden keys again, and an erasure would leave the hidden rows. #}
{% macro postgres_refuse_hidden_rows(name, table) %}
    {% set message -%}
        row-level security on {{ table }} can hide rows from dbt's role, which must see them all. Nothing was changed.
        Give that role BYPASSRLS, or exempt it from any restrictive policy and run:
        create policy dbt on {{ table }} to current_user using (true)
    {%- endset %}
    {% do dbt_ingest.fail(name, 'hidden_rows', message) %}
{% endmacro %}


{% macro postgres__ingest_close_side_tables(name, target) %}
    {% set rows = dbt_ingest.fetch_rows(dbt_ingest.postgres_closing_sql(target)) %}
    {% set own = dbt_ingest.own_side_names(target, rows | map(attribute='name') | list) %}
    {% do dbt_ingest.run_sql(rows | selectattr('name', 'in', own) | map(attribute='statement')) %}
{% endmacro %}


{#
    The statements that are still needed, each with the `name` of its table.

    Row security without a policy shows a table to its owner alone, whatever is granted later. The grants go at that
    moment too, so that a reader is refused and does not take the table for empty. An old version loses its policies,
    which may be out of date; a rollback copies those of the live one.
#}
{% macro postgres_closing_sql(target) -%}
    with sides as (
        select
            side.oid,
            side.relname as name,
            cast(side.oid as regclass) as relation,
            side.relrowsecurity as is_closed,
            side.relforcerowsecurity as is_forced,
            side.relname ~ '__v[0-9]+$' as is_version,
            side.oid <> live.oid and {{ dbt_ingest.postgres_has_policies_sql() }} as must_close,
            array(
                select grantee from aclexplode(side.relacl) where privilege_type = 'SELECT' and grantee <> side.relowner
            ) as readers,
            array(
                select reader.grantee from aclexplode(side.relacl) as reader
                where not {{ dbt_ingest.postgres_reads_model_sql('reader.grantee') }}
                    and not (side.oid = live.oid and {{ dbt_ingest.postgres_is_invoker_sql() }})
                    and (
                        {{ dbt_ingest.postgres_has_column_grants_sql() }}
                        or reader.grantee in ({{ dbt_ingest.postgres_default_readers_sql() }})
                    )
            ) as outsiders
        from pg_class as c
        inner join pg_class as live on live.oid = {{ dbt_ingest.postgres_live_oid_sql() }}
        inner join pg_class as side on side.relnamespace = c.relnamespace and side.relkind = 'r'
        where c.oid = {{ dbt_ingest.postgres_oid_sql(target) }}
            and lower(side.relname) ~ {{ dbt_ingest.literal(dbt_ingest.side_table_pattern(target)) }}
    )

    select name, format('alter table %s enable row level security', relation) as statement
    from sides where must_close and not is_closed
    union all
    select name, format('alter table %s no force row level security', relation)
    from sides where must_close and is_version and is_forced
    union all
    select name, format('drop policy %I on %s', polname, relation)
    from sides inner join pg_policy on polrelid = sides.oid where must_close and is_version
    union all
    select distinct name, format('revoke select on %s from %s cascade', relation,
        case when reader = 0 then 'public' else cast(cast(reader as regrole) as text) end)
    from sides, unnest(readers) as reader
    where reader = any(outsiders) or must_close and not is_closed and not is_version
{%- endmacro %}
