{# Seconds in their largest unit, for people: `3 hours`. #}
{% macro duration_text(seconds) %}
    {% for unit, length in [('day', 86400), ('hour', 3600), ('minute', 60)] if seconds >= 2 * length %}
        {% do return(dbt_ingest.counted((seconds // length) | int, unit)) %}
    {% endfor %}
    {% do return(dbt_ingest.counted(seconds | int, 'second')) %}
{% endmacro %}


{# Rows, each a list, as aligned text under `headings`. None shows as a dash. #}
{% macro text_table(headings, rows) %}
    {% set cells, widths, lines = [headings], [], [] %}
    {% for row in rows %}
        {% do cells.append([]) %}
        {% for value in row %}
            {% do cells[-1].append('-' if value is none else value | string) %}
        {% endfor %}
    {% endfor %}
    {% for column in zip(*cells) %}
        {% do widths.append(column | map('length') | max) %}
    {% endfor %}
    {% for row in cells %}
        {% set padded = [] %}
        {% for cell, width in zip(row, widths) %}
            {% do padded.append(cell.ljust(width)) %}
        {% endfor %}
        {% do lines.append((padded | join('  ')).rstrip()) %}
    {% endfor %}
    {% do return(lines | join('\n')) %}
{% endmacro %}
