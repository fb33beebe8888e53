{#
    What `rows` of the batch (or none) do to a keyed table: at most one row per key with an `__ingest_action`
    on the table, an `__ingest_marker` for the tombstones, or an `__ingest_tie` to report. Empty if nothing can.

    `rules` is a pattern's SQL over `__fresh` (a batch row), `__held` (a stored row) and `__gone` (a tombstone).
    The underscores keep Spark from taking an alias for a user's column inside a subquery.

    eligible         fresh competes for its key
    order            best first among a key's batch rows, without an alias
    outranks         held is strictly newer than fresh
    replaces         fresh, not outranked, is worth writing over held
    revives          fresh is newer than the delete in gone
    buries           fresh, a delete, is worth a tombstone
    removes          optional: held goes, unless a row of `stays` has its key
    marks            optional: (marker, subquery of batch rows) to keep as tombstones
    ties_in_batch    optional: `other`, a batch row of fresh's key, ties with it
    ties_with_held   with that: held ties with fresh
    unordered        optional: fresh's version says nothing. Any other must replace or delete a lesser version
#}
{% macro changes_sql(load, rules, tombstones, rows) %}
    {% set columns = dbt_ingest.columns_sql(load.columns) %}
    {% set selects = [dbt_ingest.verdicts_sql(load, rules, tombstones, rows)] if rows else [] %}
    {% set no_text = dbt_ingest.typed_literal(none, dbt_ingest.engine().text_type) %}
    {% set select = 'select ' ~ columns ~ ', ' %}
    {% set outcome = '%s as __ingest_action, %s as __ingest_marker, false as __ingest_tie, %s as __ingest_from_batch' %}
    {% if rules.removes and not load.rebuild %}
        {% do selects.append(select ~ outcome % ("'delete'", no_text, 'false') ~ ' from ' ~ load.held
            ~ ' as __held where ' ~ rules.removes ~ ' and not '
            ~ dbt_ingest.has_match_sql(load.batch.key, '__held', rules.stays)) %}
    {% endif %}
    {% if rules.marks %}
        {% set marker, marked = rules.marks %}
        {% do selects.append(select ~ outcome % (no_text, dbt_ingest.literal(marker), (marker == 'truncate') | lower)
            ~ ' from ' ~ marked ~ ' as marked') %}
    {% endif %}
    {% do return(selects | join('\nunion all\n')) %}
{% endmacro %}


{# The best of `rows` for each key, against its stored row and tombstone. Joins that can find nothing are left out. #}
{% macro verdicts_sql(load, rules, tombstones, rows) %}
    {%- set key = load.batch.key %}
    {%- set revives = '(__gone.__ingest_found is null or ' ~ rules.revives ~ ')' if tombstones.any else 'true' %}
    {%- set tied = 'tied.__ingest_found' if rules.ties_in_batch else 'false' %}
    {%- set insert = 'case when __fresh.__ingest_kind < 3 and ' ~ revives ~ " then 'insert' end" -%}
    select * from (
        with latest as (
            {{ dbt_ingest.first_rows_sql(dbt_ingest.columns_sql(load.columns) ~ ', __ingest_kind, __ingest_carried',
                rows ~ ' as __fresh where ' ~ rules.eligible, dbt_ingest.terms(load.key), rules.order) }}
        )
        {%- if rules.ties_in_batch %},

        tied_keys as (
            select distinct {{ dbt_ingest.columns_sql(key, '__fresh') }}, true as __ingest_found
            from latest as __fresh
            inner join {{ rows }} as other on {{ dbt_ingest.match_sql(key, '__fresh', 'other') }}
            where {{ rules.ties_in_batch }}
        )
        {%- endif %}

        select
            {{ dbt_ingest.columns_sql(load.columns, '__fresh') }},
            {%- if load.rebuild %}
            {{ insert }} as __ingest_action,
            {%- else %}
            case
                when __held.__ingest_found is null then {{ insert }}
                when {{ rules.outranks }} then null
                when __fresh.__ingest_kind = 3 then 'delete'
                when {{ rules.replaces }} then 'update'
            end as __ingest_action,
            {%- endif %}
            case
                when __fresh.__ingest_kind < 3 then null
                {%- if not load.rebuild %}
                when __held.__ingest_found and {{ rules.outranks }} then null
                {%- endif %}
                when {{ rules.buries }}
                    {%- if tombstones.any %} and {{ dbt_ingest.greater_sql(dbt_ingest.terms(load.version, '__fresh'),
                        dbt_ingest.terms(load.version, '__gone')) }}{% endif %}
                    then 'delete'
            end as __ingest_marker,
            {%- if load.rebuild or not rules.ties_in_batch %}
            {{ tied }} and {{ revives }} as __ingest_tie,
            {%- else %}
            case
                when __held.__ingest_found is null then {{ tied }} and {{ revives }}
                when {{ rules.outranks }} then false
                else {{ tied }} or {{ rules.ties_with_held }}
            end as __ingest_tie,
            {%- endif %}
            true as __ingest_from_batch
        from latest as __fresh
        {%- if not load.rebuild %}
        left join (select *, true as __ingest_found from {{ dbt_ingest.held_for_sql(load, rows) }}) as __held
            on {{ dbt_ingest.match_sql(key, '__fresh', '__held') }}
        {%- endif %}
        {%- if tombstones.any %}
        left join (
            select *, true as __ingest_found from ({{ dbt_ingest.last_deletes_sql(load, tombstones, rows) }}) as __gone
        ) as __gone on {{ dbt_ingest.match_sql(key, '__fresh', '__gone') }}
        {%- endif %}
        {%- if rules.ties_in_batch %}
        left join tied_keys as tied on {{ dbt_ingest.match_sql(key, '__fresh', 'tied') }}
        {%- endif %}
    ) as judged
    where __ingest_action is not null or __ingest_marker is not null or __ingest_tie
{%- endmacro %}


{# The stored rows to look `rows` up in. An outer join would shuffle the whole table, and a semi join need not. #}
{% macro held_for_sql(load, rows) %}
    {% set wanted = ' where ' ~ dbt_ingest.has_match_sql(load.batch.key, '__held', rows)
        if dbt_ingest.engine().distributed else '' %}
    {% do return(load.held ~ ' as __held' ~ wanted) %}
{% endmacro %}


{% macro last_deletes_sql(load, tombstones, rows) %}
    {% do return(dbt_ingest.first_rows_sql(
        dbt_ingest.columns_sql(tombstones.data),
        dbt_ingest.marked_sql(tombstones, 'delete') ~ ' as __gone where '
            ~ dbt_ingest.has_match_sql(load.batch.key, '__gone', rows),
        dbt_ingest.terms(load.key),
        dbt_ingest.descending_sql(dbt_ingest.terms(load.version))
    )) %}
{% endmacro %}


{#
    Counts a table of changes by action, and by any further named conditions. `key` comes back marked for the join that
    applies them.
#}
{% macro count_actions(changes, key) %}
    {% set counts = dbt_ingest.tally(changes, dict(
        dbt_ingest.null_conditions(key),
        inserted="__ingest_action = 'insert'",
        updated="__ingest_action = 'update'",
        deleted="__ingest_action = 'delete'",
        **kwargs
    )) %}
    {% do return(dict(counts, relation=changes, key=dbt_ingest.filled_columns(key, counts))) %}
{% endmacro %}
