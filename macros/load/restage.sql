{# Another batch in place of the first, whose watermark it keeps: a second read may see some newer rows only. #}
{% macro restage(plan, batch, name, sql) %}
    {% set recounted = dbt_ingest.count_batch(plan, dbt_ingest.create_scratch(plan.spec, name, sql)) %}
    {% set renewed = [
        'relation', 'accepted', 'beyond', 'key', 'judged',
        'read', 'rejected', 'broken', 'repeats', 'truncates', 'patches', 'partial', 'key_changes', 'undated', 'future'
    ] %}
    {% do return(dict(batch, **dbt_ingest.only_keys(recounted, renewed))) %}
{% endmacro %}


{#
    Reads the window again, and with it the rows that match further `wanted` (columns, rows) pairs, which add to
    those of earlier calls. These are joins, as PostgreSQL would run an EXISTS under an OR once for each row.
#}
{% macro restage_with(plan, batch, name, wanted) %}
    {% set wanted = batch.wanted + wanted %}
    {% set sql -%}
        select model_rows.*
        from {{ dbt_ingest.bracketed(dbt_ingest.windowed_model_sql(plan.facts.sql, {})) }} as model_rows
        {%- for columns, rows in wanted %}
        {%- set named = dbt_ingest.as_named(columns, plan.facts.model_columns) %}
        left join (
            select {{ dbt_ingest.converted_sql(columns, named) }}, true as __ingest_found
            from ({{ dbt_ingest.distinct_keys_sql(columns, rows ~ ' as __wanted') }}) as __wanted
        ) as wanted_{{ loop.index }} on {{ dbt_ingest.match_sql(named, 'wanted_' ~ loop.index, 'model_rows') }}
        {%- endfor %}
        where {{ dbt_ingest.model_window_sql(plan, batch.window) }}
            {%- for _ in wanted %} or wanted_{{ loop.index }}.__ingest_found{% endfor %}
    {%- endset %}
    {% set rows = dbt_ingest.classified_sql(plan, sql, plan.facts.model_columns) %}
    {% do return(dict(dbt_ingest.restage(plan, batch, name, rows), wanted=wanted)) %}
{% endmacro %}


{# Adds the stored rows (alias `__target`) that meet `condition` to the batch, to compete with the source's. #}
{% macro carry_over(plan, batch, columns, condition) %}
    {% set stored -%}
        select {{ dbt_ingest.columns_sql(plan.batch_columns) }}
        from {{ dbt_ingest.stored_kinds_sql(plan, columns) }} as __target
        where {{ condition }}
    {%- endset %}
    {% set rows -%}
        select * from {{ batch.relation }}
        union all
        {{ dbt_ingest.classified_sql(plan, stored, plan.batch_columns, carried=1) }}
    {%- endset %}
    {% do return(dbt_ingest.restage(plan, batch, 'carried', rows)) %}
{% endmacro %}


{# The stored rows as the batch would have them, with their kind. `columns` are those of the table to read. #}
{% macro stored_kinds_sql(plan, columns) -%}
    (
        select *, {{ plan.roles.kind_sql }} as __ingest_kind
        from (
            select {{ dbt_ingest.converted_sql(columns, plan.batch_columns) }}
            from {{ dbt_ingest.rows_of(plan.facts.stored) }} as __stored
        ) as model_rows
    )
{%- endmacro %}
