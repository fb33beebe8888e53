{#
    The one way to write. Loads, erasures, rollbacks and compactions all go through `commit_writes`.

    Each write is safe to repeat, and none runs ahead of what it depends on, so a retry needs no transaction:

    intent        what must be known before any row moves, such as which files may come to have rows
    quarantine    newly rejected rows
    history       tombstones, or the event log
    feed          the images of the rows that change
    table         the rows themselves, in one atomic step
    release       what the table has made needless, such as the quarantined rows that it has moved past
#}
{% macro write_phases() %}
    {% do return(['intent', 'quarantine', 'history', 'feed', 'table', 'release']) %}
{% endmacro %}


{# A write that is decided now and made later: a macro, and the arguments to call it with. #}
{% macro write_step(writer) %}
    {% do return({'writer': writer, 'arguments': varargs | list}) %}
{% endmacro %}


{% macro run_step(step) %}
    {% do return(step.writer(*step.arguments)) %}
{% endmacro %}


{#
    Makes the `writes`, which map each phase to its steps, and records them. A record is a ledger `entry` with a
    `state`, which is none to leave the state as it is.

    committed    the record that ends the work, or none to leave no entry
    started      the record that is right wherever the work may stop. It is written only if it can stop half way
    finish       a step that follows the writes outside their script, such as post-hooks. It may return a new
                 `committed`

    Where the engine has transactions, the caller commits.
#}
{% macro commit_writes(spec, cursor, writes, committed=none, started=none, finish=none) %}
    {% set opened = dbt_ingest.open_queue() %}
    {% set atomic = dbt_ingest.begin_writes(spec, cursor, started, interruptible=finish is not none) %}
    {% for phase in dbt_ingest.write_phases() %}
        {% for step in writes.get(phase, []) %}
            {% do dbt_ingest.run_step(step) %}
        {% endfor %}
    {% endfor %}
    {% if finish %}
        {% do dbt_ingest.send_queue() %}
        {% set committed = dbt_ingest.run_step(finish) or committed %}
    {% endif %}
    {% if committed %}
        {% do dbt_ingest.append_record(spec, cursor, 'committed', committed) %}
    {% endif %}
    {% do dbt_ingest.end_atomic_script() %}
    {% if committed and not atomic %}
        {% do dbt_ingest.assert_no_overlap(spec, cursor, committed.entry) %}
    {% endif %}
    {% if opened %}
        {% do dbt_ingest.close_queue() %}
    {% endif %}
{% endmacro %}


{# Keeps rivals off, as far as the engine can. Returns whether all that follows takes effect together. #}
{% macro begin_writes(spec, cursor, started, interruptible) %}
    {% if not cursor.entry_id %}
        {% do dbt_ingest.ensure_ledger(spec.target) %}
    {% endif %}
    {% if dbt_ingest.engine().transactions %}
        {% do dbt_ingest.lock_writes(spec.target) %}
        {% do return(true) %}
    {% endif %}

    {% if dbt_ingest.needs_atomic_script() %}
        {% do dbt_ingest.begin_atomic_script() %}
        {% do dbt_ingest.lock_writes(spec.target) %}
        {% do dbt_ingest.run_sql(dbt_ingest.refusing_rivals_sql(cursor)) %}
        {% if started and interruptible %}
            {% do dbt_ingest.append_record(spec, cursor, 'started', started) %}
        {% endif %}
        {% do return(not interruptible) %}
    {% endif %}

    {% if started %}
        {% do dbt_ingest.append_record(spec, cursor, 'started', started) %}
        {% do dbt_ingest.assert_sole_writer(cursor) %}
    {% endif %}
    {% do return(false) %}
{% endmacro %}


{% macro append_record(spec, cursor, status, record) %}
    {% set entry = dbt_ingest.recorded_entry(spec, status, record.entry) %}
    {% do dbt_ingest.append_entry(cursor, entry, record.get('state')) %}
{% endmacro %}


{# The entry with what every writer records: its times, and whether a guard was overridden. #}
{% macro recorded_entry(spec, status, entry) %}
    {% set sentences = ([entry.get('message')] + spec.overridden) | select | list %}
    {% set recorded = dict(
        entry,
        status=status,
        materialization=spec.materialization,
        started_at=spec.started_at,
        forced=spec.forced,
        message=sentences | join(' ') or none
    ) %}
    {% if status == 'committed' %}
        {% do recorded.update({'finished_at': dbt_ingest.utc_now()}) %}
    {% endif %}
    {% do return(recorded) %}
{% endmacro %}


{# A write that must be made before its result can be checked, to a table that no reader sees yet. #}
{% macro write_ahead(spec, cursor, step, started) %}
    {% do dbt_ingest.begin_writes(spec, cursor, started, interruptible=true) %}
    {% do dbt_ingest.run_step(step) %}
    {% do dbt_ingest.end_atomic_script() %}
{% endmacro %}
