{#
    Every extract that the log or the batch has. Beside its `__ingest_place` in their order, the `__ingest_next`
    extract, and its `__ingest_rows` and `__ingest_key_count` in the batch, each has flags, which are 1 or 0:

    marked       the log has a marker for it
    known        the log has its rows
    passed       it lies in history that was taken over, which stands
    rejected     all its rows are rejected, so it says nothing of any key
    read         the batch has it, and not as the log does
    whole        a key that it lacks is deleted. One that comes again after a newer one may be half purged
    gone         the source no longer has it, as a rewind finds. So does detect_deletes if the source has an older one,
                 which a purge would have taken first
    withdrawn    its events leave the log
    future       it is dated more than a day ahead
    leaps        its numbers seem to be dates, and jump into the future just before or after it
#}
{% macro extracts_sql(plan, batch, log) -%}
    {% set term = dbt_ingest.terms(plan.version)[0] -%}
    with __merged as (
        {{ dbt_ingest.sighted_extracts_sql(plan, batch, log) }}
    ),

    __placed as (
        select
            *,
            case when __ingest_marked = 1 and coalesce(__ingest_stored, '') <> 'rejected'
                then 1 else 0 end as __ingest_known,
            case when {{ term }} <= max(case when __ingest_stored = 'taken over' then {{ term }} end) over ()
                then 1 else 0 end as __ingest_passed,
            case when {{ dbt_ingest.after_tomorrow_sql(plan.spec, plan.version[0]) }}
                then 1 else 0 end as __ingest_future
        from __merged
    ),

    __judged as (
        select
            *,
            case
                when __ingest_passed = 1 or __ingest_accepted > 0 then 0
                when __ingest_key_count = 0 and __ingest_blanks > 0 and __ingest_future = 0 then 0
                when __ingest_known = 0 or __ingest_future = 1 or __ingest_hollow = 1 then 1
                else 0
            end as __ingest_rejected,
            {%- if plan.window.point %}
            case when __ingest_rows = 0 and __ingest_passed = 0
                and {{ dbt_ingest.terms(plan.arrival or plan.version)[0] }} >= {{ plan.window.point }}
                then 1 else 0 end
            {%- elif dbt_ingest.takes_back(plan) %}
            case when __ingest_rows = 0 and __ingest_passed = 0
                and {{ term }} > min(case when __ingest_rows > 0 then {{ term }} end) over () then 1 else 0 end
            {%- else %}
            0
            {%- endif %} as __ingest_gone
        from __placed
    ),

    __compared as (
        select
            *,
            case
                when __ingest_rows = 0 or __ingest_passed = 1 or __ingest_rejected = 1 then 0
                {%- if plan.routine and not plan.facts.prior.unfolded %}
                when __ingest_checksum = __ingest_stored then 0
                {%- endif %}
                else 1
            end as __ingest_read,
            case
                when __ingest_known = 1 and __ingest_rejected = 1 then 1
                {%- if plan.spec.forced or (dbt_ingest.takes_back(plan) and not plan.window.point) %}
                when __ingest_gone = 1 then 1
                {%- endif %}
                else 0
            end as __ingest_withdrawn
        from __judged
    ),

    __ordered as (
        select
            *,
            row_number() over (order by {{ term }}) as __ingest_place,
            max(case when __ingest_withdrawn = 0 and __ingest_rejected = 0 then {{ term }} end)
                over (order by {{ term }} rows between unbounded preceding and 1 preceding) as __ingest_previous,
            min(case when __ingest_withdrawn = 0 and __ingest_rejected = 0 then {{ term }} end)
                over (order by {{ term }} desc rows between unbounded preceding and 1 preceding) as __ingest_next
        from __compared
    )

    select
        *,
        case when {{ dbt_ingest.is_whole_extract_sql(plan) }} then __ingest_read else 0 end as __ingest_whole,
        case
            when {{ dbt_ingest.leaps_ahead_sql(plan, '__ingest_previous', term) }} then 1
            when {{ dbt_ingest.leaps_ahead_sql(plan, term, '__ingest_next') }} then 1
            else 0
        end as __ingest_leaps
    from __ordered
{%- endmacro %}


{#
    A replay has only the rejected rows. Those are all the rows of an extract that had no other, except that
    without history the quarantine lets go of a row once its key has a later one.
#}
{% macro is_whole_extract_sql(plan) -%}
    {% if plan.mode.reads == 'quarantine' -%}
        __ingest_known = 0 {% if not plan.roles.derived %}and __ingest_next is null{% endif %}
    {%- elif dbt_ingest.takes_back(plan) or (plan.spec.forced and plan.mode.rereads) -%}
        true
    {%- else -%}
        __ingest_known = 0 or __ingest_next is null
    {%- endif %}
{%- endmacro %}
