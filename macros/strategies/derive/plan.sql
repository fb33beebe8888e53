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

    {% set reason = none %}
    {% if facts.stored.columns and not spec.refresh %}
        {% set reason = unseen or dbt_ingest.rebuild_reason(facts, feeds, parts, code) %}
    {% endif %}
    {% set notes = ['Rebuilt, as ' ~ reason ~ '.'] if reason else [] %}
    {% set plan = dbt_ingest.plan(
        dict(spec, refresh=spec.refresh or reason is not none, replay=false),
        dict(facts, notes=facts.notes + notes),
        dbt_ingest.plain_roles(spec, facts)
    ) %}
    {% if plan.rebuild %}
        {% do dbt_ingest.check_derived_rebuild(plan, spec.refresh, feeds) %}
    {% endif %}

    {# Without a basis the next load rebuilds too, so it takes in the last unseen change after its cause has gone. #}
    {% set basis = none if unseen else dbt_ingest.fingerprint(parts) %}
    {% set positions = {} %}
    {% for feed in feeds %}
        {% do positions.update({feed.node.unique_id: feed.position}) %}
    {% endfor %}
    {% do return(dict(plan, state=dict(plan.state, basis=basis, positions=positions))) %}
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
