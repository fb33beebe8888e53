{# The plan for the table as it is stored, and the changes with the deletes of all that has expired. #}
{% macro with_expiry_writes(plan, changes) %}
    {% set expiry = plan.expiry %}
    {% set side_writes = [] %}
    {% for suffix in ['__quarantine', '__tombstones'] if expiry.counts.get(suffix) %}
        {% do side_writes.append(dbt_ingest.expiry_write(expiry, suffix, plan.facts.sides[suffix])) %}
    {% endfor %}
    {% if expiry.counts.get('__changes') %}
        {% do side_writes.extend(dbt_ingest.expired_images_writes(plan)) %}
    {% endif %}
    {% set changes = dict(changes, intent=side_writes + changes.intent) %}
    {% if not expiry.rows %}
        {% do return((plan, changes)) %}
    {% endif %}

    {% set stored = plan.facts.stored %}
    {% set count = expiry.counts[''] %}
    {# A view, such as a clone, becomes a table of the other rows. #}
    {% set delete = [dbt_ingest.expiry_write(expiry, '', stored)] if plan.facts.existing.is_table else [] %}
    {% do return((
        dbt_ingest.with_facts(plan, {'stored': dict(stored, count=stored.count + count)}),
        dict(changes, table=delete + changes.table, deleted=changes.deleted + count, expired=count)
    )) %}
{% endmacro %}


{% macro expiry_write(expiry, suffix, table) %}
    {% set sql -%}
        delete from {{ table.relation }} where {{ dbt_ingest.has_expired_in_sql(expiry, suffix, table) }}
    {%- endset %}
    {% do return(dbt_ingest.write_step(dbt_ingest.run_sql, sql)) %}
{% endmacro %}


{# A feed can only lose its start. It is pruned up to its last expired image, as far as its followers have read it. #}
{% macro expired_images_writes(plan) %}
    {% set table = plan.facts.sides['__changes'] %}
    {% set feed = plan.facts.prior.change_feed %}
    {% set positions = dbt_ingest.follower_positions(graph.nodes[model.unique_id], feed) %}
    {% set sql -%}
        select max(_load_id) as last_load
        from {{ table.relation }}
        where {{ dbt_ingest.is_expired_sql(plan.expiry, table.columns) }}
            and _load_id <= {{ ([feed.through] + positions.values() | list) | min }}
    {%- endset %}
    {% set last_load = dbt_ingest.fetch_row(sql).last_load %}
    {% if last_load is none %}
        {% do return([]) %}
    {% endif %}
    {% do return(dbt_ingest.feed_removal_writes(table.relation, last_load | int)) %}
{% endmacro %}
