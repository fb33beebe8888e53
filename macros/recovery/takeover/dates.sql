{#
    The `ordered` versions, each with its start as its extract and an `__ingest_end`, so that a key has one row at a
    time. A version starts no sooner than those before it end, and ends no later than the next begins. One without
    a length gets the least there is. Where the type has no room for that, `__ingest_lasts` is 0. On the way:

    __ingest_wanted      its stored start, unless that is in the future
    __ingest_stop        its stored end
    __ingest_free        the time by which the versions before it have ended
    __ingest_earliest    the later of `wanted` and `free`
    __ingest_spaced      the first start that leaves each version before it a length
    __ingest_until       its stored end, or one step after its start if that is later
#}
{% macro dated_versions_sql(plan, ordered) -%}
    {% set extract = plan.version[0] -%}
    {% set key = dbt_ingest.key_list_sql(plan.key) -%}
    {% set in_order %}partition by {{ key }} order by __ingest_order{% endset -%}
    {% set earlier %}over ({{ in_order }} rows between unbounded preceding and 1 preceding){% endset -%}
    {% set future = dbt_ingest.after_tomorrow_sql(plan.spec, dict(extract, quoted='__ingest_from')) -%}
    with __bounded as (
        select
            *,
            case when {{ future }} then max(case when not {{ future }} then __ingest_from end) over ()
                else __ingest_from end as __ingest_wanted,
            {#- A row that records a delete says nothing more than that the version before it has ended. #}
            coalesce(__ingest_to, lead(case when __ingest_deleted = 1 then __ingest_from end) over ({{ in_order }}))
                as __ingest_stop
        from {{ ordered }} as __ordered
    ),

    __preceded as (
        select
            *,
            row_number() over ({{ in_order }}) as __ingest_step,
            count(*) over (partition by {{ key }}) as __ingest_steps,
            min(__ingest_wanted) over () as __ingest_first,
            max(case when __ingest_wanted > __ingest_stop then __ingest_wanted
                else coalesce(__ingest_stop, __ingest_wanted) end) {{ earlier }} as __ingest_free
        from __bounded
        where __ingest_deleted = 0
    ),

    __pushed as (
        select
            *,
            case
                when __ingest_free > __ingest_wanted then __ingest_free
                {%- if dbt_ingest.has_milliseconds(extract) %}
                when __ingest_step > 1 then coalesce(__ingest_wanted, __ingest_free, __ingest_first,
                    cast({{ dbt_ingest.time_literal('1970-01-01 00:00:00', extract) }} as {{ extract.type }}))
                {%- endif %}
                else coalesce(__ingest_wanted, __ingest_free)
            end as __ingest_earliest
        from __preceded
    ),

    __started as (
        select *, {{ dbt_ingest.spaced_start_sql(extract, earlier) }} as __ingest_spaced from __pushed
    ),

    __dated as (
        select
            *,
            case when __ingest_spaced > __ingest_earliest then __ingest_spaced else __ingest_earliest end
                as {{ extract.quoted }}
        from __started
    ),

    __stopped as (
        select
            *,
            lead({{ extract.quoted }}) over ({{ in_order }}) as __ingest_next,
            case when __ingest_stop <= {{ extract.quoted }}
                then {{ dbt_ingest.stepped_sql(extract, extract.quoted, '1') }}
                else __ingest_stop end as __ingest_until
        from __dated
    ),

    __ended as (
        select
            *,
            case when __ingest_next < __ingest_until then __ingest_next
                else coalesce(__ingest_until, __ingest_next) end as __ingest_end
        from __stopped
    )

    select *, case when __ingest_end <= {{ extract.quoted }} then 0 else 1 end as __ingest_lasts
    from __ended
{%- endmacro %}


{#
    The first start that leaves a millisecond for each earlier version of the key. Each start is moved on by the
    number of versions after it, so that the greatest of them says where the last would start at the soonest.
#}
{% macro spaced_start_sql(extract, earlier) -%}
    {% if dbt_ingest.has_milliseconds(extract) -%}
        {% set last = dbt_ingest.stepped_sql(extract, '__ingest_earliest', '(__ingest_steps - __ingest_step)') -%}
        {% set greatest %}(max({{ last }}) {{ earlier }}){% endset -%}
        {{ dbt_ingest.stepped_sql(extract, greatest, '(__ingest_step - __ingest_steps)') }}
    {%- else -%}
        __ingest_earliest
    {%- endif %}
{%- endmacro %}
