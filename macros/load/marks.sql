{# What a committed load says of its dataset's readiness. #}
{% macro load_mark(plan, state) %}
    {% set mark = {'is_ready': true, 'complete_through': state.complete_through, 'ready_at': dbt_ingest.utc_now()} %}
    {% do return(mark if plan.mode.live and not plan.spec.trial and plan.spec.settings.ready_after == 'load'
        else dbt_ingest.qualified_mark(plan, mark)) %}
{% endmacro %}


{% macro qualified_mark(plan, mark) %}
    {% if plan.spec.trial %}
        {% do return({'is_ready': false, 'not_ready_reason': 'it was built with --' ~ plan.spec.trial}) %}
    {% endif %}
    {# A look at the past makes the data neither complete nor fresh. #}
    {% if not plan.mode.live %}
        {% set before = dbt_ingest.find_mark(plan.spec.target) if plan.facts.prior and not plan.facts.prior.table_lost else none %}
        {% set mark = dbt_ingest.carried_mark(before) if before else {'is_ready': false} %}
        {% if not mark.is_ready %}
            {% do mark.update(not_ready_reason='it needs an ordinary run; a %s is not enough' % plan.mode.name) %}
        {% endif %}
    {% endif %}
    {% if mark.ready_at and plan.spec.settings.ready_after == 'tests' %}
        {% do mark.update(is_ready=false, not_ready_reason='its tests have not passed since its last load') %}
    {% endif %}
    {% do return(mark) %}
{% endmacro %}


{% macro carried_mark(mark) %}
    {% do return(dict(mark.items() | selectattr(0, 'in', ['is_ready', 'not_ready_reason', 'complete_through', 'ready_at']))) %}
{% endmacro %}


{#
    For the `started` entry of a load without a transaction. The last mark stays true while rows only move
    forward. It is withdrawn where the load may take rows away, or show untested ones. A version that is not yet
    published harms no reader.
#}
{% macro starting_mark(plan) %}
    {% set merges = not plan.candidate %}
    {% set anew = plan.spec.trial or not plan.facts.existing or merges and (plan.rebuild or plan.mode.resets) %}
    {% if not (anew or merges and plan.spec.settings.ready_after == 'tests') %}
        {% do return({}) %}
    {% endif %}
    {# A backfill or a replay ends with the age and the completeness that it began with. #}
    {% set before = none if anew or plan.mode.live else dbt_ingest.find_mark(plan.spec.target) %}
    {% do return(dict(dbt_ingest.carried_mark(before or {}), **dbt_ingest.unfinished_mark())) %}
{% endmacro %}


{% macro unfinished_mark() %}
    {% do return({'is_ready': false, 'not_ready_reason': 'a load is under way or was cut short'}) %}
{% endmacro %}
