{#
    The events of a table with history: one where each version begins, one where it ends, and the mark of the last.
    The versions are read here, put in order in order.sql, and given dates that do not overlap in dates.sql.
#}
{% macro seed_history(plan, batch, log, table, readable, meta) %}
    {% do dbt_ingest.check_history_dates(plan, meta.dbt_valid_from) %}
    {% set sql = dbt_ingest.stored_versions_sql(plan, log, table, readable, meta) %}
    {% set stored = dbt_ingest.create_scratch(plan.spec, 'stored_versions', sql) %}
    {% if table.meta %}
        {% do dbt_ingest.guard_future_versions(plan, stored) %}
        {% do dbt_ingest.guard_finer_key(plan, stored) %}
    {% endif %}

    {% set ordered = dbt_ingest.ordered_versions(plan, batch, stored, readable) %}
    {% set versions = dbt_ingest.create_scratch(plan.spec, 'versions', dbt_ingest.dated_versions_sql(plan, ordered)) %}
    {% set events = dbt_ingest.create_scratch(plan.spec, 'seeded', dbt_ingest.version_edges_sql(plan, log, versions)) %}
    {% do dbt_ingest.guard_lost_versions(plan, log, versions, events) %}
    {% do dbt_ingest.warn_of_moved_versions(plan, versions) %}

    {% set seeded -%}
        (
            select * from {{ events }}
            union all
            {{ dbt_ingest.last_extract_sql(plan, log, events, 'taken over') }}
        )
    {%- endset %}
    {% do return(seeded) %}
{% endmacro %}


{#
    The table's versions without exact repeats, numbered within each key by their dates. `__ingest_deleted` marks
    a row that only records a delete, which has no length, and `__ingest_scd_id` is dbt's hash of its key and start.
#}
{% macro stored_versions_sql(plan, log, table, readable, meta) -%}
    {% set extract = plan.version[0] -%}
    {% set others = dbt_ingest.other_columns(log.data, plan.version) -%}
    {% set key = dbt_ingest.terms(plan.key, none, 'keyed') -%}
    {% set start = dbt_ingest.comparable_sql('__ingest_from', extract) -%}
    {% set stop = dbt_ingest.comparable_sql('__ingest_to', extract) -%}
    {% set content = [stop, '__ingest_deleted'] + dbt_ingest.terms(log.compared, none, 'exact') -%}
    {% set columns -%}
        {{ dbt_ingest.columns_sql(others) }}, __ingest_from, __ingest_to, __ingest_deleted, __ingest_scd_id
    {%- endset -%}
    {% set is_deleted %}lower({{ dbt_ingest.as_text_sql(meta.get('dbt_is_deleted')) }}) = 'true'{% endset -%}
    with __versions as (
        select
            {{ dbt_ingest.converted_sql(readable, others) }},
            cast({{ meta.dbt_valid_from.quoted }} as {{ extract.type }}) as __ingest_from,
            case
                when {{ is_deleted }} then cast({{ meta.dbt_valid_from.quoted }} as {{ extract.type }})
                else cast({{ dbt_ingest.version_end_sql(plan.spec, table, meta) }} as {{ extract.type }})
            end as __ingest_to,
            case when {{ is_deleted }} then 1 else 0 end as __ingest_deleted,
            {{ dbt_ingest.as_text_sql(meta.get('dbt_scd_id')) }} as __ingest_scd_id
        from {{ dbt_ingest.stored_rows_sql(table) }}
    )

    select
        *,
        row_number() over (
            partition by {{ key | join(', ') }}
            order by {{ start }} nulls first, {{ content | join(' nulls last, ') }} nulls last
        ) as __ingest_id
    from (
        {{ dbt_ingest.first_rows_sql(columns, '__versions', key + [start] + content, '__ingest_scd_id') }}
    ) as __distinct
{%- endmacro %}


{# NULL for dbt_valid_to_current: a time in the future, or the greatest number where no row is open otherwise. #}
{% macro version_end_sql(spec, table, meta) -%}
    {% set end = meta.dbt_valid_to -%}
    {% if not table.meta -%}
        {{ end.quoted }}
    {%- elif dbt_ingest.is_time(end) or end.family == 'text' -%}
        case when not {{ dbt_ingest.after_tomorrow_sql(spec, end) }} then {{ end.quoted }} end
    {%- else -%}
        case
            when count({{ end.quoted }}) over () < count(*) over () then {{ end.quoted }}
            when {{ end.quoted }} < max({{ end.quoted }}) over () then {{ end.quoted }}
        end
    {%- endif %}
{%- endmacro %}


{# One event for each key and date. Where one version ends as the next begins, that is the beginning. #}
{% macro version_edges_sql(plan, log, versions) -%}
    {% set data = dbt_ingest.columns_sql(log.data) -%}
    {% set end = dict(plan.version[0], quoted='__ingest_end') -%}
    {% set edges -%}
        (
            select {{ data }}, 2 as _ingest_kind, __ingest_order
            from {{ versions }}
            where __ingest_lasts = 1
            union all
            select {{ dbt_ingest.converted_sql(plan.key + [end], log.data) }}, 3, __ingest_order
            from {{ versions }}
            where __ingest_lasts = 1 and __ingest_end is not null
        ) as __edges
    {%- endset -%}
    {% set group = dbt_ingest.terms(plan.key + plan.version, none, 'keyed') -%}
    select *, {{ dbt_ingest.no_checksum_sql() }}
    from (
        {{ dbt_ingest.first_rows_sql(data ~ ', _ingest_kind', edges, group, '_ingest_kind, __ingest_order desc') }}
    ) as __first_edges
{%- endmacro %}
