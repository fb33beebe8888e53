{#
    Stages the changes that turn the `stored` rows into the `wanted` ones in the scratch table `name`, and returns
    their tally, from whose result `synced_changes` makes the changes. Both are FROM items of the `columns`.

    The wanted rows are unique on `identity`. So are the stored ones, unless they may have `repeats`: all copies are
    then deleted, and the wanted row is inserted. An update leaves the `kept` columns alone. `applied` is the condition
    on which a change counts as an applied row.
#}
{% macro stage_sync(plan, name, columns, identity, wanted, stored, kept=[], repeats=false, applied='true') %}
    {% set compared = dbt_ingest.other_columns(columns, plan.roles.ignored + kept) %}
    {% set sql -%}
        select
            {%- for column in columns %}
            {%- if column in identity %}
            case
                when __source.__ingest_found then __source.{{ column.quoted }} else __target.{{ column.quoted }}
            end as {{ column.quoted }},
            {%- elif column in kept %}
            {{ dbt_ingest.merged_columns_sql([column], kept) }},
            {%- else %}
            __source.{{ column.quoted }},
            {%- endif %}
            {%- endfor %}
            case
                when __source.__ingest_found is null then 'delete'
                when __target.__ingest_found then 'update'
                else 'insert'
            end as __ingest_action,
            case when {{ applied }} then 1 else 0 end as __ingest_applied,
            case when __source.__ingest_found is null then 1 else 0 end as __ingest_deleted
        from (select *, true as __ingest_found from {{ wanted }} as __wanted) as __source
        full join (
            select *, true as __ingest_found
            {%- if repeats %}
            from {{ dbt_ingest.with_copies_sql(identity, stored) }} as __target
            where __ingest_copies = 1
            {%- else %}
            from {{ stored }} as __target
            {%- endif %}
        ) as __target on {{ dbt_ingest.match_sql(identity, '__source', '__target') }}
        where __source.__ingest_found is null
            or __target.__ingest_found is null
            or {{ dbt_ingest.unequal_sql(compared, '__source', '__target') }}
        {%- if repeats %}
        union all
        {{ dbt_ingest.deleted_copies_sql(columns, identity, stored) }}
        {%- endif %}
    {%- endset %}

    {% set relation = dbt_ingest.create_scratch(plan.spec, name, sql) %}
    {% set conditions = {
        'inserted': "__ingest_action = 'insert'",
        'updated': "__ingest_action = 'update'",
        'applied': '__ingest_applied = 1'
    } %}
    {% do return(dbt_ingest.new_tally(relation, conditions, {'deleted': 'sum(__ingest_deleted)'}, identity)) %}
{% endmacro %}


{% macro synced_changes(found) %}
    {% set condition = dbt_ingest.match_sql(found.key, '__source', '__target') %}
    {% do return(dbt_ingest.new_changes(dict(found, deleted=(found.deleted or 0) | int, condition=condition))) %}
{% endmacro %}


{% macro with_copies_sql(identity, rows) -%}
    (
        select *, count(*) over (partition by {{ dbt_ingest.key_list_sql(identity) }}) as __ingest_copies
        from {{ rows }} as __target
    )
{%- endmacro %}


{# One delete for each identity that repeats, with the number of rows that it removes. #}
{% macro deleted_copies_sql(columns, identity, stored) -%}
    {% set names = dbt_ingest.columns_sql(columns) -%}
    {% set copies -%}
        {{ dbt_ingest.with_copies_sql(identity, stored) }} as __target where __ingest_copies > 1
    {%- endset -%}
    {% set group = dbt_ingest.terms(identity, none, 'keyed') -%}
    select {{ names }}, 'delete', 0, __ingest_copies
    from (
        {{ dbt_ingest.first_rows_sql(names ~ ', __ingest_copies', copies, group, dbt_ingest.key_list_sql(identity)) }}
    ) as __repeated
{%- endmacro %}
