{#
    replace_by: the batch with the partitions that have a new row, which are `touched`, read whole. A backfill
    touches every partition in its range.
#}
{% macro with_touched_partitions(plan, batch) %}
    {% set partition = dbt_ingest.same_columns(plan.columns, plan.roles.partition) %}
    {% set new_rows -%}
        {%- if plan.mode.reads == 'range' %}
        {{ batch.accepted }} as new_rows
        {%- else %}
        ({{ dbt_ingest.unmatched_batch_sql(plan, batch) }}) as new_rows where __ingest_new = 1
        {%- if plan.revision %} and {{ dbt_ingest.window_sql(plan.revision.window, 'new_rows') }}{% endif %}
        {%- endif %}
    {%- endset %}
    {% set sql = dbt_ingest.distinct_keys_sql(partition, new_rows) %}
    {% set touched = dbt_ingest.create_scratch(plan.spec, 'touched', sql) %}
    {% if not dbt_ingest.has_rows(touched) %}
        {% do return(batch) %}
    {% endif %}

    {% set scope = dbt_ingest.has_match_sql(partition, '__target', touched) %}
    {% set wanted = [(partition, touched)] %}
    {% if plan.key and plan.facts.quarantined %}
        {# A quarantined key is read wherever it lies, as its row may have moved. #}
        {% set quarantined -%}
            (
                select * from {{ plan.target_rows }} as __target
                where {{ scope }}
                    and {{ dbt_ingest.has_match_sql(plan.key, '__target', dbt_ingest.open_quarantine(plan).rows) }}
            )
        {%- endset %}
        {% do wanted.append((plan.key, quarantined)) %}
    {% endif %}
    {% set batch = dbt_ingest.restage_with(plan, batch, 'partitions', wanted) %}
    {% set batch = dict(batch, touched=touched, partition=partition, scope=scope) %}
    {% do dbt_ingest.guard_partitions(plan, batch) %}
    {% do return(batch) %}
{% endmacro %}


{# Applies max_shrink to the partition that shrinks most. A guard judges the source, so erased rows count too. #}
{% macro guard_partitions(plan, batch) %}
    {% set column = batch.partition[0] %}
    {% set kept = batch.accepted %}
    {% if plan.key %}
        {% set columns = plan.key + dbt_ingest.other_columns([column], plan.key) %}
        {% set kept = dbt_ingest.bracketed(dbt_ingest.distinct_keys_sql(columns, batch.relation)) %}
    {% endif %}
    {% set sql -%}
        select
            min({{ dbt_ingest.text_sql(column.quoted, column) }}) as name,
            sum(__ingest_was) as rows_before,
            sum(__ingest_is) as rows_after
        from (
            select {{ column.quoted }}, 1 as __ingest_was, 0 as __ingest_is
            from {{ plan.target_rows }} as __target
            where {{ batch.scope }}
            union all
            select {{ column.quoted }}, 0, 1 from {{ kept }} as __source
            {%- if plan.facts.erasures %}
            union all
            select {{ dbt_ingest.converted_sql(plan.facts.model_columns, [column]) }}, 1, 1
            from ({{ dbt_ingest.erased_rows_sql(plan) }}) as __erased
            {%- endif %}
        ) as __sides
        group by {{ dbt_ingest.key_list_sql([column]) }}
        having sum(__ingest_was) > 0
        order by sum(__ingest_is) * 1.0 / sum(__ingest_was), 1
        limit 1
    {%- endset %}
    {% set worst = dbt_ingest.fetch_row(sql) %}
    {% if worst %}
        {% do dbt_ingest.guard_sizes(
            plan.spec,
            worst.rows_before | int,
            worst.rows_after | int,
            dbt_ingest.shrink_limit(plan.spec),
            'a partition by ' ~ column.name,
            values={column.name: worst.name}
        ) %}
    {% endif %}
{% endmacro %}
