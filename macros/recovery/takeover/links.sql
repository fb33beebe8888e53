{#
    A scratch table that links each tangled version to the last of its chain. No key has more than `longest` versions.
    Not every engine has recursive queries, so each round doubles how far a version sees along its chain.
#}
{% macro links_to_chain_ends(plan, tangled, longest) %}
    {% set first_links = dbt_ingest.create_scratch(plan.spec, 'links', dbt_ingest.version_links_sql(plan, tangled)) %}
    {% set found = namespace(links=first_links, reach=1) %}
    {% for round in range(32) %}
        {% if found.reach >= longest - 1 %}
            {% do return(found.links) %}
        {% endif %}
        {% set sql = dbt_ingest.doubled_links_sql(plan, found.links) %}
        {% set found.links = dbt_ingest.create_scratch(plan.spec, 'links_' ~ round, sql) %}
        {% set found.reach = 2 * found.reach %}
    {% endfor %}
    {% do return(found.links) %}
{% endmacro %}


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
