{#
    With partial updates, a row has the time and the values of earlier events. So no event expires by itself: its
    key's state after it does, and the event stays for as long as a later state of that key has not.
#}
{% macro has_partial_events(roles) %}
    {% do return(true if roles.steering.unchanged or roles.steering.previous_key or roles.null_keeps else false) %}
{% endmacro %}


{# The `folded` states, of which the expired ones are no longer live. #}
{% macro unexpired_states_sql(plan, log, folded) -%}
    {% set in_order %}partition by {{ dbt_ingest.key_list_sql(plan.key) }} order by __ingest_step{% endset -%}
    {% set column = dbt_ingest.find_column(log.data, plan.expiry.column.name) -%}
    {% set is_inherited = 'false' -%}
    {% if column in log.carried -%}
        {% set is_inherited = dbt_ingest.logged_left_alone_sql(plan, column, '__states') or 'false' -%}
    {% endif -%}
    (
        select
            {{ dbt_ingest.columns_sql(log.columns) }},
            __ingest_step,
            __ingest_steps,
            __ingest_live and not (__ingest_old or __ingest_orphan) as __ingest_live,
            __ingest_old or (__ingest_orphan and not coalesce(lead(__ingest_live) over ({{ in_order }}), true))
                as __ingest_expired
        from (
            select
                *,
                __ingest_live and {{ dbt_ingest.is_expired_sql(plan.expiry, log.data) }} as __ingest_old,
                {#- An update that leaves the time of an expired row alone must not bring back a part of that row. #}
                __ingest_live and {{ column.quoted }} is null and coalesce(
                    max(case when not __ingest_live then __ingest_step end)
                        over ({{ in_order }} rows unbounded preceding)
                    > max(case when __ingest_live and not ({{ is_inherited }}) then __ingest_step else 0 end)
                        over ({{ in_order }} rows unbounded preceding),
                    false
                ) as __ingest_orphan
            from {{ folded }} as __states
        ) as __states
    )
{%- endmacro %}


{# The `events` to log. One whose state and all later ones have expired stays as a delete, without its values. #}
{% macro unexpired_partial_events_sql(plan, log, events, states, links) -%}
    {% set ended -%}
        (
            select * from (
                select
                    *,
                    max(case when __ingest_live then __ingest_step else 0 end)
                        over (partition by {{ dbt_ingest.key_list_sql(plan.key) }}) as __ingest_last_live
                from {{ states }} as __states
            ) as __target
            where __ingest_expired and __ingest_step > __ingest_last_live
                {#- Another key may inherit from this one. #}
                {%- if links.touched %}
                and not {{ dbt_ingest.has_match_sql(plan.key, '__target', links.keys_sql) }}
                {%- endif %}
        )
    {%- endset -%}
    {% set has_ended = dbt_ingest.has_match_sql(log.identity, '__target', ended) -%}
    {% set columns = dbt_ingest.columns_sql(log.columns) ~ ', __ingest_from_batch' -%}
    {% set candidates -%}
        (
            select {{ columns }} from {{ events }} as __target where not {{ has_ended }}
            union all
            select {{ dbt_ingest.blanked_event_sql(plan, log.columns, 'true') }}, 0
            from {{ events }} as __target where {{ has_ended }}
        ) as __candidates
    {%- endset -%}
    {% set group = dbt_ingest.terms(log.identity, none, 'keyed') -%}
    ({{ dbt_ingest.first_rows_sql(columns, candidates, group, dbt_ingest.value_order_sql(plan, [])) }})
{%- endmacro %}
