{% macro duckdb__ingest_table_feed(relation, format) %}
    {% if format != 'DuckLake' or not dbt_ingest.has_ducklake_feed(relation) %}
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
            from ducklake_snapshots({{ dbt_ingest.literal(relation.database) }})
        )
    {%- endset %}
    {% set versions = dbt_ingest.fetch_row(sql) %}
    {% do return({
        'start': versions.start | int,
        'latest': versions.latest | int,
        'ids': [],
        'shares_versions': true,
        'rows_sql': dbt_ingest.ducklake_rows_at_sql,
        'changes_after': dbt_ingest.ducklake_changes_after,
        'created': (versions.created or 0) | int
    }) %}
{% endmacro %}


{# A DuckLake that MotherDuck manages has another type, and only the profile tells. #}
{% macro has_ducklake_feed(relation) %}
    {% set attached -%}
        duckdb_databases() where type = 'ducklake' and database_name = {{ dbt_ingest.literal(relation.database) }}
    {%- endset %}
    {% do return(adapter.is_ducklake(relation) or dbt_ingest.count_rows(attached) > 0) %}
{% endmacro %}


{% macro ducklake_rows_at_sql(relation, version) -%}
    {{ relation.render() }} at (version => {{ version }})
{%- endmacro %}


{#
    Old snapshots show a renamed column under its old name, so the feed starts anew at a rename. A rewrite of a file
    whose inlined deletes were not flushed brings deleted rows back into the snapshots before it, so none of those
    serves as a baseline, unless it is the table's first.
#}
{% macro ducklake_changes_after(relation, feed, version, resumes) %}
    {% set snapshots = dbt_ingest.ducklake_snapshots_after(relation, feed, version) %}
    {% set renamed_at = dbt_ingest.ducklake_last_rename(relation, snapshots) %}
    {% set starts = [version] %}
    {% if renamed_at is not none %}
        {% do starts.append(renamed_at) %}
    {% endif %}
    {% if renamed_at is not none or (not resumes and version != feed.created) %}
        {% do starts.extend(snapshots | selectattr('revives_rows') | map(attribute='id') | list) %}
    {% endif %}
    {% set start = starts | max | int %}
    {% if start >= feed.latest %}
        {% do return({'start': start, 'sql': none}) %}
    {% endif %}
    {% set later = snapshots | selectattr('id', '>', start) | list %}
    {% set sql = dbt_ingest.ducklake_net_changes_sql(relation, later, start + 1, feed.latest) %}
    {% do return({'start': start, 'sql': sql}) %}
{% endmacro %}


{# What each snapshot after `version` did to the table. Only its name is known here, so its namesakes count too. #}
{% macro ducklake_snapshots_after(relation, feed, version) %}
    {# Where the table's first snapshots have expired, they may have held an inlined delete. #}
    {% set unseen_delete = 0 if feed.created else 1 %}
    {% set sql -%}
        select
            snapshot_id as id,
            bool_or(kind in ('tables_inserted_into', 'inlined_insert')) as inserts,
            {#- A delete of the transaction's own rows is not listed. #}
            bool_or(kind in ('tables_deleted_from', 'inlined_delete', 'tables_inserted_into')) as deletes,
            bool_or(kind = 'tables_altered') as alters,
            bool_or(kind = 'rewrite_delete' and unflushed) as revives_rows
        from (
            select
                snapshot_id,
                kind,
                coalesce(max(snapshot_id) filter (kind = 'inlined_delete') over earlier, {{ unseen_delete }})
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


{# The newest of `snapshots` that may have renamed a column, or none. #}
{% macro ducklake_last_rename(relation, snapshots) %}
    {% set names = dbt_ingest.relation_columns(relation) | map(attribute='name') | list %}
    {% for snapshot in snapshots if snapshot.alters %}
        {% set before -%}
            select * from {{ dbt_ingest.ducklake_rows_at_sql(relation, snapshot.id - 1) }}
        {%- endset %}
        {% set old_names = dbt_ingest.query_columns(before) | map(attribute='name') | list %}
        {% set kept = old_names | select('in', names) | list %}
        {% set added = names | reject('in', old_names) | list %}
        {# A rename keeps a column's place, which shows it even if the old name is in use again. #}
        {% if kept != names[:kept | length] | list or (kept != old_names and added) %}
            {% do return(snapshot.id) %}
        {% endif %}
    {% endfor %}
    {% do return(none) %}
{% endmacro %}
