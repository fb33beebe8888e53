{#
    The batch and the tombstones of a keyed load that is not ordinary. The batch may gain conditions on `__held`:
    `scope`, the stored rows for which the source's word is taken, also on what is gone; and `void`, those that a
    rewind takes back. Its `spoilt` keys are those of an adopted table whose rows it judges anew.
#}
{% macro screen_keyed(plan, batch, tombstones, make_rules, expires) %}
    {% set stale = plan.sides.get('__events') if not plan.memory else none %}
    {% if stale %}
        {% do dbt_ingest.guard_discarded_events(plan, batch) %}
    {% endif %}
    {% if tombstones.stale %}
        {% do dbt_ingest.guard_discarded_tombstones(plan, batch) %}
    {% endif %}
    {% set tombstones = dict(tombstones, release=[(dbt_ingest.drop_table, stale.relation)] if stale else []) %}
    {% if batch.in_place %}
        {% do return((batch, tombstones)) %}
    {% elif plan.policy.reads == 'rewound' %}
        {% set batch, tombstones = dbt_ingest.rewind_keyed(plan, batch, tombstones) %}
    {% endif %}
    {% set batch = dict(batch, scope='true') if plan.settings.detect_deletes and plan.policy.live else batch %}
    {% set batch = dbt_ingest.with_dated_versions(plan, batch, tombstones) if batch.undated else batch %}
    {% if plan.operation and (expires or plan.adopting) and tombstones.any and not plan.forced %}
        {% set batch = dbt_ingest.without_expired_events(plan, batch, tombstones) %}
    {% endif %}
    {% if plan.policy.resets %}
        {% do dbt_ingest.guard_refreshed_keys(plan) if plan.foreign and plan.rebuild %}
        {% do dbt_ingest.guard_retention(plan, batch, plan.stored) %}
        {% set batch = dbt_ingest.keep_newer_rows(plan, batch, make_rules(plan, dict(batch, void=none), tombstones)) %}
    {% endif %}
    {% do return((dbt_ingest.adopt_keyed(plan, batch) if plan.adopting else batch, tombstones)) %}
{% endmacro %}


{# The `versions` that `quarantine_changes` asks for. A row mended in place keeps its watermark. #}
{% macro known_versions(plan, batch, tombstones) %}
    {% set select = 'select %s from ' % dbt_ingest.columns_sql(tombstones.data) %}
    {% set supersedes, corrects = dbt_ingest.newer_event_sql(plan), 'false' %}
    {% if not plan.operation %}
        {% set dated = dbt_ingest.dated_sql(plan, '__held') %}
        {% set supersedes = '(%s and %s and %s)' % (dbt_ingest.dated_sql(plan, '__fresh'), dated, supersedes) %}
        {% set corrects = 'false' if plan.policy.reads == 'quarantine' else '(%s = %s%s)' % (
            dbt_ingest.terms(plan.version, '__fresh')[0], dbt_ingest.terms(plan.version, '__held')[0],
            ' or not ' ~ dated if plan.policy.live else '') %}
    {% endif %}
    {% do return({
        'stored': [select ~ dbt_ingest.marked_sql(tombstones, 'delete') ~ ' as __gone', select ~ plan.held ~ ' as __held'],
        'arrived': select ~ batch.accepted ~ ' as __accepted',
        'supersedes': supersedes,
        'settled': '(%s or __fresh.__ingest_key_rejects = 0 and %s)' % (supersedes, corrects)
    }) %}
{% endmacro %}


{#
    An undated row for a key with a dated one is either its update or a leftover that is read for
    ever. The source tells which: if it still has a dated version, that one wins, as in a refresh.
#}
{% macro with_dated_versions(plan, batch, tombstones) %}
    {% set columns = dbt_ingest.columns_sql(tombstones.data) %}
    {% set contested -%}
        (
            select {{ dbt_ingest.columns_sql(plan.key) }}
            from {{ batch.accepted }} as __fresh
            where not {{ dbt_ingest.dated_sql(plan, '__fresh') }}
                and {{ dbt_ingest.row_rules(plan, batch, tombstones).eligible }}
                and exists (
                    select 1
                    from (
                        select {{ columns }} from {{ plan.held }} as __held
                        union all
                        select {{ columns }} from {{ dbt_ingest.marked_sql(tombstones, 'delete') }} as __gone
                    ) as __held
                    where {{ dbt_ingest.match_sql(batch.key, '__fresh', '__held') }} and {{ dbt_ingest.dated_sql(plan, '__held') }}
                )
        )
    {%- endset %}
    {% do return(dbt_ingest.restage_with(plan, batch, 'versions', [(plan.key, contested)])
        if not plan.rebuild and plan.window.start and plan.policy.live and dbt_ingest.has_rows(contested ~ ' as __contested')
        else batch) %}
{% endmacro %}


{#
    Compaction leaves a `horizon` tombstone at the greatest sequence that it dropped. An event that
    old, for a key with neither row nor tombstone, may belong to a row that was deleted since.
    A tombstone older than the event proves nothing: its delete may have arrived after the compaction.
#}
{% macro without_expired_events(plan, batch, tombstones) %}
    {% set same_key = dbt_ingest.match_sql(batch.key, '__fresh', 'known') %}
    {% set expired -%}
        {{ batch.accepted }} as __fresh
        where __fresh.__ingest_kind < 3
            and not {{ dbt_ingest.greater_sql(dbt_ingest.terms(plan.version, '__fresh'),
                dbt_ingest.greatest_terms(plan.version, dbt_ingest.marked_sql(tombstones, 'horizon'))) }}
            and not exists (
                select 1 from (
                    select {{ dbt_ingest.converted_sql(plan.stored.columns, plan.key) }} from {{ dbt_ingest.rows_of(plan.stored) }} as __stored
                ) as known
                where {{ same_key }}
            )
            and not exists (
                select 1 from {{ dbt_ingest.marked_sql(tombstones, 'delete') }} as known
                where {{ same_key }} and not {{ dbt_ingest.after_sql(plan.version, '__fresh', 'known') }}
            )
    {%- endset %}
    {% set sql -%}
        select
            {{ dbt_ingest.columns_sql(plan.batch_columns, '__fresh') }},
            __ingest_kind,
            __ingest_broken,
            coalesce(__ingest_reasons, case when __ingest_kind < 3 then expired.__ingest_reason end) as __ingest_reasons,
            __ingest_carried
        from {{ batch.relation }} as __fresh
        left join (
            select *, 'older than the dropped tombstones' as __ingest_reason
            from ({{ dbt_ingest.distinct_keys_sql(tombstones.data, expired) }}) as __events
        ) as expired on {{ dbt_ingest.match_sql(batch.key + plan.version, '__fresh', 'expired') }}
    {%- endset %}
    {% do return(dbt_ingest.restage(plan, batch, 'screened', sql) if dbt_ingest.has_rows(expired) else batch) %}
{% endmacro %}
