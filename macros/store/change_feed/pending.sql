{#
    Without a transaction, a load may have stopped after it wrote its images, with or without changing the table.
    Each retry removes false images before it writes its own, so only those of the last such load are in doubt. The
    table changes in one step: it has all of their new rows, or all of their old ones.

    Returns the writes to make before the table (`feed`) and after it (`release`), or none if the feed must be reset.
#}
{% macro pending_image_repairs(plan, feed_table) %}
    {% set loads = dbt_ingest.pending_loads(feed_table) %}
    {% set recorded_size = plan.facts.prior.change_feed.rows %}
    {% if recorded_size is none or loads | selectattr('resets') | list %}
        {% do return(none) %}
    {% endif %}
    {% set earlier_growth = loads[:-1] | map(attribute='growth') | sum %}
    {% set growth = plan.facts.stored.count - recorded_size - earlier_growth %}
    {% set repairs = {'feed': [], 'release': []} %}
    {% if not loads %}
        {% do return(none if growth else repairs) %}
    {% endif %}

    {% set last = loads[-1] %}
    {% set is_new = dbt_ingest.is_new_image_sql() %}
    {% set applied = growth == last.growth and dbt_ingest.table_has_images(feed_table, last.id, is_new) %}
    {% set unapplied = growth == 0 and dbt_ingest.table_has_images(feed_table, last.id, 'not ' ~ is_new) %}
    {% if applied == unapplied %}
        {% do return(none) %}
    {% endif %}
    {% if unapplied %}
        {% set of_last = '_load_id = ' ~ last.id %}
        {% do repairs.feed.append(dbt_ingest.write_step(dbt_ingest.drop_images, feed_table.side.relation, of_last)) %}
    {% endif %}
    {% if applied or loads | length > 1 %}
        {% do repairs.release.append(dbt_ingest.write_step(dbt_ingest.take_over_images, plan, feed_table)) %}
    {% endif %}
    {% do return(repairs) %}
{% endmacro %}


{# The loads that have images and did not commit, in order, each with the `growth` that it meant for the table. #}
{% macro pending_loads(feed_table) %}
    {% set sql -%}
        select
            _load_id as load_id,
            sum(case when {{ dbt_ingest.is_new_image_sql() }} then 1 else -1 end) as growth,
            count(case when _ingest_change = 'reset' then 1 end) as resets
        from {{ feed_table.side.relation }}
        where _load_id > {{ feed_table.through }}
        group by _load_id
        order by 1
    {%- endset %}
    {% set loads = [] %}
    {% for row in dbt_ingest.fetch_rows(sql) %}
        {% do loads.append({'id': row.load_id | int, 'growth': row.growth | int, 'resets': row.resets | int}) %}
    {% endfor %}
    {% do return(loads) %}
{% endmacro %}


{# Whether the model's table has a row for each of the load's images that meet `condition`. #}
{% macro table_has_images(feed_table, load_id, condition) %}
    {% set missing -%}
        {{ feed_table.side.rows }} as __source
        where _load_id = {{ load_id }}
            and {{ condition }}
            and not exists (
                select 1 from {{ feed_table.before }} as __target
                where {{ dbt_ingest.match_sql(feed_table.data, '__source', '__target', 'exact') }}
            )
    {%- endset %}
    {% do return(not dbt_ingest.has_rows(missing)) %}
{% endmacro %}


{# In one step, the pending images of several loads become this load's, less those that cancel out. #}
{% macro take_over_images(plan, feed_table) %}
    {% set side = feed_table.side %}
    {% set new_rows = dbt_ingest.pending_images_sql(feed_table, dbt_ingest.is_new_image_sql()) %}
    {% set old_rows = dbt_ingest.pending_images_sql(feed_table, 'not ' ~ dbt_ingest.is_new_image_sql()) %}
    {% set images = dbt_ingest.net_images_sql(feed_table, new_rows, old_rows) %}
    {% set sql -%}
        select *, 'insert' as __ingest_action
        from ({{ dbt_ingest.stamped_images_sql(feed_table.data, images, plan.id) }}) as __net
        union all
        select {{ dbt_ingest.converted_sql([side.columns[-1]], side.columns) }}, 'delete'
        from (select distinct _load_id from {{ side.relation }} where _load_id > {{ feed_table.through }}) as __loads
    {%- endset %}
    {% set rows = dbt_ingest.create_scratch(plan.spec, 'images', sql) %}
    {% set same_load = '__source._load_id = __target._load_id' %}
    {% do dbt_ingest.apply_changes(side.relation, side.columns, rows, same_load, {'inserted': true, 'deleted': true}) %}
{% endmacro %}


{% macro pending_images_sql(feed_table, condition) -%}
    select {{ dbt_ingest.columns_sql(feed_table.data) }}
    from {{ feed_table.side.relation }}
    where _load_id > {{ feed_table.through }} and {{ condition }}
{%- endmacro %}
