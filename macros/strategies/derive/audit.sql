{#
    A wrong `follows` leaves rows stale without an error, so a load also compares the rows that it would leave alone
    with the whole SELECT. Returns the plan, or that of a rebuild if they differ.

    The state's `drifted` then says under which code and settings that was, and the model is rebuilt while they last.
#}
{% macro audited_derived_plan(plan, feeds, scopes) %}
    {% set is_due = not plan.rebuild and dbt_ingest.is_derived_audit_due(plan, feeds) %}
    {% set audit = plan.facts.prior.get('audit') %}
    {% if plan.rebuild or is_due %}
        {% set audit = dbt_ingest.derived_audit_state(plan.spec, feeds) %}
    {% endif %}
    {% set plan = dict(plan, state=dict(plan.state, audit=audit)) %}
    {% if not is_due %}
        {% do return(plan) %}
    {% endif %}
    {% set found = dbt_ingest.differences_from_rebuild(plan, scopes) %}
    {% if not found %}
        {% do return(plan) %}
    {% endif %}

    {% set state = dbt_ingest.only_keys(plan.state, ['basis', 'positions', 'audit']) %}
    {% if not (dbt_ingest.lets_changes_wait(plan.spec) or dbt_ingest.feeds_have_moved(feeds)) %}
        {% do state.update({'drifted': dbt_ingest.drift_fingerprint(plan.spec, state.basis)}) %}
        {% set message -%}
            it differed from its whole SELECT, with {{ found.text }}, so each load now rebuilds it.
            {{ dbt_ingest.drift_advice() }}
        {%- endset %}
        {% do dbt_ingest.warn(plan.spec.name, message) %}
    {% endif %}
    {% set rebuild = dbt_ingest.plan_derived_rebuild(plan.spec, plan.facts, 'an audit found ' ~ found.text) %}
    {% do return(dict(rebuild, state=dict(rebuild.state, **state))) %}
{% endmacro %}


{% macro is_derived_audit_due(plan, feeds) %}
    {% set last = plan.facts.prior.audit or {} %}
    {% if plan.spec.settings.audit_every is not string or plan.spec.trial %}
        {% do return(false) %}
    {% elif dbt_ingest.is_audited_at_each_load(plan.spec, feeds) or not last.at %}
        {% do return(true) %}
    {% endif %}
    {% do return(dbt_ingest.is_time_for_audit(plan.spec, last.at)) %}
{% endmacro %}


{% macro is_audited_at_each_load(spec, feeds) %}
    {% set sizes = [] %}
    {% for feed in feeds if feed.position %}
        {% do sizes.append(feed.position.rows or 0) %}
    {% endfor %}
    {% do return(dbt_ingest.is_small_source(sizes | sum) and not dbt_ingest.lets_changes_wait(spec)) %}
{% endmacro %}


{% macro derived_audit_state(spec, feeds) %}
    {% if spec.settings.audit_every is not string %}
        {% do return(none) %}
    {% elif dbt_ingest.is_audited_at_each_load(spec, feeds) %}
        {% do return({'small': true}) %}
    {% endif %}
    {% do return({'at': spec.started_at | string}) %}
{% endmacro %}


{# With a parent that `follows` gives false, a difference is to be expected. #}
{% macro lets_changes_wait(spec) %}
    {% for value in spec.settings.follows.values() if value is false %}
        {% do return(true) %}
    {% endfor %}
    {% do return(false) %}
{% endmacro %}


{# So it is if another run has loaded a parent since this load read its feed. #}
{% macro feeds_have_moved(feeds) %}
    {% for feed in feeds %}
        {% if dbt_ingest.read_parent_feed(feed, feed.position).position != feed.position %}
            {% do return(true) %}
        {% endif %}
    {% endfor %}
    {% do return(false) %}
{% endmacro %}


{% macro drift_fingerprint(spec, basis) %}
    {% do return(dbt_ingest.fingerprint([basis, spec.settings.ignore_changes])) %}
{% endmacro %}


{% macro drift_advice() -%}
    Mend follows, or list in ignore_changes any column that differs at each read.
{%- endmacro %}
