{#
    The stored versions, with the `__ingest_order` in which dbt wrote those of each key.

    Dates alone do not give it. dbt dates a row by its updated_at, which may stand still, go back or be NULL, and a
    hard delete by the clock. But it ends a version at the very date at which the next begins. So versions form
    chains, each of which ends in a delete or an open version, and the chains follow one another.
#}
{% macro ordered_versions(plan, batch, stored, readable) %}
    {% set tangled = dbt_ingest.create_scratch(plan.spec, 'tangled',
        dbt_ingest.tangled_versions_sql(plan, batch, stored, readable)) %}
    {% set longest = dbt_ingest.fetch_row('select coalesce(max(__ingest_id), 0) as n from ' ~ tangled).n | int %}
    {% if not longest %}
        {% do return('(select *, __ingest_id as __ingest_order from ' ~ stored ~ ')') %}
    {% endif %}

    {# Not every engine has recursive queries. Each round doubles how far a version sees along its chain. #}
    {% set links = [dbt_ingest.create_scratch(plan.spec, 'links', dbt_ingest.version_links_sql(plan, tangled))] %}
    {% for round in range(32) if 2 ** round < longest - 1 %}
        {% set sql = dbt_ingest.doubled_links_sql(plan, links[-1]) %}
        {% do links.append(dbt_ingest.create_scratch(plan.spec, 'links_' ~ round, sql)) %}
    {% endfor %}
    {% set chains = dbt_ingest.create_scratch(plan.spec, 'chains', dbt_ingest.version_chains_sql(plan, links[-1])) %}

    {% set sql -%}
        (
            select __stored.*, coalesce(__places.__ingest_order, __stored.__ingest_id) as __ingest_order
            from {{ stored }} as __stored
            left join ({{ dbt_ingest.chained_order_sql(plan, links[-1], chains) }}) as __places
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
    with __present as (
        {{ dbt_ingest.first_rows_sql(dbt_ingest.columns_sql(plan.key + values) ~ ', __ingest_newest', newest,
            dbt_ingest.terms(plan.key, none, 'keyed'), '__ingest_newest') }}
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
    Each version with the `__ingest_target` that follows it, or else itself, at `__ingest_distance` 1 or 0.

    A row that returns starts again at the date that it had. So of the versions that start at one date, one that
    was deleted comes first. A version that goes back in time leads to the last of them, as the others led to it.
#}
{% macro version_links_sql(plan, tangled) -%}
    {% set key = dbt_ingest.key_list_sql(plan.key) -%}
    {% set start = dbt_ingest.own_columns({'__ingest_from': 'text'}) -%}
    with __lasting as (
        select * from {{ tangled }} where __ingest_to is null or __ingest_to <> __ingest_from
    ),

    __continued as (
        select __lasting.*, case when __starts.__ingest_from is null then 0 else 1 end as __ingest_continued
        from __lasting
        left join ({{ dbt_ingest.distinct_keys_sql(plan.key + start, '__lasting') }}) as __starts
            on {{ dbt_ingest.match_sql(plan.key, '__lasting', '__starts') }}
            and __lasting.__ingest_to = __starts.__ingest_from
    ),

    __starting as (
        select
            *,
            count(*) over (partition by {{ key }}, __ingest_from) as __ingest_turns,
            row_number() over (
                partition by {{ key }}, __ingest_from
                order by
                    case when __ingest_to is null then 2 + __ingest_present else __ingest_continued end,
                    __ingest_id
            ) as __ingest_turn
        from __continued
    ),

    __ending as (
        select
            *,
            row_number() over (partition by {{ key }}, __ingest_to order by __ingest_id) as __ingest_turn
        from {{ tangled }}
    )

    select
        {{ dbt_ingest.columns_sql(plan.key, '__ending') }},
        __ending.__ingest_id,
        __ending.__ingest_from,
        __ending.__ingest_to,
        __ending.__ingest_present,
        coalesce(__starting.__ingest_id, __ending.__ingest_id) as __ingest_target,
        case when __starting.__ingest_id is null then 0 else 1 end as __ingest_distance
    from __ending
    left join __starting
        on {{ dbt_ingest.match_sql(plan.key, '__ending', '__starting') }}
        and __ending.__ingest_to = __starting.__ingest_from
        and __starting.__ingest_turn = case
            when __ending.__ingest_to = __ending.__ingest_from then 1
            when __ending.__ingest_to < __ending.__ingest_from then __starting.__ingest_turns
            else least(__ending.__ingest_turn, __starting.__ingest_turns)
        end
{%- endmacro %}


{% macro doubled_links_sql(plan, links) -%}
    select
        {{ dbt_ingest.columns_sql(plan.key, '__near') }},
        __near.__ingest_id,
        __near.__ingest_from,
        __near.__ingest_to,
        __near.__ingest_present,
        __far.__ingest_target,
        __near.__ingest_distance + __far.__ingest_distance as __ingest_distance
    from {{ links }} as __near
    inner join {{ links }} as __far
        on {{ dbt_ingest.match_sql(plan.key, '__near', '__far') }} and __near.__ingest_target = __far.__ingest_id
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
