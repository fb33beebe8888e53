{#
    Without a lock, a load that is writing looks like one that was killed. The var `ingest_lease` says how long a
    load can take, and for that long one that has started and not ended keeps others off its model.
#}
{% macro refuse_live_load(cursor, lease) %}
    {% set seconds = dbt_ingest.duration_seconds(lease) %}
    {% if seconds is none %}
        {% do dbt_ingest.fail(cursor.dataset, 'UNNAMED', "the var ingest_lease is %s. Set it to a duration, such as '2 hours'."
            % lease | pprint) %}
    {% endif %}
    {% set entries = '%s where relation_name = %s' % (cursor.ledger, dbt_ingest.literal(cursor.relation_name)) %}
    {% set sql -%}
        select invocation_id
        from {{ entries }}
            and invocation_id <> {{ dbt_ingest.literal(invocation_id) }}
            and entry_id >= (select coalesce(max(entry_id), 0) from {{ entries }} and status = 'committed')
        group by invocation_id
        having count(case when status in ('committed', 'failed') then 1 end) = 0
            and max(case when status = 'started' then started_at end) > {{ dbt_ingest.time_ago_literal(seconds) }}
    {%- endset %}
    {% for rival in dbt_ingest.fetch_rows(sql) %}
        {% do dbt_ingest.fail(cursor.dataset, 'UNNAMED', 'the dbt invocation %s began to load this model less than %s ago, and has'
            " not ended. Wait for it. If it was killed, run with --vars '{ingest_lease: null}'."
            % (rival.invocation_id, lease)) %}
    {% endfor %}
{% endmacro %}
