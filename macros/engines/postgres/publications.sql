{#
    The statements that let the pg_class row `c` take updates and deletes under a publication, or NULL. Rows are
    published from the partitions, each under its own publications and those of its ancestors.
#}
{% macro postgres_repair_sql() -%}
    (
        select string_agg(format('alter table %s replica identity full', cast(part.oid as regclass)), '; ')
        from pg_class as part
        where exists (select 1 from pg_publication)
            and part.oid = any(c.oid || array(select cast(relid as oid) from pg_partition_tree(c.oid)))
            and part.relkind in ('r', 'p') and part.relreplident = 'd' and pg_has_role(part.relowner, 'usage')
            and not exists (select 1 from pg_index where indrelid = part.oid and indisprimary)
            and exists ({{ dbt_ingest.postgres_publications_sql('part.oid') }})
    )
{%- endmacro %}


{# The rows of pg_publication that send the updates or deletes of the table with this oid. #}
{% macro postgres_publications_sql(oid) -%}
    select p.*
    from pg_publication as p, pg_class as member
    where (pubupdate or pubdelete)
        and member.oid = any({{ oid }} || array(select cast(relid as oid) from pg_partition_ancestors({{ oid }})))
        and (
            puballtables
            or p.oid in (select pnpubid from pg_publication_namespace where pnnspid = member.relnamespace)
            or p.oid in (select prpubid from pg_publication_rel where prrelid = member.oid)
        )
{%- endmacro %}


{#
    From PostgreSQL 18 a full replica identity may not hold a generated column that is not published. A unique index
    on columns that cannot be NULL serves instead. Which columns a subscriber gets is not ours to change.
#}
{% macro postgres_identify_generated(relation) %}
    {% set sql -%}
        select
            cast(cast(part.oid as regclass) as text) as name,
            (
                select quote_ident(min(relname))
                from pg_index inner join pg_class on pg_class.oid = indexrelid
                where indrelid = part.oid and indisunique and indisvalid and indimmediate
                    and indpred is null and indexprs is null
                    and not exists (
                        select 1 from pg_attribute
                        where attrelid = part.oid and attnum = any(indkey) and (not attnotnull or attgenerated <> '')
                    )
            ) as index_name
        from pg_class as c
        inner join pg_class as part
            on part.oid = any(c.oid || array(select cast(relid as oid) from pg_partition_tree(c.oid)))
        where c.oid = {{ dbt_ingest.postgres_oid_sql(relation) }} and part.relreplident = 'f'
            and exists (
                select 1 from ({{ dbt_ingest.postgres_publications_sql('part.oid') }}) as p
                where to_jsonb(p) ->> 'pubgencols' is not null and exists (
                    select 1 from pg_attribute
                    where attrelid = part.oid and not attisdropped
                        and (attgenerated = 'v' or attgenerated = 's' and to_jsonb(p) ->> 'pubgencols' = 'n')
                )
            )
    {%- endset %}
    {% for table in dbt_ingest.fetch_rows(sql) %}
        {% if not table.index_name %}
            {% set message -%}
                {{ table.name }} is published, and has a generated column but no key, so PostgreSQL refuses its
                updates and deletes. Nothing was changed. Give it a unique index on columns that are not null, or set
                publish_generated_columns = stored on the publication.
            {%- endset %}
            {% do dbt_ingest.fail(relation.identifier, 'no_replica_identity', message) %}
        {% endif %}
        {% set alter -%}
            alter table {{ table.name }} replica identity using index {{ table.index_name }}
        {%- endset %}
        {% do dbt_ingest.run_sql(alter) %}
    {% endfor %}
{% endmacro %}
