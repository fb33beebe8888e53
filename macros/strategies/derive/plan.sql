{#
    The plan of a derived_load: a rebuild, or `unread`, the parents that have changes past its positions. The state
    keeps the `basis` on which the table was built, and its `positions` in the feeds. They are read before the model
    is evaluated, so a parent's load in between is only applied twice.
#}
{% macro plan_derived(spec, facts, inputs) %}
    {% if spec.backfill %}
        {% do dbt_ingest.fail(spec.name, 'UNNAMED', 'a derived_load has no range to backfill. Backfill its parents, and run it'
            ~ ' without ingest_backfill.') %}
    {% endif %}
    {% set feeds = [] %}
    {% set positions = {} %}
    {% for parent in inputs.parents %}
        {% set feed = dbt_ingest.read_position(parent, (facts.prior.positions or {}).get(parent.node.unique_id)) %}
        {% do feeds.append(feed) %}
        {% do positions.update({parent.node.unique_id: feed.position}) %}
    {% endfor %}

    {% set code = dbt_ingest.derived_code(inputs) %}
    {% set unseen = dbt_ingest.unseen_change(spec, inputs, code) %}
    {# Without a basis the next load rebuilds too, so it takes in the last unseen change after its cause has gone. #}
    {% set basis = none if unseen else dbt_ingest.derived_basis(spec, facts, code) %}
    {% set notes = [] %}
    {% if facts.stored.columns and not spec.refresh %}
        {% set reason = unseen or dbt_ingest.rebuild_reason(facts, feeds, basis, code) %}
        {% if reason %}
            {% do notes.append('Rebuilt, as ' ~ reason ~ '.') %}
        {% endif %}
    {% endif %}

    {% set plan = dbt_ingest.plan(
        dict(spec, refresh=spec.refresh or notes != [], replay=false),
        dict(facts, notes=facts.notes + notes),
        dict(dbt_ingest.plain_roles(spec, facts), identity={})
    ) %}
    {% set unread = [] %}
    {% if plan.rebuild %}
        {% do dbt_ingest.check_derived(plan, spec, feeds) %}
    {% else %}
        {% set unread = feeds | selectattr('images') | list %}
    {% endif %}
    {% do return(dict(plan, state=dict(plan.state, basis=basis, positions=positions), unread=unread)) %}
{% endmacro %}


{# Why the stored table cannot be brought up to date from the feeds, or none. #}
{% macro rebuild_reason(facts, feeds, basis, code) %}
    {% if facts.adopting %}
        {% do return('its table was not as its last load left it') %}
    {% elif facts.prior.basis != basis %}
        {% do return('its SQL, columns or settings changed') %}
    {% endif %}
    {% for feed in feeds if feed.reason %}
        {% do return(feed.reason) %}
    {% endfor %}
    {% if feeds | selectattr('images') | list %}
        {% do return(dbt_ingest.untraceable_change(facts, feeds, code)) %}
    {% endif %}
    {% do return(none) %}
{% endmacro %}


{#
    The parent with its feed's `table` and the `position` that this load will have reached. It has either the `reason`
    why the feed cannot lead there from the position `last`, or the condition for its unread `images`, if there are any.
#}
{% macro read_position(parent, last) %}
    {% set state = dbt_ingest.open_ledger(parent.name, parent.relation, lock=false).state %}
    {% set feed = state.change_feed %}
    {% set table = feed and dbt_ingest.find_relation(dbt_ingest.feed_relation(parent.relation)) %}
    {% if not table %}
        {% do return(dict(parent, position=none, reason='%s has not loaded with its change feed yet' % parent.name)) %}
    {% endif %}
    {% set goes_on = last and [last.epoch, last.shape] == [feed.epoch, feed.shape] and last.through <= feed.through %}
    {% set found = dbt_ingest.tally('%s where _load_id > %d' % (table, (last if goes_on else feed).through), {
        'images': 'true', 'resets': "_ingest_change = 'reset'", 'pending': '_load_id > %d' % feed.through
    }) %}
    {# The table may then be ahead of the feed, in ways that a retry can undo without a trace. #}
    {% set ahead = found.pending or state.row_count not in (none, feed.rows) %}
    {% do return(dict(
        parent,
        table=table,
        position=none if ahead else feed,
        images=found.images and '_load_id > %d' % (last if goes_on else feed).through,
        reason='%s has changes that its feed does not show yet' % parent.name if ahead
            else 'the feed of %s does not go on from what it last read' % parent.name if not goes_on or found.resets
            else '%s changed, and is followed as a whole' % parent.name
                if found.images and parent.routes | rejectattr('columns') | list
    )) %}
{% endmacro %}


{# At a rebuild, so that a mistake in `follows` does not wait for the first change. #}
{% macro check_derived(plan, spec, feeds) %}
    {% if plan.spec.settings.on_schema_change == 'fail' and plan.facts.stored.columns and not spec.refresh %}
        {% do dbt_ingest.refuse_schema_change(spec, plan.facts.stored.columns, plan.columns) %}
    {% endif %}
    {% for feed in feeds if feed.table %}
        {% for select in dbt_ingest.route_selects(plan, dict(feed, images='false')) %}
            {% do dbt_ingest.fetch_rows(select.sql) %}
        {% endfor %}
    {% endfor %}
{% endmacro %}
