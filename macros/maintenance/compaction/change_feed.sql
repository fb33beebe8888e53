{#
    The removal of the images of loads older than feed_retention, or none. It spares those that a derived_load of this
    project has yet to read. A reset takes their place, and is written first, for a reader that is further behind.
#}
{% macro feed_removal(job, node, state, table) %}
    {% set last_old = dbt_ingest.last_old_load(dbt_ingest.node_relation(node), job.feed_retention) %}
    {% set positions = dbt_ingest.follower_positions(node, state.change_feed) %}
    {% set last_read = ([last_old] + positions.values() | list) | min %}
    {% set removable = dbt_ingest.images_through_sql(last_read) %}
    {% set last_load -%}
        max(case when {{ removable }} then _load_id end)
    {%- endset %}
    {% set conditions = {'old': dbt_ingest.images_through_sql(last_old), 'removable': removable} %}
    {% set found = dbt_ingest.tally(table, conditions, {'last_load': last_load}) %}

    {% if found.old > found.removable %}
        {% set slowest = positions | dictsort(by='value') | first | first %}
        {% set kept = dbt_ingest.counted(found.old - found.removable, 'old row') %}
        {% set text = 'keeps ' ~ kept ~ ' for ' ~ slowest ~ ', which has yet to read them' %}
        {% do dbt_ingest.report_compaction(dbt_ingest.dataset_name(node) ~ '__changes', text, quiet=true) %}
    {% endif %}
    {% if not found.removable %}
        {% do return(none) %}
    {% endif %}
    {% do return({
        'suffix': '__changes',
        'writes': dbt_ingest.feed_removal_writes(table, found.last_load | int),
        'text': dbt_ingest.counted(found.removable, 'old row')
    }) %}
{% endmacro %}


{% macro feed_removal_writes(table, last_load) %}
    {% set reset -%}
        {{ table }} where _ingest_change = 'reset' and _load_id = {{ last_load }}
    {%- endset %}
    {% set condition -%}
        _load_id < {{ last_load }} or {{ dbt_ingest.images_through_sql(last_load) }}
    {%- endset %}
    {% set writes = [] %}
    {% if not dbt_ingest.has_rows(reset) %}
        {% do writes.append(dbt_ingest.write_step(dbt_ingest.insert_reset, table, last_load)) %}
    {% endif %}
    {% do return(writes + [dbt_ingest.write_step(dbt_ingest.drop_images, table, condition)]) %}
{% endmacro %}


{% macro images_through_sql(load_id) -%}
    _ingest_change <> 'reset' and _load_id <= {{ load_id }}
{%- endmacro %}


{# The number of the last load before those that ended within `retention`. #}
{% macro last_old_load(relation, retention) %}
    {% set cutoff = dbt_ingest.time_ago_literal(dbt_ingest.duration_seconds(retention)) %}
    {% set sql -%}
        select coalesce(min(case when finished_at >= {{ cutoff }} then load_id end) - 1, max(load_id), 0) as load_id
        from {{ dbt_ingest.ledger_relation(relation) }}
        where relation_name = {{ dbt_ingest.literal(relation.identifier | lower) }} and status = 'committed'
    {%- endset %}
    {% do return(dbt_ingest.fetch_row(sql).load_id | int) %}
{% endmacro %}


{# The last load that each follower has read. One that must rebuild anyway is left out. #}
{% macro follower_positions(node, feed) %}
    {% if not feed %}
        {% do return({}) %}
    {% endif %}
    {% set positions = {} %}
    {% for follower in dbt_ingest.ingest_nodes() if follower.config.materialized == 'derived_load' %}
        {% if node.unique_id in dbt_ingest.ancestor_ids(follower) %}
            {% set name = dbt_ingest.dataset_name(follower) %}
            {% set state = dbt_ingest.open_ledger(name, dbt_ingest.node_relation(follower), lock=false).state %}
            {% set position = (state.positions or {}).get(node.unique_id) %}
            {% if position and position.epoch == feed.epoch %}
                {% do positions.update({name: position.through}) %}
            {% endif %}
        {% endif %}
    {% endfor %}
    {% do return(positions) %}
{% endmacro %}
