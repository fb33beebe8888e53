{#
    Which entries of `renamed_columns` a load carries out. Names are compared as ids, and a rename is an [old, new]
    pair. The state keeps:

    renamed         the setting's entries that have been carried out, so that the setting can stay
    past_renames    every rename so far, for the readers of messages and files that still have an old name
    renaming        in a `started` entry, the steps that each table may be in the middle of
#}

{# The facts as if the renames had been carried out, which the load's writes then do. #}
{% macro renamed_facts(spec, facts) %}
    {% set state = dbt_ingest.rename_state(spec, facts) %}
    {% set decided = dbt_ingest.decide_renames(spec, facts) %}
    {% set names = dbt_ingest.new_names(decided.moves) %}
    {% set prior = dbt_ingest.renamed_state(facts.prior, names) %}

    {% set context = {
        'moves': decided.moves,
        'model_columns': facts.model_columns,
        'state': state,
        'unfinished': facts.cursor.state.renaming or {}
    } %}
    {% set stored = dbt_ingest.renamed_stored_table(spec, facts.stored, 'table', context) %}
    {% set tables = {'sides': {}, 'trusted_sides': {}} %}
    {% for group in tables %}
        {% for suffix, table in facts[group].items() %}
            {% if suffix in dbt_ingest.renamed_suffixes() %}
                {% do tables[group].update({suffix: dbt_ingest.renamed_stored_table(spec, table, suffix, context)}) %}
            {% else %}
                {% do tables[group].update({suffix: table}) %}
            {% endif %}
        {% endfor %}
    {% endfor %}

    {% set renaming = {} %}
    {% for group in [tables.trusted_sides, tables.sides, {'table': stored}] %}
        {% for suffix, table in group.items() if table.progress %}
            {% do renaming.update({suffix: table.progress}) %}
        {% endfor %}
    {% endfor %}
    {% set remembered = {
        'renamed': decided.done,
        'past_renames': dbt_ingest.later_renames(dbt_ingest.past_renames(state), decided.newly_done)
    } %}
    {# The `started` entry is made from `prior`. #}
    {% do return(dict(
        facts,
        stored=stored,
        sides=tables.sides,
        trusted_sides=tables.trusted_sides,
        prior=dict(prior, renaming=renaming, plain=false, **remembered),
        renames=remembered,
        renaming=renaming
    )) %}
{% endmacro %}


{# The side tables that hold the model's columns. #}
{% macro renamed_suffixes() %}
    {% do return(['__quarantine', '__tombstones', '__events', '__changes']) %}
{% endmacro %}


{# The state that tells what the stored columns mean. A clone's are its origin's, until a load begins on them. #}
{% macro rename_state(spec, facts) %}
    {% set origin = facts.origin or spec.copied_from %}
    {% if origin and not facts.cursor.state.renaming %}
        {% do return(dbt_ingest.open_ledger(spec.name, origin, lock=false).state) %}
    {% endif %}
    {% do return(facts.cursor.state) %}
{% endmacro %}


{#
    Returns the `moves`, which take effect at once, and the setting's entries that are `done` after this load.
    A move takes the values of the stored column `old` to the model's column `new`, over a `distance` of one entry
    or more. One that is `repeated` was done before, and applies only to a table that is back at the old name.
#}
{% macro decide_renames(spec, facts) %}
    {% set state = dbt_ingest.rename_state(spec, facts) %}
    {% set entries = dbt_ingest.rename_entries(spec.settings.renamed_columns) %}
    {% set selected = dbt_ingest.ids_of(facts.model_columns) %}
    {% set stored = dbt_ingest.ids_of(facts.stored.columns or []) %}
    {% set earlier = dbt_ingest.rename_entries(state.renamed or []) %}
    {% if not state.materialization %}
        {% set earlier = dbt_ingest.evident_renames(spec, entries, stored, selected) %}
    {% endif %}

    {% set decided = {'moves': [], 'done': [], 'newly_done': []} %}
    {% for old, new in entries %}
        {% set path = dbt_ingest.rename_path(entries, old, selected) %}
        {% set move = {'old': old, 'new': path[-1], 'distance': path | length, 'repeated': [old, new] in earlier} %}
        {% if move.repeated %}
            {% do decided.done.append([old, new]) %}
            {% if old not in selected and move.new in selected %}
                {% do decided.moves.append(dict(move, stored=old in stored and move.new not in stored)) %}
            {% endif %}
        {% elif move.new in selected or old not in selected and old not in stored %}
            {% do decided.done.append([old, new]) %}
            {% do decided.newly_done.append([old, new]) %}
            {% if move.new in selected and move.new != old %}
                {% do decided.moves.append(dict(move, stored=old in stored)) %}
            {% endif %}
        {% elif old in selected %}
            {% do dbt_ingest.warn(spec.name, 'renamed_columns names "' ~ old ~ '", which the model still selects. It'
                ~ ' is renamed once the model selects "' ~ move.new ~ '".') %}
        {% else %}
            {% do dbt_ingest.require_column(spec, facts.model_columns, 'renamed_columns', move.new) %}
        {% endif %}
    {% endfor %}
    {% if stored %}
        {% do dbt_ingest.refuse_unclear_renames(spec, decided, entries, stored, selected) %}
    {% endif %}
    {% do return(decided) %}
{% endmacro %}


{# The names that `old` takes in turn, up to the first that the model selects. #}
{% macro rename_path(entries, old, selected) %}
    {% set next_names = dict(entries) %}
    {% set path = [next_names[old]] %}
    {% for _ in entries %}
        {% if path[-1] not in selected and path[-1] in next_names and next_names[path[-1]] not in path %}
            {% do path.append(next_names[path[-1]]) %}
        {% endif %}
    {% endfor %}
    {% do return(path) %}
{% endmacro %}


{# Without a state, the entries that the table shows to be carried out: it has every name that they lead to. #}
{% macro evident_renames(spec, entries, stored, selected) %}
    {% set evident = [] %}
    {% for old, new in entries if old in selected and old in stored %}
        {% set later_names = dbt_ingest.rename_path(entries, old, []) | select('in', selected) | list %}
        {% if old in later_names and later_names | length > 1 and not spec.refresh %}
            {% do dbt_ingest.fail(spec.name, 'UNNAMED', 'renamed_columns swaps "' ~ old ~ '" with "' ~ new ~ '", and the ledger'
                ~ ' has no record of the table that tells whether they are swapped already. Nothing was changed. Run'
                ~ ' once without those entries, and put them back only if the stored values are still to swap.') %}
        {% endif %}
        {% if new in selected and not later_names | reject('in', stored) | list %}
            {% do evident.append([old, new]) %}
        {% endif %}
    {% endfor %}
    {% do return(evident) %}
{% endmacro %}


{% macro refuse_unclear_renames(spec, decided, entries, stored, selected) %}
    {% set moves = decided.moves | rejectattr('repeated') | list %}
    {% set moving = moves | selectattr('stored') | map(attribute='old') | list %}
    {% for move in moves %}
        {% set entry = '"' ~ move.old ~ '" to "' ~ move.new ~ '"' %}
        {% set source = entries | selectattr(1, 'eq', move.old) | map('first') | first %}
        {% if move.old in selected and move.stored and move.new in stored and move.new not in moving %}
            {% do dbt_ingest.fail(spec.name, 'UNNAMED', 'renamed_columns renames ' ~ entry ~ ', but the table and the model both'
                ~ ' have both columns, so it is unclear which stored values of "' ~ move.old ~ '" are to move. Nothing'
                ~ ' was changed. If none are, remove the entry. If all are, leave "' ~ move.old ~ '" out of the model'
                ~ ' for one run.') %}
        {% elif move.old in selected and not move.stored and source in moving %}
            {% do dbt_ingest.fail(spec.name, 'UNNAMED', 'renamed_columns renames "' ~ source ~ '" to "' ~ move.old ~ '" and '
                ~ entry ~ ', and the model selects both new names, so it is unclear which of them "' ~ source
                ~ '" became. Nothing was changed. Give it one entry, with the name that it has now.') %}
        {% elif move.old in selected and move.stored and source in selected and source in stored
            and source not in moving %}
            {% do dbt_ingest.fail(spec.name, 'UNNAMED', 'renamed_columns renames ' ~ entry ~ ', and it is unclear whether "'
                ~ source ~ '" is to take the name "' ~ move.old ~ '" once more. Nothing was changed. Remove the entry'
                ~ ' of "' ~ source ~ '". If it is to be renamed again, run once without both entries before the model'
                ~ ' changes, and then put them back.') %}
        {% endif %}
    {% endfor %}
{% endmacro %}


{# The same as `new_names`, for the steps of a load that come before its plan. #}
{% macro pending_renames(spec, facts) %}
    {% if not spec.settings.renamed_columns %}
        {% do return({}) %}
    {% endif %}
    {% if 'keep_versions' in spec.settings %}
        {# A model with versions records no renames, so the columns of its view must tell. #}
        {% set columns = dbt_ingest.relation_columns(facts.existing) if facts.existing else [] %}
        {% set facts = dict(facts, stored={'columns': columns}, cursor={'state': {}}, origin=none) %}
    {% endif %}
    {% do return(dbt_ingest.new_names(dbt_ingest.decide_renames(spec, facts).moves)) %}
{% endmacro %}


{# Maps each old name that this load moves to its new one. #}
{% macro new_names(moves) %}
    {% set names = {} %}
    {% for move in moves if move.stored or not move.repeated %}
        {% do names.update({move.old: move.new}) %}
    {% endfor %}
    {% do return(names) %}
{% endmacro %}


{% macro renamed_state(state, names) %}
    {% set renamed = dict(state) %}
    {% for key in ['identity', 'null_keeps', 'absences', 'added_columns', 'missing_columns', 'narrower', 'lost_fields']
        if key in state %}
        {% do renamed.update({key: dbt_ingest.renamed_in(state[key], names)}) %}
    {% endfor %}
    {% if renamed.identity and renamed.identity.unique_key %}
        {% do renamed.identity.update(unique_key=renamed.identity.unique_key | sort) %}
    {% endif %}
    {% do return(renamed) %}
{% endmacro %}


{% macro renamed_in(value, names) %}
    {% if value is mapping %}
        {% do return(dict(zip(value, dbt_ingest.renamed_in(value.values() | list, names)))) %}
    {% elif value is string or value is not sequence %}
        {% do return(names.get(value, value)) %}
    {% endif %}
    {% set items = [] %}
    {% for item in value %}
        {% do items.append(dbt_ingest.renamed_in(item, names)) %}
    {% endfor %}
    {% do return(items) %}
{% endmacro %}


{# A deploy that is reverted takes the setting with it, and would leave a column's values under its other name. #}
{% macro guard_undone_renames(plan, past_renames, stored, declared) %}
    {% set leaving = dbt_ingest.ids_of(dbt_ingest.other_columns(stored, declared)) %}
    {% set arriving = dbt_ingest.ids_of(dbt_ingest.other_columns(declared, stored)) %}
    {% for name in leaving if name not in plan.facts.prior.missing_columns %}
        {% for former in dbt_ingest.names_of(name, past_renames) if former in arriving %}
            {% do dbt_ingest.guard(plan.spec, 'UNNAMED',
                'the model selects "' ~ former ~ '" in place of "' ~ name ~ '", to which it was once renamed.',
                'If that rename is undone, set renamed_columns: {' ~ name ~ ': ' ~ former ~ '}.') %}
        {% endfor %}
    {% endfor %}
{% endmacro %}


{# A new name that nothing stored leads to, while a column leaves, is what a misspelt old name looks like. #}
{% macro guard_misspelt_renames(plan, stored, declared) %}
    {% set leaving = dbt_ingest.other_columns(stored, declared)
        | rejectattr('id', 'in', plan.facts.prior.missing_columns or []) | list %}
    {% set arriving = dbt_ingest.ids_of(dbt_ingest.other_columns(declared, stored)) %}
    {% set entries = dbt_ingest.rename_entries(plan.spec.settings.renamed_columns) %}
    {% set earlier = dbt_ingest.rename_entries(plan.facts.cursor.state.renamed or []) %}
    {% for old, new in entries if leaving and new in arriving and [old, new] not in earlier
        and new not in dict(entries) %}
        {% do dbt_ingest.guard(plan.spec, 'UNNAMED',
            'renamed_columns names "' ~ old ~ '", which the table lacks, while the model no longer selects '
                ~ dbt_ingest.column_names(leaving) ~ '.',
            'Give the name under which "' ~ new ~ '" is stored.') %}
    {% endfor %}
{% endmacro %}
