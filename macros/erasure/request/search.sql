{#
    Erases the people of `fits` from one model, and returns a result for the report:

    subject
    columns       those that were matched
    tables        what was found in each, as from `find_erased`
    spared        the number of keys that once had a value and are now someone else's
    unsure        the number of quarantined lines that may be the people's, and stay
    statistics    the tables whose samples stay with the engine
#}
{% macro erase_from(subject, fits, dry_run) %}
    {% set stored = dbt_ingest.open_erasures(subject.erased_table) %}
    {# Of an erasure that was cut short only hashes are left, so to go on with it every row must be hashed. #}
    {% set is_resumed = subject.erased_table and subject.cursor.state.erasing %}
    {% set is_plain = not is_resumed and dbt_ingest.suits_plain_search(subject) %}
    {% set subject = dict(subject, stored_rules=stored.rules, plain=is_plain) %}

    {% set matched = dbt_ingest.begin_erasures(subject, fits) %}
    {% set begun = matched.erasures %}
    {% if is_resumed %}
        {% set in_force = dbt_ingest.erasures_in_force(stored, subject.node, dbt_ingest.ids_of(subject.key)) %}
        {% set stored_rows = dbt_ingest.erasure_rows_sql(stored.rows) %}
        {% set begun = dbt_ingest.grown_erasures(subject.spec, begun, [stored_rows], in_force.rules) %}
    {% endif %}
    {% set reached = dbt_ingest.reach_keys(subject, begun) %}
    {% if dbt_ingest.have_versions_shifted(subject, reached.erasures) %}
        {% set reached = {'erasures': begun, 'spared': 0} %}
    {% endif %}

    {% set found = dbt_ingest.find_erased(subject, reached.erasures, dbt_ingest.searched_people(fits)) %}
    {% set columns = dbt_ingest.columns_of_any(fits) %}
    {% set statistics = [] %}
    {% if not dry_run %}
        {% set heading %}Erased by {{ dbt_ingest.column_names(columns) }}.{% endset %}
        {% do dbt_ingest.purge(subject, reached.erasures, found, heading) %}
        {% set statistics = dbt_ingest.renew_statistics(subject.relations) %}
    {% endif %}
    {% do dbt_ingest.drop_scratch(subject.spec) %}
    {% do return({
        'subject': subject,
        'columns': columns,
        'tables': found,
        'spared': reached.spared,
        'unsure': matched.unsure,
        'statistics': statistics
    }) %}
{% endmacro %}


{# A warehouse may keep a scratch table after it is dropped. A key's collation would spread to the other texts. #}
{% macro suits_plain_search(subject) %}
    {% if dbt_ingest.engine().distributed %}
        {% do return(false) %}
    {% endif %}
    {% for column in subject.key if column.collation or dbt_ingest.ignores_case(subject, column) %}
        {% do return(false) %}
    {% endfor %}
    {% do return(true) %}
{% endmacro %}


{# The `erasures` of the matched values and of the raw lines that have them. `unsure` counts the lines that may. #}
{% macro begin_erasures(subject, fits) %}
    {% set selects = [] %}
    {% set new_rules = [] %}
    {% set search = namespace(unsure=0, reads_tables=false) %}
    {% for fit in fits %}
        {% set rule = dbt_ingest.erasure_rule(subject, 'value', fit.columns) %}
        {% set live = dbt_ingest.table_showing(subject, fit.columns) %}
        {% set lines = dbt_ingest.mentioning_lines(subject, fit, rule) %}
        {% do selects.extend([dbt_ingest.matched_rows_sql(fit, rule, live)] + lines.selects) %}
        {% do new_rules.extend([rule] + lines.rules) %}
        {% set search.unsure = search.unsure + lines.unsure %}
        {% if live or lines.selects %}
            {% set search.reads_tables = true %}
        {% endif %}
    {% endfor %}

    {# These rows are read many times, even during the deletes. So they get a table unless they are a few literals. #}
    {% set sql = selects | join('\nunion all\n') %}
    {% if search.reads_tables or sql | length >= 2000 %}
        {% set rows = dbt_ingest.erasure_scratch(subject.spec, sql) %}
    {% else %}
        {% set rows %}({{ sql }}){% endset %}
    {% endif %}
    {% do return({'erasures': dbt_ingest.new_erasures({'rows': rows, 'rules': new_rules}), 'unsure': search.unsure}) %}
{% endmacro %}


{# The table that must be asked whether a match on `columns` `had_rows`. None where the keys that it reaches tell. #}
{% macro table_showing(subject, columns) %}
    {% set state = subject.cursor.state %}
    {% set names = dbt_ingest.ids_of(columns) | sort %}
    {% if subject.live is none or names | select('in', state.missing_columns or []) | list %}
        {% do return(none) %}
    {% elif subject.key and dbt_ingest.ids_of(subject.key) | sort != names and not state.versions %}
        {% do return(none) %}
    {% elif not dbt_ingest.all_named(subject.tables[subject.live].columns, names) %}
        {% do return(none) %}
    {% endif %}
    {% do return(subject.tables[subject.live]) %}
{% endmacro %}


{# Each version of a whole table may number its rows anew. That shows only if a key leads to rows without the value. #}
{% macro have_versions_shifted(subject, erasures) %}
    {% if not (subject.key and subject.cursor.state.versions) or subject.live is none %}
        {% do return(false) %}
    {% endif %}
    {% set live = subject.tables[subject.live] %}
    {% for suffix, table in subject.tables.items() if suffix != subject.live %}
        {% if dbt_ingest.count_half_matches(table, erasures).by_key %}
            {% if dbt_ingest.have_keys_shifted(live, table, erasures, dbt_ingest.ids_of(subject.key)) %}
                {% do return(true) %}
            {% endif %}
        {% endif %}
    {% endfor %}
    {% do return(false) %}
{% endmacro %}


{# Those whose values are counted where other rows contain them. #}
{% macro searched_people(fits) %}
    {% set people = dbt_ingest.people_of(fits | map(attribute='group') | list) %}
    {% if people | length > dbt_ingest.most_searched() %}
        {% do return([]) %}
    {% endif %}
    {% set searched = [] %}
    {% for person in people if dbt_ingest.telling_texts(person) %}
        {% do searched.append(person) %}
    {% endfor %}
    {% do return(searched) %}
{% endmacro %}
