{# The batch and the tombstones under the rewind of a model that has no event log. #}
{% macro rewind_keyed(plan, batch, tombstones) %}
    {% set columns = dbt_ingest.columns_sql(tombstones.data) %}
    {% set recent = dbt_ingest.recent_tombstones_sql(plan, tombstones) %}
    {% if 'truncate' in tombstones.markers %}
        {% set truncates -%}
            select {{ columns }} from {{ recent }} as __target where _ingest_marker = 'truncate'
        {%- endset %}
        {% set batch = dbt_ingest.without_truncates(plan, batch, truncates) %}
    {% endif %}

    {% set stored -%}
        select {{ columns }} from {{ plan.target_rows }} as __target
        where {{ dbt_ingest.window_sql(plan.window, '__target') }}
        union all
        select {{ columns }} from {{ recent }} as __target where _ingest_marker = 'delete'
    {%- endset %}
    {% set batch = dbt_ingest.rewound_batch(plan, batch, stored) %}
    {% set batch = dict(batch, scope=batch.void if plan.spec.forced else none) %}
    {% if tombstones.any and (batch.returning or batch.untruncated) %}
        {% set tombstones = dbt_ingest.without_withdrawn_tombstones(plan, batch, tombstones, recent) %}
    {% endif %}
    {% do return((batch, tombstones)) %}
{% endmacro %}


{% macro without_withdrawn_tombstones(plan, batch, tombstones, recent) %}
    {% set sql -%}
        select * from {{ recent }} as __target
        where _ingest_marker = 'delete'
            and {{ dbt_ingest.has_match_sql(plan.key, '__target', batch.returning) if batch.returning else 'false' }}
            and not {{ dbt_ingest.has_match_sql(tombstones.data, '__target', batch.relation) }}
        {%- if batch.untruncated %}
        union all
        select * from {{ recent }} as __target where _ingest_marker = 'truncate'
        {%- endif %}
    {%- endset %}
    {% do return(dbt_ingest.without_tombstones(plan, tombstones, sql)) %}
{% endmacro %}


{# Those that `sql` selects are deleted after the table is written, as a retry finds its keys by them. #}
{% macro without_tombstones(plan, tombstones, sql) %}
    {% set withdrawn = dbt_ingest.create_scratch(plan.spec, 'withdrawn', sql) %}
    {% set remaining -%}
        (
            select * from {{ tombstones.rows }} as __target
            where not {{ dbt_ingest.has_match_sql(tombstones.columns, '__target', withdrawn) }}
        )
    {%- endset %}
    {% set rows = 'select * from ' ~ withdrawn %}
    {% set is_same = dbt_ingest.match_sql(tombstones.columns, '__source', '__target') %}
    {% set delete = dbt_ingest.write_step(dbt_ingest.delete_matching, tombstones.relation, rows, is_same) %}
    {% do return(dict(tombstones, rows=remaining, release=tombstones.release + [delete])) %}
{% endmacro %}


{# The tombstones from the rewind's point on. #}
{% macro recent_tombstones_sql(plan, tombstones) -%}
    (
        select * from {{ tombstones.rows }} as __target
        {%- if plan.version == plan.arrival %}
        where {{ dbt_ingest.window_sql(plan.window, '__target') }}
        {%- else %}
        where _ingest_buried_at >= ({{ dbt_ingest.point_reached_at_sql(plan) }})
        {%- endif %}
    )
{%- endmacro %}


{# A tombstone has no watermark, but the ledger knows when the first load began that reached the rewind's point. #}
{% macro point_reached_at_sql(plan) -%}
    {% set cursor = plan.facts.cursor -%}
    {% set entries -%}
        {{ cursor.ledger }}
        where relation_name = {{ dbt_ingest.literal(cursor.relation_name) }} and status = 'committed'
    {%- endset -%}
    {% set watermark %}cast(watermark as {{ plan.watermark.type }}){% endset -%}
    select min(case
        when entry_id < (select max(entry_id) from {{ entries }} and mode in ('initial', 'refresh')) then null
        when {{ dbt_ingest.comparable_sql(watermark, plan.watermark) }} >= {{ plan.window.point }} then started_at
    end)
    from {{ entries }}
{%- endmacro %}
