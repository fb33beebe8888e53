{# A refresh or a rewind rebuilds the rows of `table` from the source, so the source must still have them. #}
{% macro guard_retention(plan, batch, table) %}
    {% if not plan.facts.stored.count or plan.spec.settings.detect_deletes %}
        {% do return(none) %}
    {% endif %}
    {% set rows -%}
        {{ dbt_ingest.rows_of(table) }} as __target
        {%- if not plan.spec.refresh %}
        where {{ dbt_ingest.window_sql(plan.window, '__target') }}
        {%- endif %}
    {%- endset %}
    {% set key = dbt_ingest.shared_setting_columns(plan, table, 'unique_key') %}
    {% set watermark = dbt_ingest.shared_setting_columns(plan, table, 'watermark') %}

    {% if key %}
        {% set count = dbt_ingest.count_unmatched(plan, batch, rows, table.columns, key) %}
        {% do dbt_ingest.guard_purged_rows(plan, count, 'whose key the source no longer has') %}
    {% elif watermark and dbt_ingest.keeps_its_order(plan, watermark[0]) %}
        {% set count = dbt_ingest.count_rows(dbt_ingest.before_source_sql(batch, table, rows, watermark)) %}
        {% do dbt_ingest.guard_purged_rows(plan, count, 'from before the start of the source') %}
        {% if not count %}
            {% do dbt_ingest.guard_vanished_rows(plan, batch, table, rows, watermark) %}
        {% endif %}
    {% else %}
        {% set problem -%}
            the table and the model share no key or watermark by which to check that the source still has its
            {{ dbt_ingest.counted(plan.facts.stored.count, 'row') }}.
        {%- endset %}
        {% do dbt_ingest.guard(plan.spec, 'unchecked_reset', problem, 'Check that it does.') %}
    {% endif %}
{% endmacro %}


{# The columns that a setting named when the table was built, or else those that it names now. #}
{% macro shared_setting_columns(plan, table, setting) %}
    {% set identity = plan.facts.prior.identity or {} %}
    {% set earlier = dbt_ingest.shared_columns(plan, table.columns, identity.get(setting)) %}
    {% do return(earlier or dbt_ingest.shared_columns(plan, table.columns, plan.roles.identity.get(setting))) %}
{% endmacro %}


{# A shared column that fell back to text no longer sorts as the batch's does. #}
{% macro keeps_its_order(plan, shared) %}
    {% do return(shared.family == dbt_ingest.find_column(plan.batch_columns, shared.name).family) %}
{% endmacro %}


{# Stops a reset that would lose `count` rows. `which` says in a few words what they have in common. #}
{% macro guard_purged_rows(plan, count, which, hint='') %}
    {% if not count %}
        {% do return(none) %}
    {% endif %}
    {% set problem -%}
        {{ 'a full refresh' if plan.spec.refresh else 'the rewind' }} would lose
        {{ dbt_ingest.counted(count, 'row') }} {{ which }}.
    {%- endset %}
    {% set fix -%}
        Restore them in the source, or
        {%- if plan.spec.refresh %}
        run without --full-refresh.
        {%- else %}
        cancel it with dbt run-operation dbt_ingest.rewind --args '{model: {{ plan.spec.name }}, cancel: true}'.
        {%- endif %}
        {%- if plan.facts.prior.logged %}
        Forcing it gives up the stored events too.
        {%- endif %}
        {{ hint }}
    {%- endset %}
    {% do dbt_ingest.guard(plan.spec, 'purged_rows', problem, fix) %}
{% endmacro %}


{# The stored rows that are older than every row of the source. #}
{% macro before_source_sql(batch, table, rows, watermark) -%}
    (select {{ dbt_ingest.converted_sql(table.columns, watermark) }} from {{ rows }}) as __target
    cross join (
        select count(*) as __ingest_rows, min({{ dbt_ingest.terms(watermark)[0] }}) as __ingest_oldest
        from {{ batch.relation }} as __batch
    ) as __source
    where __ingest_rows = 0 or {{ dbt_ingest.terms(watermark, '__target')[0] }} < __ingest_oldest
{%- endmacro %}


{#
    Without a key, a row that was purged looks like one that was changed or withdrawn. New code may change any
    value, and a rewind is asked for to take in corrections, so only the watermark counts then.
#}
{% macro guard_vanished_rows(plan, batch, table, rows, watermark) %}
    {% set was_reshaped = plan.facts.prior.absences or plan.facts.prior.missing_columns %}
    {% set columns = watermark %}
    {% if plan.spec.refresh and plan.same_code and not was_reshaped %}
        {% set columns = dbt_ingest.shared_columns(plan, table.columns, dbt_ingest.ids_of(plan.compared)) or columns %}
    {% endif %}
    {% set partition = dbt_ingest.shared_columns(plan, table.columns, dbt_ingest.ids_of(plan.roles.partition)) %}
    {% set needed = columns + dbt_ingest.other_columns(partition, columns) %}
    {% set stored -%}
        select {{ dbt_ingest.columns_sql(columns) }}
        from (select {{ dbt_ingest.converted_sql(table.columns, needed) }} from {{ rows }}) as __target
        {%- if partition %}
        {%- set redelivered = dbt_ingest.redelivered_partitions_sql(plan, batch, table, partition, watermark) %}
        where not {{ dbt_ingest.has_match_sql(partition, '__target', redelivered) }}
        {%- endif %}
    {%- endset %}

    {% set hint = '' %}
    {% if columns != watermark %}
        {% set hint = 'A column that differs at each read, such as a load time, belongs in ignore_changes.' %}
    {% endif %}
    {% set count = dbt_ingest.count_vanished(plan, batch, stored, columns) %}
    {% do dbt_ingest.guard_purged_rows(plan, count, 'that the source no longer has as they were stored', hint) %}
{% endmacro %}


{# The partitions that any load would replace: the source has newer rows in them, and not too few. #}
{% macro redelivered_partitions_sql(plan, batch, table, partition, watermark) -%}
    {% set columns = partition + dbt_ingest.other_columns(watermark, partition) -%}
    {% set arrival = dbt_ingest.terms(watermark)[0] -%}
    (
        select {{ dbt_ingest.columns_sql(partition) }}
        from (
            select {{ dbt_ingest.converted_sql(table.columns, columns) }}, 1 as __ingest_was, 0 as __ingest_is
            from {{ dbt_ingest.stored_rows_sql(table) }}
            union all
            select {{ dbt_ingest.converted_sql(plan.batch_columns, columns) }}, 0, 1
            from {{ batch.accepted }} as __accepted
        ) as __sides
        group by {{ dbt_ingest.columns_sql(partition) }}
        having max(case when __ingest_is = 1 then {{ arrival }} end)
                > max(case when __ingest_was = 1 then {{ arrival }} end)
            and sum(__ingest_is) >= sum(__ingest_was) * (1 - {{ dbt_ingest.shrink_limit(plan.spec) }})
    )
{%- endmacro %}
