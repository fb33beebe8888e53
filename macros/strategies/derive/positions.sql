{#
    Each of the `parents` with what its feed has for this model:

    table       the feed's relation, or none
    position    how far this load will have read it, or none if that is not certain
    unread      the condition for the images that are yet to be applied, or none if there are none
    reason      why those cannot lead on from the last position, or none

    The feeds are read before the model is evaluated, so a parent's load in between is only applied twice.
#}
{% macro read_parent_feeds(parents, positions) %}
    {% set feeds = [] %}
    {% for parent in parents %}
        {% set found = dbt_ingest.read_parent_feed(parent, (positions or {}).get(parent.node.unique_id)) %}
        {% set feed = dict(parent, table=none, position=none, unread=none, reason=none) %}
        {% do feeds.append(dict(feed, **found)) %}
    {% endfor %}
    {% do return(feeds) %}
{% endmacro %}


{% macro read_parent_feed(parent, last) %}
    {% set table = dbt_ingest.find_relation(dbt_ingest.feed_relation(parent.relation)) %}
    {% set newest = dbt_ingest.newest_entry_with_feed(parent.relation, table, last) %}
    {% set state = dbt_ingest.ledger_cursor(parent.name, parent.relation, newest).state %}
    {% set position = state.change_feed %}
    {% if not position %}
        {% do return({'reason': parent.name ~ ' has not loaded with its change feed yet'}) %}
    {% endif %}

    {% set last_image = (newest.last_image or 0) | int %}
    {# The table may then be ahead of the feed, in ways that a retry can undo without a trace. #}
    {% if last_image > position.through or state.row_count not in (none, position.rows) %}
        {% do return({'table': table, 'reason': parent.name ~ ' has changes that its feed does not show yet'}) %}
    {% endif %}

    {% set found = {'table': table, 'position': position} %}
    {% if not dbt_ingest.feed_goes_on(last, position) or newest.unread_resets %}
        {% do return(dict(found, reason='the feed of ' ~ parent.name ~ ' does not go on from what it last read')) %}
    {% elif last_image <= last.through %}
        {% do return(found) %}
    {% elif parent.routes | rejectattr('columns') | list %}
        {% do return(dict(found, reason=parent.name ~ ' changed, and is followed as a whole')) %}
    {% endif %}
    {% do return(dict(found, unread='_load_id > ' ~ last.through)) %}
{% endmacro %}


{# The parent's newest entry, or none. One query also finds where its feed's `table` ends, so the two agree. #}
{% macro newest_entry_with_feed(relation, table, last) %}
    {% if not table %}
        {% do return(none) %}
    {% endif %}
    {% set newest = dbt_ingest.newest_entry_sql(relation) %}
    {% if not newest %}
        {% do return(none) %}
    {% endif %}
    {% set sql -%}
        select *
        from ({{ newest }}) as newest
        cross join (select max(_load_id) as last_image from {{ table }}) as images
        cross join (
            select count(*) as unread_resets
            from {{ table }}
            where _load_id > {{ last.through if last else 0 }} and _ingest_change = 'reset'
        ) as resets
    {%- endset %}
    {% do return(dbt_ingest.fetch_row(sql)) %}
{% endmacro %}


{% macro feed_goes_on(last, position) %}
    {% if not last %}
        {% do return(false) %}
    {% endif %}
    {% do return(last.epoch == position.epoch and last.shape == position.shape and last.through <= position.through) %}
{% endmacro %}
