-- Describes the tables that have the given oids. It locks none of them, so no ALTER holds it up.
with recursive members (root, oid, attached_by) as (
    select oid, oid, '' from pg_class where oid = any(%(oids)s::oid[])
    union all
    select members.root, inhrelid, pg_inherits.xmin::text
    from members
    join pg_inherits on inhparent = members.oid
    join pg_class as child on child.oid = inhrelid and child.relispartition
),

columns as not materialized (
    select * from pg_attribute where attnum > 0 and not attisdropped
),

-- A table and each of its partitions, with the columns that the log gives for a deleted row.
parts as (
    select
        members.root,
        part.oid,
        part.oid::regclass::text as quoted,
        part.relfilenode || '/' || members.attached_by as version,
        part.relpersistence = 'p' and part.relkind <> 'f' as is_logged,
        part.relreplident = 'f' as sends_whole_rows,
        array(
            select attname::text
            from pg_index
            cross join unnest(indkey) with ordinality as key (number, place)
            join columns on attrelid = indrelid and attnum = key.number
            where indrelid = part.oid
                and indisvalid
                and indimmediate
                and key.place <= indnkeyatts
                and case part.relreplident
                    when 'i' then indisreplident
                    when 'n' then false
                    else indisprimary
                end
            order by key.place
        ) as key
    from members
    join pg_class as part on part.oid = members.oid
),

filled_in as (
    select root, array_agg(attname) as names
    from members
    join columns on attrelid = members.oid and atthasmissing
    group by root
),

parts_by_root as (
    select root, json_agg(parts order by oid <> root, oid) as parts from parts group by root
)

select
    source.oid,
    nspname as schema_name,
    relname as name,
    source.oid::regclass::text as quoted,
    relnamespace::regnamespace::text as quoted_schema,
    relnatts as numbers_used,
    relfilenode as file,
    has_schema_privilege(relnamespace, 'usage')
        and has_table_privilege(source.oid, 'select') as is_readable,
    row_security_active(source.oid) as has_row_security,
    relkind = 'p' and not exists (
        select from pg_index where indrelid = source.oid and indisprimary and indimmediate
    ) as is_partitioned_without_key,
    parts_by_root.parts,
    (
        select json_agg(described order by number)
        from (
            select
                attname as name,
                attnum as number,
                atttypid::bigint as type_id,
                atttypmod as modifier,
                attndims as dimensions,
                format_type(atttypid, atttypmod) as declared,
                attgenerated as generated,
                coalesce(attname = any(filled_in.names), false) as is_filled_in,
                xmin::text as version
            from pg_attribute
            where attrelid = source.oid and attnum > 0 and not attisdropped
        ) as described
    ) as columns
from pg_class as source
join pg_namespace on pg_namespace.oid = relnamespace
join parts_by_root on parts_by_root.root = source.oid
left join filled_in on filled_in.root = source.oid
order by nspname, relname
