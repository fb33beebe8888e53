{# What comes before the merge in a keyed load that is not ordinary. #}

{% macro needs_screening(plan) %}
    {% do return(not plan.routine or plan.spec.settings.detect_deletes or dbt_ingest.tombstones_expire(plan)) %}
{% endmacro %}


{% macro tombstones_expire(plan) %}
    {% do return(plan.spec.settings.tombstone_retention is string or plan.facts.prior.expires is true) %}
{% endmacro %}


{# The batch and the tombstones to merge. The batch may gain a `scope`, a `void` and `irregular_keys`. #}
{% macro screen_keyed(plan, batch, tombstones) %}
    {% set facts = plan.facts %}
    {% if '__events' in facts.sides and not facts.trusted_sides %}
        {% do dbt_ingest.guard_discarded_events(plan, batch) %}
        {% set drop = dbt_ingest.write_step(dbt_ingest.drop_table, facts.sides['__events'].relation) %}
        {% set tombstones = dict(tombstones, release=[drop]) %}
    {% endif %}
    {% if tombstones.stale %}
        {% do dbt_ingest.guard_discarded_tombstones(plan, batch) %}
    {% endif %}
    {% if batch.in_place %}
        {% do return((batch, tombstones)) %}
    {% endif %}

    {% if plan.mode.reads == 'rewound' %}
        {% set batch, tombstones = dbt_ingest.rewind_keyed(plan, batch, tombstones) %}
    {% endif %}
    {% if plan.revision.void and not dbt_ingest.takes_back(plan) %}
        {% set batch, tombstones = dbt_ingest.without_void_versions(plan, batch, tombstones) %}
    {% endif %}
    {% if dbt_ingest.takes_back(plan) %}
        {% set batch, tombstones = dbt_ingest.take_back_keyed(plan, batch, tombstones) %}
    {% elif plan.spec.settings.detect_deletes and plan.mode.live %}
        {% set batch = dict(batch, scope='true') %}
    {% endif %}
    {% if batch.undated %}
        {% set batch = dbt_ingest.with_dated_versions(plan, batch, tombstones) %}
    {% endif %}
    {% set may_have_horizon = tombstones.any and (dbt_ingest.tombstones_expire(plan) or facts.adopting) %}
    {% if plan.operation and may_have_horizon and not plan.spec.forced %}
        {% set batch = dbt_ingest.without_expired_events(plan, batch, tombstones) %}
    {% endif %}
    {% if plan.mode.resets and not dbt_ingest.takes_back(plan) %}
        {% set batch = dbt_ingest.reset_keyed(plan, batch, tombstones) %}
    {% endif %}
    {% if facts.adopting %}
        {% set batch = dbt_ingest.adopt_keyed(plan, batch) %}
    {% endif %}
    {% do return((batch, tombstones)) %}
{% endmacro %}


{# A refresh or a rewind must lose nothing that only the table has. #}
{% macro reset_keyed(plan, batch, tombstones) %}
    {% if plan.facts.foreign and plan.rebuild %}
        {% do dbt_ingest.guard_refreshed_keys(plan) %}
    {% endif %}
    {% do dbt_ingest.guard_retention(plan, batch, plan.facts.stored) %}
    {% set rules = dbt_ingest.merge_rules(plan, dict(batch, void=none), tombstones) %}
    {% do return(dbt_ingest.keep_newer_rows(plan, batch, rules)) %}
{% endmacro %}


{# The `versions` that `quarantine_changes` asks for. #}
{% macro known_versions(plan, batch, tombstones) %}
    {% set selects = [] %}
    {% for rows in [dbt_ingest.marked_sql(tombstones, 'delete'), plan.target_rows, batch.accepted] %}
        {% set sql -%}
            select {{ dbt_ingest.columns_sql(tombstones.data) }} from {{ rows }} as __versions
        {%- endset %}
        {% do selects.append(sql) %}
    {% endfor %}
    {% set supersedes -%}
        (
            {%- if not plan.operation %}
            {{ dbt_ingest.dated_sql(plan, '__source') }} and {{ dbt_ingest.dated_sql(plan, '__target') }} and
            {%- endif %}
            {{ dbt_ingest.newer_event_sql(plan) }}
        )
    {%- endset %}
    {% set mends -%}
        ({{ supersedes }} or __source.__ingest_key_rejects = 0 and {{ dbt_ingest.corrects_sql(plan) }})
    {%- endset %}
    {% do return({'stored': selects[:2], 'arrived': selects[2], 'supersedes': supersedes, 'mends': mends}) %}
{% endmacro %}


{# Whether a batch row is a rejected row (`__target`) that was mended in place, and so kept its watermark. #}
{% macro corrects_sql(plan) -%}
    {% if plan.operation or plan.mode.reads == 'quarantine' -%}
        false
    {%- else -%}
        (
            {{ dbt_ingest.terms(plan.version, '__source')[0] }} = {{ dbt_ingest.terms(plan.version, '__target')[0] }}
            {%- if plan.mode.live %} or not {{ dbt_ingest.dated_sql(plan, '__target') }}{% endif %}
        )
    {%- endif %}
{%- endmacro %}


{#
    An undated row for a key with a dated one is either its update or a leftover that is read for
    ever. The source tells which: if it still has a dated version, that one wins, as in a refresh.
#}
{% macro with_dated_versions(plan, batch, tombstones) %}
    {% if plan.rebuild or not (plan.window.start and plan.mode.live) %}
        {% do return(batch) %}
    {% endif %}
    {% set columns = dbt_ingest.columns_sql(tombstones.data) %}
    {% set contested -%}
        (
            select {{ dbt_ingest.columns_sql(plan.key) }}
            from {{ batch.accepted }} as __source
            where not {{ dbt_ingest.dated_sql(plan, '__source') }}
                and {{ dbt_ingest.row_rules(plan, batch, tombstones).eligible }}
                and exists (
                    select 1
                    from (
                        select {{ columns }} from {{ plan.target_rows }} as __target
                        union all
                        select {{ columns }} from {{ dbt_ingest.marked_sql(tombstones, 'delete') }} as __tombstone
                    ) as __target
                    where {{ dbt_ingest.match_sql(batch.key, '__source', '__target') }}
                        and {{ dbt_ingest.dated_sql(plan, '__target') }}
                )
        )
    {%- endset %}
    {% if not dbt_ingest.has_rows(contested ~ ' as __contested') %}
        {% do return(batch) %}
    {% endif %}
    {% do return(dbt_ingest.restage_with(plan, batch, 'versions', [(plan.key, contested)])) %}
{% endmacro %}


{#
    Compaction leaves a `horizon` tombstone at the greatest sequence that it dropped. An event that
    old, for a key with neither row nor tombstone, may belong to a row that was deleted since.
    A tombstone older than the event proves nothing: its delete may have arrived after the compaction.
#}
{% macro without_expired_events(plan, batch, tombstones) %}
    {% set same_key = dbt_ingest.match_sql(batch.key, '__source', 'known') %}
    {% set horizon = dbt_ingest.greatest_terms(plan.version, dbt_ingest.marked_sql(tombstones, 'horizon')) %}
    {% set expired -%}
        {{ batch.accepted }} as __source
        where {{ dbt_ingest.is_upsert_sql('__source.__ingest_kind') }}
            and not {{ dbt_ingest.greater_sql(dbt_ingest.terms(plan.version, '__source'), horizon) }}
            and not exists (
                select 1 from (
                    select {{ dbt_ingest.converted_sql(plan.facts.stored.columns, plan.key) }}
                    from {{ dbt_ingest.rows_of(plan.facts.stored) }} as __stored
                ) as known
                where {{ same_key }}
            )
            and not exists (
                select 1 from {{ dbt_ingest.marked_sql(tombstones, 'delete') }} as known
                where {{ same_key }} and not {{ dbt_ingest.after_sql(plan.version, '__source', 'known') }}
            )
    {%- endset %}
    {% if not dbt_ingest.has_rows(expired) %}
        {% do return(batch) %}
    {% endif %}

    {% set sql -%}
        select
            {{ dbt_ingest.columns_sql(plan.batch_columns, '__source') }},
            __ingest_kind,
            __ingest_broken,
            coalesce(__ingest_reasons, case when {{ dbt_ingest.is_upsert_sql() }} then expired.__ingest_reason end)
                as __ingest_reasons,
            __ingest_carried
        from {{ batch.relation }} as __source
        left join (
            select *, 'older than the dropped tombstones' as __ingest_reason
            from ({{ dbt_ingest.distinct_keys_sql(tombstones.data, expired) }}) as __events
        ) as expired on {{ dbt_ingest.match_sql(batch.key + plan.version, '__source', 'expired') }}
    {%- endset %}
    {% do return(dbt_ingest.restage(plan, batch, 'screened', sql)) %}
{% endmacro %}
