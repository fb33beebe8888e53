{#
    What the database holds, read once under the lock.

    cursor            on the ledger; its `state` is what the last load left
    prior             that state as far as the table bears it out, so that a stale one never skips rows
    existing          the relation of the model's name, or none
    stored            the rows to go on from: their `columns` (none if there are none), `relation` and `count`
    sides             the side tables, by suffix
    memory            those whose tombstones and events count: none, the model's own, or those of a clone's origin
    adopting          whether something other than our last load wrote the rows
    quarantined       whether the quarantine has rows
    protected         whether this is a trial run that must leave the model as it is
    sql, model_columns, notes, feed_ids    if `sql` is given, as from `model_facts`
    erasures          if rows were erased from the model, as from `screened_facts`
#}
{% macro inspect(spec, sql=none, suffixes=['__quarantine', '__tombstones', '__events']) %}
    {% set sql = sql and modules.re.sub(';\\s*$', '', sql) %}
    {% set relations = dbt_ingest.own_relations(spec.target, suffixes + ['__changes'] * spec.settings.change_feed) %}
    {% set found = dbt_ingest.survey_for_load(spec, relations, sql and dbt_ingest.model_query(sql)) %}
    {% set cursor = dbt_ingest.ledger_cursor(spec.name, spec.target, found.newest) %}
    {% set state, table = cursor.state, found.tables.get('', {}) %}
    {% set size = dbt_ingest.table_size(spec.target, found.reading, state) if table.columns and found.rows is none
        else {'count': found.rows | int, 'counter': found.reading and [found.reading[0], found.reading[1] - found.rows | int]} %}
    {% set facts = {
        'cursor': cursor, 'prior': state, 'existing': table.relation or none, 'stored': dict(table, **size),
        'sides': found.tables, 'memory': found.tables
    } %}
    {% if not (table.columns and state.identity is defined and state.materialization == spec.materialization
        and state.row_count == size.count and not (state.adopting or state.provisional)) %}
        {% do facts.update(dbt_ingest.doubted_facts(spec, facts)) %}
    {% endif %}
    {% do facts.update(dbt_ingest.model_facts(spec, found.sql or sql, found.model)) if sql %}
    {% if (not state or state.provisional or state.erasing == 'elsewhere') and not facts.origin %}
        {% do facts.sides.update(dbt_ingest.erasures_from_elsewhere(spec, facts)) %}
    {% endif %}
    {% if sql and '__erased' in facts.sides %}
        {% do facts.update(dbt_ingest.screened_facts(spec, facts)) %}
    {% endif %}
    {% do return(dict(
        facts,
        protected=spec.trial and dbt_ingest.is_protected(facts),
        quarantined='__quarantine' in found.tables and (facts.adopting or not facts.prior.quarantine_empty)
            and dbt_ingest.has_rows(found.tables['__quarantine'].relation)
    )) %}
{% endmacro %}


{% macro own_relations(target, suffixes) %}
    {% set relations = {'': target} %}
    {% for suffix in suffixes + ['__erased'] %}
        {% do relations.update({suffix: dbt_ingest.side_relation(target, suffix)}) %}
    {% endfor %}
    {% do return(relations) %}
{% endmacro %}


{% macro model_query(sql) -%}
    select * from {{ dbt_ingest.bracketed(sql) }} as model_rows
{%- endmacro %}


{# The table's `count`, taken on trust while the engine's `reading` of its row counter agrees with the state's. #}
{% macro table_size(relation, reading, state) %}
    {% set trusted = reading and state.row_count is number and [reading[0], reading[1] - state.row_count] == state.counter %}
    {% set count = state.row_count if trusted else dbt_ingest.count_rows(relation) %}
    {% do return({'count': count, 'counter': reading and [reading[0], reading[1] - count]}) %}
{% endmacro %}


{# The model's `sql` and columns, and what feed readers left in it for the ledger. #}
{% macro model_facts(spec, sql, columns) %}
    {% set ids = columns | map(attribute='id') | list %}
    {% if ids | unique | list != ids or ' __ingest_' in ' ' ~ ids | join(' ') %}
        {% do dbt_ingest.refuse_model_columns(spec, columns) %}
    {% endif %}
    {% do return({
        'sql': sql,
        'model_columns': columns,
        'notes': fromjson('[%s]' % modules.re.findall('/\\*ingest_note ("[^*]*")\\*/', sql) | join(', ')),
        'feed_ids': (modules.re.findall('/\\*ingest_feed ([\\w ]+)\\*/', sql) | join(' ')).split()
    }) %}
{% endmacro %}


{# A SQL comment whose text the load copies into its ledger row. Escaped, so that no text can end it. #}
{% macro load_note(text) %}
    {% do return('/*ingest_note ' ~ tojson(text | string) | replace('*', '\\u002a') | replace('$', '\\u0024') ~ '*/') %}
{% endmacro %}


{# A SQL comment by which the load's state remembers which table a reader followed. #}
{% macro feed_ids_note(ids) %}
    {% do return('/*ingest_feed ' ~ ids | join(' ') ~ '*/') %}
{% endmacro %}
