{#
    What a keyed model has stored, in a form that compares with the `source`, a FROM item of classified rows.

    rows        a FROM item of the stored versions, each with its `__ingest_kind`
    source      one of the source's, in the same form
    columns     those that both have
    identity    the key and the version
    order       the column by which a source is purged, oldest first
    logged      every version is stored, and not only the last of each key
    unread      a FROM item of the stored rows that are not among `rows`, as the source lacks their extract; or none
#}
{% macro stored_versions(plan, source) %}
    {% if plan.spec.settings.snapshot_by %}
        {% set stored = dbt_ingest.extract_versions_to_compare(plan, source) %}
    {% elif dbt_ingest.has_event_log(plan) and plan.facts.prior.logged %}
        {% set stored = dbt_ingest.events_to_compare(plan, source) %}
    {% else %}
        {% set stored = dbt_ingest.last_versions_to_compare(plan, source) %}
    {% endif %}
    {% set identity = plan.key + dbt_ingest.other_columns(plan.version, plan.key) %}
    {% do return(dict({'identity': identity, 'order': dbt_ingest.purge_order(plan), 'unread': none}, **stored)) %}
{% endmacro %}


{% macro purge_order(plan) %}
    {% if plan.watermark and not plan.spec.settings.snapshot_by %}
        {% do return(plan.watermark) %}
    {% endif %}
    {% do return(plan.version[0]) %}
{% endmacro %}


{% macro last_versions_to_compare(plan, source) %}
    {% set kinds = dbt_ingest.event_kinds() %}
    {% set tombstones = dbt_ingest.open_tombstones(plan) %}
    {% set rows -%}
        (
            select {{ dbt_ingest.aligned_sql(plan.columns, plan.batch_columns) }}, {{ kinds.insert }} as __ingest_kind
            from {{ plan.target_rows }} as __target
            union all
            select {{ dbt_ingest.converted_sql(tombstones.data, plan.batch_columns) }}, {{ kinds.delete }}
            from {{ dbt_ingest.marked_sql(tombstones, 'delete') }} as __tombstone
        )
    {%- endset %}
    {% set versions -%}
        (
            select
                {{ dbt_ingest.columns_sql(plan.batch_columns) }},
                case when {{ dbt_ingest.is_upsert_sql() }} then {{ kinds.insert }} else __ingest_kind end
                    as __ingest_kind
            from (select * from {{ source }} as __source where {{ dbt_ingest.is_keyed_sql() }}) as __source
        )
    {%- endset %}
    {% do return({'rows': rows, 'source': versions, 'columns': plan.batch_columns, 'logged': false}) %}
{% endmacro %}


{% macro events_to_compare(plan, source) %}
    {% set log = dbt_ingest.event_log_table(plan) %}
    {% set batch = dbt_ingest.new_batch({'accepted': source}) %}
    {% set sides = [] %}
    {% for events in [log.known, dbt_ingest.fresh_events_sql(plan, batch, log)] %}
        {% set keyed -%}
            (
                select {{ dbt_ingest.columns_sql(log.data) }}, _ingest_kind as __ingest_kind
                from {{ events }} as __events
                where {{ dbt_ingest.is_keyed_sql('_ingest_kind') }}
            )
        {%- endset %}
        {% do sides.append(keyed) %}
    {% endfor %}
    {% do return({'rows': sides[0], 'source': sides[1], 'columns': log.data, 'logged': true}) %}
{% endmacro %}


{# The log has a row only where it changes, so it is repeated for each extract that the source still has. #}
{% macro extract_versions_to_compare(plan, source) %}
    {% set kinds = dbt_ingest.extract_kinds() %}
    {% set log = dbt_ingest.extract_log_table(plan) %}
    {% set extract = plan.version[0] %}
    {% set is_in_source = dbt_ingest.has_match_sql([dict(extract, filled=true)], '__target', source) %}
    {% set rows -%}
        (
            select
                {{ dbt_ingest.columns_sql(dbt_ingest.other_columns(log.data, plan.version), 'spans') }},
                extracts.{{ extract.quoted }},
                {{ dbt_ingest.event_kinds().insert }} as __ingest_kind
            from {{ dbt_ingest.spans_sql(plan.key, extract, dbt_ingest.without_markers_sql(log.known)) }} as spans
            cross join (
                select {{ extract.quoted }} from {{ log.known }} as __target
                where _ingest_kind = {{ kinds.marker }}
                    and coalesce(_ingest_checksum, '') not in ('rejected', 'taken over')
                    and {{ is_in_source }}
            ) as extracts
            where {{ dbt_ingest.has_values_sql() }}
                and {{ dbt_ingest.within_span_sql(extract, 'extracts.' ~ extract.quoted) }}
        )
    {%- endset %}
    {% set versions -%}
        (
            select {{ dbt_ingest.columns_sql(log.data) }}, {{ dbt_ingest.event_kinds().insert }} as __ingest_kind
            from {{ source }} as __source
        )
    {%- endset %}
    {% set unread -%}
        (select * from {{ log.known }} as __target where {{ dbt_ingest.has_values_sql() }} and not {{ is_in_source }})
    {%- endset %}
    {% do return({'rows': rows, 'source': versions, 'columns': log.data, 'logged': true, 'unread': unread}) %}
{% endmacro %}


{#
    The classified `source` with the stored values of `columns`, in those of its rows (`__source`) that are stored and
    meet `condition`. `filter` may ask whether the row was `__target.__ingest_found`.
#}
{% macro with_stored_values_sql(plan, source, stored, columns, condition='true', filter='true') -%}
    {% set kept = dbt_ingest.same_columns(plan.batch_columns, dbt_ingest.same_columns(columns, stored.columns)) -%}
    (
        select {{ dbt_ingest.merged_columns_sql(plan.batch_columns, dbt_ingest.other_columns(kept, stored.identity)) }}
        from {{ source }} as __source
        left join (
            select *, true as __ingest_found from {{ stored.rows }} as __target where {{ dbt_ingest.is_upsert_sql() }}
        ) as __target
            on {{ dbt_ingest.match_sql(stored.identity, '__source', '__target') }}
            {%- if stored.logged and plan.operation %}
            and __source.__ingest_kind = __target.__ingest_kind
            {%- endif %}
            and {{ condition }}
        where {{ filter }}
    )
{%- endmacro %}
