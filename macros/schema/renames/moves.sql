{#
    Which entries of `renamed_columns` a load carries out. Returns the `moves`, which take effect at once, the entries
    that are `done` after this load, and those of them that are `newly_done`. A move has:

    old         the stored column whose values move
    new         the model's column that gets them
    distance    the number of entries that lead from one to the other
    repeated    it was done before, and applies only to a table that is back at the old name
    stored      the model's table has values to move
#}
{% macro decide_renames(spec, state, stored_columns, model_columns) %}
    {% set entries = dbt_ingest.rename_entries(spec.settings.renamed_columns) %}
    {% set selected = dbt_ingest.ids_of(model_columns) %}
    {% set stored = dbt_ingest.ids_of(stored_columns) %}
    {% set earlier = dbt_ingest.rename_entries(state.renamed or []) %}
    {% if not state.materialization %}
        {% set earlier = dbt_ingest.evident_renames(spec, entries, stored, selected) %}
    {% endif %}

    {% set decided = {'moves': [], 'done': [], 'newly_done': []} %}
    {% for old, new in entries %}
        {% set path = dbt_ingest.rename_path(entries, old, selected) %}
        {% set move = {'old': old, 'new': path[-1], 'distance': path | length, 'repeated': [old, new] in earlier} %}
        {% set is_gone = old not in selected and old not in stored %}
        {% if move.repeated %}
            {% do decided.done.append([old, new]) %}
            {% if old not in selected and move.new in selected %}
                {% do decided.moves.append(dict(move, stored=old in stored and move.new not in stored)) %}
            {% endif %}
        {% elif move.new in selected or is_gone %}
            {% do decided.done.append([old, new]) %}
            {% do decided.newly_done.append([old, new]) %}
            {% if move.new in selected and move.new != old %}
                {% do decided.moves.append(dict(move, stored=old in stored)) %}
            {% endif %}
        {% elif old in selected %}
            {% do dbt_ingest.warn_of_early_rename(spec, move) %}
        {% else %}
            {% do dbt_ingest.require_column(spec, model_columns, 'renamed_columns', move.new) %}
        {% endif %}
    {% endfor %}
    {% if stored %}
        {% do dbt_ingest.refuse_unclear_renames(spec, decided.moves, entries, stored, selected) %}
    {% endif %}
    {% do return(decided) %}
{% endmacro %}


{% macro warn_of_early_rename(spec, move) %}
    {% set message -%}
        renamed_columns names "{{ move.old }}", which the model still selects.
        It is renamed once the model selects "{{ move.new }}".
    {%- endset %}
    {% do dbt_ingest.warn(spec.name, message) %}
{% endmacro %}


{# The names that `old` takes in turn, up to the first that the model selects. #}
{% macro rename_path(entries, old, selected) %}
    {% set next_names = dict(entries) %}
    {% set path = [next_names[old]] %}
    {% for _ in entries %}
        {% set name = path[-1] %}
        {% if name not in selected and name in next_names and next_names[name] not in path %}
            {% do path.append(next_names[name]) %}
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
            {% set message -%}
                renamed_columns swaps "{{ old }}" with "{{ new }}", and the ledger has no record of the table that
                tells whether they are swapped already. Nothing was changed. Run once without those entries, and put
                them back only if the stored values are still to swap.
            {%- endset %}
            {% do dbt_ingest.fail(spec.name, 'unclear_rename', message) %}
        {% endif %}
        {% if new in selected and not later_names | reject('in', stored) | list %}
            {% do evident.append([old, new]) %}
        {% endif %}
    {% endfor %}
    {% do return(evident) %}
{% endmacro %}


{# Where the model still selects a name that moves, the entries can have two meanings. #}
{% macro refuse_unclear_renames(spec, moves, entries, stored, selected) %}
    {% set new_moves = moves | rejectattr('repeated') | list %}
    {% set moving = new_moves | selectattr('stored') | map(attribute='old') | list %}
    {% for move in new_moves if move.old in selected %}
        {% set former = entries | selectattr(1, 'eq', move.old) | map('first') | first or none %}
        {% set message -%}
            {%- if move.stored and move.new in stored and move.new not in moving %}
            renamed_columns renames "{{ move.old }}" to "{{ move.new }}", but the table and the model both have both
            columns, so it is unclear which stored values of "{{ move.old }}" are to move. Nothing was changed. If none
            are, remove the entry. If all are, leave "{{ move.old }}" out of the model for one run.

            {%- elif not move.stored and former in moving %}
            renamed_columns renames "{{ former }}" to "{{ move.old }}" and "{{ move.old }}" to "{{ move.new }}", and the
            model selects both new names, so it is unclear which of them "{{ former }}" became. Nothing was changed.
            Give it one entry, with the name that it has now.

            {%- elif move.stored and former in selected and former in stored and former not in moving %}
            renamed_columns renames "{{ move.old }}" to "{{ move.new }}", and it is unclear whether "{{ former }}" is to
            take the name "{{ move.old }}" once more. Nothing was changed. Remove the entry of "{{ former }}". If it is
            to be renamed again, run once without both entries before the model changes, and then put them back.
            {%- endif %}
        {%- endset %}
        {% if message %}
            {% do dbt_ingest.fail(spec.name, 'unclear_rename', message) %}
        {% endif %}
    {% endfor %}
{% endmacro %}
