{#
    The changes: what a strategy has decided, for `commit` to carry out.

    relation          a FROM item of the changed rows, each with an `__ingest_action`: insert, update or delete
    condition         what pairs one of those (`__source`) with the stored rows (`__target`) that it replaces
    key               the columns on which they pair, if that is a key
    in_place          the table holds the rows already
    idle              there is nothing to write, and the state stays as it is
    published         the view that readers see, if the model is one
    summary           the result line, if the counts would not say it well
    state             what to keep in the next state
    safe_state        a macro that amends the state of the `started` entry, or none

    Counts:

    applied           the rows read that had an effect
    quarantined       the rows read that were newly rejected
    inserted
    updated
    deleted
    expired           those of the deleted rows that `retain` removed
    marked            the new tombstones
    ties              the keys that have different events of one sequence
    row_count         the table's new size, if it does not follow from the counts

    Lists of `write_step`s, which `write_phases` describes:

    intent
    quarantine
    history
    feed
    table
    release
#}
{% macro new_changes(values) %}
    {% set defaults = {
        'relation': none,
        'condition': none,
        'key': [],
        'in_place': false,
        'idle': false,
        'published': none,
        'summary': none,
        'state': {},
        'safe_state': none,

        'applied': 0,
        'quarantined': 0,
        'inserted': 0,
        'updated': 0,
        'deleted': 0,
        'expired': 0,
        'marked': 0,
        'ties': 0,
        'row_count': none,

        'intent': [],
        'quarantine': [],
        'history': [],
        'feed': [],
        'table': [],
        'release': []
    } %}
    {% do return(dict(defaults, **values)) %}
{% endmacro %}
