{#
    The change set, in the scratch table `name`, that turns the rows of `held` into those of `wanted`, which are unique
    on `identity`. So are those of `held`, unless it has `repeats`: such rows all go, and the wanted one comes anew.
    An update leaves the `kept` columns alone. `applied` is the condition on which a change counts as that.
#}
{% macro synced_changes(plan, name, columns, identity, wanted, held, kept=[], repeats=false, applied='true') %}
    {% set list, key = dbt_ingest.columns_sql(columns), dbt_ingest.key_list_sql(identity) %}
    {% set copies = '(select *, count(*) over (partition by %s) as __ingest_copies from %s as __target)' % (key, held) %}
    {% set sql -%}
        select
            {%- for column in columns %}
            {%- if column in identity %}
            case when __source.__ingest_found then __source.{{ column.quoted }} else __target.{{ column.quoted }} end as {{ column.quoted }},
            {%- else %}
            {{ dbt_ingest.merged_columns_sql([column], kept) if column in kept else '__source.' ~ column.quoted }},
            {%- endif %}
            {%- endfor %}
            case when __source.__ingest_found is null then 'delete' when __target.__ingest_found then 'update' else 'insert' end
                as __ingest_action,
            case when {{ applied }} then 1 else 0 end as __ingest_applied,
            case when __source.__ingest_found is null then 1 else 0 end as __ingest_deleted
        from (select *, true as __ingest_found from {{ wanted }} as __wanted) as __source
        full join (
            select *, true as __ingest_found from {{ copies ~ ' as __target where __ingest_copies = 1' if repeats else held ~ ' as __target' }}
        ) as __target on {{ dbt_ingest.match_sql(identity, '__source', '__target') }}
        where __source.__ingest_found is null or __target.__ingest_found is null
            or {{ dbt_ingest.unequal_sql(dbt_ingest.other_columns(columns, plan.roles.ignored + kept), '__source', '__target') }}
        {%- if repeats %}
        union all
        select {{ list }}, 'delete', 0, __ingest_copies
        from ({{ dbt_ingest.first_rows_sql(list ~ ', __ingest_copies', copies ~ ' as __target where __ingest_copies > 1',
            dbt_ingest.terms(identity, none, 'keyed'), key) }}) as __repeated
        {%- endif %}
    {%- endset %}
    {% set relation = dbt_ingest.create_scratch(plan.spec, name, sql) %}
    {% set counts = dbt_ingest.tally_keyed(relation, identity, {
        'inserted': "__ingest_action = 'insert'", 'updated': "__ingest_action = 'update'", 'applied': '__ingest_applied = 1'
    }, {'deleted': 'sum(__ingest_deleted)'}) %}
    {% do return(dbt_ingest.new_changes(dict(counts, deleted=(counts.deleted or 0) | int, relation=relation,
        condition=dbt_ingest.match_sql(counts.key, '__source', '__target')))) %}
{% endmacro %}
