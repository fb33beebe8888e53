{#
    Under `on_logic_change: keep`, rows from older code stay as they are. A window or an audit that meets them again
    must not take their new values for new rows. So the state has `kept`, until a revision or a rebuild:

    through      the newest of those rows, as text of the column that `purge_order` names
    watermark    the stored watermark at that time
    fenced       whether audits leave that range alone; none until the first audit has seen it
#}
{% macro kept_after(plan, purpose) %}
    {% set spec = plan.spec %}
    {% if plan.rebuild or purpose in ('restate', 'compare') or spec.materialization == 'file_load' %}
        {% do return(none) %}
    {% elif not (plan.new_logic and plan.mode.reads == 'window') %}
        {% do return(plan.facts.prior.get('kept')) %}
    {% endif %}

    {% set order = dbt_ingest.purge_order(plan) %}
    {% set newest -%}
        max({{ dbt_ingest.terms([order])[0] }})
    {%- endset %}
    {% set sql -%}
        select {{ dbt_ingest.text_sql(newest, order) }} as newest
        from {{ dbt_ingest.rows_to_keep_sql(plan) }} as __target
        {%- if spec.settings.max_future %}
        where {{ dbt_ingest.dated_sql(plan, '__target') }}
        {%- endif %}
    {%- endset %}
    {% do return({'through': dbt_ingest.fetch_row(sql).newest, 'watermark': plan.window.get('stored')}) %}
{% endmacro %}


{% macro rows_to_keep_sql(plan) %}
    {% if plan.spec.settings.snapshot_by %}
        {% do return(dbt_ingest.extract_log_table(plan).known) %}
    {% elif plan.key %}
        {% do return(dbt_ingest.stored_versions(plan, plan.target_rows).rows) %}
    {% endif %}
    {% do return(dbt_ingest.bracketed(dbt_ingest.taken_rows_sql(plan))) %}
{% endmacro %}


{# Whether the row `alias` lies where older code may have stored it, or none if no row does. Never NULL. #}
{% macro is_from_older_code_sql(plan, alias) %}
    {% set kept = plan.state.kept %}
    {% if plan.new_logic and plan.mode.reads == 'range' %}
        {# A backfill does not compare, so all of its range may hold such rows. #}
        {% do return('true') %}
    {% elif not kept %}
        {% do return(none) %}
    {% endif %}
    {% set order = dbt_ingest.purge_order(plan) %}
    {% set term = dbt_ingest.terms([order], alias)[0] %}
    {% set sql -%}
        (
            {%- if kept.through is not none %}
            {{ term }} <= {{ dbt_ingest.stored_bound_sql(order, kept.through) }} or
            {%- endif %}
            {%- if plan.spec.settings.max_future %}
            not {{ dbt_ingest.dated_sql(plan, alias) }}
            {%- else %}
            {{ term }} is null
            {%- endif %}
        )
    {%- endset %}
    {% do return(sql) %}
{% endmacro %}


{# With a key: the plan whose model gives the stored values for the kept versions in its window. #}
{% macro with_kept_values(plan) %}
    {% if not (plan.key and plan.state.kept and plan.mode.reads == 'window' and dbt_ingest.may_read_kept_rows(plan)) %}
        {% do return(plan) %}
    {% endif %}
    {% do dbt_ingest.assert_source_fits(plan, plan.window) %}
    {% set source = dbt_ingest.bracketed(dbt_ingest.classified_sql(plan, plan.facts.sql, plan.facts.model_columns)) %}
    {% set stored = dbt_ingest.stored_versions(plan, source) %}
    {% set kept -%}
        (
            select * from {{ stored.rows }} as __target
            where {{ dbt_ingest.is_from_older_code_sql(plan, '__target') }}
                {%- if stored.order == plan.watermark %}
                and {{ dbt_ingest.window_sql(plan.window, '__target') }}
                {%- endif %}
        )
    {%- endset %}
    {% set rows = dbt_ingest.with_stored_values_sql(plan, source, dict(stored, rows=kept), plan.payload) %}
    {% do return(dbt_ingest.with_model_rows(plan, rows)) %}
{% endmacro %}


{% macro may_read_kept_rows(plan) %}
    {% set settings = plan.spec.settings %}
    {% if settings.lookback is not none or settings.detect_deletes %}
        {% do return(true) %}
    {% endif %}
    {% do return(plan.window.get('stored') == plan.state.kept.watermark) %}
{% endmacro %}


{# Without a key: the condition on which a row of this load is counted as an audit would, or none. #}
{% macro is_spared_sql(plan, alias) %}
    {% if plan.key or plan.rebuild or plan.mode.reads not in ('window', 'range') %}
        {% do return(none) %}
    {% elif plan.spec.settings.replace_by and plan.mode.reads == 'range' %}
        {% do return(none) %}
    {% endif %}
    {% do return(dbt_ingest.is_from_older_code_sql(plan, alias)) %}
{% endmacro %}


{# The batch without those of its spared rows that are stored, with whatever values. #}
{% macro without_spared_rows(plan, batch) %}
    {% set rows = batch.beyond if batch.skipped else batch.relation %}
    {% set is_spared = dbt_ingest.is_spared_sql(plan, '__source') %}
    {% set spared -%}
        (select * from {{ rows }} as __source where {{ is_spared }})
    {%- endset %}
    {% set columns = dbt_ingest.columns_sql(plan.batch_columns + dbt_ingest.classifying_columns()) %}
    {% set sql -%}
        select {{ columns }} from {{ rows }} as __source where not {{ is_spared }}
        union all
        select {{ columns }} from {{ dbt_ingest.surplus_rows(plan, spared, 'unspared') }} as __surplus
        {#- Here the table and the quarantine are made equal to the batch, so it must have what stays in them. #}
        {%- if dbt_ingest.takes_back(plan) %}
        where __ingest_reasons is null
        union all
        select {{ columns }} from {{ spared }} as __spared where __ingest_reasons is not null
        union all
        {{ dbt_ingest.remaining_kept_rows_sql(plan, spared) }}
        {%- endif %}
    {%- endset %}
    {% set rest = dbt_ingest.restage(plan, batch, 'spared', sql) %}
    {% do return(dict(rest, skipped=batch.skipped + batch.read - rest.read)) %}
{% endmacro %}


{# A select of the kept rows that still have a counterpart among the source's `spared` ones, as the batch's rows. #}
{% macro remaining_kept_rows_sql(plan, spared) %}
    {% set columns = dbt_ingest.columns_sql(plan.columns) %}
    {% set source_sql -%}
        select * from {{ spared }} as __source
    {%- endset %}
    {% set stored_sql -%}
        select * from {{ plan.target_rows }} as __target where {{ dbt_ingest.is_spared_sql(plan, '__target') }}
    {%- endset %}
    {% set sql = dbt_ingest.unmatched_rows_sql(columns, plan.compared, source_sql, stored_sql, plan.absences) %}
    {% set unmatched = dbt_ingest.create_scratch(plan.spec, 'kept_unmatched', sql) %}
    {% set steady = dbt_ingest.steady_columns(unmatched, plan.arrival, plan.compared) %}
    {% set counted = dbt_ingest.counted_counterparts_sql(unmatched, steady) %}
    {% set is_unclear = '__ingest_in_source > 0 and __ingest_in_source < __ingest_in_target' %}
    {% if dbt_ingest.has_rows(counted ~ ' as __counted where ' ~ is_unclear) %}
        {% set message -%}
            its source has lost some of the rows that older code stored, and without a key it is unclear which.
            Nothing was changed. Set unique_key, or run with --vars '{ingest_restate: [{{ plan.spec.name }}]}'.
        {%- endset %}
        {% do dbt_ingest.fail(plan.spec.name, 'unclear_lost_rows', message) %}
    {% endif %}

    {% set gone_sql -%}
        select * from {{ counted }} as __counted where __ingest_in_source = 0
    {%- endset %}
    {% set sql -%}
        select {{ dbt_ingest.converted_sql(plan.columns, plan.batch_columns + dbt_ingest.classifying_columns()) }}
        from ({{ dbt_ingest.missing_rows_sql(columns, plan.compared, stored_sql, gone_sql) }}) as __remaining
    {%- endset %}
    {% do return(sql) %}
{% endmacro %}


{#
    The audit without what it found among the kept rows, and with the state's `kept`. If the first audit finds nothing
    there, the new code gives the same keys and versions, and whatever a later one finds is late.
#}
{% macro audit_beyond_kept_rows(plan, audit) %}
    {% set kept = plan.state.kept %}
    {% if kept.get('fenced') is false or not audit.found %}
        {% do return(dict(audit, kept=dict(kept, fenced=kept.get('fenced') is true))) %}
    {% endif %}
    {% set beyond -%}
        (
            select * from {{ audit.missed }} as __source
            where not {{ dbt_ingest.is_from_older_code_sql(plan, '__source') }}
        )
    {%- endset %}
    {% set found = dbt_ingest.count_rows(beyond ~ ' as __beyond') %}
    {% if found < audit.found and not kept.get('fenced') %}
        {% set message -%}
            its new code gives rows among the older ones that the table lacks, and on_logic_change: keep leaves them
            out. Audits cannot tell late rows from those, and now begin where the code changed.
            To take them in, run with --vars '{ingest_restate: [{{ plan.spec.name }}]}'.
        {%- endset %}
        {% do dbt_ingest.warn(plan.spec.name, message) %}
    {% endif %}
    {% set fenced = found < audit.found or kept.get('fenced') is true %}
    {% do return(dict(audit, missed=beyond, found=found, kept=dict(kept, fenced=fenced))) %}
{% endmacro %}
