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
    {% set rows = dbt_ingest.rows_of(log) ~ ' as __stored where _ingest_kind ' %}
    {% set lost = dbt_ingest.count_missing(plan, batch, log, rows ~ '< 4', identity.key + identity.version)
        + dbt_ingest.count_missing(plan, batch, log, rows ~ '= 4', identity.version) %}
    {% if lost %}
        {% do dbt_ingest.guard(plan.spec, 'UNNAMED', 'this load would discard %s, and the source does not show that it still has %s'
            ' stored there.' % (log.relation, dbt_ingest.counted(lost, 'event')), dbt_ingest.discard_advice()) %}
    {% endif %}
{% endmacro %}


{% macro guard_discarded_tombstones(plan, batch) %}
    {% set table = plan.facts.sides.get('__tombstones') %}
    {% if not (table and dbt_ingest.holds_own_history(plan)) %}
        {% do return(none) %}
    {% endif %}
    {% set identity = dbt_ingest.stored_identity(plan) %}
    {% set rows = dbt_ingest.rows_of(table) ~ ' as __stored where _ingest_marker ' %}
    {# No source has the other markers, which stand for deletes that expired and for corrections. #}
    {% set lost = dbt_ingest.count_outdated(plan, batch, table, rows ~ "= 'delete'", identity)
        + dbt_ingest.count_missing(plan, batch, table, rows ~ "= 'truncate'", identity.version)
        + dbt_ingest.count_rows(rows ~ "not in ('delete', 'truncate')") %}
    {% if lost %}
        {% do dbt_ingest.guard(plan.spec, 'UNNAMED', 'this load would discard %s, and the source does not show that it still has %s'
            ' stored there, so a deleted row could come back.' % (table.relation, dbt_ingest.counted(lost, 'delete')),
            dbt_ingest.discard_advice()) %}
    {% endif %}
{% endmacro %}


{% macro discard_advice() -%}
    Restore them in the source, or set the key, the order and the materialization back.
{%- endmacro %}


{# Not so those of a trial, those that a clone replaces, or those of a first load that was cut short. #}
{% macro holds_own_history(plan) %}
    {% set state = plan.facts.cursor.state %}
    {% set unfinished = state and state.identity is not defined and not state.versions %}
    {% do return(not (state.provisional or plan.facts.origin or unfinished)) %}
{% endmacro %}


{# The names of the `key` and the `version` under which rows were stored. #}
{% macro stored_identity(plan) %}
    {% set identity = plan.facts.prior.identity or plan.facts.cursor.state.identity or plan.roles.identity %}
    {% do return({
        'key': identity.unique_key or [],
        'version': identity.snapshot_by or identity.sequence_by or identity.watermark or []
    }) %}
{% endmacro %}


{# How many `rows` of a stored table have no equal in the batch on the named columns. All, if a side lacks one. #}
{% macro count_missing(plan, batch, table, rows, names) %}
    {% set shared = dbt_ingest.shared_columns(plan, table.columns, names | unique | list) %}
    {% if not shared %}
        {% do return(dbt_ingest.count_rows(rows)) %}
    {% endif %}
    {% do return(dbt_ingest.count_unmatched(plan, batch, rows, table.columns, shared)) %}
{% endmacro %}


{# How many `rows` of a stored table are newer than all that the batch has of their key. All, if that is unknown. #}
{% macro count_outdated(plan, batch, table, rows, identity) %}
    {% set key = dbt_ingest.shared_columns(plan, table.columns, identity.key) %}
    {% set version = dbt_ingest.shared_columns(plan, table.columns, identity.version) %}
    {% if not (key and version) %}
        {% do return(dbt_ingest.count_rows(rows)) %}
    {% endif %}
    {% set columns = key + dbt_ingest.other_columns(version, key) %}
    {% set outdated -%}
        (select {{ dbt_ingest.converted_sql(table.columns, columns) }} from {{ rows }}) as __target
        where not exists (
            select 1
            from (select {{ dbt_ingest.converted_sql(plan.batch_columns, columns) }} from {{ batch.relation }}) as __source
            where {{ dbt_ingest.match_sql(key, '__source', '__target') }}
                and not {{ dbt_ingest.after_sql(version, '__target', '__source') }}
        )
    {%- endset %}
    {% do return(dbt_ingest.count_rows(outdated)) %}
{% endmacro %}


{# Under a new key or order, a stored row cannot compete with the source's, so the source must not be behind it. #}
{% macro guard_rekeyed_rows(plan, batch) %}
    {% set identity = dbt_ingest.stored_identity(plan) %}
    {% set stored, rows = plan.facts.stored, dbt_ingest.rows_of(plan.facts.stored) ~ ' as __stored' %}
    {% set key = identity.key or dbt_ingest.ids_of(plan.key) %}
    {% if plan.spec.settings.detect_deletes
        or not dbt_ingest.shared_columns(plan, stored.columns, key + identity.version) %}
        {% do return(none) %}
    {% endif %}
    {% set lost = dbt_ingest.count_outdated(plan, batch, stored, rows, dict(identity, key=key)) %}
    {% if lost %}
        {% do dbt_ingest.guard(plan.spec, 'UNNAMED', 'the source has only an older version of %s, which a new key or order would'
            ' go back to.' % dbt_ingest.counted(lost, 'stored row'), dbt_ingest.discard_advice()) %}
    {% endif %}
{% endmacro %}
