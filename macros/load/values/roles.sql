{#
    The roles: what each of the model's columns means to the materialization. Most are lists of columns.

    outputs           those that the table stores
    key               those that identify a row
    version           those that order the rows of one key: the sequence, the watermark or the extract
    arrival           the watermark column, if there is one
    operation         the column that says whether an event inserts, updates or deletes, if there is one
    partition         the column of replace_by, if there is one
    ignored           those of ignore_changes
    excluded          those of exclude_columns
    tracked           those of track_history
    null_keeps        those in which an update's NULL means "unchanged"
    derived           those that the load adds: _valid_from and _valid_to
    dated             the column of valid_from, if there is one
    steering          by name, those that steer a merge and are not stored: `unchanged`, `previous_key`, `error`
    kind_sql          SQL for a row's kind, as in `event_kinds`
    admitted          the condition on which a row enters the batch at all, or none
    malformed         pairs of SQL: a reason to reject a row, and the condition for it
    counted           a macro that gives further conditions to count in the batch, or none
    exempt            a macro that gives the condition on which an `expect` rule passes a row by, or none
    needs             the suffixes of the side tables that must exist after the load
    logged            the model keeps an event log
    had_log           an earlier load kept one
    identity          the value of each setting that gives the stored state its meaning
#}
{% macro new_roles(values) %}
    {% set defaults = {
        'outputs': [],
        'key': [],
        'version': [],
        'arrival': [],
        'operation': [],
        'partition': [],
        'ignored': [],
        'excluded': [],
        'tracked': [],
        'null_keeps': [],
        'derived': [],
        'dated': [],
        'steering': {},
        'kind_sql': dbt_ingest.event_kinds().insert | string,
        'admitted': none,
        'malformed': [],
        'counted': none,
        'exempt': none,
        'needs': [],
        'logged': false,
        'had_log': false,
        'identity': {}
    } %}
    {% do return(dict(defaults, **values)) %}
{% endmacro %}
