{#
    A new key, order or materialization cannot use the stored tombstones and events. They may go only if the source
    can give them again, as they are otherwise the only record of a delete or of an earlier version.
#}
{% macro guard_discarded_events(plan, batch) %}
    {% set log = plan.facts.sides.get('__events') %}
    {% if not (log and dbt_ingest.holds_own_history(plan)) %}
        {% do return(none) %}
    {% endif %}
    {% set identity = dbt_ingest.stored_identity(plan) %}
    {% set changes = dbt_ingest.stored_rows_sql(log, dbt_ingest.is_keyed_sql('_ingest_kind')) %}
    {% set truncates = dbt_ingest.stored_rows_sql(log, dbt_ingest.is_truncate_sql('_ingest_kind')) %}
    {% set lost_changes = dbt_ingest.count_missing(plan, batch, log, changes, identity.key + identity.version) %}
    {% set lost = lost_changes + dbt_ingest.count_missing(plan, batch, log, truncates, identity.version) %}
    {% if lost %}
        {% set problem -%}
            this load would discard {{ log.relation }}, and the source does not show that it still has
            {{ dbt_ingest.counted(lost, 'event') }} stored there.
        {%- endset %}
        {% do dbt_ingest.guard(plan.spec, 'discards_events', problem, dbt_ingest.discard_advice()) %}
    {% endif %}
{% endmacro %}


{% macro guard_discarded_tombstones(plan, batch) %}
    {% set table = plan.facts.sides.get('__tombstones') %}
    {% if not (table and dbt_ingest.holds_own_history(plan)) %}
        {% do return(none) %}
    {% endif %}
    {% set identity = dbt_ingest.stored_identity(plan) %}
    {% set truncates = dbt_ingest.stored_rows_sql(table, "_ingest_marker = 'truncate'") %}
    {# No source has the other markers, which stand for deletes that expired and for corrections. #}
    {% set others = dbt_ingest.stored_rows_sql(table, "_ingest_marker not in ('delete', 'truncate')") %}
    {% set lost = dbt_ingest.count_lost_deletes(plan, batch, table, identity)
        + dbt_ingest.count_missing(plan, batch, table, truncates, identity.version)
        + dbt_ingest.count_rows(others) %}
    {% if lost %}
        {% set problem -%}
            this load would discard {{ table.relation }}, and the source does not show that it still has
            {{ dbt_ingest.counted(lost, 'delete') }} stored there, so a deleted row could come back.
        {%- endset %}
        {% do dbt_ingest.guard(plan.spec, 'discards_tombstones', problem, dbt_ingest.discard_advice()) %}
    {% endif %}
{% endmacro %}


{% macro count_lost_deletes(plan, batch, tombstones, identity) %}
    {% set deletes = dbt_ingest.stored_rows_sql(tombstones, "_ingest_marker = 'delete'") %}
    {% set key = dbt_ingest.shared_columns(plan, tombstones.columns, identity.key) %}
    {% set version = dbt_ingest.shared_columns(plan, tombstones.columns, identity.version) %}
    {% if key and version %}
        {% do return(dbt_ingest.count_outdated(plan, batch, tombstones, deletes, key, version)) %}
    {% elif key and plan.version %}
        {% do return(dbt_ingest.count_rows(dbt_ingest.undeleted_keys_sql(plan, batch, tombstones, deletes, key))) %}
    {% endif %}
    {% do return(dbt_ingest.count_rows(deletes)) %}
{% endmacro %}


{#
    The model has lost the column that ordered the tombstones, so only the outcome can be compared: a key that is
    deleted now must end in a delete under the new order too. The tombstone of a key that has a row again is spent.
#}
{% macro undeleted_keys_sql(plan, batch, tombstones, deletes, key) -%}
    {% set stored = plan.facts.stored -%}
    {% set columns = key + dbt_ingest.other_columns(plan.version, key) -%}
    {% set events -%}
        (
            select {{ dbt_ingest.converted_sql(plan.batch_columns, columns) }}, __ingest_kind
            from {{ batch.accepted }} as __accepted
        ) as __events
    {%- endset -%}
    {% set newest = dbt_ingest.first_rows_sql(
        dbt_ingest.columns_sql(columns) ~ ', __ingest_kind',
        events,
        dbt_ingest.terms(key, none, 'keyed'),
        dbt_ingest.descending_sql(dbt_ingest.terms(plan.version) + ['__ingest_kind'])
    ) -%}
    {% set accounted_for -%}
        (
            select {{ dbt_ingest.columns_sql(key) }} from ({{ newest }}) as __newest
            where {{ dbt_ingest.is_delete_sql() }}
            {%- if stored.columns and not plan.facts.foreign %}
            union all
            select {{ dbt_ingest.converted_sql(stored.columns, key) }} from {{ dbt_ingest.stored_rows_sql(stored) }}
            {%- endif %}
        )
    {%- endset -%}
    (select {{ dbt_ingest.converted_sql(tombstones.columns, key) }} from {{ deletes }}) as __target
    where not {{ dbt_ingest.has_match_sql(key, '__target', accounted_for) }}
{%- endmacro %}


{# Under a new key or order, a stored row cannot compete with the source's, so the source must not be behind it. #}
{% macro guard_rekeyed_rows(plan, batch) %}
    {% set stored = plan.facts.stored %}
    {% set identity = dbt_ingest.stored_identity(plan) %}
    {% set key = dbt_ingest.shared_columns(plan, stored.columns, identity.key or dbt_ingest.ids_of(plan.key)) %}
    {% set version = dbt_ingest.shared_columns(plan, stored.columns, identity.version) %}
    {% if plan.spec.settings.detect_deletes or not (key and version) %}
        {% do return(none) %}
    {% endif %}
    {% set lost = dbt_ingest.count_outdated(plan, batch, stored, dbt_ingest.stored_rows_sql(stored), key, version) %}
    {% if lost %}
        {% set problem -%}
            the source has only an older version of {{ dbt_ingest.counted(lost, 'stored row') }}, which a new key or
            order would go back to.
        {%- endset %}
        {% do dbt_ingest.guard(plan.spec, 'discards_newer_rows', problem, dbt_ingest.discard_advice()) %}
    {% endif %}
{% endmacro %}


{% macro discard_advice() -%}
    Restore them in the source, or set the key, the order and the materialization back.
{%- endmacro %}


{# False for what a trial left, what a clone replaces, and what a first load left that was cut short. #}
{% macro holds_own_history(plan) %}
    {% set state = plan.facts.cursor.state %}
    {% set is_unfinished = state and 'identity' not in state and not state.versions %}
    {% do return(not (state.provisional or plan.facts.origin or is_unfinished)) %}
{% endmacro %}
