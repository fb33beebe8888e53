{% macro duckdb__ingest_table_feed(relation, format) %}
    {% set catalog = dbt_ingest.literal(relation.database) %}
    {# A DuckLake that MotherDuck manages has another type, and only the profile tells. #}
    {% set attached = "duckdb_databases() where type = 'ducklake' and database_name = " ~ catalog %}
    {% if format != 'DuckLake' or not (adapter.is_ducklake(relation) or dbt_ingest.count_rows(attached)) %}
        {% do return(none) %}
    {% endif %}
    {% set sql -%}
        select
            max(snapshot_id) filter (after_gap or created) as start,
            max(snapshot_id) filter (created) as created,
            max(snapshot_id) as latest
        from (
            select
                snapshot_id,
                lag(snapshot_id) over (order by snapshot_id) is distinct from snapshot_id - 1 as after_gap,
                list_contains(
                    [lower(replace(name, '"', '')) for name in changes['tables_created']],
                    {{ dbt_ingest.literal((relation.schema ~ '.' ~ relation.identifier) | lower) }}
                ) as created
            from ducklake_snapshots({{ catalog }})
        )
    {%- endset %}
    {% set versions = dbt_ingest.fetch_row(sql) %}
    {% do return({
        'start': versions.start | int,
        'created': versions.created | int,
        'latest': versions.latest | int,
        'shares_versions': true,
        'rows': relation.render() ~ ' at (version => <version>)',
        'narrow': dbt_ingest.ducklake_feed_after
    }) %}
{% endmacro %}


{# What each snapshot after `version` did to the table. Only its name is known here, so its namesakes count too. #}
{% macro ducklake_snapshots_after(relation, feed, version) %}
    {% set sql -%}
        select
            snapshot_id as id,
            bool_or(kind in ('tables_inserted_into', 'inlined_insert')) as inserts,
            {#- A delete of the transaction's own rows is not listed. #}
            bool_or(kind in ('tables_deleted_from', 'inlined_delete', 'tables_inserted_into')) as deletes,
            bool_or(kind = 'tables_altered') as alters,
            bool_or(kind = 'rewrite_delete' and unflushed) as spoils
        from (
            select
                snapshot_id,
                kind,
                coalesce(max(snapshot_id) filter (kind = 'inlined_delete') over earlier, {{ 0 if feed.created else 1 }})
                    > coalesce(max(snapshot_id) filter (kind = 'flushed_inlined') over earlier, 0) as unflushed
            from (
                select snapshot_id, unnest(map_keys(changes)) as kind, unnest(map_values(changes)) as ids
                from ducklake_snapshots({{ dbt_ingest.literal(relation.database) }})
            )
            inner join ducklake_table_info({{ dbt_ingest.literal(relation.database) }})
                on list_contains(ids, cast(table_id as varchar))
            where lower(table_name) = lower({{ dbt_ingest.literal(relation.identifier) }})
            window earlier as (partition by table_id order by snapshot_id)
        )
        where snapshot_id > {{ version }} and snapshot_id <= {{ feed.latest }}
        group by snapshot_id
        order by snapshot_id desc
    {%- endset %}
    {% do return(dbt_ingest.fetch_rows(sql)) %}
{% endmacro %}


{#
    Old snapshots show a renamed column under its old name, so the feed starts anew at a rename. A rewrite
    of a file whose inlined deletes were not flushed brings deleted rows back into the snapshots before it,
    so none of those serves as a baseline, unless it is the table's first.
#}
{% macro ducklake_feed_after(relation, feed, version, resumes) %}
    {% set snapshots, starts = dbt_ingest.ducklake_snapshots_after(relation, feed, version), [version] %}
    {% set names = dbt_ingest.relation_columns(relation) | map(attribute='name') | list %}
    {% for snapshot in snapshots if snapshot.alters and starts | length == 1 %}
        {% set old = dbt_ingest.query_columns('select * from ' ~ feed.rows | replace('<version>', snapshot.id - 1))
            | map(attribute='name') | list %}
        {% set kept = old | select('in', names) | list %}
        {# A rename keeps a column's place, which shows it even if the old name is in use again. #}
        {% if kept != names[:kept | length] or kept != old and names | reject('in', old) | list %}
            {% do starts.append(snapshot.id) %}
        {% endif %}
    {% endfor %}
    {% if starts[1:] or not resumes and version != feed.created %}
        {% do starts.extend(snapshots | selectattr('spoils') | map(attribute='id')) %}
    {% endif %}
    {% do return({
        'start': starts | max | int,
        'changes': dbt_ingest.ducklake_net_changes_sql(relation, snapshots | selectattr('id', '>', starts | max) | list)
    }) %}
{% endmacro %}


{#
    table_changes cannot be trusted. It reports a rewrite as changes, dates the deletion of a merged or flushed
    row to its insertion, and takes a row that one transaction wrote and deleted for an update. So deletions
    are asked for one snapshot at a time, and those that cancel out an insertion are dropped with it. To cancel,
    both need the same columns, and a call has those of its last snapshot.

    A flush after a rewrite makes DuckLake repeat some old deletions in every later snapshot. Those are the
    ones that the last two snapshots share.
#}
{% macro ducklake_net_changes_sql(relation, snapshots) %}
    {%- set table = [
        dbt_ingest.literal(relation.database), dbt_ingest.literal(relation.schema),
        dbt_ingest.literal(relation.identifier)
    ] | join(', ') %}
    {%- set deleting = snapshots | selectattr('deletes') | map(attribute='id') | list %}
    {%- set altered = snapshots | selectattr('alters') | map(attribute='id') | first | default(0) %}
    {%- set early = deleting | select('<', altered) | list %}
    {%- set ranged = snapshots | selectattr('inserts') | map(attribute='id') | reject('in', early) | list -%}
(
    with repeated (__ingest_dated, __ingest_row) as (
        select snapshot_id, rowid from ducklake_table_deletions({{ table }}, <last>, <last>)
        intersect
        select snapshot_id, rowid from ducklake_table_deletions({{ table }}, <last> - 1, <last> - 1)
    ),
    steps as (
        select snapshot_id as __ingest_version, true as __ingest_added, rowid as __ingest_row,
            snapshot_id as __ingest_dated, *
        from ducklake_table_insertions({{ table }}, <first>, <last>)
        where list_contains([{{ ranged | join(', ') }}], snapshot_id)
        {%- for id in early + deleting %}
        {%- set adds = loop.index <= early | length %}
        union all by name
        select {{ id }} as __ingest_version, {{ adds }} as __ingest_added, rowid as __ingest_row,
            nullif(snapshot_id, {{ id }}) as __ingest_dated, *
        from ducklake_table_{{ 'insertions' if adds else 'deletions' }}({{ table }}, {{ id }}, {{ id }})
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
