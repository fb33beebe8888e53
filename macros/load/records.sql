{# What a load writes into the ledger: a record as it starts, where it can stop half way, and one as it commits. #}

{# `size` has the table's `count` and `counter`, and is `unsure` if a later hook may still change it. #}
{% macro committed_record(plan, batch, changes, size) %}
    {% set state = {} %}
    {% if changes.idle %}
        {% do state.update(plan.facts.prior) %}
    {% endif %}
    {% do state.update(plan.state) %}
    {% do state.update(batch.state) %}
    {% do state.update({'row_count': size.count, 'counter': size.counter or none}) %}
    {% if size.unsure %}
        {% do state.update({'row_count': none}) %}
    {% endif %}
    {% do state.update(changes.state) %}
    {% do state.pop('owed_policies', none) %}

    {% set read = batch.read + batch.skipped %}
    {% set entry = dict(
        dbt_ingest.load_entry(plan),
        watermark=state.get('watermark'),
        rows_read=read,
        rows_applied=changes.applied,
        rows_superseded=read - changes.applied - changes.quarantined,
        rows_quarantined=changes.quarantined,
        rows_inserted=changes.inserted,
        rows_updated=changes.updated,
        rows_deleted=changes.deleted,
        row_count=size.count
    ) %}
    {% do entry.update(batch.entry) %}
    {% if batch.late %}
        {% do dbt_ingest.note_finding('late_rows', 'The audit found ' ~ batch.late ~ '.') %}
    {% endif %}
    {% if plan.revision or plan.schema.added %}
        {% do dbt_ingest.note_finding('revised', 'The code or the columns changed.') %}
    {% endif %}
    {% do entry.update({'message': (dbt_ingest.finding_sentences() + [entry.message]) | select | join(' ')}) %}
    {% do entry.update(dbt_ingest.load_mark(plan, state)) %}
    {% do return({'entry': entry, 'state': state}) %}
{% endmacro %}


{% macro started_record_if_needed(plan, batch, changes) %}
    {% if dbt_ingest.engine().transactions or batch.started %}
        {% do return(none) %}
    {% elif changes.idle and not post_hooks %}
        {% do return(none) %}
    {% endif %}
    {% set record = dbt_ingest.started_record(plan, changes.safe_state) %}
    {% if batch.late %}
        {# No window has those rows, and the next audit must not take a side table's word that they are loaded. #}
        {% do record.state.update({'late_since': plan.facts.prior.late_since or plan.spec.started_at | string}) %}
    {% endif %}
    {% do return(record) %}
{% endmacro %}


{#
    Without a transaction the load may stop after any statement, so this state is right at all such points.
    `amend` is a macro through which a strategy adds what it knows better.
#}
{% macro started_record(plan, amend=none) %}
    {% set last = plan.facts.cursor.state %}
    {% set state = dbt_ingest.without_caches(plan.facts.prior) %}
    {% if plan.facts.origin %}
        {# The origin's state holds only with its side tables, which are not copied yet. #}
        {% set state = dbt_ingest.only_keys(state, ['renaming', 'renamed', 'past_renames']) %}
    {% endif %}
    {% do state.update({'tables': last.get('tables', [])}) %}
    {% do state.setdefault('materialization', plan.spec.materialization) %}
    {% if last.versions %}
        {% do state.update({'versions': last.versions}) %}
    {% endif %}
    {% if plan.rebuild or plan.facts.adopting %}
        {% do state.update({'watermark': none, 'adopting': plan.facts.adopting is true}) %}
    {% endif %}
    {% if not plan.rebuild %}
        {% do state.update({'absences': plan.absences, 'narrower': plan.state.narrower or []}) %}
    {% endif %}
    {% if not plan.facts.stored.columns %}
        {% do state.update({'provisional': plan.state.provisional is true or last.provisional is true}) %}
    {% endif %}
    {% do state.update(dbt_ingest.unrevised_state(plan)) %}
    {% if amend %}
        {% set state = amend(plan, state) %}
    {% endif %}
    {% set owed = dbt_ingest.owed_policies(plan) %}
    {% if owed %}
        {% set state = dict(state, owed_policies=owed) %}
    {% endif %}

    {% set entry = dict(dbt_ingest.load_entry(plan), **dbt_ingest.starting_mark(plan)) %}
    {% do return({'entry': entry, 'state': state}) %}
{% endmacro %}


{% macro load_entry(plan) %}
    {% do return({
        'load_id': plan.id,
        'mode': plan.spec.trial or plan.mode.name,
        'code_version': plan.spec.code_version,
        'source_snapshot': plan.source_snapshot,
        'message': plan.facts.notes | join(' ')
    }) %}
{% endmacro %}
