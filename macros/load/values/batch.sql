{#
    The batch: the rows that a load reads, evaluated once, with their counts. `classified_sql` lists what each row has.

    relation          the scratch table that holds them
    accepted          a FROM item of those that are not rejected, and not on an unchanged boundary
    beyond            a FROM item of those past the boundary
    key               the plan's key, with what a join on these rows may rely on
    window            the range that was read
    in_place          the rows went straight into the new table
    idle              they can change nothing
    judged            what the strategy made of them in the staging call, or none
    started           the load has recorded its start already
    late              the remark on the rows that an audit added, or none
    state             what the batch adds to the next state
    entry             what it adds to the ledger entry

    Counts of rows:

    read              all but `skipped`
    skipped           those on an unchanged boundary, and those that older code has stored
    rejected          those that go to the quarantine
    broken            those that fail an `expect` rule
    repeats           not 0 if a key may come more than once
    truncates
    patches           the events whose operation is PATCH
    partial           the events that list unchanged columns
    key_changes       the events that have a previous key
    undated           the rows whose watermark is NULL or far in the future
    future            the latter alone
    spared            without a key, those that older code may have stored with other values
    missed            those that an audit found behind the window
    behind            all of a small source's rows there

    Values of the watermark column, as text:

    watermark         the new watermark
    start             the window's lower edge
    end               a backfill's upper edge
    before            the fingerprint of the rows on the old boundary
    after             the fingerprint of the rows on the new one

    Of single strategies and modes. A condition is on a stored row, `__target`:

    scope             the condition on which a row that the batch lacks is gone
    void              the condition on which a rewind or a revision takes a row back
    returning         in a rewind, the keys that go back to an earlier version
    untruncated       a rewind takes back a truncate
    irregular_keys    the keys that an adopted table repeats or holds a delete event of
    irregular_rows    the number of its rows with those keys
    wanted            the (columns, rows) pairs that were read in addition to the window
    touched           replace_by: the partitions that have a new row
    partition         replace_by: their column
    rows              a FROM item of the rows that are judged early, or under snapshot_by of the whole extracts
    count             publish: the size of the candidate
    live_count        publish: the size of the version that it is to replace
#}
{% macro new_batch(values) %}
    {% set defaults = {
        'relation': none,
        'accepted': none,
        'beyond': none,
        'key': [],
        'window': {},
        'in_place': false,
        'idle': false,
        'judged': none,
        'started': false,
        'late': none,
        'state': {},
        'entry': {},

        'read': 0,
        'skipped': 0,
        'rejected': 0,
        'broken': 0,
        'repeats': 0,
        'truncates': 0,
        'patches': 0,
        'partial': 0,
        'key_changes': 0,
        'undated': 0,
        'future': 0,
        'spared': 0,
        'missed': 0,
        'behind': 0,

        'watermark': none,
        'start': none,
        'end': none,
        'before': none,
        'after': none,

        'scope': none,
        'void': none,
        'returning': none,
        'untruncated': false,
        'irregular_keys': none,
        'irregular_rows': 0,
        'wanted': [],
        'touched': none,
        'partition': [],
        'rows': none,
        'count': 0,
        'live_count': 0
    } %}
    {% do return(dict(defaults, **values)) %}
{% endmacro %}
