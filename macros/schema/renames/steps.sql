{#
    The work of one table under renames: `steps`, each a rename of one column to a name that is free at that point,
    and then `merges`, each of a column into one that has since taken its place. Both are [old, new] pairs of ids.
#}

{# The work that carries out `moves` on a table with the columns `ids`, of which the model had lost the `missing`. #}
{% macro rename_work(ids, moves, missing) %}
    {% set due = [] %}
    {% for move in moves if move.old in ids and not (move.repeated and move.new in ids) %}
        {% do due.append(move) %}
    {% endfor %}
    {% set new_names = due | map(attribute='new') | unique | list %}

    {% set steps = [] %}
    {% set merges = [] %}
    {% set renames = [] %}
    {% for name in new_names %}
        {% set claimants = dbt_ingest.claimants_of(name, ids, due, missing) %}
        {% if claimants[0] != name %}
            {% do renames.append([claimants[0], name]) %}
        {% endif %}
        {% for older in claimants[1:] %}
            {% if older in new_names %}
                {% do steps.append([older, dbt_ingest.spare_name(older)]) %}
                {% do merges.append([dbt_ingest.spare_name(older), name]) %}
            {% else %}
                {% do merges.append([older, name]) %}
            {% endif %}
        {% endfor %}
    {% endfor %}
    {% set ordered = dbt_ingest.ordered_renames(dbt_ingest.names_after(ids, steps), renames) %}
    {% do return({'steps': steps + ordered, 'merges': merges}) %}
{% endmacro %}


{# The columns that are to have one name, that with the newest values first: one that is not missing, or the nearest. #}
{% macro claimants_of(name, ids, moves, missing) %}
    {% set nearest_first = moves | selectattr('new', 'eq', name) | sort(attribute='distance') %}
    {% set claimants = nearest_first | map(attribute='old') | list %}
    {% if name in ids and name not in moves | map(attribute='old') | list %}
        {% set claimants = [name] + claimants %}
    {% endif %}
    {% do return(claimants | reject('in', missing) | list + claimants | select('in', missing) | list) %}
{% endmacro %}


{# The renames as steps, each to a name that is free by then. In a swap none is, so one column steps aside first. #}
{% macro ordered_renames(ids, renames) %}
    {% set steps = [] %}
    {% set work = namespace(left=renames) %}
    {% for _ in range(2 * renames | length) %}
        {% set free = work.left | rejectattr(1, 'in', dbt_ingest.names_after(ids, steps)) | list %}
        {% if free %}
            {% do steps.append(free[0]) %}
            {% set work.left = work.left | reject('eq', free[0]) | list %}
        {% elif work.left %}
            {% set old, new = work.left[0] %}
            {% do steps.append([old, dbt_ingest.spare_name(old)]) %}
            {% set work.left = work.left[1:] + [[dbt_ingest.spare_name(old), new]] %}
        {% endif %}
    {% endfor %}
    {% do return(steps) %}
{% endmacro %}


{% macro spare_name(id) %}
    {% do return('_ingest_renamed_' ~ local_md5(id)[:8]) %}
{% endmacro %}


{#
    The work that an unfinished load left. Its `progress` has all of its work, and the `columns` before it.
    A rename keeps a column's place, so the order of the names shows which of the steps were taken.
#}
{% macro remaining_renames(progress, ids) %}
    {% if not progress %}
        {% do return({'steps': [], 'merges': []}) %}
    {% endif %}
    {% for taken in range(progress.steps | length) %}
        {% if ids == dbt_ingest.names_after(progress.columns, progress.steps[:taken]) %}
            {% do return({'steps': progress.steps[taken:], 'merges': progress.merges}) %}
        {% endif %}
    {% endfor %}
    {% do return({'steps': [], 'merges': progress.merges | selectattr(0, 'in', ids) | list}) %}
{% endmacro %}


{% macro names_after(ids, steps) %}
    {% set names = ids | list %}
    {% for old, new in steps %}
        {% set place = names.index(old) %}
        {% do names.pop(place) %}
        {% do names.insert(place, new) %}
    {% endfor %}
    {% do return(names) %}
{% endmacro %}
