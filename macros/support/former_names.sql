{# The setting `renamed_columns`, or stored pairs, as [old, new] pairs of column ids. #}
{% macro rename_entries(renames) %}
    {% set entries = [] %}
    {% for old, new in (renames.items() if renames is mapping else renames) %}
        {% set entry = [old | lower | trim('"`'), new | lower | trim('"`')] %}
        {% if entry[0] != entry[1] %}
            {% do entries.append(entry) %}
        {% endif %}
    {% endfor %}
    {% do return(entries) %}
{% endmacro %}


{# The renames that a state remembers, oldest first. #}
{% macro past_renames(state) %}
    {% do return(state.get('past_renames') or []) %}
{% endmacro %}


{# The `earlier` renames and then the `later` ones, of which the last from or to a name is the one that counts. #}
{% macro later_renames(earlier, later) %}
    {% set renames = earlier + later %}
    {% set kept = [] %}
    {% for old, new in renames %}
        {% set following = renames[loop.index:] %}
        {% if old not in following | map('first') and new not in following | map('last') %}
            {% do kept.append([old, new]) %}
        {% endif %}
    {% endfor %}
    {% do return(kept) %}
{% endmacro %}


{# A column's name and those that it had before, newest first. #}
{% macro names_of(name, renames) %}
    {% set names = [name] %}
    {% for _ in renames %}
        {% for old, new in renames if new == names[-1] and old not in names %}
            {% do names.append(old) %}
        {% endfor %}
    {% endfor %}
    {% do return(names) %}
{% endmacro %}


{# For each column of which `names` has several names, those, newest first. #}
{% macro name_lines(renames, names) %}
    {% set lines = [] %}
    {% for old, new in renames | reverse if new in names %}
        {% set line = dbt_ingest.names_of(new, renames) | select('in', names) | list %}
        {% if new not in lines | sum(start=[]) %}
            {% for shorter in lines | selectattr(0, 'in', line) | list %}
                {% do lines.remove(shorter) %}
            {% endfor %}
            {% do lines.append(line) %}
        {% endif %}
    {% endfor %}
    {% do return(lines | selectattr(1) | list) %}
{% endmacro %}
