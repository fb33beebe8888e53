{# The feed's rows for a load, or none if it has none. `feed_table.before` lacks the rows that `retain` deletes. #}
{% macro images_with_expired_sql(plan, feed_table, changes) %}
    {% set images = dbt_ingest.images_sql(plan, feed_table, dict(changes, deleted=changes.deleted - changes.expired)) %}
    {% if not changes.expired %}
        {% do return(images) %}
    {% endif %}
    {% set expired -%}
        select *, 'delete' as _ingest_change from {{ plan.expiry.rows }} as __expired
    {%- endset %}
    {% set sql -%}
        {{ dbt_ingest.stamped_images_sql(feed_table.data, expired, plan.id) }}
        {%- if images %}
        union all
        {{ images }}
        {%- endif %}
    {%- endset %}
    {% do return(sql) %}
{% endmacro %}


{# Those for a strategy's changes. #}
{% macro images_sql(plan, feed_table, changes) %}
    {% if not (changes.inserted or changes.updated or changes.deleted) %}
        {% do return(none) %}
    {% endif %}
    {% set new_rows -%}
        {%- if plan.candidate %}
        select {{ dbt_ingest.columns_sql(feed_table.data) }}
        from {{ dbt_ingest.all_rows(plan.candidate) }} as __candidate
        {%- else %}
        {{ dbt_ingest.upserts_sql(feed_table.data, changes.relation) }}
        {%- endif %}
    {%- endset %}
    {% set images -%}
        {%- if not (changes.updated or changes.deleted) %}
        select *, 'insert' as _ingest_change from ({{ new_rows }}) as __added
        {%- elif changes.key %}
        {{ dbt_ingest.keyed_images_sql(feed_table, changes, new_rows) }}
        {%- else %}
        {{ dbt_ingest.net_images_sql(feed_table, new_rows, dbt_ingest.replaced_rows_sql(feed_table, changes)) }}
        {%- endif %}
    {%- endset %}
    {% do return(dbt_ingest.stamped_images_sql(feed_table.data, images, plan.id)) %}
{% endmacro %}


{# An update that pairs with no stored row inserts, so the old images decide what the new ones are called. #}
{% macro keyed_images_sql(feed_table, changes, new_rows) -%}
    {% set updated = "old_rows where __ingest_action = 'update'" -%}
    with old_rows as (
        select {{ dbt_ingest.columns_sql(feed_table.data, '__target') }}, __source.__ingest_action
        from (select * from {{ changes.relation }} where __ingest_action in ('update', 'delete')) as __source
        inner join {{ feed_table.before }} as __target on {{ changes.condition }}
    )

    select
        {{ dbt_ingest.columns_sql(feed_table.data) }},
        case when __ingest_action = 'delete' then 'delete' else 'update_preimage' end as _ingest_change
    from old_rows
    union all
    select
        {{ dbt_ingest.columns_sql(feed_table.data, '__source') }},
        case when __target.__ingest_found then 'update_postimage' else 'insert' end as _ingest_change
    from ({{ new_rows }}) as __source
    left join (
        select *, true as __ingest_found
        from ({{ dbt_ingest.distinct_keys_sql(feed_table.key, updated) }}) as __updated
    ) as __target on {{ dbt_ingest.match_sql(feed_table.key, '__source', '__target') }}
{%- endmacro %}


{# The stored rows that a load replaces: those in its ranges, or all of the published version. #}
{% macro replaced_rows_sql(feed_table, changes) -%}
    select {{ dbt_ingest.columns_sql(feed_table.data) }}
    from {{ feed_table.before }} as __target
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


{# What turns `old_rows` into `new_rows`. One that goes and one that comes under the same key are an update. #}
{% macro net_images_sql(feed_table, new_rows, old_rows) -%}
    {% set columns = dbt_ingest.columns_sql(feed_table.data) -%}
    select
        {{ columns }},
        case
            {%- if feed_table.key %}
            {%- set key = dbt_ingest.key_list_sql(feed_table.key) %}
            when count(*) over (partition by {{ key }}) = 2 and sum(__ingest_new) over (partition by {{ key }}) = 1
                then case when __ingest_new = 1 then 'update_postimage' else 'update_preimage' end
            {%- endif %}
            when __ingest_new = 1 then 'insert'
            else 'delete'
        end as _ingest_change
    from ({{ dbt_ingest.unmatched_rows_sql(columns, feed_table.data, new_rows, old_rows) }}) as __unmatched
{%- endmacro %}


{# The feed's rows for `images`, which has the model's `columns` and `_ingest_change`. #}
{% macro stamped_images_sql(columns, images, load_id) -%}
    select
        {{ dbt_ingest.columns_sql(columns) }},
        cast(_ingest_change as {{ dbt_ingest.engine().text_type }}) as _ingest_change,
        cast({{ load_id }} as {{ dbt_ingest.engine().bigint_type }}) as _load_id
    from ({{ images }}) as __images
{%- endmacro %}


{% macro is_new_image_sql() -%}
    (_ingest_change in ('insert', 'update_postimage'))
{%- endmacro %}
