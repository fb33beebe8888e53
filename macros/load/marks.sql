{# What a committed load says of its dataset's readiness. #}
{% macro load_mark(plan, state) %}
    {% if plan.spec.trial %}
        {% do return({'is_ready': false, 'not_ready_reason': 'it was built with --' ~ plan.spec.trial}) %}
    {% endif %}
    {% if plan.mode.live %}
        {% set mark = {
            'is_ready': true,
            'complete_through': state.get('complete_through'),
            'ready_at': dbt_ingest.utc_now()
        } %}
    {% else %}
        {% set mark = dbt_ingest.unrenewed_mark(plan) %}
    {% endif %}
    {% if mark.ready_at and plan.spec.settings.ready_after == 'tests' %}
        {% do mark.update({'is_ready': false, 'not_ready_reason': 'its tests have not passed since its last load'}) %}
    {% endif %}
    {% do return(mark) %}
{% endmacro %}


{# A look at the past makes the data neither complete nor up to date, so the mark stays as it was. #}
{% macro unrenewed_mark(plan) %}
    {% set mark = {'is_ready': false} %}
    {% if plan.facts.prior and not plan.facts.prior.table_lost %}
        {% do mark.update(dbt_ingest.carried_mark(dbt_ingest.find_mark(plan.spec.target) or {})) %}
    {% endif %}
    {% if not mark.is_ready %}
        {% do mark.update({'not_ready_reason': 'it needs an ordinary run; a ' ~ plan.mode.name ~ ' is not enough'}) %}
    {% endif %}
    {% do return(mark) %}
{% endmacro %}


{# What a new entry takes from an earlier mark. #}
{% macro carried_mark(mark) %}
    {% do return(dbt_ingest.only_keys(mark, ['is_ready', 'not_ready_reason', 'complete_through', 'ready_at'])) %}
{% endmacro %}


{#
    For the `started` entry of a load without a transaction. The last mark stays true while rows only move
    forward. It is withdrawn where the load may take rows away, or show untested ones.
#}
{% macro starting_mark(plan) %}
    {% if plan.spec.trial or not plan.facts.existing %}
        {% do return(dbt_ingest.unfinished_mark()) %}
    {% elif plan.candidate %}
        {# A version that is not yet published harms no reader. #}
        {% do return({}) %}
    {% elif plan.rebuild or plan.mode.resets %}
        {% do return(dbt_ingest.unfinished_mark()) %}
    {% elif plan.spec.settings.ready_after != 'tests' %}
        {% do return({}) %}
    {% elif plan.mode.live %}
        {% do return(dbt_ingest.unfinished_mark()) %}
    {% endif %}
    {# A backfill or a replay ends with the age and the completeness that it began with. #}
    {% set before = dbt_ingest.carried_mark(dbt_ingest.find_mark(plan.spec.target) or {}) %}
    {% do return(dict(before, **dbt_ingest.unfinished_mark())) %}
{% endmacro %}


{% macro unfinished_mark() %}
    {% do return({'is_ready': false, 'not_ready_reason': 'a load is under way or was cut short'}) %}
{% endmacro %}
