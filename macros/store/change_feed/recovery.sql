{#
    Without a transaction, a load may have stopped after it wrote its images, with or without changing the table.
    Each retry removes false images before it writes its own, so only those of the last such load are in doubt. The
    table changes in one step: it has all of their new rows, or all of their old ones.

    Returns the writes to make before the table (`feed`) and after it (`release`), or false if the feed must restart.
#}
{% macro judge_pending(plan, feed) %}
    {% set sql -%}
        select
            _load_id as load_id,
            sum(case when {{ dbt_ingest.is_new_image_sql() }} then 1 else -1 end) as growth,
            count(case when _ingest_change = 'reset' then 1 end) as resets
        from {{ feed.relation }}
        where _load_id > {{ feed.through }}
        group by _load_id
        order by 1
    {%- endset %}
    {% set loads, recorded = dbt_ingest.fetch_rows(sql), plan.facts.prior.change_feed.rows %}
    {% if recorded is none or loads | selectattr('resets') | list %}
        {% do return(false) %}
    {% endif %}
    {% set surplus = plan.facts.stored.count - recorded - loads[:-1] | map(attribute='growth') | map('int') | sum %}
    {% if not loads %}
        {% do return(not surplus and {'feed': [], 'release': []}) %}
    {% endif %}

    {% set last = '_load_id = %d' % loads[-1].load_id %}
    {% set lacks = '%s as __source where %s and not exists (select 1 from %s as __target where %s) and '
        % (feed.rows, last, feed.held, dbt_ingest.match_sql(feed.data, '__source', '__target', 'exact')) %}
    {% set applied = surplus == loads[-1].growth and not dbt_ingest.has_rows(lacks ~ dbt_ingest.is_new_image_sql()) %}
    {% set unapplied = not surplus and not dbt_ingest.has_rows(lacks ~ 'not ' ~ dbt_ingest.is_new_image_sql()) %}
    {% do return(applied != unapplied and {
        'feed': [dbt_ingest.write_step(dbt_ingest.drop_images, feed.relation, last)] if unapplied else [],
        'release': [dbt_ingest.write_step(dbt_ingest.take_over_images, plan, feed)] if applied or loads[1:] else []
    }) %}
{% endmacro %}


{% macro is_new_image_sql() -%}
    (_ingest_change in ('insert', 'update_postimage'))
{%- endmacro %}


{# In one step, the pending images of several loads become this load's, less those that cancel out. #}
{% macro take_over_images(plan, feed) %}
    {% set pending = 'from %s where _load_id > %d' % (feed.relation, feed.through) %}
    {% set images = 'select %s %s and ' % (dbt_ingest.columns_sql(feed.data), pending) %}
    {% set net = dbt_ingest.net_images_sql(
        feed, images ~ dbt_ingest.is_new_image_sql(), images ~ 'not ' ~ dbt_ingest.is_new_image_sql()) %}
    {% set sql -%}
        select *, 'insert' as __ingest_action from ({{ dbt_ingest.stamped_sql(feed, net, plan.id) }}) as __net
        union all
        select {{ dbt_ingest.converted_sql(feed.columns[-1:], feed.columns) }}, 'delete'
        from (select distinct _load_id {{ pending }}) as __loads
    {%- endset %}
    {% do dbt_ingest.apply_changes(feed.relation, feed.columns, dbt_ingest.create_scratch(plan.spec, 'images', sql),
        '__source._load_id = __target._load_id', {'inserted': true, 'deleted': true}) %}
{% endmacro %}
