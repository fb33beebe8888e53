{#
    Erases the people of `fits` from one model, in one transaction where there are any. Returns what it found.

    The search compares plain texts and hashes only what it finds. Of an erasure that was cut short only hashes are
    left, so then it hashes every row.
#}
{% macro erase_from(subject, fits, dry_run) %}
    {% if not dry_run %}
        {# A load that was killed may have left its batch. #}
        {% do dbt_ingest.drop_scratch({'target': subject.target, 'scratch': []}) %}
    {% endif %}
    {% set stored = dbt_ingest.open_erasures(subject.stored) %}
    {% set resumed = subject.stored and subject.cursor.state.erasing %}
    {% set subject = dict(subject, rules=stored.rules, plain=not resumed and dbt_ingest.suits_plain_search(subject)) %}
    {% set begun = dbt_ingest.begin_erasures(subject, fits) %}
    {% if resumed %}
        {% set in_force = dbt_ingest.erasures_in_force(stored, subject.node, dbt_ingest.ids_of(subject.key)) %}
        {% set begun = dbt_ingest.grown_erasures(
            subject, begun, [dbt_ingest.erasure_rows_sql(stored.rows)], in_force.rules) %}
    {% endif %}
    {% set erasures = dbt_ingest.reach_keys(subject, begun) %}
    {% if dbt_ingest.have_versions_shifted(subject, erasures) %}
        {% set erasures = dict(begun, spared=0) %}
    {% endif %}

    {% set found = dbt_ingest.find_erased(subject, erasures, dbt_ingest.searched_people(fits)) %}
    {% set columns = fits | sum(attribute='columns', start=[]) | unique(attribute='id') | list %}
    {% set statistics = [] %}
    {% if not dry_run %}
        {% do dbt_ingest.purge(subject, erasures, found, columns) %}
        {% set statistics = dbt_ingest.renew_statistics(subject.relations) %}
    {% endif %}
    {% do dbt_ingest.drop_scratch(subject) %}
    {% do return({
        'subject': subject,
        'columns': columns,
        'tables': found,
        'spared': erasures.spared,
        'unsure': begun.unsure,
        'statistics': statistics
    }) %}
{% endmacro %}


{# A warehouse may keep a scratch table after it is dropped. A key's collation would spread to the other texts. #}
{% macro suits_plain_search(subject) %}
    {% for column in subject.key if column.collation or dbt_ingest.ignores_case(subject, column) %}
        {% do return(false) %}
    {% endfor %}
    {% do return(not dbt_ingest.engine().distributed) %}
{% endmacro %}


{# The erasures of the matched values and of the raw lines that have them. `unsure` counts the lines that may. #}
{% macro begin_erasures(subject, fits) %}
    {% set selects, rules, unsure = [], [], [] %}
    {% for fit in fits %}
        {% set fit = dict(fit, rule=dbt_ingest.erasure_rule(subject, 'value', fit.columns)) %}
        {% set lines = dbt_ingest.mentioning_lines(subject, fit) %}
        {% do selects.append(dbt_ingest.matched_rows_sql(fit, dbt_ingest.showing_table(subject, fit.columns))) %}
        {% do selects.extend(lines.selects) %}
        {% do rules.extend([fit.rule] + lines.rules) %}
        {% do unsure.append(lines.unsure) %}
    {% endfor %}
    {% set sql = selects | join('\nunion all\n') %}
    {# These rows are read many times, so they get a table unless they are a few literals. #}
    {% set is_literal = ' as __target' not in sql and sql | length < 2000 %}
    {% set rows = '(' ~ sql ~ ')' if is_literal else dbt_ingest.erasure_scratch(subject, sql) %}
    {% do return({'rows': rows, 'rules': rules, 'unsure': unsure | sum}) %}
{% endmacro %}


{# The table that says whether an erasure `had_rows`, in the columns that the model still selects. Keys say so too. #}
{% macro showing_table(subject, columns) %}
    {% set table = subject.tables.get(subject.live) %}
    {% set is_key = dbt_ingest.ids_of(subject.key) | sort == dbt_ingest.ids_of(columns) | sort %}
    {% if not table or (subject.key and not is_key and not subject.cursor.state.versions) %}
        {% do return(none) %}
    {% endif %}
    {% set missing = subject.cursor.state.missing_columns or [] %}
    {% do return(dict(table, columns=table.columns | rejectattr('id', 'in', missing) | list)) %}
{% endmacro %}


{% macro has_erased_rows(tables, erasures) %}
    {% set selects = [] %}
    {% for table in tables %}
        {% set tests = dbt_ingest.erasure_tests(erasures, table.columns) %}
        {% if tests %}
            {% do selects.append('select 1 as one from ' ~ dbt_ingest.tested_rows_sql(tests, table.rows)
                ~ ' where not ' ~ dbt_ingest.is_kept_sql(tests)) %}
        {% endif %}
    {% endfor %}
    {% do return(selects and dbt_ingest.has_rows('(' ~ selects | join('\nunion all\n') ~ ') as erased_rows')) %}
{% endmacro %}


{# Each version of a whole table may number its rows anew. That shows only if a key leads to rows without the value. #}
{% macro have_versions_shifted(subject, erasures) %}
    {% if not (subject.key and subject.cursor.state.versions) or subject.live is none %}
        {% do return(false) %}
    {% endif %}
    {% set live, key = subject.tables[subject.live], dbt_ingest.ids_of(subject.key) %}
    {% set others = subject.tables.values() | reject('sameas', live) | list %}
    {% for table in others if dbt_ingest.count_half_matches(table, erasures).by_key %}
        {% if dbt_ingest.have_keys_shifted(live, table, erasures, key) %}
            {% do return(true) %}
        {% endif %}
    {% endfor %}
    {% do return(false) %}
{% endmacro %}


{# Those whose values are counted where other rows contain them. #}
{% macro searched_people(fits) %}
    {% set people = fits | sum(attribute='group.people', start=[]) %}
    {% if people | length > dbt_ingest.most_searched() %}
        {% do return([]) %}
    {% endif %}
    {% set searched = [] %}
    {% for person in people if dbt_ingest.telling_texts(person) %}
        {% do searched.append(person) %}
    {% endfor %}
    {% do return(searched) %}
{% endmacro %}


{#
    By suffix, each table with the number of its rows that are `erased` and `kept`, and the `tests` that it takes to
    find them. `mentions` has the columns in which kept rows contain the values of `people`, with their number.
#}
{% macro find_erased(subject, erasures, people=[]) %}
    {% set found = {} %}
    {% for suffix, table in subject.tables.items() %}
        {% set tests = dbt_ingest.erasure_tests(erasures, table.columns) %}
        {% set kept = dbt_ingest.is_kept_sql(tests) %}
        {% set conditions = {'kept': kept, 'erased': 'not ' ~ kept} %}
        {% for _ in tests %}
            {% set is_first_hit -%}
                __erased_{{ loop.index }}.__ingest_digest is not null
                and {{ dbt_ingest.is_kept_sql(tests[:loop.index0]) }}
            {%- endset %}
            {% do conditions.update({'test_' ~ loop.index: is_first_hit}) %}
        {% endfor %}
        {% set texts = table.columns | selectattr('family', 'eq', 'text') | list if people else [] %}
        {% for column in texts %}
            {% set contains = dbt_ingest.contains_any_sql('__target.' ~ column.quoted, people) %}
            {% do conditions.update({'text_' ~ loop.index: kept ~ ' and ' ~ contains}) %}
        {% endfor %}
        {% set counts = dbt_ingest.tally(dbt_ingest.tested_rows_sql(tests, table.rows), conditions) %}

        {% set hits, mentions = [], {} %}
        {% for test in tests %}
            {% if counts['test_' ~ loop.index] %}
                {% do hits.append(test) %}
            {% endif %}
        {% endfor %}
        {% for column in texts %}
            {% if counts['text_' ~ loop.index] %}
                {% do mentions.update({column.name: counts['text_' ~ loop.index]}) %}
            {% endif %}
        {% endfor %}
        {% do found.update({
            suffix: dict(table, tests=hits, erased=counts.erased, kept=counts.kept, mentions=mentions)
        }) %}
    {% endfor %}
    {% do return(found) %}
{% endmacro %}


{#
    Stores the erasures and deletes what was `found`. The hashes go first: they keep the rows out from then on, and
    lead a retry to the keys whose matching row is gone already. `columns` are those of the match, for the ledger.
    Returns what changed in the state.
#}
{% macro purge(subject, erasures, found, columns=[]) %}
    {% set cursor, state = subject.cursor, subject.cursor.state %}
    {# A retry ends the entry of the erasure that was cut short. #}
    {% set entry = {
        'load_id': cursor.load_id + (0 if state.erasing and state.erasing == cursor.load_id else 1),
        'materialization': subject.node.config.materialized, 'mode': 'erase', 'started_at': dbt_ingest.utc_now()
    } %}
    {% if not cursor.entry_id %}
        {% do dbt_ingest.ensure_ledger(subject.target) %}
    {% endif %}
    {% if not dbt_ingest.engine().transactions %}
        {% do dbt_ingest.append_entry(cursor, dict(entry, status='started'),
            dict(state, row_count=none, erasing=entry.load_id) if state else none) %}
        {% do dbt_ingest.assert_sole_writer(cursor) %}
    {% endif %}
    {% do dbt_ingest.store_erasures(
        subject.target, subject.stored, dbt_ingest.hashed_erasures_sql(subject, erasures)) %}
    {% if not subject.stored %}
        {% do dbt_ingest.close_side_tables(subject.name, subject.target) %}
    {% endif %}

    {% set live = found.get(subject.live, {'erased': 0, 'kept': 0}) %}
    {% set changed = found.values() | selectattr('erased') | list %}
    {% set after = dbt_ingest.purged_state(state, found, live, entry.load_id) %}
    {# After an unfinished load or erasure the feed is in doubt too, and this commit would publish it. #}
    {% if state.change_feed %}
        {% set feed = dict(after, change_feed=state.change_feed) %}
        {% do after.update(dbt_ingest.restart_feed(subject.target, feed, entry.load_id)
            if changed or cursor.unfinished
            else {'change_feed': dict(state.change_feed, through=entry.load_id)}) %}
    {% endif %}
    {% if found['__tombstones'] in changed %}
        {% do dbt_ingest.keep_truncates(subject, found['__tombstones']) %}
    {% endif %}
    {% for table in changed %}
        {% for test in table.tests %}
            {% do dbt_ingest.delete_matching(
                table.relation, test.digests, '__source.__ingest_digest = ' ~ test.digest) %}
        {% endfor %}
    {% endfor %}

    {% do dbt_ingest.append_entry(cursor, dict(
        entry, status='committed', rows_inserted=0, rows_updated=0, rows_deleted=live.erased, row_count=live.kept,
        finished_at=dbt_ingest.utc_now(),
        message='%s %s' % ('Erased by %s.' % dbt_ingest.column_names(columns) if columns
            else 'Went on with an earlier erasure.', dbt_ingest.purge_text(found))
    ), dict(state, **after) if state else none) %}
    {% do return(after) %}
{% endmacro %}


{# The rows to store, with the note that says whose they are. #}
{% macro hashed_erasures_sql(subject, erasures) -%}
    {% set text = dbt_ingest.engine().text_type -%}
    select distinct
        erasure, basis, column_names, salt,
        cast({{ dbt_ingest.salted_sql('salt', 'digest') if subject.plain else 'digest' }} as {{ text }}) as digest,
        had_rows
    from {{ erasures.rows }} as erasures
    union all
    {{ dbt_ingest.erasure_note_sql('owner', '[]', dbt_ingest.erasure_owner(subject.node)) }}
{%- endmacro %}


{# The sizes follow, so that no load takes the erasure for a change from outside. One made before it still shows. #}
{% macro purged_state(state, found, live, load_id) %}
    {% set after = dict(erasing=false, counter=none, boundary=none,
        row_count=state.row_count - live.erased if state.row_count is number else live.kept) %}
    {% if state.versions %}
        {% do after.update(versions=[]) %}
    {% endif %}
    {% for version in state.versions or [] %}
        {% do after.versions.append(dict(version,
            rows=found.get('__v%d' % version.number, {}).get('kept', version.rows))) %}
    {% endfor %}
    {% do return(after) %}
{% endmacro %}


{# A truncate that happened to carry an erased key stays in force without it. #}
{% macro keep_truncates(subject, tombstones) %}
    {% set sequence = (subject.cursor.state.identity or {}).get('sequence_by') %}
    {% set kept = dbt_ingest.other_columns(tombstones.columns, subject.key | rejectattr('id', 'in', sequence or [])) %}
    {% if sequence %}
        {% do dbt_ingest.insert_rows(tombstones.relation, kept, 'select %s from (%s) as __truncates' % (
            dbt_ingest.columns_sql(kept), dbt_ingest.screened_sql(tombstones.tests,
                "select * from %s as __tombstones where _ingest_marker = 'truncate'" % tombstones.rows, erased=true)
        )) %}
    {% endif %}
{% endmacro %}


{% macro purge_text(found) -%}
    {% for table in found.values() if table.erased -%}
        {{ dbt_ingest.counted(table.erased, 'row') }} of {{ table.relation.identifier }}{{ '.' if loop.last else ', ' }}
    {%- else -%}
        No stored row matched.
    {%- endfor %}
{%- endmacro %}
