{#
    How a load carries out `renamed_columns`. moves.sql decides which entries apply, steps.sql in which order one
    table takes them, and tables.sql reads that table as if it had. The load's writes then alter it.

    Names are compared as ids, and a rename is an [old, new] pair. The state keeps:

    renamed         the setting's entries that have been carried out, so that the setting can stay
    past_renames    every rename so far, for the readers of messages and files that still have an old name
    renaming        in a `started` entry, the steps that each table may be in the middle of
#}

{# The facts as if the renames had been carried out. #}
{% macro renamed_facts(spec, facts) %}
    {% set state = dbt_ingest.rename_state(spec, facts) %}
    {% set decided = dbt_ingest.decide_renames(spec, state, facts.stored.columns or [], facts.model_columns) %}
    {% set stored = dbt_ingest.renamed_stored_table(spec, facts, state, decided.moves, 'table', facts.stored) %}
    {% set sides = dbt_ingest.renamed_sides(spec, facts, state, decided.moves, facts.sides) %}
    {% set trusted_sides = dbt_ingest.renamed_sides(spec, facts, state, decided.moves, facts.trusted_sides) %}

    {% set renaming = {} %}
    {% for tables in [trusted_sides, sides, {'table': stored}] %}
        {% for suffix, table in tables.items() if table.progress %}
            {% do renaming.update({suffix: table.progress}) %}
        {% endfor %}
    {% endfor %}
    {% set renames = {
        'renamed': decided.done,
        'past_renames': dbt_ingest.later_renames(dbt_ingest.past_renames(state), decided.newly_done)
    } %}

    {# The `started` entry is made from `prior`, so that has the progress. #}
    {% set prior = dbt_ingest.renamed_state(facts.prior, dbt_ingest.moved_names(decided.moves)) %}
    {% do return(dict(
        facts,
        stored=stored,
        sides=sides,
        trusted_sides=trusted_sides,
        prior=dict(prior, renaming=renaming, plain=false, **renames),
        renames=renames,
        renaming=renaming
    )) %}
{% endmacro %}


{# Only some side tables hold the model's columns. #}
{% macro renamed_sides(spec, facts, state, moves, tables) %}
    {% set renamed = dict(tables) %}
    {% for suffix, table in tables.items() if suffix in ['__quarantine', '__tombstones', '__events', '__changes'] %}
        {% do renamed.update({suffix: dbt_ingest.renamed_stored_table(spec, facts, state, moves, suffix, table)}) %}
    {% endfor %}
    {% do return(renamed) %}
{% endmacro %}


{# The state that tells what the stored columns mean. A clone's are its origin's, until a load begins on them. #}
{% macro rename_state(spec, facts) %}
    {% set origin = facts.origin or spec.copied_from %}
    {% if origin and not facts.cursor.state.renaming %}
        {% do return(dbt_ingest.open_ledger(spec.name, origin, lock=false).state) %}
    {% endif %}
    {% do return(facts.cursor.state) %}
{% endmacro %}


{# The `renamed` and `past_renames` of the next state. Without the setting, its entries are forgotten. #}
{% macro remembered_renames(facts) %}
    {% if facts.renames %}
        {% do return(facts.renames) %}
    {% endif %}
    {% do return({'renamed': none, 'past_renames': dbt_ingest.past_renames(facts.cursor.state)}) %}
{% endmacro %}


{# The same as `moved_names`, for the steps of a load that come before its plan. #}
{% macro pending_renames(spec, facts) %}
    {% if not spec.settings.renamed_columns %}
        {% do return({}) %}
    {% endif %}
    {% if 'keep_versions' in spec.settings %}
        {# A model with versions records no renames, so the columns of its view must tell. #}
        {% set state = dbt_ingest.rename_state(spec, dict(facts, cursor={'state': {}}, origin=none)) %}
        {% set stored = dbt_ingest.relation_columns(facts.existing) if facts.existing else [] %}
    {% else %}
        {% set state = dbt_ingest.rename_state(spec, facts) %}
        {% set stored = facts.stored.columns or [] %}
    {% endif %}
    {% do return(dbt_ingest.moved_names(dbt_ingest.decide_renames(spec, state, stored, facts.model_columns).moves)) %}
{% endmacro %}


{# Maps each old name that this load moves to its new one. #}
{% macro moved_names(moves) %}
    {% set names = {} %}
    {% for move in moves if move.stored or not move.repeated %}
        {% do names.update({move.old: move.new}) %}
    {% endfor %}
    {% do return(names) %}
{% endmacro %}


{% macro renamed_state(state, names) %}
    {% set renamed = dict(state) %}
    {% for key in ['identity', 'null_keeps', 'absences', 'missing_columns', 'narrower', 'lost_fields'] %}
        {% if key in state %}
            {% do renamed.update({key: dbt_ingest.renamed_in(state[key], names)}) %}
        {% endif %}
    {% endfor %}
    {% if renamed.identity and renamed.identity.unique_key %}
        {% do renamed.identity.update({'unique_key': renamed.identity.unique_key | sort}) %}
    {% endif %}
    {% do return(renamed) %}
{% endmacro %}


{# The value with each of the `names` replaced, at any depth of its lists and mappings. #}
{% macro renamed_in(value, names) %}
    {% if value is string %}
        {% do return(names.get(value, value)) %}
    {% elif value is mapping %}
        {% do return(dict(zip(value.keys() | list, dbt_ingest.renamed_in(value.values() | list, names)))) %}
    {% elif value is none or value is not iterable %}
        {% do return(value) %}
    {% endif %}
    {% set members = [] %}
    {% for member in value %}
        {% do members.append(dbt_ingest.renamed_in(member, names)) %}
    {% endfor %}
    {% do return(members) %}
{% endmacro %}
