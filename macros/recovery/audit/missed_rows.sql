{#
    Those of the source's classified `rows`, all in the window `span`, that no load has taken. Only keys and versions
    are compared. Other values may rightly differ from the stored ones, as when a joined table has changed.
#}
{% macro missed_rows_sql(plan, rows, span) %}
    {% if dbt_ingest.has_event_log(plan) %}
        {% do return(dbt_ingest.unlogged_events_sql(plan, rows)) %}
    {% elif plan.operation %}
        {% do return(dbt_ingest.missed_events_sql(plan, rows)) %}
    {% elif plan.key %}
        {% do return(dbt_ingest.missed_versions_sql(plan, rows)) %}
    {% endif %}
    {% do return(dbt_ingest.outnumbering_rows_sql(plan, rows, span)) %}
{% endmacro %}


{# incremental_load: the rows that are newer than the stored row and the tombstone of their key. #}
{% macro missed_versions_sql(plan, rows) -%}
    {% set deletes = dbt_ingest.marked_sql(dbt_ingest.applied_tombstones(plan), 'delete') -%}
    select * from {{ rows }} as __source
    where {{ dbt_ingest.not_quarantined_sql(plan) }}
        {%- for known in [plan.target_rows, deletes] %}
        and not exists (
            select 1 from {{ known }} as __target
            where {{ dbt_ingest.same_key_sql(plan) }}
                and {{ dbt_ingest.dated_sql(plan, '__target') }}
                and {{ dbt_ingest.terms(plan.version, '__target')[0] }}
                    >= {{ dbt_ingest.terms(plan.version, '__source')[0] }}
        )
        {%- endfor %}
{%- endmacro %}


{# cdc_merge: the events that come after the stored row, the tombstone, the last truncate and the expired deletes. #}
{% macro missed_events_sql(plan, rows) -%}
    {% set tombstones = dbt_ingest.applied_tombstones(plan) -%}
    {% set sequence = dbt_ingest.terms(plan.version, '__source') -%}
    {% set is_delete = dbt_ingest.is_delete_sql('__source.__ingest_kind') -%}
    {% set is_keyed = dbt_ingest.is_keyed_sql('__source.__ingest_kind') -%}
    {% set has_sequence -%}
        {% for term in sequence %}{{ term }} is not null and {% endfor %}true
    {%- endset -%}
    select * from {{ rows }} as __source
    where {{ dbt_ingest.not_quarantined_sql(plan) }}
        and not exists (
            select 1 from {{ plan.target_rows }} as __target
            where {{ dbt_ingest.same_key_sql(plan) }}
                and {{ has_sequence }}
                {#- A delete wins over an update of its own sequence. #}
                and not {{ dbt_ingest.after_sql(plan.version, '__source', '__target', 'ordered', is_delete) }}
        )
        and not exists (
            select 1 from {{ dbt_ingest.marked_sql(tombstones, 'delete') }} as __target
            where {{ dbt_ingest.same_key_sql(plan) }}
                and {{ has_sequence }}
                and not {{ dbt_ingest.after_sql(plan.version, '__source', '__target') }}
        )
        {%- if 'truncate' in tombstones.markers %}
        {%- set truncate = dbt_ingest.greatest_terms(plan.version, dbt_ingest.marked_sql(tombstones, 'truncate')) %}
        and (not ({{ has_sequence }}) or {{ dbt_ingest.greater_sql(sequence, truncate, is_keyed) }})
        {%- endif %}
        {%- if dbt_ingest.tombstones_expire(plan) %}
        {%- set horizon = dbt_ingest.greatest_terms(plan.version, dbt_ingest.marked_sql(tombstones, 'horizon')) %}
        and (
            {{ dbt_ingest.greater_sql(sequence, horizon) }}
            or {{ dbt_ingest.has_match_sql(plan.key, '__source', plan.target_rows) }}
        )
        {%- endif %}
{%- endmacro %}


{# Tombstones are written before the table, so those of an unfinished load may not have taken effect. #}
{% macro applied_tombstones(plan) %}
    {% set tombstones = dbt_ingest.open_tombstones(plan) %}
    {% if not plan.facts.prior.late_since %}
        {% do return(tombstones) %}
    {% endif %}
    {% set applied -%}
        (
            select * from {{ tombstones.rows }} as __tombstones
            where _ingest_marker = 'horizon'
                or _ingest_buried_at < {{ dbt_ingest.time_literal(plan.facts.prior.late_since) }}
        )
    {%- endset %}
    {% do return(dict(tombstones, rows=applied)) %}
{% endmacro %}


{# A key of one column is never NULL in the table, so plain equality serves and can use an index. #}
{% macro same_key_sql(plan) %}
    {% set key = plan.key %}
    {% if key | length == 1 %}
        {% set key = [dict(key[0], filled=true)] %}
    {% endif %}
    {% do return(dbt_ingest.match_sql(key, '__source', '__target')) %}
{% endmacro %}


{# The quarantine keeps the first delivery of a row, so a later one is known by its values. #}
{% macro not_quarantined_sql(plan) -%}
    {% if plan.facts.quarantined -%}
        {% set quarantine = dbt_ingest.open_quarantine(plan) -%}
        {% set delivery = dbt_ingest.same_columns(quarantine.data, plan.key + plan.version + plan.arrival) -%}
        not {{ dbt_ingest.has_match_sql(delivery, '__source', quarantine.rows) }}
        and not exists (
            select 1 from {{ quarantine.rows }} as __rejected
            where {{ dbt_ingest.match_sql(quarantine.compared, '__source', '__rejected', 'exact') }}
        )
    {%- else -%}
        true
    {%- endif %}
{%- endmacro %}
