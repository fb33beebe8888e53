{#
    A load reads from its watermark on, so it would never see a row that commits further back. An audit looks for such
    rows behind the window, and adds them to the batch. The strategy then takes them like any that come out of order.

    A small source is compared row by row at each load, within the call that counts the batch. A large one is audited
    once in `audit_every`, and only in the ranges whose summaries have changed. The state's `audit` is one of:

    {small}          the source was small
    {at, ranges}     the time of the last audit of a large source, and its summaries, as in ranges.sql
#}

{#
    Queues the search, ahead of the batch. Returns none if no audit is due, and otherwise:

    missed    the scratch table of the rows that were found, or none if no range had to be read
    counts    the aggregates that the batch's tally is to compute for it
    ranges    the new summaries, or none for a small source
    found     once the batch is counted, how many rows `missed` has
    behind    and for a small source, how many lie behind the window
#}
{% macro begin_audit(plan) %}
    {% if not dbt_ingest.is_audit_due(plan) %}
        {% do return(none) %}
    {% endif %}
    {% set last = plan.facts.prior.audit or {} %}
    {% if last.small %}
        {% set rows = dbt_ingest.rows_behind_sql(plan, dbt_ingest.audited_span(plan)) %}
        {% set audit = dbt_ingest.search_behind(plan, rows, dbt_ingest.audited_span(plan)) %}
        {% set size -%}
            (select count(*) from {{ rows }} as __behind)
        {%- endset %}
        {% do audit.counts.update({'behind': size}) %}
        {% do return(audit) %}
    {% endif %}

    {# The summaries come first. A row that commits after them changes its range for the next audit. #}
    {% set ranges = dbt_ingest.summarized_source(plan, last.ranges or []) %}
    {% set changed = dbt_ingest.changed_ranges(ranges, last.ranges or []) %}
    {% if not changed %}
        {% do return({'missed': none, 'counts': {}, 'ranges': ranges}) %}
    {% endif %}
    {% set span = dbt_ingest.span_from_range(plan, ranges, changed[0]) %}
    {% set rows = dbt_ingest.rows_in_ranges_sql(plan, dbt_ingest.rows_behind_sql(plan, span), ranges, changed) %}
    {% do return(dict(dbt_ingest.search_behind(plan, rows, span), ranges=ranges)) %}
{% endmacro %}


{% macro is_audited(plan) %}
    {% set settings = plan.spec.settings %}
    {% if not plan.watermark or plan.spec.trial or settings.snapshot_by %}
        {% do return(false) %}
    {% endif %}
    {% do return(settings.audit_every is string and not settings.detect_deletes) %}
{% endmacro %}


{% macro is_audit_due(plan) %}
    {% if not dbt_ingest.is_audited(plan) or plan.mode.reads != 'window' or plan.window.stored is none %}
        {% do return(false) %}
    {% elif dbt_ingest.has_event_log(plan) and not dbt_ingest.log_is_known(plan) %}
        {# The log is written anew in this load, and cannot yet say which events it has. #}
        {% do return(false) %}
    {% endif %}
    {% set last = plan.facts.prior.audit or {} %}
    {% do return(not last.at or dbt_ingest.is_time_for_audit(plan.spec, last.at)) %}
{% endmacro %}


{# A daily job does not start at the same second each day, and must not skip every other audit. #}
{% macro is_time_for_audit(spec, last_time) %}
    {% set elapsed = (spec.started_at - dbt_ingest.parse_time(last_time)).total_seconds() %}
    {% do return(elapsed >= 0.95 * dbt_ingest.duration_seconds(spec.settings.audit_every)) %}
{% endmacro %}


{# Tests lower the limit. #}
{% macro is_small_source(rows) %}
    {% do return(rows <= var('ingest_small_source', 100000)) %}
{% endmacro %}


{# The window from initial_watermark up to the load's own. Its upper edge also serves a source that needs a filter. #}
{% macro audited_span(plan) %}
    {% set span = {'column': plan.watermark, 'start': none, 'end': plan.window.start} %}
    {% if plan.window.initial is not none %}
        {% set start = dbt_ingest.bound_sql(plan.spec, plan.watermark, 'initial_watermark', plan.window.initial) %}
        {% do span.update({'start': start}) %}
    {% endif %}
    {% do return(span) %}
{% endmacro %}


{% macro rows_behind_sql(plan, span) -%}
    ({{ dbt_ingest.source_rows_sql(plan, span) }})
{%- endmacro %}


{% macro search_behind(plan, rows, span) %}
    {% set missed = dbt_ingest.create_scratch(plan.spec, 'missed', dbt_ingest.missed_rows_sql(plan, rows, span)) %}
    {% set count -%}
        (select count(*) from {{ missed }} as __missed)
    {%- endset %}
    {% do return({'missed': missed, 'counts': {'missed': count}, 'ranges': none}) %}
{% endmacro %}


{% macro counted_audit(audit, batch) %}
    {% do return(dict(audit, found=batch.missed | int, behind=batch.behind | int)) %}
{% endmacro %}


{# The batch with the rows that the audit found, and the remark on them as `late`. #}
{% macro with_missed_rows(plan, batch, audit) %}
    {% set missed = audit.missed %}
    {% if not plan.key %}
        {% set missed = dbt_ingest.surplus_rows(plan, missed) %}
    {% endif %}
    {% set rows -%}
        select * from {% if batch.skipped %}{{ batch.beyond }}{% else %}{{ batch.relation }}{% endif %} as __batch
        union all
        select {{ dbt_ingest.columns_sql(plan.batch_columns + dbt_ingest.classifying_columns()) }}
        from {{ missed }} as __missed
    {%- endset %}
    {% set audited = dbt_ingest.restage(plan, batch, 'audited', rows) %}
    {% if plan.key %}
        {# A later step may read the window again, and must then read these too. #}
        {% set versioned_key = plan.key + dbt_ingest.other_columns(plan.version, plan.key) %}
        {% do audited.update({'wanted': batch.wanted + [(versioned_key, missed)]}) %}
    {% endif %}
    {% do return(dict(audited, late=dbt_ingest.lateness_text(plan, missed))) %}
{% endmacro %}


{# The state's `audit` after this load. `audit` is that of `begin_audit`. #}
{% macro audit_state(plan, batch, audit) %}
    {% if not dbt_ingest.is_audited(plan) or plan.mode.reads == 'rewound' %}
        {% do return(none) %}
    {% elif plan.mode.live and plan.window.stored is none %}
        {% do return(dbt_ingest.audit_state_after_whole_read(plan, batch)) %}
    {% elif not audit %}
        {% do return(plan.facts.prior.get('audit')) %}
    {% endif %}

    {% set ranges = audit.ranges or [] %}
    {% set behind = audit.behind + ranges | map(attribute='rows') | sum %}
    {% if dbt_ingest.is_small_source(behind + batch.read + batch.skipped) %}
        {% do return({'small': true}) %}
    {% endif %}
    {% do return({'at': plan.spec.started_at | string, 'ranges': dbt_ingest.fewer_ranges(ranges)}) %}
{% endmacro %}


{# A load that read all of its source is as good as an audit. Where summaries are costly, the next audit makes them. #}
{% macro audit_state_after_whole_read(plan, batch) %}
    {% if dbt_ingest.is_small_source(batch.read) %}
        {% do return({'small': true}) %}
    {% endif %}
    {% set ranges = [] %}
    {% if dbt_ingest.engine().cheap_scans and batch.watermark is not none %}
        {% set ranges = dbt_ingest.summarized_batch(plan, batch) %}
    {% endif %}
    {% do return({'at': plan.spec.started_at | string, 'ranges': ranges}) %}
{% endmacro %}
