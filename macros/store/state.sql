{#
    A model's state is the JSON of its newest ledger entry that has one. Each key is of one of three kinds:

    position    how far the loads have come. Losing it would lose or double rows
    identity    what gives the stored rows and the positions their meaning
    cache       what spares a load a query. A `started` entry clears it, as the load may stop anywhere
#}
{% macro state_schema() %}
    {% do return({
        'watermark': ('position', 'the greatest watermark that was loaded, as text'),
        'initial_watermark': ('position', 'the initial_watermark of the first load'),
        'complete_through': ('position', 'the time up to which the table has all of its source'),
        'rewind': ('position', 'the point to which the next load is asked to go back'),
        'positions': ('position', 'for a derived_load, how far it has read the feed of each parent'),
        'stamps': ('position', 'what tells a child of changes other than new rows; see load/parents/stamps.sql'),
        'parent_stamps': ('position', 'by parent, the stamps that the last load has answered'),
        'drifted': ('position', 'the code under which an audit found a derived_load wrong'),
        'change_feed': ('position', 'how far the change feed goes; see store/change_feed/feed_table.sql'),
        'versions': ('position', 'the versions behind a published view, the live one first'),
        'tables': ('position', 'the numbers of all version tables that may exist'),
        'adopting': ('position', 'an adoption is unfinished'),
        'erasing': ('position', 'an erasure is unfinished'),
        'renaming': ('position', 'by table, the progress of an unfinished rename'),
        'unfolded': ('position', 'the log of extracts may be ahead of the table'),
        'late_since': ('position', 'when a load of late rows began that is unfinished'),
        'unfilled': ('position', 'the new columns that the next ordinary load is to fill'),
        'kept': ('position', 'how far the rows of older code go; see recovery/code/kept.sql'),
        'overlapped': ('position', 'two loads wrote at the same time'),
        'owed_policies': ('position', 'the access policies that a post-hook has yet to set again'),
        'table_lost': ('position', 'the table was dropped or emptied, and its side tables are left'),
        'provisional': ('position', 'a trial built the table, so the next real load replaces it'),
        'extracts_checked': ('position', 'the log of extracts has passed the checks of this release'),
        'upgraded': ('position', 'the state was read from an older form, and no load has renewed it yet'),

        'materialization': ('identity', 'the materialization that built the table'),
        'identity': ('identity', 'the key, the sequence, the watermark and the like, by setting'),
        'code_version': ('identity', 'a fingerprint of the code and settings of the last load'),
        'logic': ('identity', 'fingerprints of the code that gave the stored rows; see load/logic.sql'),
        'layout': ('identity', 'a fingerprint of the indexes and constraints'),
        'basis': ('identity', 'a fingerprint of what a derived_load was built from'),
        'feed_ids': ('identity', 'the tables whose feeds the model reads'),
        'logged': ('identity', 'the model has an event log'),
        'whole_log': ('identity', 'that log keeps every event'),
        'has_key_changes': ('identity', 'that log may get changes of keys'),
        'null_keeps': ('identity', 'the columns in which a logged NULL means "unchanged"'),
        'expires': ('identity', 'tombstones may have expired'),
        'missing_columns': ('identity', 'the stored columns that the model no longer selects'),
        'lost_columns': ('identity', 'those of them that the source lost, and no edit removed'),
        'absences': ('identity', 'the sets of columns that the model has at some time lacked'),
        'departures': ('identity', 'when those columns left, for a rename that is declared late'),
        'narrower': ('identity', 'the types that structs had before they gained fields'),
        'lost_fields': ('identity', 'the structs that have fields which the model no longer gives'),
        'managed': ('identity', 'the engine fills or collates some of the columns'),
        'renamed': ('identity', 'the entries of renamed_columns that were carried out'),
        'past_renames': ('identity', 'all renames so far, oldest first'),
        'reused_names': ('identity', 'the names that have meant two columns'),
        'files': ('identity', 'the pattern of the files'),
        'file_columns': ('identity', 'the columns that the files have shown'),
        'lacking': ('identity', 'those of them that some file lacked, of which the user was told'),
        'lost_headings': ('identity', 'those that all files of the last load lacked'),
        'headings': ('identity', 'the headings that those columns had in the files'),

        'row_count': ('cache', 'the size of the table, by which a change from outside is noticed'),
        'counter': ('cache', "the engine's count of the table's inserts and deletes"),
        'boundary': ('cache', 'the number and checksum of the rows on the watermark'),
        'audit': ('cache', 'what the last audit saw of the source; see recovery/audit/audit.sql'),
        'plain': ('cache', 'the table needs no planning while its columns and the code stay the same'),
        'quarantine_empty': ('cache', 'the quarantine has no rows'),
        'markers': ('cache', 'the kinds of tombstone, other than deletes, that there may be'),
        'listed': ('cache', 'a logged event may list unchanged columns'),
        'linked': ('cache', 'the log has a change of key'),
        'advised': ('cache', 'the user was told that the key needs an index')
    }) %}
{% endmacro %}


{#
    The state of a ledger entry, in today's form. What an older release left in a table, or what only the model can
    renew, is mended by the step that reads it.
#}
{% macro read_state(text) %}
    {% set state = fromjson(text or '{}') %}

    {# Release 0.1.0 listed the columns that each load added, where `absences` has those that it lacked. #}
    {% if 'identity' in state and 'absences' not in state %}
        {% set added = state.get('added_columns', []) %}
        {% set absences = [] %}
        {% for _ in added %}
            {% set lacked = dbt_ingest.flattened(added[loop.index0:]) | unique | sort %}
            {% if lacked and lacked not in absences %}
                {% do absences.append(lacked) %}
            {% endif %}
        {% endfor %}
        {% do state.update({'absences': absences, 'upgraded': true}) %}
    {% endif %}

    {# Release 0.2.0 kept every rename under `renamed`. #}
    {% if state.get('renamed') and not state.get('past_renames') %}
        {% do state.update({'past_renames': dbt_ingest.later_renames([], dbt_ingest.rename_entries(state.renamed))}) %}
    {% endif %}

    {# It also fingerprinted the layout in a way that depended on dbt's version. The next load checks it anew. #}
    {% if state.get('layout') and not state.layout.startswith('2:') %}
        {% do state.pop('layout') %}
    {% endif %}
    {% do return(dbt_ingest.without_keys(state, ['added_columns', 'last_load'])) %}
{% endmacro %}


{% macro without_caches(state) %}
    {% set cleared = {} %}
    {% for key, (kind, _) in dbt_ingest.state_schema().items() if kind == 'cache' %}
        {% do cleared.update({key: none}) %}
    {% endfor %}
    {% do return(dict(state, **cleared)) %}
{% endmacro %}
