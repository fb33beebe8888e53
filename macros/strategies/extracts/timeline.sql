{#
    The events of the keys in `scope`, with the `differences` worked in. A difference holds for its own extract alone,
    so the next one gets an event that says again what the log implied for it: an earlier event, or else no row.
#}
{% macro amended_events_sql(plan, log, differences, scope) -%}
    {% set data, extract = dbt_ingest.columns_sql(log.data), plan.version[0] -%}
    {% set candidates -%}
        (
            select {{ data }}, _ingest_kind, 1 as __ingest_rank from __changed
            union all
            select {{ data }}, _ingest_kind, 2 from __target
            union all
            select
                {%- for column in log.data %}
                {{ '__changed.__ingest_next' if column in plan.version else 'spans.' ~ column.quoted }},
                {%- endfor %}
                case when spans._ingest_kind = 2 then 1 else spans._ingest_kind end, 3
            from __changed
            inner join {{ dbt_ingest.spans_sql(plan, '__target') }} as spans
                on {{ dbt_ingest.match_sql(plan.key, '__changed', 'spans') }}
            where __changed.__ingest_next is not null and {{ dbt_ingest.within_span_sql(plan, '__changed.__ingest_next') }}
            union all
            select {{ dbt_ingest.converted_sql(plan.key + [dict(extract, quoted='__ingest_next')], log.data) }}, 3, 4
            from __changed
            where __ingest_next is not null
        ) as __candidates
    {%- endset -%}
    {% set firsts = dbt_ingest.first_rows_sql(data ~ ', _ingest_kind, __ingest_rank', candidates,
        dbt_ingest.terms(plan.key + plan.version, none, 'keyed'), '__ingest_rank') -%}
    with __changed as (
        select * from {{ differences }} where _ingest_kind <> 3 or __ingest_whole = 1
    ),

    __target as (
        select * from {{ log.known }} as __target where _ingest_kind < 4 and {{ dbt_ingest.in_scope_sql(scope) }}
    )

    select
        {{ data }},
        _ingest_kind,
        {{ dbt_ingest.as_text_sql(none) }} as _ingest_checksum,
        case when __ingest_rank = 1 and _ingest_kind = 1 then 1 else 0 end as __ingest_from_batch
    from {{ dbt_ingest.changes_alone_sql(plan, log, '(%s) as __firsts where _ingest_kind < 4' % firsts) }} as __events
{%- endmacro %}


{# The events of `from_sql` that say something else than the one before. A key begins without a row. #}
{% macro changes_alone_sql(plan, log, from_sql) -%}
    {% set history = dbt_ingest.key_history_sql(plan) -%}
    (
        select * from (
            select
                *,
                case
                    when _ingest_kind
                        <> coalesce(lag(case when _ingest_kind = 2 then 1 else _ingest_kind end) {{ history }}, 3)
                        {%- for term in dbt_ingest.terms(log.compared, none, 'exact') %}
                        or ({{ term }} is distinct from lag({{ term }}) {{ history }})
                        {%- endfor %} then 1
                    else 0
                end as __ingest_changed
            from {{ from_sql }}
        ) as __compared
        where __ingest_changed = 1
    )
{%- endmacro %}


{# The events as `folded_sql` would give them. A rejected row leaves its key as it was. #}
{% macro extract_states_sql(plan, log, events) -%}
    (
        select
            {{ dbt_ingest.columns_sql(log.data) }},
            {{ dbt_ingest.as_text_sql(none) }} as _ingest_unchanged,
            _ingest_kind < 3 as __ingest_live,
            row_number() {{ dbt_ingest.key_history_sql(plan) }} as __ingest_step,
            count(*) over (partition by {{ dbt_ingest.key_list_sql(plan.key) }}) as __ingest_steps,
            count(case when _ingest_kind = 2 then 1 end)
                {{ dbt_ingest.key_history_sql(plan, 'rows unbounded preceding') }} as __ingest_era
        from {{ dbt_ingest.changes_alone_sql(plan, log, events ~ ' as __events where _ingest_kind > 0') }} as __events
    )
{%- endmacro %}


{# The table's size before and after each extract that deletes keys, once `events` replace those in `scope`. #}
{% macro table_sizes_sql(plan, log, extracts, events, scope) -%}
    {% set extract = plan.version[0].quoted -%}
    {% set columns = dbt_ingest.columns_sql(plan.key + plan.version) -%}
    with __events as (
        select {{ columns }}, _ingest_kind from {{ events }}
        {%- if scope %}
        union all
        select {{ columns }}, _ingest_kind from {{ log.known }} as __target where not {{ dbt_ingest.in_scope_sql(scope) }}
        {%- endif %}
    ),

    __steps as (
        select
            {{ extract }},
            case when _ingest_kind < 3 then 1 else 0 end as __ingest_is,
            case when lag(_ingest_kind) {{ dbt_ingest.key_history_sql(plan) }} < 3 then 1 else 0 end as __ingest_was
        from __events
        where _ingest_kind in (1, 2, 3)
    ),

    __totals as (
        select
            {{ extract }},
            sum(__ingest_is - __ingest_was) as __ingest_growth,
            count(case when __ingest_is < __ingest_was then 1 end) as __ingest_deleted
        from __steps
        group by {{ extract }}
    ),

    __sizes as (
        select
            *,
            sum(__ingest_growth) over (order by {{ dbt_ingest.terms(plan.version)[0] }} nulls first) as __ingest_size
        from __totals
    )

    select
        __ingest_place as place,
        __ingest_size - __ingest_growth as rows_before,
        __ingest_size as rows_after,
        __ingest_deleted as deleted
    from __sizes
    inner join {{ extracts.relation }} as extracts on {{ dbt_ingest.match_sql(plan.version, 'extracts', '__sizes') }}
    where __ingest_deleted > 0 and __ingest_whole = 1
    order by __ingest_place
{%- endmacro %}
