{#
    Without a key, a row that differs from all stored ones may be late, or be a stored one whose values have changed.
    So rows are counted for each watermark, and only where the source has more than the loads took is one missed.
#}
{% macro outnumbering_rows_sql(plan, rows, span) -%}
    {% set watermark = plan.watermark.quoted -%}
    {% set outnumbered -%}
        (
            select min({{ watermark }}) as {{ watermark }}
            from (
                select {{ watermark }}, 1 as __ingest_surplus from behind
                union all
                select {{ watermark }}, -1 from ({{ dbt_ingest.taken_rows_sql(plan) }}) as __target
                where {{ dbt_ingest.window_sql(span, '__target') }}
            ) as __both
            group by {{ dbt_ingest.key_list_sql(plan.arrival) }}
            having sum(__ingest_surplus) > 0
        )
    {%- endset -%}
    with behind as {{ rows }}
    select * from behind as __source
    where {{ dbt_ingest.has_match_sql([dict(plan.watermark, filled=true)], '__source', outnumbered) }}
{%- endmacro %}


{# The stored and the quarantined rows, with the batch's columns. #}
{% macro taken_rows_sql(plan) -%}
    select {{ dbt_ingest.aligned_sql(plan.columns, plan.batch_columns) }} from {{ plan.target_rows }} as __target
    {%- if plan.facts.quarantined %}
    {%- set quarantine = dbt_ingest.open_quarantine(plan) %}
    union all
    select {{ dbt_ingest.aligned_sql(quarantine.data, plan.batch_columns) }} from {{ quarantine.rows }} as __rejected
    {%- endif %}
{%- endmacro %}


{# Of the `outnumbering` rows, those that are not stored, not even with other values. Returns a FROM item. #}
{% macro surplus_rows(plan, outnumbering, name='surplus') %}
    {% set columns = plan.batch_columns + dbt_ingest.classifying_columns() %}
    {% set source_sql -%}
        select * from {{ outnumbering }} as __source
    {%- endset %}
    {% set target_sql -%}
        select {{ dbt_ingest.converted_sql(plan.batch_columns, columns) }}
        from ({{ dbt_ingest.taken_rows_sql(plan) }}) as __target
        where {{ dbt_ingest.has_match_sql(plan.arrival, '__target', outnumbering) }}
    {%- endset %}
    {% set narrower = plan.state.narrower or [] %}
    {% set sql = dbt_ingest.unmatched_rows_sql(
        dbt_ingest.columns_sql(columns), plan.compared, source_sql, target_sql, plan.absences, narrower
    ) %}
    {% set unmatched = dbt_ingest.create_scratch(plan.spec, name, sql) %}

    {% set steady = dbt_ingest.steady_columns(unmatched, plan.arrival, plan.compared) %}
    {% set counted = dbt_ingest.counted_counterparts_sql(unmatched, steady) %}
    {% do dbt_ingest.refuse_unclear_surplus(plan, counted, steady) %}
    {% set late -%}
        (select * from {{ counted }} as __counted where __ingest_in_target = 0)
    {%- endset %}
    {% do return(dbt_ingest.with_rejected_twins_sql(plan, late, outnumbering)) %}
{% endmacro %}


{# The `unmatched` rows, each with how many of those on either side share its `steady` columns. #}
{% macro counted_counterparts_sql(unmatched, steady) %}
    {% set alike = dbt_ingest.terms(steady, none, 'exact') | join(', ') %}
    {% set counted -%}
        (
            select
                *,
                sum(__ingest_new) over (partition by {{ alike }}) as __ingest_in_source,
                sum(1 - __ingest_new) over (partition by {{ alike }}) as __ingest_in_target
            from {{ unmatched }} as __unmatched
        )
    {%- endset %}
    {% do return(counted) %}
{% endmacro %}


{# The quarantine keeps as many copies of a row as a batch has, so a rejected one comes with all of its copies. #}
{% macro with_rejected_twins_sql(plan, late, outnumbering) -%}
    {% set columns = dbt_ingest.columns_sql(plan.batch_columns + dbt_ingest.classifying_columns()) -%}
    (
        select {{ columns }} from {{ late }} as __late where __ingest_reasons is null
        union all
        select {{ columns }} from {{ outnumbering }} as __source
        where __ingest_reasons is not null and exists (
            select 1 from {{ late }} as __late
            where {{ dbt_ingest.match_sql(plan.compared, '__source', '__late', 'exact') }}
        )
    )
{%- endmacro %}


{% macro refuse_unclear_surplus(plan, counted, steady) %}
    {% set unclear -%}
        (
            select * from {{ counted }} as __counted
            where __ingest_in_target > 0 and __ingest_in_source > __ingest_in_target
        )
    {%- endset %}
    {% if dbt_ingest.has_rows(unclear ~ ' as __unclear') %}
        {% set oldest = dbt_ingest.oldest_watermark(plan, unclear) %}
        {% set changing = dbt_ingest.other_columns(plan.compared, steady) %}
        {% set message -%}
            the source has late rows at a watermark where stored rows differ from it too, in
            {{ dbt_ingest.column_names(changing) }}. Without a key it is unclear which rows are new.
            Nothing was changed. Set unique_key, or list the columns that change between runs in ignore_changes.
            {%- if plan.state.kept or plan.new_logic %}
            If new code has changed them, run with --vars '{ingest_restate: [{{ plan.spec.name }}]}'.
            {%- else %}
            If the source has only lost those stored rows, backfill that watermark.
            {%- endif %}
        {%- endset %}
        {% do dbt_ingest.fail(plan.spec.name, 'unclear_late_rows', message, {plan.watermark.name: oldest}) %}
    {% endif %}
{% endmacro %}
