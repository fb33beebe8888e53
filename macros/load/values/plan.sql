{#
    The plan: how this load meets its table.

    spec
    facts
    roles
    id                the number of this load
    mode              what it reads and may do, as in `load_mode`
    window            the range of the watermark that it reads, as in `plan_window`
    rebuild           the table is built anew
    same_code         the last load ran the same code
    new_logic         other code gave the stored rows, as in `has_new_logic`
    revision          why and how it reads all of its source again, as in `new_revision`; empty if it does not
    routine           it only goes on from such a load, with nothing to set up
    state             what it adds to the next state
    expiry            what `retain` removes, as in `with_expiry`; empty without that setting
    source_snapshot   for a backfill, text that identifies the state of the sources

    The table:

    columns           those that the load writes
    declared          the model's outputs, in the types of its contract if it has one
    schema            the alteration of the table, as in `plan_columns`; empty if there is none
    target_rows       a FROM item of the stored rows, in `columns`
    readable          the stored columns that hold values
    kept              the columns that an update leaves as they are stored
    absent            the stored columns that the model no longer selects
    absences          the sets of column names that the model has at some time lacked
    unwritten         the columns that the engine generates
    traits            what the engine itself does to the table, as in `table_traits`
    changed_settings  in a rebuild, the names of the identity's settings that have changed
    rekeyed           the key or the sequence is one of those
    unchecked         the table is being filled before its rows are checked

    The batch's columns, in the table's types:

    batch_columns     `columns`, and the model's others
    key
    version
    operation
    arrival
    watermark         the one column of `arrival`, or none
    compared          those by which two rows are the same
    uncompared        those in which two rows may differ and be the same
    payload           `compared` without the key, the version and the operation

    Of single strategies:

    candidate         publish: the version table that is being built
    versions          publish: the earlier versions
    tables            publish: the numbers of the version tables that may exist
    live              publish: readers see a version now
    adopted           publish: the number under which another materialization's table is kept
    upstream          replicate: the relation that it copies
    copied            replicate: the pairs of columns whose values must match
    listed            fold: an event may list columns as unchanged
    whole_log         fold: the log keeps every event
    snapshot          extracts: the table of a dbt snapshot that is taken over
#}
{% macro new_plan(values) %}
    {% set defaults = {
        'spec': none,
        'facts': none,
        'roles': none,
        'id': none,
        'mode': none,
        'window': {},
        'rebuild': false,
        'same_code': false,
        'new_logic': false,
        'revision': {},
        'routine': false,
        'state': {},
        'expiry': {},
        'source_snapshot': none,

        'columns': [],
        'declared': [],
        'schema': {},
        'target_rows': none,
        'readable': [],
        'kept': [],
        'absent': [],
        'absences': [],
        'unwritten': [],
        'traits': {},
        'changed_settings': [],
        'rekeyed': false,
        'unchecked': false,

        'batch_columns': [],
        'key': [],
        'version': [],
        'operation': [],
        'arrival': [],
        'watermark': none,
        'compared': [],
        'uncompared': [],
        'payload': [],

        'candidate': none,
        'versions': [],
        'tables': [],
        'live': false,
        'adopted': none,
        'upstream': none,
        'copied': [],
        'listed': false,
        'whole_log': false,
        'snapshot': none
    } %}
    {% do return(dict(defaults, **values)) %}
{% endmacro %}


{# These two give a copy of the plan with some of its facts or roles changed. #}
{% macro with_facts(plan, changed) %}
    {% do return(dict(plan, facts=dict(plan.facts, **changed))) %}
{% endmacro %}


{% macro with_roles(plan, changed) %}
    {% do return(dict(plan, roles=dict(plan.roles, **changed))) %}
{% endmacro %}
