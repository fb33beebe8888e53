{#
    Closes a load. `outcome` has the result line's `label`, the `relation` that readers see, and the
    counts; with `skipped` nothing was written, and nothing is recorded. The ledger is written last.
#}
{% macro finish_load(load, outcome) %}
    {# For mark_ready, as a hook cannot reach the load. #}
    {% do model.update(ingest_load_id=load.id) %}
    {% do run_hooks(post_hooks, inside_transaction=true) %}
    {# A hook may have committed. #}
    {% do dbt_ingest.lock_relation(load.target) if post_hooks %}
    {% if not outcome.skipped %}
        {% do apply_grants(outcome.relation, config.get('grants'), should_revoke=load.existing is not none) %}
        {% do dbt_ingest.write_docs(outcome.relation) %}
        {% do dbt_ingest.record_load(load, outcome) %}
    {% endif %}
    {% do dbt_ingest.drop_scratch(load) %}
    {% do adapter.commit() %}
    {% do run_hooks(post_hooks, inside_transaction=false) %}
    {% do dbt_ingest.run_deferred() %}

    {% call noop_statement('main', dbt_ingest.result_line(load, outcome), outcome.label, outcome.applied or 0) %}
        {{ load.statements | join('\n;\n\n') }}
    {% endcall %}
    {% do return({'relations': [outcome.relation]}) %}
{% endmacro %}


{% macro record_load(load, outcome) %}
    {# The next load compares this count with the table's, and a post-hook may have changed it. #}
    {% set row_count = dbt_ingest.count_rows(outcome.relation) if post_hooks else outcome.row_count %}
    {% set late_hooks = post_hooks | rejectattr('transaction') | list %}
    {% do load.state.update(row_count=none if late_hooks else row_count) %}
    {% do dbt_ingest.append_entry(load.cursor, dict(
        dbt_ingest.load_entry(load, 'committed'),
        watermark=load.state.get('watermark'),
        rows_read=outcome.read,
        rows_applied=outcome.applied,
        rows_superseded=outcome.read - outcome.applied - outcome.quarantined,
        rows_quarantined=outcome.quarantined,
        rows_inserted=outcome.inserted,
        rows_updated=outcome.updated,
        rows_deleted=outcome.deleted,
        row_count=row_count,
        finished_at=dbt_ingest.utc_now(),
        **dbt_ingest.load_mark(load)
    ), load.state) %}
{% endmacro %}


{# For example `CDC +120 ~34 -5, 2 quarantined`. #}
{% macro result_line(load, outcome) %}
    {% if outcome.skipped %}
        {% do return(outcome.label ~ ' unchanged (--' ~ load.trial ~ ')') %}
    {% endif %}
    {% set notes = [
        load.trial or (load.mode if load.mode not in ('initial', 'incremental', 'full')),
        'forced' if load.overridden
    ] | select | list %}
    {% do return(
        outcome.label ~ ' ' ~ (outcome.summary or '+%d ~%d -%d' % (outcome.inserted, outcome.updated, outcome.deleted))
        ~ (', ' ~ outcome.quarantined ~ ' quarantined' if outcome.quarantined else '')
        ~ (' (' ~ notes | join(', ') ~ ')' if notes else '')
    ) %}
{% endmacro %}
