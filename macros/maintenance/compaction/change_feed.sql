{#
    Removes the images of loads older than feed_retention, but none that a derived_load of this project has yet to
    read. A reset takes their place, and is written first, for a reader that is further behind.
#}
{% macro prune_feed(job, node, state, table) %}
    {% set relation, name = dbt_ingest.node_relation(node), dbt_ingest.dataset_name(node) ~ '__changes' %}
    {% set cutoff = dbt_ingest.time_ago_literal(dbt_ingest.duration_seconds(job.feed_retention)) %}
    {% set sql -%}
        select
            min(case when finished_at >= {{ cutoff }} then load_id end) - 1 as before_recent,
            max(load_id) as newest
        from {{ dbt_ingest.ledger_relation(relation) }}
        where relation_name = {{ dbt_ingest.literal(relation.identifier | lower) }} and status = 'committed'
    {%- endset %}
    {% set loads = dbt_ingest.fetch_row(sql) %}
    {% set old = (loads.newest if loads.before_recent is none else loads.before_recent) | int %}
    {% set positions = dbt_ingest.follower_positions(node, state.change_feed) if state.change_feed else {} %}
    {% set last = ([old] + positions.values() | list) | min %}
    {% set image = "_ingest_change <> 'reset' and _load_id <= %d" %}
    {% set found = dbt_ingest.tally(table, {'old': image % old, 'spent': image % last},
        {'last': 'max(case when %s then _load_id end)' % (image % last)}) %}

    {% if found.spent and not job.dry_run %}
        {% if not dbt_ingest.has_rows(
            "%s where _ingest_change = 'reset' and _load_id = %d" % (table, found.last)) %}
            {% do dbt_ingest.insert_reset(table, found.last | int) %}
        {% endif %}
        {% do dbt_ingest.drop_images(table, '_load_id < %d or %s' % (found.last, image % found.last)) %}
    {% endif %}
    {% if found.spent %}
        {% do dbt_ingest.report_removal(job, name, dbt_ingest.counted(found.spent, 'old row')) %}
    {% endif %}
    {% if found.old > found.spent %}
        {% do dbt_ingest.report_compaction(name, 'keeps %s for %s, which has yet to read them' % (
            dbt_ingest.counted(found.old - found.spent, 'old row'),
            positions.items() | selectattr(1, 'eq', last) | first | first
        ), quiet=true) %}
    {% endif %}
{% endmacro %}


{# The last load that each follower has read. One that must rebuild anyway is left out. #}
{% macro follower_positions(node, feed) %}
    {% set positions = {} %}
    {% for follower in dbt_ingest.ingest_nodes() if follower.config.materialized == 'derived_load'
        and node.unique_id in dbt_ingest.ancestor_ids(follower) %}
        {% set name = dbt_ingest.dataset_name(follower) %}
        {% set state = dbt_ingest.open_ledger(name, dbt_ingest.node_relation(follower), lock=false).state %}
        {% set position = (state.positions or {}).get(node.unique_id) %}
        {% if position and position.epoch == feed.epoch %}
            {% do positions.update({name: position.through}) %}
        {% endif %}
    {% endfor %}
    {% do return(positions) %}
{% endmacro %}
