{#
    The events of the keys in `scope` (a subquery of keys, or none for all) and every truncate: the
    stored ones and the batch's, one per key, sequence and kind, chosen as `event_rules` would.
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
    {% set order = dbt_ingest.value_order_sql(plan, plan.payload + log.notes[1:]) ~ ', __ingest_from_batch' ~ (' desc' if plan.spec.refresh) -%}
    {{ dbt_ingest.first_rows_sql(columns ~ ', __ingest_from_batch', candidates, dbt_ingest.terms(log.identity, none, 'keyed'), order) }}
{%- endmacro %}


{% macro known_events_sql(log, scope) -%}
    (
        select * from {{ log.known }} as __target
        {%- if scope %} where _ingest_kind < 4 and {{ dbt_ingest.in_scope_sql(scope) }}
        union all
        select * from {{ log.known }} as __target where _ingest_kind = 4
        {%- endif %}
    )
{%- endmacro %}


{% macro in_scope_sql(scope) -%}
    {{ dbt_ingest.has_match_sql(scope.key, '__target', scope.sql) if scope else 'true' }}
{%- endmacro %}


{# The stored events, less those that this load takes back, or reads again on purpose and whose present values win. #}
{% macro standing_events_sql(plan, batch, log, scope) -%}
    {% set restates = dbt_ingest.restates_sql(plan) -%}
    (
        select * from {{ dbt_ingest.known_events_sql(log, scope) }} as __target
        where not ({{ batch.void ~ ' and ' ~ dbt_ingest.arrived_event_sql(plan) if batch.void else 'false' }})
        {#- Under new code, a rejected event is the stored one as it now reads. #}
        {%- if dbt_ingest.reads_anew(plan) and not plan.same_code %}
            and not exists (
                select 1 from {{ batch.relation }} as __source
                where __source.__ingest_reasons is not null and __source.__ingest_kind = __target._ingest_kind
                    and {{ dbt_ingest.match_sql(log.identity[:-1], '__source', '__target') }}
            )
        {%- endif %}
        {%- if restates != 'false' %}
            and not exists (
                select 1 from {{ log.fresh }} as __source
                where {{ dbt_ingest.match_sql(log.identity, '__source', '__target') }}
                    and {{ restates }} and {{ dbt_ingest.unequal_sql(log.carried, '__source', '__target') }}
            )
        {%- endif %}
    )
{%- endmacro %}


{# A delete that was taken over from a tombstone has no arrival, and so lies in no window. #}
{% macro arrived_event_sql(plan) -%}
    (__target._ingest_kind < 3 or __target.{{ plan.watermark.quoted }} is not null)
{%- endmacro %}


{# The keys and sequences at which the batch has an event that differs from another of its kind. #}
{% macro event_ties_sql(plan, batch, log, scope) -%}
    {% set shown, same = log.identity[:-1], dbt_ingest.match_sql(log.identity, '__source', '__target') -%}
    {% set tied -%}
        (
            select {{ dbt_ingest.columns_sql(shown, '__source') }}
            from {{ log.fresh }} as __source
            inner join {{ log.fresh }} as __target on {{ same }}
            where {{ dbt_ingest.unequal_sql(plan.payload, '__source', '__target') }}
            union all
            select {{ dbt_ingest.columns_sql(shown, '__source') }}
            from {{ log.fresh }} as __source
            inner join {{ dbt_ingest.standing_events_sql(plan, batch, log, scope) }} as __target on {{ same }}
            where {{ dbt_ingest.values_conflict_sql(plan, plan.payload) }}
        ) as __tied
    {%- endset -%}
    ({{ dbt_ingest.distinct_keys_sql(shown, tied) }}) as __ties
{%- endmacro %}


{#
    A pruned log keeps no event from before the one that supplies a column. If that one now loses a tie to an event
    which leaves the column alone, the earlier value is gone. `events` are those that won.
#}
{% macro guard_partial_ties(plan, batch, log, scope, events) %}
    {% set losses = [] %}
    {% for column in log.carried %}
        {% set by_winner = dbt_ingest.left_alone_sql(
            plan, column, '__source._ingest_unchanged', '__source._ingest_kind', '__source') %}
        {% set by_stored = dbt_ingest.left_alone_sql(
            plan, column, '__target._ingest_unchanged', '__target._ingest_kind', '__target') %}
        {% if by_winner %}
            {% do losses.append(by_winner ~ ' and not ' ~ by_stored) %}
        {% endif %}
    {% endfor %}
    {% set ties -%}
        {{ events }} as __source
        inner join {{ dbt_ingest.standing_events_sql(plan, batch, log, scope) }} as __target
            on {{ dbt_ingest.match_sql(log.identity, '__source', '__target') }}
        where __source.__ingest_from_batch = 1 and ({{ losses | join(' or ') }})
    {%- endset %}
    {% if losses and dbt_ingest.has_rows(ties) %}
        {% do dbt_ingest.guard(plan.spec, 'UNNAMED', 'a partial update shares its key and sequence with a stored event, and leaves'
            ' alone a column whose earlier value is no longer kept.', 'Make sequence_by finer.') %}
    {% endif %}
{% endmacro %}
