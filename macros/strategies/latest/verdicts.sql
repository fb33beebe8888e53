{#
    The merge. It gives at most one row for each key, with an `__ingest_action` on the table, an `__ingest_marker` for
    the tombstones and an `__ingest_tie` to report. `stored` is a FROM item of the table's rows.

    A batch row is `__source`, a stored row `__target`, and a tombstone `__tombstone`. The underscores keep an engine
    from taking an alias for a user's column.
#}
{% macro verdicts_sql(plan, batch, rules, tombstones, stored) -%}
    {% set key = batch.key -%}
    {% set columns = dbt_ingest.columns_sql(plan.columns) -%}
    with events as (
        select * from {{ batch.accepted }} as __source where {{ rules.eligible }}
    ),

    {% if batch.repeats -%}
    {{ dbt_ingest.best_events_sql(plan, key, rules) }},
    {%- else -%}
    latest as (select *, false as __ingest_tied from events),
    {%- endif %}

    last_deletes as (
        {{ dbt_ingest.last_deletes_sql(plan, key, tombstones) }}
    ),

    compared as (
        select
            {{ dbt_ingest.merged_columns_sql(plan.columns, plan.kept) }},
            __source.__ingest_kind,
            __source.__ingest_tied,
            __target.__ingest_found is not null as __ingest_stored,
            __target.__ingest_found is not null and {{ rules.outranks }} as __ingest_outranked,
            {{ rules.replaces }} as __ingest_replaces,
            __tombstone.__ingest_buried is null or {{ rules.revives }} as __ingest_revives,
            {{ rules.buries }} as __ingest_buries,
            {{ rules.conflicts }} as __ingest_conflicts
        from latest as __source
        left join (
            select *, {{ rules.target_kind }} as __ingest_kind, true as __ingest_found from {{ stored }} as __target
        ) as __target on {{ dbt_ingest.match_sql(key, '__source', '__target') }}
        left join last_deletes as __tombstone on {{ dbt_ingest.match_sql(key, '__source', '__tombstone') }}
    ),

    judged as (
        select
            {{ columns }},
            case
                when not __ingest_stored and {{ dbt_ingest.is_upsert_sql() }} and __ingest_revives then 'insert'
                when not __ingest_stored or __ingest_outranked then null
                when {{ dbt_ingest.is_delete_sql() }} then 'delete'
                when __ingest_replaces then 'update'
            end as __ingest_action,
            case
                when {{ dbt_ingest.is_delete_sql() }} and __ingest_buries and not __ingest_outranked then 'delete'
            end as __ingest_marker,
            case
                when __ingest_stored then not __ingest_outranked and (__ingest_tied or __ingest_conflicts)
                else __ingest_tied and __ingest_revives
            end as __ingest_tie,
            true as __ingest_read
        from compared as __compared
    )

    select * from judged where coalesce(__ingest_action, __ingest_marker) is not null or __ingest_tie
    {%- if rules.removes or rules.marks or batch.irregular_keys %}
    {{ dbt_ingest.further_verdicts_sql(plan, batch, rules) }}
    {%- endif %}
{%- endmacro %}


{#
    The CTE `latest`: the best of each key's `events`, and whether another one is `__ingest_tied` with it. Sorting is
    most of a merge's cost, so only the keys that repeat are sorted.
#}
{% macro best_events_sql(plan, key, rules) -%}
    {% set columns = dbt_ingest.columns_sql(plan.columns) ~ ', __ingest_kind, __ingest_carried' -%}
    {% set key_terms = dbt_ingest.terms(key, none, 'keyed') -%}
    {% set is_repeated = dbt_ingest.has_match_sql(key, '__source', 'repeated_keys') -%}
    repeated_keys as (
        {{ dbt_ingest.repeated_keys_sql(key, 'events as __source') }}
    ),

    duplicates as (
        select * from events as __source where {{ is_repeated }}
    ),

    winners as (
        {{ dbt_ingest.first_rows_sql(columns, 'duplicates as __source', key_terms, rules.order) }}
    ),

    latest as (
        select {{ columns }}, false as __ingest_tied from events as __source where not {{ is_repeated }}
        union all
        {%- if rules.ties %}
        select __source.*, tied.__ingest_found is not null
        from winners as __source
        left join ({{ dbt_ingest.tied_keys_sql(key, rules) }}) as tied
            on {{ dbt_ingest.match_sql(key, '__source', 'tied') }}
        {%- else %}
        select *, false from winners
        {%- endif %}
    )
{%- endmacro %}


{# As a CASE, the condition keeps PostgreSQL from expecting a single tie, for which it would plan a nested loop. #}
{% macro tied_keys_sql(key, rules) -%}
    {% set tying -%}
        (
            select {{ dbt_ingest.columns_sql(key, '__source') }}
            from winners as __source
            inner join duplicates as other on {{ dbt_ingest.match_sql(key, '__source', 'other') }}
            where case when {{ rules.ties }} then true else false end
        ) as __tying
    {%- endset -%}
    select {{ dbt_ingest.columns_sql(key) }}, true as __ingest_found
    from ({{ dbt_ingest.distinct_keys_sql(key, tying) }}) as __tied
{%- endmacro %}


{# The newest delete of each key in `events`. #}
{% macro last_deletes_sql(plan, key, tombstones) -%}
    {% set deletes -%}
        {{ dbt_ingest.marked_sql(tombstones, 'delete') }} as __tombstone
        where {{ dbt_ingest.has_match_sql(key, '__tombstone', 'events') }}
    {%- endset -%}
    {{ dbt_ingest.first_rows_sql(
        dbt_ingest.columns_sql(tombstones.data) ~ ', true as __ingest_buried',
        deletes,
        dbt_ingest.terms(key, none, 'keyed'),
        dbt_ingest.descending_sql(dbt_ingest.terms(plan.version))
    ) }}
{%- endmacro %}


{# The verdicts on rows that the batch does not name, and the marks that it leaves. #}
{% macro further_verdicts_sql(plan, batch, rules) -%}
    {% set columns = dbt_ingest.columns_sql(plan.columns) -%}
    {% set nothing = dbt_ingest.typed_literal(none, dbt_ingest.engine().text_type) -%}
    {% if rules.removes and not plan.rebuild %}
    union all
    select {{ columns }}, 'delete', {{ nothing }}, false, false
    from {{ dbt_ingest.regular_rows_sql(plan, batch) }} as __target
    where {{ rules.removes }} and not {{ dbt_ingest.has_match_sql(batch.key, '__target', rules.stays) }}
    {%- endif %}
    {%- if batch.irregular_keys %}
    union all
    select {{ dbt_ingest.converted_sql(plan.key, plan.columns) }}, 'delete', {{ nothing }}, false, false
    from {{ batch.irregular_keys }}
    {%- endif %}
    {%- if rules.marks %}
    union all
    select {{ columns }}, {{ nothing }}, '{{ rules.marks.marker }}', false, {{ rules.marks.is_event }}
    from {{ rules.marks.rows }} as __marked
    {%- endif %}
{%- endmacro %}


{# The stored rows to look the batch up in. An outer join would shuffle the whole table, and a semi join need not. #}
{% macro narrowed_target_sql(plan, batch, predicate) -%}
    (
        select * from {{ dbt_ingest.regular_rows_sql(plan, batch) }} as __target
        where {{ predicate or 'true' }} and {{ dbt_ingest.has_match_sql(batch.key, '__target', batch.accepted) }}
    )
{%- endmacro %}
