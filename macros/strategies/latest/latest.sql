{#
    One row for each key: the best of the batch's rows meets the stored row and the tombstone.

    `make_rules` gives SQL over `__fresh` (a batch row), `__held` (a stored row) and `__gone` (a tombstone). The
    underscores keep Spark from taking an alias for a user's column inside a subquery.

    eligible      fresh competes for its key
    order         best first among a key's batch rows, if a key repeats
    outranks      held is strictly newer than fresh
    replaces      fresh, not outranked, is worth writing over held
    revives       fresh is newer than the delete in gone
    buries        fresh, a delete, is worth a tombstone
    held_kind     the `__ingest_kind` of a stored row
    ties          optional: `other`, a batch row of fresh's key, ties with it; `conflicts`, that held does
    unordered     optional: fresh's version says nothing. Any other must replace or delete a lesser version
    removes       optional: held goes, unless a row of `stays` has its key
    marks         optional: (marker, subquery of batch rows) to keep as tombstones
#}
{% macro latest(plan, batch, make_rules) %}
    {% set tombstones = dbt_ingest.open_tombstones(plan) %}
    {% set expires = plan.settings.tombstone_retention is string or plan.prior.expires is true %}
    {% if not plan.settled or expires or batch.undated or plan.settings.detect_deletes %}
        {% set batch, tombstones = dbt_ingest.screen_keyed(plan, batch, tombstones, make_rules, expires) %}
    {% endif %}
    {% set rules = make_rules(plan, batch, tombstones) %}
    {% set rejects = dbt_ingest.quarantine_changes(plan, batch, dbt_ingest.known_versions(plan, batch, tombstones))
        if batch.broken or batch.rejected or plan.quarantined or not plan.settled
        else {'quarantined': 0, 'release': [], 'state': {'quarantine_empty': true}} %}
    {% set changes = dict(dbt_ingest.no_changes(plan, batch), in_place=true) if batch.in_place
        else dbt_ingest.judge(plan, batch, rules, tombstones) %}

    {% do dbt_ingest.report_ties(plan, changes.relation ~ ' where __ingest_tie') if changes.ties %}
    {% do dbt_ingest.guard_deletes(plan, changes) if plan.settings.detect_deletes %}
    {% do return(dict(
        dict(changes, **rejects),
        memory=dbt_ingest.tombstone_writes(plan, tombstones, changes),
        table=dbt_ingest.table_writes(plan, changes),
        release=(tombstones.release or []) + rejects.release,
        state=dict(rejects.state, expires=expires, markers=(tombstones.markers + (rules.marks or [])[:1] | list) | unique | list)
    )) %}
{% endmacro %}


{# The change set, with its counts and the `condition` on which it applies. #}
{% macro judge(plan, batch, rules, tombstones) %}
    {% set predicate = plan.predicates and dbt_ingest.honoured_predicates(plan, batch, rules) %}
    {% set held = dbt_ingest.narrowed_held_sql(plan, batch, predicate)
        if predicate or batch.spoilt or dbt_ingest.engine().distributed else plan.held %}
    {% set changes = dbt_ingest.is_large(batch.read + plan.stored.count)
        and dbt_ingest.shortcut_changes(plan, batch, rules, tombstones, held) %}
    {% if not changes %}
        {% set verdicts = dbt_ingest.create_scratch(plan, 'verdicts',
            dbt_ingest.verdicts_sql(plan, batch, rules, tombstones, batch.accepted, held)) %}
        {% set changes = dict(dbt_ingest.count_verdicts(plan, verdicts), relation=verdicts) %}
    {% endif %}
    {% do return(dict(
        dbt_ingest.net_of_adoption(batch, changes) if batch.spoilt else changes,
        condition=dbt_ingest.match_sql(changes.key, '__fresh', '__held') ~ (' and ' ~ predicate if predicate)
    )) %}
{% endmacro %}


{% macro count_verdicts(plan, verdicts) %}
    {% set counted %}{
        "inserted": "__ingest_action = 'insert'",
        "updated": "__ingest_action = 'update'",
        "deleted": "__ingest_action = 'delete'",
        "marked": "__ingest_marker is not null",
        "ties": "__ingest_tie",
        "applied": "__ingest_read and coalesce(__ingest_action, __ingest_marker) is not null"
    }{% endset %}
    {% do return(dbt_ingest.tally_keyed(verdicts, plan.key, fromjson(counted))) %}
{% endmacro %}


{#
    At most one row for each key, with an `__ingest_action` on the table, an `__ingest_marker` for the tombstones
    and an `__ingest_tie` to report. With `every_key`, a key on which nothing happens has its row too.
#}
{% macro verdicts_sql(plan, batch, rules, tombstones, rows, held, every_key=false) -%}
    {% set key, columns = batch.key, dbt_ingest.columns_sql(plan.columns) -%}
    with events as (select * from {{ rows }} as __fresh where {{ rules.eligible }}),

    latest as (
        {{ dbt_ingest.first_rows_sql(columns ~ ', __ingest_kind, __ingest_carried', 'events as __fresh',
            dbt_ingest.terms(key, none, 'keyed'), rules.order) if batch.repeats else 'select * from events' }}
    ),

    last_deletes as (
        {{ dbt_ingest.first_rows_sql(
            dbt_ingest.columns_sql(tombstones.data) ~ ', true as __ingest_buried',
            dbt_ingest.marked_sql(tombstones, 'delete') ~ ' as __gone where ' ~ dbt_ingest.has_match_sql(key, '__gone', 'events'),
            dbt_ingest.terms(key, none, 'keyed'),
            dbt_ingest.descending_sql(dbt_ingest.terms(plan.version))
        ) }}
    ),

    compared as (
        select
            {{ dbt_ingest.merged_columns_sql(plan.columns, plan.kept) if plan.kept
                else dbt_ingest.columns_sql(plan.columns, '__fresh') }},
            __fresh.__ingest_kind,
            __held.__ingest_found is not null as __ingest_stored,
            __held.__ingest_found is not null and {{ rules.outranks }} as __ingest_outranked,
            {{ rules.replaces }} as __ingest_replaces,
            __gone.__ingest_buried is null or {{ rules.revives }} as __ingest_revives,
            {{ rules.buries }} as __ingest_buries,
            {{ 'tied.__ingest_found is not null' if rules.ties else 'false' }} as __ingest_tied,
            {{ rules.conflicts or 'false' }} as __ingest_conflicts
        from latest as __fresh
        left join (select *, {{ rules.held_kind }} as __ingest_kind, true as __ingest_found from {{ held }} as __held) as __held
            on {{ dbt_ingest.match_sql(key, '__fresh', '__held') }}
        left join last_deletes as __gone on {{ dbt_ingest.match_sql(key, '__fresh', '__gone') }}
        {{ dbt_ingest.tied_keys_join_sql(key, rules) if rules.ties }}
    ),

    judged as (
        select
            {{ columns }},
            case
                when not __ingest_stored then case when __ingest_kind < 3 and __ingest_revives then 'insert' end
                when __ingest_outranked then null
                when __ingest_kind = 3 then 'delete'
                when __ingest_replaces then 'update'
            end as __ingest_action,
            case when __ingest_kind = 3 and __ingest_buries and not __ingest_outranked then 'delete' end as __ingest_marker,
            case
                when __ingest_stored then not __ingest_outranked and (__ingest_tied or __ingest_conflicts)
                else __ingest_tied and __ingest_revives
            end as __ingest_tie,
            true as __ingest_read,
            true as __ingest_judged
        from compared as __compared
    )

    select * from judged
    {{ 'where coalesce(__ingest_action, __ingest_marker) is not null or __ingest_tie' if not every_key }}
    {{ dbt_ingest.further_verdicts_sql(plan, batch, rules) if rules.removes or rules.marks or batch.spoilt }}
{%- endmacro %}


{# As a CASE, the condition keeps PostgreSQL from expecting a single tie, for which it would plan a nested loop. #}
{% macro tied_keys_join_sql(key, rules) -%}
    {% set tying -%}
        (
            select {{ dbt_ingest.columns_sql(key, '__fresh') }}
            from latest as __fresh
            inner join events as other on {{ dbt_ingest.match_sql(key, '__fresh', 'other') }}
            where case when {{ rules.ties }} then true else false end
        ) as __tying
    {%- endset -%}
    left join (
        select {{ dbt_ingest.columns_sql(key) }}, true as __ingest_found
        from ({{ dbt_ingest.distinct_keys_sql(key, tying) }}) as __tied
    ) as tied on {{ dbt_ingest.match_sql(key, '__fresh', 'tied') }}
{%- endmacro %}
