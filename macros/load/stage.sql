{#
    Evaluates the model once into a scratch table, and counts it. values/batch.sql lists what the batch holds.

    `judge_early` lets a strategy share that call. It is a macro that gets the plan and an ordinary batch, which is
    what most are. It queues its own scratch tables, and returns tallies of them by name, or none. Their counts
    become the batch's `judged`, unless it has truncates, partial updates, or a NULL in a key or the watermark. The
    strategy then judges it again.
#}
{% macro stage(plan, judge_early=none) %}
    {% set routine = plan.routine and not plan.spec.settings.detect_deletes %}
    {% set boundary = none %}
    {% if routine and dbt_ingest.has_boundary(plan) %}
        {% set boundary = plan.facts.prior.get('boundary') %}
    {% endif %}
    {% set window = dict(plan.window, exclusive=dbt_ingest.is_left_out(boundary)) %}
    {% set rows = dbt_ingest.batch_rows_sql(plan, window) %}
    {% set audit = dbt_ingest.begin_audit(plan) %}

    {% if plan.rebuild and dbt_ingest.suits_in_place(plan, rows) %}
        {% set batch = dbt_ingest.stage_in_place(plan, rows) %}
    {% else %}
        {% set relation = dbt_ingest.create_scratch(plan.spec, 'batch', rows) %}
        {% set early = none %}
        {% if judge_early and routine and dbt_ingest.engine().scripts %}
            {% set early = judge_early(plan, dbt_ingest.ordinary_batch(plan, relation, window, boundary)) %}
        {% endif %}
        {% set batch = dbt_ingest.count_batch(plan, relation, window, boundary, early, audit) %}
    {% endif %}
    {% if audit %}
        {% set audit = dbt_ingest.counted_audit(audit, batch) %}
    {% endif %}

    {% if boundary %}
        {% set batch = dbt_ingest.past_boundary(plan, batch, boundary) %}
    {% endif %}
    {% set state = dbt_ingest.position_after(plan, batch) %}
    {% if plan.watermark %}
        {% do state.update({'audit': dbt_ingest.audit_state(plan, batch, audit)}) %}
    {% endif %}
    {% if batch.spared and batch.read %}
        {% set batch = dbt_ingest.without_spared_rows(plan, batch) %}
    {% endif %}
    {% if audit and plan.state.kept %}
        {% set audit = dbt_ingest.audit_beyond_kept_rows(plan, audit) %}
        {% do state.update({'kept': audit.kept}) %}
    {% endif %}
    {% if audit and audit.found %}
        {% set batch = dbt_ingest.with_missed_rows(plan, batch, audit) %}
    {% endif %}

    {% set entry = {} %}
    {% if plan.mode.reads != 'quarantine' %}
        {% set entry = {'window_from': batch.start, 'window_to': batch.end or state.watermark} %}
    {% endif %}
    {% set idle = routine and not batch.read %}
    {% do return(dict(dbt_ingest.checked_batch(plan, batch), idle=idle, state=state, entry=entry)) %}
{% endmacro %}


{# The rows to stage: the source's, or in a replay the quarantine's. #}
{% macro batch_rows_sql(plan, window) %}
    {% if plan.mode.reads == 'quarantine' %}
        {% set quarantine = dbt_ingest.open_quarantine(plan) %}
        {% set rows -%}
            select * from {{ quarantine.rows }} as __rejected
        {%- endset %}
        {% if plan.spec.contract %}
            {% do dbt_ingest.assert_values_fit(plan, rows) %}
        {% endif %}
        {% do return(dbt_ingest.classified_sql(plan, rows, quarantine.stored)) %}
    {% endif %}
    {% do dbt_ingest.assert_source_fits(plan, window) %}
    {% do return(dbt_ingest.source_rows_sql(plan, window)) %}
{% endmacro %}


{% macro assert_source_fits(plan, window) %}
    {% if plan.spec.contract %}
        {% set rows -%}
            select * from {{ dbt_ingest.bracketed(dbt_ingest.source_sql(plan, window)) }} as model_rows
            {%- if not plan.spec.settings.replace_by %}
            where {{ dbt_ingest.model_window_sql(plan, window) }}
            {%- endif %}
        {%- endset %}
        {% do dbt_ingest.assert_values_fit(plan, rows) %}
    {% endif %}
{% endmacro %}


{# The model's rows in the window, classified. #}
{% macro source_rows_sql(plan, window) %}
    {% set sql = dbt_ingest.source_sql(plan, window) %}
    {% set filter = dbt_ingest.model_window_sql(plan, window) %}
    {% do return(dbt_ingest.classified_sql(plan, sql, plan.facts.model_columns, filter)) %}
{% endmacro %}


{# The model's SQL. Some loads need rows beyond the window later, so `in_window` stays true for them. #}
{% macro source_sql(plan, window) %}
    {% set settings = plan.spec.settings %}
    {% if plan.spec.refresh or settings.detect_deletes or settings.replace_by %}
        {% set window = {} %}
    {% endif %}
    {% do return(dbt_ingest.windowed_model_sql(plan.facts.sql, window)) %}
{% endmacro %}


{# What a strategy may assume before the batch is counted. It may repeat keys and have rejected rows. #}
{% macro ordinary_batch(plan, relation, window, boundary) %}
    {% set key = [] %}
    {% for column in plan.key %}
        {% do key.append(dict(column, filled=true)) %}
    {% endfor %}
    {% set rows = dbt_ingest.unskipped_rows_sql(plan, relation, window, boundary) %}
    {% do return(dbt_ingest.new_batch({
        'relation': relation,
        'rows': rows,
        'accepted': dbt_ingest.accepted_sql(rows),
        'key': key,
        'window': window,
        'repeats': 1
    })) %}
{% endmacro %}


{% macro is_ordinary(batch) %}
    {% if batch.truncates or batch.undated or batch.patches or batch.partial %}
        {% do return(false) %}
    {% endif %}
    {% do return(not batch.key | rejectattr('filled') | list) %}
{% endmacro %}


{# The batch in `relation`. With a `window` it has its edges and its boundary too. #}
{% macro count_batch(plan, relation, window={}, boundary=none, early=none, audit=none) %}
    {% set conditions = {
        'read': 'true',
        'rejected': '__ingest_reasons is not null',
        'broken': '__ingest_broken is not null'
    } %}
    {% if plan.roles.counted %}
        {% do conditions.update(plan.roles.counted(plan)) %}
    {% endif %}

    {% set beyond = dbt_ingest.beyond_boundary_sql(relation, window, boundary) %}
    {% set values = {'repeats': 1} %}
    {% if dbt_ingest.counts_repeats(plan) and not early %}
        {% do values.update({'repeats': dbt_ingest.repeated_key_count_sql(plan.key, beyond)}) %}
    {% endif %}
    {% if window.column %}
        {% do values.update(dbt_ingest.window_values(plan, relation, window, boundary)) %}
    {% endif %}
    {% if audit %}
        {% do values.update(audit.counts) %}
    {% endif %}

    {% set tallies = [dbt_ingest.new_tally(relation ~ ' as __source', conditions, values, plan.key)] %}
    {% if early %}
        {% do tallies.extend(early.values() | list) %}
    {% endif %}
    {% set results = dbt_ingest.fetch_tallies(tallies) %}
    {% set batch = dbt_ingest.new_batch(
        dict(results[0], relation=relation, accepted=dbt_ingest.accepted_sql(relation), beyond=beyond, window=window)
    ) %}
    {% if early and dbt_ingest.is_ordinary(batch) %}
        {% do batch.update({'judged': dbt_ingest.judgement(early, results[1:])}) %}
    {% endif %}
    {% do return(batch) %}
{% endmacro %}


{# Knowing that no key repeats spares the merge a sort. A first build on one machine is as quick without the count. #}
{% macro counts_repeats(plan) %}
    {% do return(plan.key and (dbt_ingest.engine().distributed or not plan.rebuild)) %}
{% endmacro %}


{% macro repeated_key_count_sql(key, rows) -%}
    (
        select count(*) from (
            select 1 as one from {{ rows }} as __source group by {{ dbt_ingest.key_list_sql(key) }} having count(*) > 1
        ) as __repeated
    )
{%- endmacro %}


{% macro accepted_sql(relation) -%}
    (select * from {{ relation }} as __batch where __ingest_reasons is null)
{%- endmacro %}


{# The batch after the checks, and the further reading, that only some rows or settings call for. #}
{% macro checked_batch(plan, batch) %}
    {% if batch.future %}
        {% do dbt_ingest.warn_of_future_rows(plan, batch) %}
    {% endif %}
    {% if batch.patches or batch.partial %}
        {% do dbt_ingest.check_partial_events(plan, batch) %}
    {% endif %}
    {% if plan.spec.settings.replace_by and not plan.rebuild and plan.mode.reads not in ('quarantine', 'rewound') %}
        {% do return(dbt_ingest.with_touched_partitions(plan, batch)) %}
    {% endif %}
    {% do return(batch) %}
{% endmacro %}
