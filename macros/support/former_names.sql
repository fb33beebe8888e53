{# The setting `renamed_columns`, or stored pairs, as [old, new] pairs of column ids. #}
{% macro rename_entries(renames) %}
    {% if renames is mapping %}
        {% set renames = renames.items() %}
    {% endif %}
    {% set entries = [] %}
    {% for old, new in renames %}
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
        {% if old not in following | map('first') | list and new not in following | map('last') | list %}
            {% do kept.append([old, new]) %}
        {% endif %}
    {% endfor %}
    {% do return(kept) %}
{% endmacro %}


{# A column's name and those that it had before, newest first. #}
{% macro names_of(name, renames) %}
    {% set names = [name] %}
    {% for _ in renames %}
        {% for old, new in renames %}
            {% if new == names[-1] and old not in names %}
                {% do names.append(old) %}
            {% endif %}
        {% endfor %}
    {% endfor %}
    {% do return(names) %}
{% endmacro %}


{# For each column that goes by several of the `names`, a line of those, newest first. #}
{% macro name_lines(renames, names) %}
    {% set found = namespace(lines=[]) %}
    {% for _, new in renames | reverse %}
        {% if new in names and new not in dbt_ingest.flattened(found.lines) %}
            {% set line = dbt_ingest.names_of(new, renames) | select('in', names) | list %}
            {# A line that starts at one of these names is the end of this one. #}
            {% set found.lines = found.lines | rejectattr(0, 'in', line) | list + [line] %}
        {% endif %}
    {% endfor %}
    {% set lines = [] %}
    {% for line in found.lines if line | length > 1 %}
        {% do lines.append(line) %}
    {% endfor %}
    {% do return(lines) %}
{% endmacro %}
