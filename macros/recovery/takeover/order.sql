{#
    The stored versions, with the `__ingest_order` in which dbt wrote those of each key.

    Dates alone do not give it. dbt dates a row by its updated_at, which may stand still, go back or be NULL, and a
    hard delete by the clock. But it ends a version at the very date at which the next begins. So versions form
    chains, each of which ends in a delete or an open version, and the chains follow one another.
#}
{% macro ordered_versions(plan, batch, stored, readable) %}
    {% set sql = dbt_ingest.tangled_versions_sql(plan, batch, stored, readable) %}
    {% set tangled = dbt_ingest.create_scratch(plan.spec, 'tangled', sql) %}
    {% set sql -%}
        select coalesce(max(__ingest_id), 0) as longest from {{ tangled }}
    {%- endset %}
    {% set longest = dbt_ingest.fetch_row(sql).longest | int %}
    {% if not longest %}
        {% set by_date -%}
            (select *, __ingest_id as __ingest_order from {{ stored }})
        {%- endset %}
        {% do return(by_date) %}
    {% endif %}

    {% set links = dbt_ingest.links_to_chain_ends(plan, tangled, longest) %}
    {% set chains = dbt_ingest.create_scratch(plan.spec, 'chains', dbt_ingest.version_chains_sql(plan, links)) %}
    {% set sql -%}
        (
            select __stored.*, coalesce(__places.__ingest_order, __stored.__ingest_id) as __ingest_order
            from {{ stored }} as __stored
            left join ({{ dbt_ingest.chained_order_sql(plan, links, chains) }}) as __places
                on {{ dbt_ingest.match_sql(plan.key, '__stored', '__places') }}
                and __stored.__ingest_id = __places.__ingest_id
        )
    {%- endset %}
    {% do return(sql) %}
{% endmacro %}


{# The dates of the keys whose versions do not simply follow one another, and which of them the source still has. #}
{% macro tangled_versions_sql(plan, batch, stored, readable) -%}
    {% set key = dbt_ingest.key_list_sql(plan.key) -%}
    {% set term = dbt_ingest.terms(plan.version)[0] -%}
    {% set values = dbt_ingest.same_columns(plan.payload, readable) -%}
    {% set newest -%}
        (select *, max({{ term }}) over () as __ingest_newest from {{ batch.accepted }} as __accepted) as __accepted
        where {{ term }} = __ingest_newest
    {%- endset -%}
    {% set columns %}{{ dbt_ingest.columns_sql(plan.key + values) }}, __ingest_newest{% endset -%}
    with __present as (
        {{ dbt_ingest.first_rows_sql(columns, newest, dbt_ingest.terms(plan.key, none, 'keyed'), '__ingest_newest') }}
    ),

    __compared as (
        select
            *,
            case
                when __ingest_to <= __ingest_from then 1
                when __ingest_id = 1 then 0
                when lag(__ingest_to) over (partition by {{ key }} order by __ingest_id) <= __ingest_from then 0
                else 1
            end as __ingest_odd
        from {{ stored }}
    )

    select
        {{ dbt_ingest.columns_sql(plan.key, '__target') }},
        __ingest_id,
        __ingest_from,
        __ingest_to,
        case
            when __ingest_newest is null or {{ dbt_ingest.unequal_sql(values, '__source', '__target') }} then 0
            else 1
        end as __ingest_present
    from (select *, max(__ingest_odd) over (partition by {{ key }}) as __ingest_tangled from __compared) as __target
    left join __present as __source on {{ dbt_ingest.match_sql(plan.key, '__target', '__source') }}
    where __ingest_tangled = 1
{%- endmacro %}


{#
    Each chain, by the id of its last version, with its `__ingest_rank` in its key. Deletes are in the order of the
    clock. An open chain that others have overtaken was left open, unless the source still has its row: then that
    row has returned with an older date. An open row without a date is the newest, as dbt would have closed it.
#}
{% macro version_chains_sql(plan, links) -%}
    {% set key = dbt_ingest.key_list_sql(plan.key) -%}
    with __linked as (
        select *, max(__ingest_from) over (partition by {{ key }}, __ingest_target) as __ingest_latest from {{ links }}
    ),

    __judged as (
        select
            *,
            case
                when __ingest_to is not null then 0
                when row_number() over (
                    partition by {{ key }}, __ingest_to
                    order by __ingest_latest desc nulls first, __ingest_present desc, __ingest_id desc
                ) > 1 then 0
                when __ingest_present = 1 then 1
                when __ingest_latest < max(__ingest_latest) over (partition by {{ key }}) then 0
                else 1
            end as __ingest_current
        from __linked
        where __ingest_distance = 0
    )

    select
        {{ dbt_ingest.columns_sql(plan.key) }},
        __ingest_id,
        row_number() over (
            partition by {{ key }}
            order by __ingest_current, coalesce(__ingest_to, __ingest_latest) nulls last, __ingest_id
        ) as __ingest_rank
    from __judged
{%- endmacro %}


{# Versions that lead to the same one follow their dates. Those in a circle, which dbt cannot write, come first. #}
{% macro chained_order_sql(plan, links, chains) -%}
    select
        {{ dbt_ingest.columns_sql(plan.key, '__links') }},
        __links.__ingest_id,
        row_number() over (
            partition by {{ dbt_ingest.key_list_sql(plan.key, '__links') }}
            order by
                __chains.__ingest_rank nulls first,
                __links.__ingest_distance desc,
                __links.__ingest_from nulls last,
                __links.__ingest_id
        ) as __ingest_order
    from {{ links }} as __links
    left join {{ chains }} as __chains
        on {{ dbt_ingest.match_sql(plan.key, '__links', '__chains') }}
        and __links.__ingest_target = __chains.__ingest_id
{%- endmacro %}
