{% macro postgres__ingest_tables_ending_in(relation, suffix) %}
    {% set tables -%}
        (
            select
                current_database() as table_catalog,
                nspname as table_schema,
                relname as table_name,
                'BASE TABLE' as table_type
            from pg_class as c
            inner join pg_namespace as n on n.oid = relnamespace
            where relkind = 'r' and has_schema_privilege(n.oid, 'usage') and has_table_privilege(c.oid, 'select')
        ) as readable
    {%- endset %}
    {% do return(dbt_ingest.listed_tables_ending_in(tables, suffix)) %}
{% endmacro %}


{% macro postgres__ingest_renew_statistics(relations) %}
    {% if not relations %}
        {% do return([]) %}
    {% endif %}
    {% set sampled = dbt_ingest.postgres_sampled_tables_sql(relations) %}
    {% if not dbt_ingest.count_selected(sampled) %}
        {% do return([]) %}
    {% endif %}
    {% set renewal %}do {{ dbt_ingest.literal(dbt_ingest.postgres_resampling_sql(sampled)) }}{% endset %}
    {% do dbt_ingest.run_sql(renewal) %}
    {% set names = dbt_ingest.fetch_row("select current_setting('ingest.old_statistics') as names").names %}
    {% if not names %}
        {% do return([]) %}
    {% endif %}
    {% do return([names]) %}
{% endmacro %}


{# Each `part` of these tables that may have a sample. pg_stats hides that of a table with row security. #}
{% macro postgres_sampled_tables_sql(relations) -%}
    select distinct cast(c.oid as regclass) as part, c.relhastriggers as has_triggers
    from (
        {%- for relation in relations %}
        select cast({{ dbt_ingest.postgres_oid_sql(relation) }} as regclass) as root
        {%- if not loop.last %}
        union all
        {%- endif %}
        {%- endfor %}
    ) as roots
    cross join lateral (select root as relid union select relid from pg_partition_tree(root)) as parts
    inner join pg_class as c on c.oid = parts.relid
    inner join pg_namespace as n on n.oid = c.relnamespace
    where c.relrowsecurity or exists (
        select 1 from pg_stats
        where schemaname = n.nspname and tablename = c.relname
            and (most_common_vals is not null or histogram_bounds is not null or most_common_elems is not null)
    )
{%- endmacro %}


{#
    ANALYZE replaces a table's sample, but leaves it as it was if the table is empty. A superuser then deletes it.
    For an owner, giving a column its own type does so, unless a view reads the column. Failing that, a row of NULLs
    is analyzed and deleted, unless a constraint or a trigger would see it.
#}
{% macro postgres_resampling_sql(sampled) -%}
    declare
        due record;
        field record;
        has_rows boolean;
        stays text[] := '{}';
    begin
        for due in {{ sampled }} loop
            execute format('select exists (select 1 from %s)', due.part) into has_rows;
            if has_rows then
                execute format('analyze %s', due.part);
            elsif has_table_privilege('pg_catalog.pg_statistic', 'delete') then
                delete from pg_catalog.pg_statistic
                where starelid = due.part
                    or starelid in (select indexrelid from pg_index where indrelid = due.part);
                delete from pg_catalog.pg_statistic_ext_data
                where stxoid in (select oid from pg_statistic_ext where stxrelid = due.part);
            else
                begin
                    for field in
                        select attname, format_type(atttypid, atttypmod) as type_name,
                            ' collate ' || cast(cast(nullif(attcollation, 0) as regcollation) as text) as collated
                        from pg_attribute
                        where attrelid = due.part and attnum > 0 and not attisdropped
                    loop
                        execute format('alter table %s alter column %I type %s%s',
                            due.part, field.attname, field.type_name, field.collated);
                    end loop;
                exception when others then
                    begin
                        if due.has_triggers then
                            raise exception 'a trigger would see the row';
                        end if;
                        execute format('insert into %1$s default values; analyze %1$s; delete from %1$s', due.part);
                    exception when others then
                        stays := stays || cast(due.part as text);
                    end;
                end;
            end if;
        end loop;
        perform set_config('ingest.old_statistics', array_to_string(stays, ', '), true);
    end
{%- endmacro %}
