{# The stored rows that a load replaces: those in its ranges, or all of the published version. #}
{% macro replaced_rows_sql(feed, changes) -%}
    select {{ dbt_ingest.columns_sql(feed.data) }} from {{ feed.held }} as __target
    {#- BigQuery refuses a correlated EXISTS that equates nothing, and a range of the stored rows alone needs none. #}
    {%- if changes.relation and '__source.' not in changes.condition %}
    where {{ changes.condition }}
    {%- elif changes.relation %}
    where exists (
        select 1 from (select * from {{ changes.relation }} where __ingest_action in ('update', 'delete')) as __source
        where {{ changes.condition }}
    )
    {%- endif %}
{%- endmacro %}


{# What turns the rows `old` into the rows `new`. One that goes and one that comes under the same key are an update. #}
{% macro net_images_sql(feed, new, old) -%}
    {% set columns = dbt_ingest.columns_sql(feed.data) -%}
    {% set of_key = 'over (partition by %s)' % dbt_ingest.key_list_sql(feed.key) -%}
    select
        {{ columns }},
        case
            {%- if feed.key %}
            when count(*) {{ of_key }} = 2 and sum(__ingest_new) {{ of_key }} = 1
                then case when __ingest_new = 1 then 'update_postimage' else 'update_preimage' end
            {%- endif %}
            when __ingest_new = 1 then 'insert'
            else 'delete'
        end as _ingest_change
    from ({{ dbt_ingest.unmatched_rows_sql(columns, feed.data, new, old) }}) as __unmatched
{%- endmacro %}


{# The columns that tell an update from a delete and an insert. In a history, each version is a row of its own. #}
{% macro image_key(plan, columns) %}
    {% do return(dbt_ingest.named_columns(plan.spec, columns, ['unique_key']).unique_key
        + dbt_ingest.same_columns(columns, plan.roles.derived[:1])) %}
{% endmacro %}


{# The candidate's `columns`, and as `held` the published rows, if the two can be compared. #}
{% macro versions_to_compare(plan) %}
    {% set columns = dbt_ingest.relation_columns(plan.candidate) %}
    {% set comparable = plan.live and not (plan.adopted or plan.spec.refresh or plan.facts.prior.provisional)
        and dbt_ingest.shape_of(dbt_ingest.relation_columns(plan.facts.existing)) == dbt_ingest.shape_of(columns) %}
    {% do return({'columns': columns, 'held': comparable and dbt_ingest.all_rows(plan.facts.existing)}) %}
{% endmacro %}
