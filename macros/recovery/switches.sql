{#
    A model that becomes a full_load or a replicate shows only what its source has now. A table that our loads have
    added to over time may be the only copy of rows that the source has purged. `batch` is that of the first version.
#}
{% macro guard_switched_table(plan, batch) %}
    {% set table = plan.facts.sides.get('') %}
    {% set accumulates = plan.facts.cursor.state.materialization in ('incremental_load', 'cdc_merge', 'file_load') %}
    {% if not (plan.adopted and table and accumulates and dbt_ingest.holds_own_history(plan)) %}
        {% do return(none) %}
    {% endif %}
    {% set lost = dbt_ingest.count_purged_rows(plan, dict(batch, relation=batch.relation or plan.candidate), table) %}
    {% if lost %}
        {% set problem -%}
            as a {{ plan.spec.materialization }}, the model would lose {{ dbt_ingest.counted(lost, 'row') }} of its
            table that the source does not show that it still has.
        {%- endset %}
        {% set fix = 'Restore them in the source, or set the materialization back.' %}
        {% do dbt_ingest.guard(plan.spec, 'discards_rows', problem, fix) %}
    {% endif %}
{% endmacro %}


{# Rows are told apart by as much of their stored key and version as the model still selects, or else by value. #}
{% macro count_purged_rows(plan, batch, table) %}
    {% set rows = dbt_ingest.stored_rows_sql(table) %}
    {% set identity = dbt_ingest.stored_identity(plan) %}
    {% set key = dbt_ingest.shared_columns(plan, table.columns, identity.key) %}
    {% set version = dbt_ingest.shared_columns(plan, table.columns, identity.version) %}
    {% if '_valid_to' in dbt_ingest.ids_of(table.columns) %}
        {% do return(dbt_ingest.count_missing(plan, batch, table, rows, identity.key + identity.version)) %}
    {% elif key and version %}
        {% do return(dbt_ingest.count_outdated(plan, batch, table, rows, key, version)) %}
    {% elif key %}
        {% do return(dbt_ingest.count_unmatched(plan, batch, rows, table.columns, key)) %}
    {% endif %}

    {% set selected = dbt_ingest.same_columns(table.columns, plan.batch_columns) %}
    {% set compared = dbt_ingest.ids_of(dbt_ingest.other_columns(selected, plan.uncompared)) %}
    {% set columns = version or dbt_ingest.shared_columns(plan, table.columns, compared) %}
    {% if not columns %}
        {% do return(dbt_ingest.count_rows(rows)) %}
    {% endif %}
    {% set stored -%}
        select {{ dbt_ingest.converted_sql(table.columns, columns) }} from {{ rows }}
    {%- endset %}
    {% do return(dbt_ingest.count_vanished(plan, batch, stored, columns)) %}
{% endmacro %}
