{# The events of the keys in `scope`, with the `differences` worked in. #}
{% macro amended_events_sql(plan, log, differences, scope) -%}
    {% set kinds = dbt_ingest.extract_kinds() -%}
    {% set data = dbt_ingest.columns_sql(log.data) -%}
    {% set candidates = dbt_ingest.candidate_events_sql(plan, log) -%}
    {% set group = dbt_ingest.terms(log.versioned_key, none, 'keyed') -%}
    {% set chosen -%}
        (
            {{ dbt_ingest.first_rows_sql(data ~ ', _ingest_kind, __ingest_rank', candidates, group, '__ingest_rank') }}
        ) as __firsts
        where _ingest_kind <> {{ kinds.withdrawn }}
    {%- endset -%}
    with __changed as (
        select * from {{ differences }} as __target
        where _ingest_kind <> {{ kinds.absent }} or __ingest_whole = 1
            {%- if plan.revision.left_out %}
            or {{ dbt_ingest.is_void_sql(plan, dbt_ingest.event_kinds().insert) }}
            {%- endif %}
    ),

    __target as (
        select * from {{ log.known }} as __target
        where _ingest_kind < {{ kinds.marker }} and {{ dbt_ingest.in_scope_sql(scope) }}
    )

    select
        {{ data }},
        _ingest_kind,
        {{ dbt_ingest.as_text_sql(none) }} as _ingest_checksum,
        case when __ingest_rank = 1 and _ingest_kind = {{ kinds.row }} then 1 else 0 end as __ingest_from_batch
    from {{ dbt_ingest.changes_alone_sql(plan, log, chosen) }} as __events
{%- endmacro %}


{#
    What may be said of a key at an extract. The lowest `__ingest_rank` counts: a difference, and then a stored event.
    A difference holds for its own extract alone, so the next one gets an event that says again what the log implied
    for it: an earlier event, or else no row.
#}
{% macro candidate_events_sql(plan, log) -%}
    {% set kinds = dbt_ingest.extract_kinds() -%}
    {% set data = dbt_ingest.columns_sql(log.data) -%}
    {% set extract = plan.version[0] -%}
    {% set next_extract = dict(extract, quoted='__ingest_next') -%}
    (
        select {{ data }}, _ingest_kind, 1 as __ingest_rank from __changed
        union all
        select {{ data }}, _ingest_kind, 2 from __target
        union all
        select
            {%- for column in log.data %}
            {%- if column.id == extract.id %}
            __changed.__ingest_next,
            {%- else %}
            spans.{{ column.quoted }},
            {%- endif %}
            {%- endfor %}
            {{ dbt_ingest.implied_kind_sql('spans._ingest_kind') }},
            3
        from __changed
        inner join {{ dbt_ingest.spans_sql(plan.key, extract, '__target') }} as spans
            on {{ dbt_ingest.match_sql(plan.key, '__changed', 'spans') }}
        where __changed.__ingest_next is not null
            and {{ dbt_ingest.within_span_sql(extract, '__changed.__ingest_next') }}
        union all
        select {{ dbt_ingest.converted_sql(plan.key + [next_extract], log.data) }}, {{ kinds.absent }}, 4
        from __changed
        where __ingest_next is not null
    ) as __candidates
{%- endmacro %}


{# What an event says of later extracts, in which a version that was taken over is an ordinary row. #}
{% macro implied_kind_sql(kind) -%}
    {% set kinds = dbt_ingest.extract_kinds() -%}
    case when {{ kind }} = {{ kinds.taken_over }} then {{ kinds.row }} else {{ kind }} end
{%- endmacro %}


{# The events of `from_sql` that say something else than the one before. A key begins without a row. #}
{% macro changes_alone_sql(plan, log, from_sql) -%}
    {% set history = dbt_ingest.key_history_sql(plan.key, plan.version[0]) -%}
    (
        select * from (
            select
                *,
                case
                    when _ingest_kind <> coalesce(
                        lag({{ dbt_ingest.implied_kind_sql('_ingest_kind') }}) over ({{ history }}),
                        {{ dbt_ingest.extract_kinds().absent }}
                    )
                    {%- for term in dbt_ingest.terms(log.compared, none, 'exact') %}
                    or ({{ term }} is distinct from lag({{ term }}) over ({{ history }}))
                    {%- endfor %}
                        then 1
                    else 0
                end as __ingest_changed
            from {{ from_sql }}
        ) as __compared
        where __ingest_changed = 1
    )
{%- endmacro %}


{# The events as `folded_sql` would give them. A rejected row leaves its key as it was. #}
{% macro extract_states_sql(plan, log, events) -%}
    {% set kinds = dbt_ingest.extract_kinds() -%}
    {% set history = dbt_ingest.key_history_sql(plan.key, plan.version[0]) -%}
    {% set accepted -%}
        {{ events }} as __events where _ingest_kind <> {{ kinds.rejected }}
    {%- endset -%}
    (
        select
            {{ dbt_ingest.columns_sql(log.data) }},
            {{ dbt_ingest.as_text_sql(none) }} as _ingest_unchanged,
            {{ dbt_ingest.has_values_sql() }} as __ingest_live,
            row_number() over ({{ history }}) as __ingest_step,
            count(*) over (partition by {{ dbt_ingest.key_list_sql(plan.key) }}) as __ingest_steps,
            count(case when _ingest_kind = {{ kinds.taken_over }} then 1 end)
                over ({{ history }} rows unbounded preceding) as __ingest_era
        from {{ dbt_ingest.changes_alone_sql(plan, log, accepted) }} as __events
    )
{%- endmacro %}
