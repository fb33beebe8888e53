{#
    DuckLake's table_changes cannot be trusted. It reports a rewrite as changes, dates the deletion of a merged or
    flushed row to its insertion, and takes a row that one transaction wrote and deleted for an update. So deletions
    are asked for one snapshot at a time, and those that cancel out an insertion are dropped with it. To cancel, both
    need the same columns, and a call has those of its last snapshot. So before the table's last alteration, such
    insertions are asked for one snapshot at a time too.

    A flush after a rewrite makes DuckLake repeat some old deletions in every later snapshot. Those are the ones that
    the last two snapshots share.
#}
{% macro ducklake_net_changes_sql(relation, snapshots, first, last) %}
    {% set table -%}
        {{ dbt_ingest.literal(relation.database) }},
        {{ dbt_ingest.literal(relation.schema) }},
        {{ dbt_ingest.literal(relation.identifier) }}
    {%- endset %}
    {% set deleting = snapshots | selectattr('deletes') | map(attribute='id') | list %}
    {% set altering = snapshots | selectattr('alters') | map(attribute='id') | list %}
    {% set early = deleting | select('<', (altering + [0]) | max) | list %}
    {% set inserting = snapshots | selectattr('inserts') | map(attribute='id') | reject('in', early) | list %}
    (
        with repeated (__ingest_dated, __ingest_row) as (
            select snapshot_id, rowid from ducklake_table_deletions({{ table }}, {{ last }}, {{ last }})
            intersect
            select snapshot_id, rowid from ducklake_table_deletions({{ table }}, {{ last }} - 1, {{ last }} - 1)
        ),
        steps as (
            select snapshot_id as __ingest_version, true as __ingest_added, rowid as __ingest_row,
                snapshot_id as __ingest_dated, *
            from ducklake_table_insertions({{ table }}, {{ first }}, {{ last }})
            where list_contains([{{ inserting | join(', ') }}], snapshot_id)
            {%- for id in early %}
            union all by name
            select {{ id }} as __ingest_version, true as __ingest_added, rowid as __ingest_row,
                nullif(snapshot_id, {{ id }}) as __ingest_dated, *
            from ducklake_table_insertions({{ table }}, {{ id }}, {{ id }})
            {%- endfor %}
            {%- for id in deleting %}
            union all by name
            select {{ id }} as __ingest_version, false as __ingest_added, rowid as __ingest_row,
                nullif(snapshot_id, {{ id }}) as __ingest_dated, *
            from ducklake_table_deletions({{ table }}, {{ id }}, {{ id }})
            {%- endfor %}
        ),
        added as (select * exclude (__ingest_added, __ingest_dated) from steps where __ingest_added),
        removed as (
            select * exclude (__ingest_added, __ingest_dated)
            from steps
            anti join repeated using (__ingest_dated, __ingest_row)
            where not __ingest_added
        )
        select *, case
            when not __ingest_added then 'delete'
            when count(*) over (partition by __ingest_version, __ingest_row) > 1 then 'update_postimage'
            else 'insert'
        end as __ingest_change
        from (
            select *, true as __ingest_added from (from added except all from removed)
            union all
            select *, false from (from removed except all from added)
        )
    )
{%- endmacro %}
