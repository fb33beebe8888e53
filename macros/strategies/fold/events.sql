{#
    The events of the keys in `scope`, and every truncate: the stored ones and the batch's, one for each key, sequence
    and kind, chosen as `event_rules` would.
#}
{% macro events_in_scope_sql(plan, batch, log, scope) -%}
    {% set columns = dbt_ingest.columns_sql(log.columns) -%}
    {% set candidates -%}
        (
            select {{ columns }}, 1 as __ingest_from_batch from {{ log.fresh }} as __source
            union all
            select {{ columns }}, 0 from {{ dbt_ingest.standing_events_sql(plan, batch, log, scope) }} as __target
        ) as __candidates
    {%- endset -%}
    {% set order -%}
        {{ dbt_ingest.value_order_sql(plan, plan.payload + log.partial_notes) }},
        __ingest_from_batch{% if plan.spec.refresh %} desc{% endif %}
    {%- endset -%}
    {% set group = dbt_ingest.terms(log.identity, none, 'keyed') -%}
    {{ dbt_ingest.first_rows_sql(columns ~ ', __ingest_from_batch', candidates, group, order) }}
{%- endmacro %}


{# The stored events, less those that this load takes back, or reads again on purpose and whose present values win. #}
{% macro standing_events_sql(plan, batch, log, scope) -%}
    {% set restates = dbt_ingest.restates_sql(plan) -%}
    (
        select * from {{ dbt_ingest.scoped_events_sql(log.known, scope) }} as __target
        where {{ 'false' if dbt_ingest.takes_back(plan) else 'true' }}
            {%- if batch.void %}
            and not ({{ batch.void }} and {{ dbt_ingest.arrived_event_sql(plan) }})
            {%- endif %}
            {%- if plan.revision.void %}
            and not exists (
                select 1 from {{ plan.revision.void }} as __void
                where __void.__ingest_kind = __target._ingest_kind
                    and {{ dbt_ingest.match_sql(log.versioned_key, '__void', '__target') }}
            )
            {%- endif %}
            {#- Under new code, a rejected event is the stored one as it now reads. #}
            {%- if dbt_ingest.reads_anew(plan) and not plan.same_code %}
            and not exists (
                select 1 from {{ batch.relation }} as __source
                where __source.__ingest_reasons is not null
                    and __source.__ingest_kind = __target._ingest_kind
                    and {{ dbt_ingest.match_sql(log.versioned_key, '__source', '__target') }}
            )
            {%- endif %}
            {%- if restates != 'false' %}
            and not exists (
                select 1 from {{ log.fresh }} as __source
                where {{ dbt_ingest.match_sql(log.identity, '__source', '__target') }}
                    and {{ restates }}
                    and {{ dbt_ingest.unequal_sql(log.carried, '__source', '__target') }}
            )
            {%- endif %}
    )
{%- endmacro %}


{# A delete that was taken over from a tombstone has no arrival, and so lies in no window. #}
{% macro arrived_event_sql(plan) -%}
    ({{ dbt_ingest.is_upsert_sql('__target._ingest_kind') }} or __target.{{ plan.watermark.quoted }} is not null)
{%- endmacro %}


{# The events that a log without history keeps: those that still supply something, and the truncates. #}
{% macro needed_events_sql(log, events, folded) -%}
    {% set needed -%}
        (select * from {{ folded }} as __folded where __ingest_needed)
    {%- endset -%}
    (
        select * from {{ events }} as __target where {{ dbt_ingest.has_match_sql(log.identity, '__target', needed) }}
        union all
        select * from {{ events }} as __target where {{ dbt_ingest.is_truncate_sql('_ingest_kind') }}
    )
{%- endmacro %}


{# The keys and sequences at which the batch has an event that differs from another of its kind. #}
{% macro event_ties_sql(plan, batch, log, scope) -%}
    {% set same_event = dbt_ingest.match_sql(log.identity, '__source', '__target') -%}
    {% set tied -%}
        (
            select {{ dbt_ingest.columns_sql(log.versioned_key, '__source') }}
            from {{ log.fresh }} as __source
            inner join {{ log.fresh }} as __target on {{ same_event }}
            where {{ dbt_ingest.unequal_sql(plan.payload, '__source', '__target') }}
            union all
            select {{ dbt_ingest.columns_sql(log.versioned_key, '__source') }}
            from {{ log.fresh }} as __source
            inner join {{ dbt_ingest.standing_events_sql(plan, batch, log, scope) }} as __target on {{ same_event }}
            where {{ dbt_ingest.values_conflict_sql(plan, plan.payload) }}
        ) as __tied
    {%- endset -%}
    ({{ dbt_ingest.distinct_keys_sql(log.versioned_key, tied) }}) as __ties
{%- endmacro %}


{#
    A pruned log keeps no event from before the one that supplies a column. If that one now loses a tie to an event
    which leaves the column alone, the earlier value is gone. These are such ties, whose winners are in `events`.
#}
{% macro partial_ties_sql(plan, batch, log, scope, events) -%}
    {{ events }} as __source
    inner join {{ dbt_ingest.standing_events_sql(plan, batch, log, scope) }} as __target
        on {{ dbt_ingest.match_sql(log.identity, '__source', '__target') }}
    where __source.__ingest_from_batch = 1
        and (
            false
            {%- for column in log.carried %}
            {%- set by_winner = dbt_ingest.logged_left_alone_sql(plan, column, '__source') %}
            {%- if by_winner %}
            or {{ by_winner }} and not {{ dbt_ingest.logged_left_alone_sql(plan, column, '__target') }}
            {%- endif %}
            {%- endfor %}
        )
{%- endmacro %}


{% macro guard_partial_ties(spec) %}
    {% set problem -%}
        a partial update shares its key and sequence with a stored event, and leaves alone a column whose earlier
        value is no longer kept.
    {%- endset %}
    {% do dbt_ingest.guard(spec, 'tied_partial_update', problem, 'Make sequence_by finer.') %}
{% endmacro %}


{# `left_alone_sql` for the logged event `alias`. #}
{% macro logged_left_alone_sql(plan, column, alias) %}
    {% set list = alias ~ '._ingest_unchanged' %}
    {% do return(dbt_ingest.left_alone_sql(plan, column, list, alias ~ '._ingest_kind', alias)) %}
{% endmacro %}
