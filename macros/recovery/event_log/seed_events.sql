{# Whether the table and its tombstones must stand in for a log. #}
{% macro needs_seed_events(facts) %}
    {% if not (facts.trusted_sides or facts.adopting) %}
        {% do return(false) %}
    {% elif '__events' not in facts.trusted_sides %}
        {% do return(true) %}
    {% endif %}
    {# A log beside a table whose state knows of none is from a first fold that was cut short. #}
    {% do return('identity' in facts.prior and not facts.prior.logged and not dbt_ingest.has_history(facts)) %}
{% endmacro %}


{# The selects of the events that a table without a log stands for. #}
{% macro seed_events(plan, batch, log) %}
    {% set tombstones = dbt_ingest.open_tombstones(plan) %}
    {% if '__tombstones' in plan.facts.trusted_sides and not tombstones.any %}
        {% do dbt_ingest.guard_discarded_tombstones(plan, batch) %}
    {% endif %}
    {% do dbt_ingest.guard_expired_tombstones(plan.spec, tombstones) %}
    {% do dbt_ingest.require_seedable_table(plan, log) %}

    {% set selects = [] %}
    {% if plan.facts.stored.columns %}
        {% set data = dbt_ingest.fitted_events(plan, batch, log, plan.facts.stored) %}
        {% if data %}
            {% do selects.append(dbt_ingest.rows_as_events_sql(plan, log, data)) %}
        {% endif %}
    {% endif %}
    {% do return(selects + [dbt_ingest.tombstones_as_events_sql(log, tombstones)]) %}
{% endmacro %}


{# Each row is an insert, so that it supplies whatever the update at its own sequence leaves alone. #}
{% macro rows_as_events_sql(plan, log, data) -%}
    {% set kinds = dbt_ingest.event_kinds() -%}
    select
        *,
        case {{ plan.roles.kind_sql }}
            when {{ kinds.delete }} then {{ kinds.delete }}
            when {{ kinds.truncate }} then {{ kinds.truncate }}
            else {{ kinds.insert }}
        end as _ingest_kind,
        {{ dbt_ingest.converted_sql([], log.notes[1:]) }}
    from (select {{ data }} from {{ dbt_ingest.stored_rows_sql(plan.facts.stored) }}) as __target
{%- endmacro %}


{% macro tombstones_as_events_sql(log, tombstones) -%}
    {% set kinds = dbt_ingest.event_kinds() -%}
    select
        {{ dbt_ingest.converted_sql(tombstones.data, log.data) }},
        case _ingest_marker when 'delete' then {{ kinds.delete }} else {{ kinds.truncate }} end as _ingest_kind,
        {{ dbt_ingest.converted_sql([], log.notes[1:]) }}
    from {{ tombstones.rows }} as __tombstone
    where _ingest_marker in ('delete', 'truncate')
{%- endmacro %}


{% macro guard_expired_tombstones(spec, tombstones) %}
    {% if tombstones.any and dbt_ingest.has_rows(dbt_ingest.marked_sql(tombstones, 'horizon') ~ ' as __horizon') %}
        {% set problem -%}
            some of its tombstones have expired, and with an event log an event older than those could revive a
            deleted row.
        {%- endset %}
        {% set fix = 'Check that the feed will not deliver such events again.' %}
        {% do dbt_ingest.guard(spec, 'expired_tombstones', problem, fix) %}
    {% endif %}
{% endmacro %}


{% macro require_seedable_table(plan, log) %}
    {% set stored = plan.facts.stored %}
    {% if dbt_ingest.has_history(plan.facts) and stored.count %}
        {% set message -%}
            the table holds history, and its events are not in {{ log.relation }}. Restore that table, or
            {{ dbt_ingest.forced_refresh_advice(plan.spec) }}
        {%- endset %}
        {% do dbt_ingest.fail(plan.spec.name, 'missing_event_log', message) %}
    {% endif %}
    {% for column in stored.columns if column.id in ('_unchanged', '_error') %}
        {% if dbt_ingest.has_stored_values(stored, column) %}
            {% set message -%}
                the existing table holds events with {{ column.name }}, which are not whole rows. Keep it under
                another name as the feed, or {{ dbt_ingest.forced_refresh_advice(plan.spec) }}
            {%- endset %}
            {% do dbt_ingest.fail(plan.spec.name, 'partial_rows', message) %}
        {% endif %}
    {% endfor %}
{% endmacro %}
