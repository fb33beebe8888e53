{#
    Each key at each extract that is read, where the batch says something else than the log does. `_ingest_kind` is
    what the batch says, or 5 for an event whose extract is withdrawn. `__ingest_was` is the kind in the log, if any.
#}
{% macro extract_differences_sql(plan, batch, log, extracts) -%}
    {% set replay = plan.mode.reads == 'quarantine' -%}
    {% set extract = dict(plan.version[0], filled=true) -%}
    {% set read = '(select * from %s where __ingest_read = 1)' % extracts.relation -%}
    {% set events = '(select * from %s as __events where _ingest_kind < 4)' % log.known -%}
    select
        {%- for column in log.data %}
        {%- set held, fresh = '__target.' ~ column.quoted, '__source.' ~ column.quoted %}
        {%- if column in plan.key or column in plan.version %}
        case when __source._ingest_kind is null then {{ held }} else {{ fresh }} end
        {%- elif column in plan.absent %}
        case when __source._ingest_kind = 1 and __target.__ingest_known = 1 then {{ held }} end
        {%- else %}
        case when __source._ingest_kind = 1 then {{ fresh }} end
        {%- endif %} as {{ column.quoted }},
        {%- endfor %}
        coalesce(__source._ingest_kind, 3) as _ingest_kind,
        {%- for fact in ['__ingest_place', '__ingest_next', '__ingest_whole'] %}
        coalesce(__source.{{ fact }}, __target.{{ fact }}) as {{ fact }},
        {%- endfor %}
        __target._ingest_kind as __ingest_was
    from {{ dbt_ingest.extract_rows_sql(plan, batch, log, extracts) }} as __source
    full join (
        select
            {{ dbt_ingest.columns_sql(dbt_ingest.other_columns(log.data, plan.version), 'spans') }},
            extracts.{{ extract.quoted }},
            _ingest_kind, __ingest_place, __ingest_next, __ingest_whole, __ingest_known
        from {{ dbt_ingest.spans_sql(plan, events) }} as spans
        cross join {{ read }} as extracts
        where _ingest_kind < 3 and {{ dbt_ingest.within_span_sql(plan, 'extracts.' ~ extract.quoted) }}
    ) as __target on {{ dbt_ingest.match_sql(batch.key + [extract], '__source', '__target') }}
    where
        case
            {%- if replay %}
            when coalesce(__source.__ingest_known, __target.__ingest_known) = 1
                then __source._ingest_kind = 1 and __target._ingest_kind = 0
            {%- endif %}
            when __source._ingest_kind is null or __target._ingest_kind is null then true
            {#- A row that was once accepted gives way to a rejected one only in a refresh for new code. #}
            when __source._ingest_kind = 0
                then __target._ingest_kind > 0 {{ 'and __target.__ingest_known = 0' if plan.same_code or not plan.spec.refresh }}
            else __target._ingest_kind = 0 or {{ dbt_ingest.unequal_sql(plan.payload, '__source', '__target') }}
        end
    {%- if extracts.listed | selectattr('withdrawn') | first %}
    union all
    select {{ dbt_ingest.columns_sql(log.data, '__target') }}, 5, __ingest_place, __ingest_next, 1, _ingest_kind
    from {{ events }} as __target
    inner join {{ extracts.relation }} as extracts on {{ dbt_ingest.match_sql([extract], 'extracts', '__target') }}
    where __ingest_withdrawn = 1
    {%- endif %}
{%- endmacro %}


{# One row for each key of each extract that is read: an accepted one, then the last to arrive, then by its values. #}
{% macro extract_rows_sql(plan, batch, log, extracts) -%}
    {% set rows = dbt_ingest.read_rows_sql(plan, batch, extracts) -%}
    {% set order = ['_ingest_kind'] + dbt_ingest.terms(plan.arrival) + dbt_ingest.terms(plan.payload, none, 'exact') -%}
    {% set list = dbt_ingest.columns_sql(log.data)
        ~ ', _ingest_kind, __ingest_place, __ingest_next, __ingest_whole, __ingest_known' -%}
    {% set group = dbt_ingest.terms(plan.key, none, 'keyed') + ['__ingest_place'] -%}
    {{ '(%s)' % dbt_ingest.first_rows_sql(list, rows ~ ' as __repeated', group, dbt_ingest.descending_sql(order))
        if extracts.repeats else rows }}
{%- endmacro %}


{% macro read_rows_sql(plan, batch, extracts) -%}
    (
        select
            __batch.*,
            case when __ingest_reasons is null then 1 else 0 end as _ingest_kind,
            __ingest_place, __ingest_next, __ingest_whole, __ingest_known
        from (select * from {{ batch.rows }} as __batch where not ({{ dbt_ingest.all_null_sql(plan.key) }})) as __batch
        inner join {{ extracts.relation }} as extracts
            on {{ dbt_ingest.match_sql([dict(plan.version[0], filled=true)], 'extracts', '__batch') }}
        where __ingest_read = 1
    )
{%- endmacro %}


{# The keys that an extract gives with different values in its last delivery of them. #}
{% macro extract_ties_sql(plan, batch, extracts) -%}
    {% set shown = plan.key + plan.version -%}
    {% set group = 'partition by %s, __ingest_place order by' % dbt_ingest.key_list_sql(plan.key) -%}
    {% set delivery = ['_ingest_kind'] + dbt_ingest.terms(plan.arrival) -%}
    {% set variant = delivery + dbt_ingest.terms(plan.payload, none, 'exact') -%}
    {% set ranked -%}
        (
            select
                {{ dbt_ingest.columns_sql(shown) }},
                rank() over ({{ group }} {{ dbt_ingest.descending_sql(delivery) }}) as __ingest_delivery,
                rank() over ({{ group }} {{ dbt_ingest.descending_sql(variant) }}) as __ingest_variant
            from {{ dbt_ingest.read_rows_sql(plan, batch, extracts) }} as __batch
            where _ingest_kind = 1
        ) as __ranked
        where __ingest_delivery = 1 and __ingest_variant > 1
    {%- endset -%}
    ({{ dbt_ingest.distinct_keys_sql(shown, ranked) }}) as __ties
{%- endmacro %}
