{# The `started` entry. Its state has no row count, after a rebuild no watermark, and nothing that spares a look. #}
{% macro record_start(plan, changed) %}
    {% set old = plan.cursor.state %}
    {% set state = dict(plan.prior, row_count=none, tables=old.get('tables', []), quarantine_empty=false,
        markers=none, listed=none, linked=none, plain=false) %}
    {% do state.update(watermark=none, adopting=plan.adopting is true) if plan.rebuild or plan.adopting %}
    {% do state.update(provisional=plan.state.provisional is true or old.provisional is true) if not plan.stored.columns %}
    {% do state.update(absences=plan.absences, narrower=plan.state.narrower or []) if not plan.rebuild %}
    {% do state.setdefault('materialization', plan.materialization) %}
    {% do state.update(versions=old.versions) if old.versions %}
    {% do dbt_ingest.append_entry(plan.cursor, dbt_ingest.load_entry(plan, 'started', dbt_ingest.starting_mark(plan)),
        changed(plan, state) if changed else state) %}
    {% do dbt_ingest.assert_sole_writer(plan.cursor) %}
{% endmacro %}
