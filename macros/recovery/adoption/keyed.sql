{#
    A table that we did not write may repeat keys or hold delete events. The rows of those irregular keys are
    deleted, and pass through the rules with the batch.
#}
{% macro adopt_keyed(plan, batch) %}
    {% set keys = dbt_ingest.irregular_keys(plan) %}
    {% if not keys %}
        {% do return(batch) %}
    {% endif %}
    {% set is_irregular = dbt_ingest.has_match_sql(plan.key, '__target', keys) %}
    {% set competes -%}
        {{ is_irregular }} and not {{ batch.void or 'false' }}
    {%- endset %}
    {% set rows -%}
        {{ plan.target_rows }} as __target where {{ is_irregular }}
    {%- endset %}
    {% set batch = dbt_ingest.carry_over(plan, batch, plan.readable, competes) %}
    {% set batch = dict(batch, irregular_keys=keys, irregular_rows=dbt_ingest.count_rows(rows)) %}
    {% if plan.kept %}
        {% do return(dict(batch, accepted=dbt_ingest.with_kept_values_sql(plan, batch, rows))) %}
    {% endif %}
    {% do return(batch) %}
{% endmacro %}


{# A scratch table of the keys whose stored rows cannot stay as they are, or none. Stops if rows would be lost. #}
{% macro irregular_keys(plan) %}
    {% do dbt_ingest.require_stored_key(plan) %}
    {% set stored = dbt_ingest.stored_kinds_sql(plan, plan.readable) %}
    {% set found -%}
        (
            {{ dbt_ingest.repeated_keys_sql(plan.key, stored ~ ' as __target') }}
            union all
            select {{ dbt_ingest.columns_sql(plan.key) }} from {{ stored }} as __target
            where not ({{ dbt_ingest.is_upsert_sql() }})
        ) as __irregular
    {%- endset %}
    {% set keys = dbt_ingest.create_scratch(plan.spec, 'irregular', dbt_ingest.distinct_keys_sql(plan.key, found)) %}
    {% set count = dbt_ingest.count_rows(keys) %}
    {% if not count %}
        {% do return(none) %}
    {% endif %}

    {% do dbt_ingest.require_stored_order(plan, count) %}
    {% do dbt_ingest.guard_new_defaults(plan, dbt_ingest.counted(count, 'key')) %}
    {% set rows -%}
        select {{ dbt_ingest.columns_sql(plan.batch_columns) }} from {{ stored }} as __target
        where {{ dbt_ingest.has_match_sql(plan.key, '__target', keys) }}
    {%- endset %}
    {% do dbt_ingest.guard_merged_rows(plan, dbt_ingest.classified_sql(plan, rows, plan.batch_columns)) %}
    {% do return(keys) %}
{% endmacro %}


{# The accepted rows, those of irregular keys with the `kept` values of the newest of their `stored` rows. #}
{% macro with_kept_values_sql(plan, batch, stored) -%}
    {% set newest = dbt_ingest.first_rows_sql(
        dbt_ingest.columns_sql(plan.key + plan.kept) ~ ', true as __ingest_found',
        stored,
        dbt_ingest.terms(plan.key, none, 'keyed'),
        dbt_ingest.descending_sql(dbt_ingest.terms(plan.version))
    ) -%}
    (
        select {{ dbt_ingest.merged_columns_sql(plan.batch_columns, plan.kept) }}, __ingest_kind, __ingest_carried
        from {{ batch.accepted }} as __source
        left join ({{ newest }}) as __target on {{ dbt_ingest.match_sql(plan.key, '__source', '__target') }}
    )
{%- endmacro %}


{# The stored rows without those of irregular keys. #}
{% macro regular_rows_sql(plan, batch) -%}
    {% if batch.irregular_keys -%}
        (
            select * from {{ plan.target_rows }} as __target
            where not {{ dbt_ingest.has_match_sql(plan.key, '__target', batch.irregular_keys) }}
        )
    {%- else -%}
        {{ plan.target_rows }}
    {%- endif %}
{%- endmacro %}


{# An irregular key's rows are all deleted and its winner inserted. The result counts only the rows that it loses. #}
{% macro net_of_adoption(batch, changes) %}
    {% set rows -%}
        {{ changes.relation }} as __source
        where {{ dbt_ingest.has_match_sql(changes.key, '__source', batch.irregular_keys) }}
    {%- endset %}
    {% set conditions = {'inserted': "__ingest_action = 'insert'", 'deleted': "__ingest_action = 'delete'"} %}
    {% set irregular = dbt_ingest.fetch_tally(dbt_ingest.new_tally(rows, conditions)) %}
    {% set dropped = batch.irregular_rows - irregular.inserted %}
    {% do return(dict(
        changes,
        inserted=changes.inserted - irregular.inserted,
        deleted=changes.deleted - irregular.deleted + dropped
    )) %}
{% endmacro %}
