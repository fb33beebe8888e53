{#
    The facts: what the database holds as the load begins, and what the model selects.

    cursor            the place in the ledger; its `state` is what the last load left
    prior             that state as far as the table bears it out, so that a stale one never skips rows
    existing          the relation that has the model's name, or none
    stored            the rows to go on from: their `relation`, `count` and `columns`, which are empty without a table
    sides             the model's tables by suffix, with its own under ''
    trusted_sides     the tables whose tombstones and events count: none, the model's own, or those of a clone's origin
    adopting          something other than our last load wrote the stored rows
    foreign           no load of this materialization built the table
    origin            the relation of which the model's is a clone, or none
    warning           what to tell the user about the table if the load goes ahead, or none
    quarantined       the quarantine has rows
    protected         this is a trial that must leave the model as it is
    sql               the model's SELECT, without erased rows
    model_columns     the columns of that SELECT
    columnless        a file_load has seen no file yet, so its columns are placeholders
    notes             sentences for the load's ledger entry
    feed_ids          the identities of the tables whose feeds the model reads, or none
    parents           what its ingest parents have done since the last load, as in `with_parents`
    erasures          what was erased from the model, or none
    renames           what the state is to remember of renamed_columns, or none
    renaming          by suffix, the progress of each table whose columns this load renames
#}
{% macro new_facts(values) %}
    {% set defaults = {
        'cursor': {'load_id': 0, 'state': {}, 'newest': {}},
        'prior': {},
        'existing': none,
        'stored': {'columns': [], 'count': 0},
        'sides': {},
        'trusted_sides': {},
        'adopting': false,
        'foreign': false,
        'origin': none,
        'warning': none,
        'quarantined': false,
        'protected': false,
        'sql': none,
        'model_columns': [],
        'columnless': false,
        'notes': [],
        'feed_ids': none,
        'parents': {},
        'erasures': none,
        'renames': none,
        'renaming': {}
    } %}
    {% do return(dict(defaults, **values)) %}
{% endmacro %}
