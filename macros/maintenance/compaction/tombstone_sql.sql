{% macro delete_marks_sql(tombstones) -%}
    {{ tombstones }} as __marks where _ingest_marker = 'delete'
{%- endmacro %}


{#
    Each `delete` and `horizon` mark with its `__ingest_fate`: superseded, expired or NULL. One whose key
    still has an older row is from a load that stopped half way, and stays. `__ingest_covered` says that it
    lies at or below the horizon.
#}
{% macro judged_tombstones_sql(tombstones) %}
    {%- set data = dbt_ingest.columns_sql(tombstones.data) %}
    {%- set newest_first = dbt_ingest.descending_sql(dbt_ingest.terms(tombstones.version)) %}
    {%- set own_version = dbt_ingest.terms(tombstones.version, '__tombstone') %}
    {%- set row_version = dbt_ingest.terms(tombstones.version, 'live') %}
    {%- set horizon_version = dbt_ingest.terms(tombstones.version, 'mark') -%}
    (
        select
            {{ dbt_ingest.columns_sql(tombstones.data, '__tombstone') }},
            __tombstone._ingest_marker,
            case
                when __tombstone.__ingest_rank > 1 then 'superseded'
                when __tombstone._ingest_marker = 'horizon' then null
                {%- if tombstones.table %}
                when live.__ingest_found then
                    case when {{ dbt_ingest.greater_sql(row_version, own_version) }} then 'superseded' end
                {%- endif %}
                when {{ tombstones.old }} then 'expired'
            end as __ingest_fate,
            mark.__ingest_found is not null
                and not {{ dbt_ingest.greater_sql(own_version, horizon_version) }} as __ingest_covered
        from (
            select *, rank() over (
                partition by _ingest_marker, {{ dbt_ingest.key_list_sql(tombstones.key) }}
                order by {{ newest_first }}
            ) as __ingest_rank
            from {{ tombstones.relation }}
            where _ingest_marker in ('delete', 'horizon')
        ) as __tombstone
        {#- A join, since Delta cannot read a table in a subquery of a write to it. #}
        left join (
            select {{ data }}, true as __ingest_found from {{ tombstones.relation }}
            where _ingest_marker = 'horizon'
            order by {{ newest_first }} limit 1
        ) as mark on true
        {%- if tombstones.table %}
        left join (
            select {{ data }}, true as __ingest_found from {{ dbt_ingest.all_rows(tombstones.table) }} as __stored
        ) as live on {{ dbt_ingest.match_sql(tombstones.key, '__tombstone', 'live') }}
        {%- endif %}
    )
{%- endmacro %}


{% macro raise_horizon(tombstones, judged) %}
    {% set columns = tombstones.data + dbt_ingest.other_columns(tombstones.columns, tombstones.data) %}
    {% set horizon -%}
        select
            {{ dbt_ingest.aligned_sql(tombstones.version, tombstones.data) }},
            'horizon' as _ingest_marker,
            {{ dbt_ingest.time_literal(dbt_ingest.utc_now()) }} as _ingest_buried_at
        from (
            select * from {{ judged }} as __judged where __ingest_fate = 'expired'
            order by {{ dbt_ingest.descending_sql(dbt_ingest.terms(tombstones.version)) }} limit 1
        ) as __newest
        where not __ingest_covered
    {%- endset %}
    {% do dbt_ingest.insert_rows(tombstones.relation, columns, horizon) %}
{% endmacro %}


{% macro delete_judged_tombstones(tombstones, judged) %}
    {% set needless -%}
        select * from {{ judged }} as __judged
        where __ingest_fate = 'superseded' or __ingest_fate = 'expired' and __ingest_covered
    {%- endset %}
    {% set same -%}
        {{ dbt_ingest.match_sql(tombstones.data, '__source', '__target') }}
        and __source._ingest_marker = __target._ingest_marker
    {%- endset %}
    {% do dbt_ingest.delete_matching(tombstones.relation, needless, same) %}
{% endmacro %}
