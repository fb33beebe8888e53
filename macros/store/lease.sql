{#
    Without a lock, a load that is writing looks like one that was killed. The var `ingest_lease` says how long a
    load can take, and for that long one that has started and not ended keeps others off its model.
#}
{% macro refuse_live_load(cursor, lease) %}
    {% set seconds = dbt_ingest.duration_seconds(lease) %}
    {% if seconds is none %}
        {% set message -%}
            the var ingest_lease is {{ dbt_ingest.shown(lease) }}. Set it to a duration, such as '2 hours'.
        {%- endset %}
        {% do dbt_ingest.fail(cursor.dataset, 'bad_request', message) %}
    {% endif %}

    {% set sql -%}
        select invocation_id
        from {{ dbt_ingest.rival_entries_sql(cursor) }}
            and entry_id >= (
                select coalesce(max(entry_id), 0) from {{ cursor.ledger }}
                where relation_name = {{ dbt_ingest.literal(cursor.relation_name) }} and status = 'committed'
            )
        group by invocation_id
        having count(case when status in ('committed', 'failed') then 1 end) = 0
            and max(case when status = 'started' then started_at end) > {{ dbt_ingest.time_ago_literal(seconds) }}
    {%- endset %}
    {% set rival = dbt_ingest.fetch_row(sql) %}
    {% if rival %}
        {% set message -%}
            the dbt invocation {{ rival.invocation_id }} began to load this model less than {{ lease }} ago, and has
            not ended. Wait for it. If it was killed, run with --vars '{ingest_lease: null}'.
        {%- endset %}
        {% do dbt_ingest.fail(cursor.dataset, 'overlapping_load', message) %}
    {% endif %}
{% endmacro %}
