{#
    The plan of a derived_load, which rebuilds wherever the `feeds` cannot say what changed. The state keeps the
    `basis` on which the table was built, and its `positions` in the feeds.
#}
{% macro plan_derived(spec, facts, inputs, feeds) %}
    {% if spec.backfill %}
        {% set message -%}
            a derived_load has no range to backfill. Backfill its parents, and run it without ingest_backfill.
        {%- endset %}
        {% do dbt_ingest.fail(spec.name, 'cannot_backfill', message) %}
    {% endif %}
    {% set code = dbt_ingest.derived_code(inputs) %}
    {% set parts = dbt_ingest.basis_parts(spec, facts, code) %}
    {% set unseen = dbt_ingest.unseen_change(spec, inputs, code) %}

    {# Without a basis the next load rebuilds too, so it takes in the last unseen change after its cause has gone. #}
    {% set basis = none if unseen else dbt_ingest.fingerprint(parts) %}
    {% set drifted = facts.prior.get('drifted') %}
    {% if drifted != dbt_ingest.drift_fingerprint(spec, basis) %}
        {% set drifted = none %}
    {% endif %}

    {% if spec.refresh or not facts.stored.columns %}
        {% set reason = none %}
    {% elif drifted %}
        {% set reason = 'an earlier audit found that it differed from its whole SELECT' %}
    {% else %}
        {% set reason = unseen or dbt_ingest.rebuild_reason(facts, feeds, parts, code) %}
    {% endif %}
    {% if reason %}
        {% set plan = dbt_ingest.plan_derived_rebuild(spec, facts, reason) %}
    {% else %}
        {% set plan = dbt_ingest.plan(dict(spec, replay=false), facts, dbt_ingest.plain_roles(spec, facts)) %}
    {% endif %}
    {% if plan.rebuild %}
        {% do dbt_ingest.check_derived_rebuild(plan, spec.refresh, feeds) %}
    {% endif %}
    {% if plan.rebuild and spec.settings.verify_follows and not (unseen or spec.trial) %}
        {% do dbt_ingest.rehearse_follows(plan, feeds, code) %}
    {% endif %}

    {% set positions = {} %}
    {% for feed in feeds %}
        {% do positions.update({feed.node.unique_id: feed.position}) %}
    {% endfor %}
    {% do return(dict(plan, state=dict(plan.state, basis=basis, positions=positions, drifted=drifted))) %}
{% endmacro %}


{% macro plan_derived_rebuild(spec, facts, reason) %}
    {% do return(dbt_ingest.plan(
        dict(spec, refresh=true, replay=false),
        dict(facts, notes=facts.notes + ['Rebuilt, as ' ~ reason ~ '.']),
        dbt_ingest.plain_roles(spec, facts)
    )) %}
{% endmacro %}


{# Why the stored table cannot be brought up to date from the feeds, or none. #}
{% macro rebuild_reason(facts, feeds, parts, code) %}
    {% if facts.adopting %}
        {% do return('its table was not as its last load left it') %}
    {% elif not dbt_ingest.has_same_basis(facts, parts) %}
        {% do return('its SQL, columns or settings changed') %}
    {% endif %}
    {% for feed in feeds if feed.reason %}
        {% do return(feed.reason) %}
    {% endfor %}
    {% if feeds | selectattr('unread') | list %}
        {% do return(dbt_ingest.untraceable_change(facts, feeds, code)) %}
    {% endif %}
    {% do return(none) %}
{% endmacro %}


{# The routes are tried now, so that a mistake in `follows` does not wait for the first change. #}
{% macro check_derived_rebuild(plan, requested, feeds) %}
    {% if plan.spec.settings.on_schema_change == 'fail' and plan.facts.stored.columns and not requested %}
        {% do dbt_ingest.refuse_schema_change(plan.spec, plan.facts.stored.columns, plan.columns) %}
    {% endif %}
    {% for feed in feeds if feed.table %}
        {% for reached in dbt_ingest.reached_groups(plan, dict(feed, unread='false')) %}
            {% do dbt_ingest.fetch_rows(reached.sql) %}
        {% endfor %}
    {% endfor %}
{% endmacro %}
