{# The events of a table with history: one where each version begins, one where it ends, and the mark of the last. #}
{% macro seed_history(plan, batch, log, table, readable, meta) %}
    {% set extract = plan.version[0] %}
    {% set data = dbt_ingest.columns_sql(log.data) %}
    {% do dbt_ingest.check_history_dates(plan, meta.dbt_valid_from) %}
    {% set stored = dbt_ingest.create_scratch(plan.spec, 'stored_versions',
        dbt_ingest.stored_versions_sql(plan, log, table, readable, meta)) %}
    {% if table.meta %}
        {% do dbt_ingest.guard_snapshot_versions(plan, stored) %}
    {% endif %}
    {% set ordered = dbt_ingest.ordered_versions(plan, batch, stored, readable) %}
    {% set versions = dbt_ingest.create_scratch(plan.spec, 'versions', dbt_ingest.dated_versions_sql(plan, ordered)) %}

    {% set edges -%}
        (
            select {{ data }}, 2 as _ingest_kind, __ingest_order from {{ versions }} where __ingest_lasts = 1
            union all
            select
                {{ dbt_ingest.converted_sql(plan.key + [dict(extract, quoted='__ingest_end')], log.data) }},
                3, __ingest_order
            from {{ versions }} where __ingest_lasts = 1 and __ingest_end is not null
        ) as __edges
    {%- endset %}
    {% set sql -%}
        select *, {{ dbt_ingest.as_text_sql(none) }} as _ingest_checksum
        from ({{ dbt_ingest.first_rows_sql(data ~ ', _ingest_kind', edges,
            dbt_ingest.terms(plan.key + plan.version, none, 'keyed'), '_ingest_kind, __ingest_order desc') }}) as firsts
    {%- endset %}
    {% set events = dbt_ingest.create_scratch(plan.spec, 'seeded', sql) %}
    {% do dbt_ingest.guard_lost_versions(plan, log, versions, events) %}
    {% do dbt_ingest.warn_of_moved_versions(plan, versions) %}

    {% set last %}select max({{ dbt_ingest.terms(plan.version)[0] }}) as __ingest_last from {{ events }}{% endset %}
    {% set seeded -%}
        (select * from {{ events }} union all {{ dbt_ingest.seeded_marker_sql(plan, log, last, 'taken over') }})
    {%- endset %}
    {% do return(seeded) %}
{% endmacro %}


{# Gaining or losing a zone keeps every digit of a time, and so does reading it from text. #}
{% macro check_history_dates(plan, column) %}
    {% set extract = plan.version[0] %}
    {% if dbt_ingest.holds_type(extract, column) %}
        {% do return(none) %}
    {% endif %}
    {% if dbt_ingest.has_milliseconds(extract) and (dbt_ingest.is_time(column) or column.family == 'text') %}
        {% if extract.precision >= column.get('precision', 0) or extract.precision >= 6 %}
            {% do return(none) %}
        {% endif %}
    {% endif %}
    {% do dbt_ingest.fail(plan.spec.name, 'UNNAMED', 'the history in the existing table is dated by "' ~ column.name ~ '", which is '
        ~ column.type ~ ', and snapshot_by "' ~ extract.name ~ '" is ' ~ extract.type ~ '. Nothing was changed.'
        ~ ' Cast it to ' ~ column.type ~ ' in the model.') %}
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
    {% set identity = [start, stop, '__ingest_deleted'] + dbt_ingest.terms(log.compared, none, 'exact') -%}
    {% set list = dbt_ingest.columns_sql(others) ~ ', __ingest_from, __ingest_to, __ingest_deleted, __ingest_scd_id' -%}
    {% set deleted %}lower({{ dbt_ingest.as_text_sql(meta.dbt_is_deleted) }}) = 'true'{% endset -%}
    with __versions as (
        select
            {{ dbt_ingest.converted_sql(readable, others) }},
            cast({{ meta.dbt_valid_from.quoted }} as {{ extract.type }}) as __ingest_from,
            case
                when {{ deleted }} then cast({{ meta.dbt_valid_from.quoted }} as {{ extract.type }})
                else cast({{ dbt_ingest.version_end_sql(plan.spec, table, meta) }} as {{ extract.type }})
            end as __ingest_to,
            case when {{ deleted }} then 1 else 0 end as __ingest_deleted,
            {{ dbt_ingest.as_text_sql(meta.dbt_scd_id) }} as __ingest_scd_id
        from {{ dbt_ingest.rows_of(table) }} as __stored
    )

    select
        *,
        row_number() over (
            partition by {{ key | join(', ') }}
            order by {{ start }} nulls first, {{ identity[1:] | join(' nulls last, ') }} nulls last
        ) as __ingest_id
    from ({{ dbt_ingest.first_rows_sql(list, '__versions', key + identity, '__ingest_scd_id') }}) as __distinct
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


{# Rows of one key and start have one dbt_scd_id, unless dbt told them apart by a finer key. #}
{% macro guard_snapshot_versions(plan, stored) %}
    {% set start = dict(plan.version[0], quoted='__ingest_from') %}
    {% set future = dbt_ingest.count_rows(stored ~ ' where ' ~ dbt_ingest.after_tomorrow_sql(plan.spec, start)) %}
    {% if future %}
        {% do dbt_ingest.guard(plan.spec, 'UNNAMED', 'the snapshot has ' ~ dbt_ingest.counted(future, 'version')
            ~ ' dated in the future, and no extract before then would be loaded.',
            'Mend the dates in the table, or let a forced run date them at its last change before today.') %}
    {% endif %}
    {% set twins -%}
        (
            select 1 as one
            from {{ stored }}
            where __ingest_deleted = 0 and __ingest_to is null
            group by {{ dbt_ingest.key_list_sql(plan.key) }}, __ingest_from
            having count(distinct __ingest_scd_id) > 1
        ) as __twins
    {%- endset %}
    {% set keys = dbt_ingest.count_rows(twins) %}
    {% if keys %}
        {% do dbt_ingest.guard(plan.spec, 'UNNAMED', 'the snapshot was built with a finer key than ' ~ dbt_ingest.column_names(plan.key)
            ~ ': it has different open rows at one time for ' ~ dbt_ingest.counted(keys, 'key') ~ '.',
            'Set unique_key to the key that built it.') %}
    {% endif %}
{% endmacro %}


{# Only a timestamp has room between two dates. A version without room is a loss, unless it repeats one that stays. #}
{% macro guard_lost_versions(plan, log, versions, events) %}
    {% set values = dbt_ingest.terms(plan.key, none, 'keyed') + dbt_ingest.terms(log.compared, none, 'exact') %}
    {% set kept = dbt_ingest.count_groups(events ~ ' where _ingest_kind = 2', values) %}
    {% set lost = dbt_ingest.count_groups(versions, values) - kept %}
    {% if lost %}
        {% do dbt_ingest.guard(plan.spec, 'UNNAMED', 'the existing history has different rows for one '
            ~ dbt_ingest.column_names(plan.key) ~ ' at one time, and keeping one would drop '
            ~ dbt_ingest.counted(lost, 'row') ~ '.',
            'Cast snapshot_by to a timestamp, in which they can follow one another, or mend those rows.') %}
    {% endif %}
{% endmacro %}


{% macro warn_of_moved_versions(plan, versions) %}
    {% set moved = dbt_ingest.count_rows(versions ~ ' where ' ~ plan.version[0].quoted ~ ' > __ingest_from') %}
    {% if moved %}
        {% do dbt_ingest.warn(plan.spec.name, 'the existing history has ' ~ dbt_ingest.counted(moved, 'version')
            ~ ' overlapping an earlier one of its key. Each now starts where that one ends.') %}
    {% endif %}
{% endmacro %}
