{# What stops the adoption of a table under a key. #}

{% macro require_stored_key(plan) %}
    {% set lacking = dbt_ingest.other_columns(plan.key, plan.facts.stored.columns) %}
    {% if lacking and plan.facts.stored.count %}
        {% set message -%}
            the existing table has no column "{{ lacking[0].name }}" for unique_key, so its rows cannot be adopted.
            Rebuild it with --full-refresh.
        {%- endset %}
        {% do dbt_ingest.fail(plan.spec.name, 'no_stored_key', message) %}
    {% endif %}
{% endmacro %}


{% macro require_stored_order(plan, key_count) %}
    {% set lacking = dbt_ingest.other_columns(plan.version + plan.operation, plan.facts.stored.columns) %}
    {% if lacking %}
        {% set message -%}
            the existing table repeats or deletes {{ dbt_ingest.counted(key_count, 'key') }} and has no column
            "{{ lacking[0].name }}" to order them by. If a key has several rows, remove unique_key and set replace_by.
            Otherwise rebuild it with --full-refresh.
        {%- endset %}
        {% do dbt_ingest.fail(plan.spec.name, 'no_stored_order', message) %}
    {% endif %}
{% endmacro %}


{#
    Exact repeats and delete events may go, and so may a version that a later one supersedes, if the table is a
    change feed or our own. Any other row of a key, and any that would be rejected, is a loss.
#}
{% macro guard_merged_rows(plan, classified) %}
    {% set has_versions = plan.operation or not plan.facts.foreign %}
    {% set key = dbt_ingest.key_list_sql(plan.key) %}
    {% set newest_first = dbt_ingest.descending_sql(dbt_ingest.terms(plan.version) + ['__ingest_kind']) %}
    {% set same_event = [key, '__ingest_kind', '__ingest_reasons'] %}
    {% if has_versions %}
        {% set same_event = same_event + dbt_ingest.terms(plan.version, none, 'keyed') %}
    {% endif %}
    {% set compared = dbt_ingest.other_columns(plan.columns, plan.key + plan.uncompared) %}
    {% set values = dbt_ingest.terms(compared, none, 'exact') %}
    {% set lost -%}
        (
            select
                __ingest_kind,
                __ingest_reasons,
                {%- if has_versions and not plan.roles.derived %}
                rank() over (partition by {{ key }} order by {{ newest_first }}) as __ingest_rank,
                {%- else %}
                1 as __ingest_rank,
                {%- endif %}
                row_number() over (
                    partition by {{ ([key, '__ingest_kind'] + values) | join(', ') }} order by 1
                ) as __ingest_copy,
                dense_rank() over (
                    partition by {{ same_event | unique | join(', ') }} order by {{ values | join(', ') or 1 }}
                ) as __ingest_variant
            from ({{ classified }}) as __classified
        ) as __places
        where __ingest_reasons is not null
            or {{ dbt_ingest.is_upsert_sql() }} and __ingest_rank = 1 and __ingest_copy = 1 and __ingest_variant > 1
    {%- endset %}
    {% do dbt_ingest.guard_lost_rows(plan, dbt_ingest.count_rows(lost)) %}
{% endmacro %}


{# A refresh does not read the old rows as events, so every further row of a key counts. #}
{% macro guard_refreshed_keys(plan) %}
    {% set columns = dbt_ingest.other_columns(plan.facts.stored.columns, plan.uncompared) %}
    {% if plan.operation or dbt_ingest.other_columns(plan.key + plan.version, columns) %}
        {% do return(none) %}
    {% endif %}
    {% set rows = dbt_ingest.stored_rows_sql(plan.facts.stored) %}
    {% set key = dbt_ingest.same_columns(columns, plan.key) %}
    {% set distinct_rows = dbt_ingest.count_groups(rows, dbt_ingest.terms(columns, none, 'exact')) %}
    {% set distinct_keys = dbt_ingest.count_groups(rows, dbt_ingest.terms(key, none, 'keyed')) %}
    {% do dbt_ingest.guard_lost_rows(plan, distinct_rows - distinct_keys) %}
{% endmacro %}


{% macro guard_lost_rows(plan, count) %}
    {% set fix -%}
        If a key has several rows, such as the lines of an order, use an incremental_load with replace_by in place of
        unique_key. If they differ only in a column such as a load time, list that in ignore_changes.
    {%- endset %}
    {% do dbt_ingest.guard_repeated_keys(plan, count, fix) %}
{% endmacro %}


{% macro guard_repeated_keys(plan, count, fix) %}
    {% if count %}
        {% set problem -%}
            the existing table has different rows for one {{ dbt_ingest.column_names(plan.key) }}, and keeping one for
            each key would drop {{ dbt_ingest.counted(count, 'row') }}.
        {%- endset %}
        {% do dbt_ingest.guard(plan.spec, 'repeated_keys', problem, fix) %}
    {% endif %}
{% endmacro %}


{# `keys` says in words which keys are written anew. #}
{% macro guard_new_defaults(plan, keys) %}
    {% set filled = dbt_ingest.other_columns(plan.traits.managed or [], plan.unwritten) %}
    {% if filled %}
        {% set problem -%}
            adopting the table writes the rows of {{ keys }} anew, and the engine would give them another
            {{ dbt_ingest.column_names(filled) }}.
        {%- endset %}
        {% set fix = 'Drop that default or identity first, so that the values are kept.' %}
        {% do dbt_ingest.guard(plan.spec, 'loses_defaults', problem, fix) %}
    {% endif %}
{% endmacro %}
