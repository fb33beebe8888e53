{#
    A rewind reads the source from its point on. A change stored since then that is no longer there may have been
    withdrawn, so the keys of such changes are read whole. `stored` selects the key and version of those changes.

    Returns the batch with the `returning` keys, which go back to what the source has: by force all, and otherwise
    those that it still has from before the point, since a purge would have taken those rows first. `void` is the
    condition on which a stored row or event (alias `__target`) no longer counts.
#}
{% macro rewound_batch(plan, batch, stored) %}
    {% set identity = plan.key + dbt_ingest.other_columns(plan.version, plan.key) %}
    {% set in_range = dbt_ingest.window_sql(plan.window, '__target') %}
    {% set lost = dbt_ingest.create_scratch(plan.spec, 'lost', dbt_ingest.distinct_keys_sql(plan.key,
        '(%s) as __target where not %s' % (stored, dbt_ingest.has_match_sql(identity, '__target', batch.relation)))) %}
    {% if not dbt_ingest.has_rows(lost) %}
        {% do return(dict(batch, void=plan.spec.forced and in_range)) %}
    {% endif %}

    {% set batch = dbt_ingest.restage_with(plan, batch, 'rewound', [(plan.key, lost)]) %}
    {% set sql -%}
        select * from {{ lost }} as __target
        where {{ dbt_ingest.has_match_sql(plan.key, '__target', batch.accepted if plan.spec.forced else dbt_ingest.unpurged_sql(plan, batch)) }}
    {%- endset %}
    {% set returning = dbt_ingest.create_scratch(plan.spec, 'returning', sql) %}
    {% set count = dbt_ingest.count_rows(returning) %}
    {% if count and not plan.spec.forced %}
        {% do dbt_ingest.warn(plan.spec.name, 'the source no longer has the changes that %s had since %s, so the rewind returns'
            ' them to their last version there.' % (dbt_ingest.counted(count, 'key'), plan.facts.prior.rewind)) %}
    {% endif %}
    {% set unsure = plan.operation and not plan.spec.forced and dbt_ingest.count_rows(lost) - count %}
    {% if unsure %}
        {% do dbt_ingest.warn(plan.spec.name, 'the source no longer has changes that %s had since %s, and may have purged them, so'
            ' they stay. To take them back, rewind with ingest_force.' % (dbt_ingest.counted(unsure, 'key'), plan.facts.prior.rewind)) %}
    {% endif %}
    {% do return(dict(batch, returning=count and returning, void=in_range if plan.spec.forced
        else count and '(%s and %s)' % (in_range,
            adapter.dispatch('ingest_is_matched_sql', 'dbt_ingest')(plan.key, '__target', returning)))) %}
{% endmacro %}


{#
    The rows from before the point. A snapshot may outlive the feed's purge, so it counts only beside events that old.
    That of `bootstrap_changes` looks like any insert, so then nothing counts.
#}
{% macro unpurged_sql(plan, batch) -%}
    {% set old = '%s <= %s' % (dbt_ingest.terms(plan.arrival)[0], plan.window.point) -%}
    {% set event = 'false' if 'bootstrapped from' in plan.facts.notes | join
        else "%s <> 'R'" % dbt_ingest.operation_sql(plan.operation[0].quoted) if plan.operation else 'true' -%}
    {% set beside = plan.operation and dbt_ingest.has_rows(
        '(%s) as __events where %s and %s' % (dbt_ingest.source_rows_sql(plan, {}), old, event)) -%}
    (select * from {{ batch.accepted }} as __batch where {{ old }} and {{ 'true' if beside else event }})
{%- endmacro %}


{# A withdrawn truncate ended every key, so by force the whole source is read. `stored` selects those in range. #}
{% macro without_truncates(plan, batch, stored) %}
    {% set lost = '(select * from (%s) as __target where not %s)' % (stored,
        dbt_ingest.has_match_sql(plan.version, '__target', '(select * from %s as __batch where __ingest_kind = 4)' % batch.relation)) %}
    {% if not dbt_ingest.has_rows(lost ~ ' as __lost') %}
        {% do return(batch) %}
    {% elif not plan.spec.forced %}
        {% do dbt_ingest.warn(plan.spec.name, 'the source no longer has a truncate that was applied since %s. It stays in force;'
            ' rewind again with ingest_force to take it back.' % plan.facts.prior.rewind) %}
        {% do return(batch) %}
    {% endif %}
    {% set whole = dbt_ingest.restage(plan, batch, 'untruncated', dbt_ingest.source_rows_sql(plan, {})) %}
    {% do return(dict(whole, window=dict(batch.window, start=none), untruncated=true)) %}
{% endmacro %}


{# The batch and the tombstones under a rewind. Withdrawn tombstones go after the table, as a retry finds its keys by them. #}
{% macro rewind_keyed(plan, batch, tombstones) %}
    {% set data = dbt_ingest.columns_sql(tombstones.data) %}
    {% set recent = '(select * from %s as __target where %s)' % (tombstones.rows,
        dbt_ingest.window_sql(plan.window, '__target') if plan.version == plan.arrival else dbt_ingest.buried_since_sql(plan)) %}
    {% set marked = "select %s from %s as __target where _ingest_marker = " % (data, recent) %}
    {% set batch = dbt_ingest.without_truncates(plan, batch, marked ~ "'truncate'") if 'truncate' in tombstones.markers else batch %}
    {% set batch = dbt_ingest.rewound_batch(plan, batch, "select %s from %s as __target where %s union all %s'delete'"
        % (data, plan.target_rows, dbt_ingest.window_sql(plan.window, '__target'), marked)) %}
    {% set batch = dict(batch, scope=batch.void if plan.spec.forced else none) %}
    {% if not (tombstones.any and (batch.returning or batch.untruncated)) %}
        {% do return((batch, tombstones)) %}
    {% endif %}

    {% set sql -%}
        select * from {{ recent }} as __target
        where _ingest_marker = 'delete'
            and {{ dbt_ingest.has_match_sql(plan.key, '__target', batch.returning) if batch.returning else 'false' }}
            and not {{ dbt_ingest.has_match_sql(tombstones.data, '__target', batch.relation) }}
        {%- if batch.untruncated %}
        union all
        select * from {{ recent }} as __target where _ingest_marker = 'truncate'
        {%- endif %}
    {%- endset %}
    {% set withdrawn = dbt_ingest.create_scratch(plan.spec, 'withdrawn', sql) %}
    {% set identity = tombstones.columns %}
    {% do return((batch, dict(
        tombstones,
        rows='(select * from %s as __target where not %s)' % (tombstones.rows, dbt_ingest.has_match_sql(identity, '__target', withdrawn)),
        release=tombstones.release + [dbt_ingest.write_step(dbt_ingest.delete_matching, tombstones.relation, 'select * from ' ~ withdrawn,
            dbt_ingest.match_sql(identity, '__source', '__target'))]
    ))) %}
{% endmacro %}


{# A tombstone has no watermark, but the ledger knows the first load that reached the rewind's point. #}
{% macro buried_since_sql(plan) -%}
    {% set entries = "%s where relation_name = %s and status = 'committed'"
        % (plan.facts.cursor.ledger, dbt_ingest.literal(plan.facts.cursor.relation_name)) -%}
    _ingest_buried_at >= (
        select min(case
            when entry_id < (select max(entry_id) from {{ entries }} and mode in ('initial', 'refresh')) then null
            when {{ dbt_ingest.comparable_sql('cast(watermark as %s)' % plan.watermark.type, plan.watermark) }}
                >= {{ plan.window.point }} then started_at
        end)
        from {{ entries }}
    )
{%- endmacro %}
