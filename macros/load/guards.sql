{# Stops the load, unless ingest_force names the model; then the ledger records the override. See `fail` on `values`. #}
{% macro guard(spec, code, problem, fix, values=none) %}
    {% set problem = dbt_ingest.one_line(problem) %}
    {% if not spec.forced %}
        {% set message -%}
            {{ problem }} Nothing was changed. {{ fix }}
            To go ahead this once, add --vars '{ingest_force: [{{ spec.name }}]}'.
        {%- endset %}
        {% do dbt_ingest.fail(spec.name, code, message, values) %}
    {% endif %}
    {% do spec.overridden.append(problem) %}
    {% do log(spec.name ~ ': ' ~ problem ~ ' Going ahead, as ingest_force is set.', info=true) %}
{% endmacro %}


{# The guard against an empty or cut-off source. It judges the source, so erased rows count on both sides. #}
{% macro guard_shrink(plan, before, after, max_shrink, what='the table', part=none, check='Check the source') %}
    {% if dbt_ingest.shrinks_too_far(before, after, max_shrink) %}
        {% set erased = dbt_ingest.count_erased(plan, part) %}
        {% do dbt_ingest.guard_sizes(plan.spec, before + erased, after + erased, max_shrink, what, check) %}
    {% endif %}
{% endmacro %}


{% macro shrinks_too_far(before, after, max_shrink) %}
    {% if after >= before %}
        {% do return(false) %}
    {% elif after == 0 %}
        {% do return(true) %}
    {% endif %}
    {% do return(max_shrink is not none and (before - after) / before > max_shrink) %}
{% endmacro %}


{# `what` names the rows that were counted, and `values` may say which they are. #}
{% macro guard_sizes(spec, before, after, max_shrink, what, check='Check the source', values=none) %}
    {% if not dbt_ingest.shrinks_too_far(before, after, max_shrink) %}
        {% do return(none) %}
    {% elif after > 0 %}
        {% set problem -%}
            {{ what }} would lose {{ before - after }} of its {{ before }} rows, more than max_shrink
            ({{ max_shrink }}) allows.
        {%- endset %}
        {% do dbt_ingest.guard(spec, 'shrinks', problem, check ~ ', or raise max_shrink.', values) %}
    {% elif not spec.settings.allow_empty %}
        {% set problem -%}
            the model gave no rows, which would empty {{ what }} ({{ dbt_ingest.counted(before, 'row') }}).
        {%- endset %}
        {% do dbt_ingest.guard(spec, 'empties', problem, 'Check the source, or set allow_empty: true.', values) %}
    {% endif %}
{% endmacro %}


{# Wherever absence from the source deletes, max_shrink has a default. #}
{% macro shrink_limit(spec) %}
    {% if spec.settings.max_shrink is none %}
        {% do return(0.5) %}
    {% endif %}
    {% do return(spec.settings.max_shrink) %}
{% endmacro %}


{# A backfill or a replay sees only part of the source, so absence from it means nothing. #}
{% macro guard_deletes(plan, changes) %}
    {% if plan.mode.live %}
        {% set after = dbt_ingest.size_after(plan, changes) %}
        {% do dbt_ingest.guard_shrink(plan, plan.facts.stored.count, after, dbt_ingest.shrink_limit(plan.spec)) %}
    {% endif %}
{% endmacro %}
