{# Stops the load, unless ingest_force names the model; then the ledger records the override. #}
{% macro guard(load, problem, fix) %}
    {% if not load.forced %}
        {% do dbt_ingest.fail(load.name, "%s Nothing was changed. %s To go ahead this once, add"
            " --vars '{ingest_force: [%s]}'." % (problem, fix, load.name)) %}
    {% endif %}
    {% do load.overridden.append(problem) %}
    {% do log(load.name ~ ': ' ~ problem ~ ' Going ahead, as ingest_force is set.', info=true) %}
{% endmacro %}


{# The guards against an empty or cut-off extract. `what` names the rows counted. #}
{% macro guard_shrink(plan, before, after, max_shrink, what='the table', part=none, check='Check the source') %}
    {% if not dbt_ingest.shrinks_too_far(before, after, max_shrink) %}
        {% do return(none) %}
    {% endif %}
    {% set erased = dbt_ingest.count_erased(plan, part) %}
    {% do dbt_ingest.guard_sizes(plan, before + erased, after + erased, max_shrink, what, check) %}
{% endmacro %}


{% macro shrinks_too_far(before, after, max_shrink) %}
    {% if after >= before %}
        {% do return(false) %}
    {% endif %}
    {% do return(after == 0 or max_shrink is not none and (before - after) / before > max_shrink) %}
{% endmacro %}


{% macro guard_sizes(plan, before, after, max_shrink, what, check='Check the source') %}
    {% if not dbt_ingest.shrinks_too_far(before, after, max_shrink) %}
        {% do return(none) %}
    {% elif after > 0 %}
        {% do dbt_ingest.guard(plan,
            what ~ ' would lose ' ~ (before - after) ~ ' of its ' ~ before ~ ' rows, more than max_shrink ('
                ~ max_shrink ~ ') allows.',
            check ~ ', or raise max_shrink.') %}
    {% elif not plan.settings.allow_empty %}
        {% do dbt_ingest.guard(plan,
            'the model gave no rows, which would empty ' ~ what ~ ' (' ~ dbt_ingest.counted(before, 'row') ~ ').',
            'Check the source, or set allow_empty: true.') %}
    {% endif %}
{% endmacro %}


{# Wherever absence from the source deletes, max_shrink has a default. #}
{% macro shrink_limit(plan) %}
    {% if plan.settings.max_shrink is none %}
        {% do return(0.5) %}
    {% endif %}
    {% do return(plan.settings.max_shrink) %}
{% endmacro %}


{# A backfill or a replay sees only part of the source, so absence from it means nothing. #}
{% macro guard_deletes(plan, changes) %}
    {% set after = (0 if plan.rebuild else plan.stored.count) + changes.inserted - changes.deleted %}
    {% if plan.policy.live %}
        {% do dbt_ingest.guard_shrink(plan, plan.stored.count, after, dbt_ingest.shrink_limit(plan)) %}
    {% endif %}
{% endmacro %}


{# Applies on_tie if `from_sql`, which has the key and sequence columns, gives any row. #}
{% macro report_ties(plan, from_sql) %}
    {% set shown = plan.key + dbt_ingest.other_columns(plan.version, plan.key) %}
    {% set sql -%}
        select
            {%- for column in shown %} {{ dbt_ingest.text_sql(column.quoted, column) }} as value_{{ loop.index }},{% endfor %}
            count(*) over () as ties
        from {{ from_sql }}
        order by 1
        limit 1
    {%- endset %}
    {% for row in dbt_ingest.fetch_rows(sql) %}
        {% set ties = dbt_ingest.counted(row.ties | int, 'tie') %}
        {# The log of a load that succeeds holds no value from a row, as no erasure can reach it there. #}
        {% if dbt_ingest.stops_at_ties(plan) and not plan.forced %}
            {% set example = zip(shown | map(attribute='name'), row.values()) | map('join', ' = ') | join(', ') %}
            {% set ties = ties ~ ', such as ' ~ example %}
        {% endif %}
        {% set problem = 'different events share a key and a sequence (' ~ ties ~ ').' %}
        {% set varying = ' finer, or list columns that vary between reads in ignore_changes.' %}
        {% set fix = 'Make sequence_by' ~ varying ~ ' If the model itself changed, run with --full-refresh.' %}
        {% if plan.settings.snapshot_by %}
            {% set fix = 'Make unique_key' ~ varying ~ ' If a later delivery should win, set watermark.' %}
        {% endif %}
        {% if dbt_ingest.stops_at_ties(plan) %}
            {% do dbt_ingest.guard(plan, problem, fix) %}
        {% else %}
            {% do dbt_ingest.warn(plan.name,
                problem ~ ' Their values decided. ' ~ fix ~ ' To stop and see such a key, set on_tie: fail.') %}
        {% endif %}
    {% endfor %}
{% endmacro %}


{# Tied events are versions of one row, but two rows of one extract both exist, and keeping one loses the other. #}
{% macro stops_at_ties(plan) %}
    {% if plan.settings.on_tie is none %}
        {% do return(plan.settings.snapshot_by is not none) %}
    {% endif %}
    {% do return(plan.settings.on_tie == 'fail') %}
{% endmacro %}
