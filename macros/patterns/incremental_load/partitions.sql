{#
    replace_by: sets `load.touched` to the partitions with a new row, and reads those whole. A
    backfill touches every partition in its range. The watermark stays that of the first read, since
    the second may see newer rows in some partitions only.
#}
{% macro read_touched_partitions(load) %}
    {% set rows = dbt_ingest.accepted_sql(load) if load.backfill else '(' ~ dbt_ingest.lacking_rows_sql(load) ~ ')' %}
    {% set touched = dbt_ingest.create_scratch(load, 'touched',
        'select distinct ' ~ dbt_ingest.columns_sql(load.partition) ~ ' from ' ~ rows ~ ' as new_rows') %}
    {% if dbt_ingest.count_rows(touched) %}
        {% do load.update(touched=touched) %}
        {% do load.update(touched_scope=dbt_ingest.touched_sql(load, '__held')) %}
        {% do dbt_ingest.stage_batch(load, 'partitions',
            dbt_ingest.source_rows_sql(load, false, dbt_ingest.touched_sql(load, 'model_rows'))) %}
        {% do dbt_ingest.guard_partitions(load) %}
    {% endif %}
{% endmacro %}


{% macro touched_sql(load, alias) %}
    {% do return(dbt_ingest.has_match_sql(load.partition, alias, load.touched)) %}
{% endmacro %}


{% macro guard_partitions(load) %}
    {% set column = load.partition[0] %}
    {% set kept = '(select distinct '
        ~ dbt_ingest.columns_sql(load.key + dbt_ingest.other_columns(load.partition, load.key))
        ~ ' from ' ~ load.batch.relation ~ ')' if load.key else dbt_ingest.accepted_sql(load) %}
    {% set sql -%}
        select {{ dbt_ingest.text_sql(column.quoted, column) }} as name, sum(__ingest_was) as rows_before,
            sum(1 - __ingest_was) as rows_after
        from (
            select {{ column.quoted }}, 1 as __ingest_was from {{ load.held }} as __held
                where {{ dbt_ingest.touched_sql(load, '__held') }}
            union all
            select {{ column.quoted }}, 0 as __ingest_was from {{ kept }} as __fresh
        ) as sides
        group by {{ column.quoted }}
        having sum(__ingest_was) > 0
        order by sum(1 - __ingest_was) * 1.0 / sum(__ingest_was), 1
        limit 1
    {%- endset %}
    {% set worst = dbt_ingest.fetch_row(sql) %}
    {% if worst %}
        {% set limit = 0.5 if load.settings.max_shrink is none else load.settings.max_shrink %}
        {% do dbt_ingest.guard_shrink(load, worst.rows_before | int, worst.rows_after | int, limit,
            'the partition ' ~ column.name ~ ' = ' ~ worst.name) %}
    {% endif %}
{% endmacro %}
