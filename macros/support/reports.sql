{# Seconds in their largest unit, for people: `3 hours`. #}
{% macro duration_text(seconds) %}
    {% for unit, length in [('day', 86400), ('hour', 3600), ('minute', 60)] if seconds >= 2 * length %}
        {% do return(dbt_ingest.counted((seconds // length) | int, unit)) %}
    {% endfor %}
    {% do return(dbt_ingest.counted(seconds | int, 'second')) %}
{% endmacro %}


{# Rows, each a list, as aligned text under `headings`. None shows as a dash. #}
{% macro text_table(headings, rows) %}
    {% set table = [headings] %}
    {% for row in rows %}
        {% do table.append(dbt_ingest.text_cells(row)) %}
    {% endfor %}
    {% set widths = [] %}
    {% for column in zip(*table) %}
        {% do widths.append(column | map('length') | max) %}
    {% endfor %}

    {% set lines = [] %}
    {% for cells in table %}
        {% set padded = [] %}
        {% for cell, width in zip(cells, widths) %}
            {% do padded.append(cell ~ ' ' * (width - cell | length)) %}
        {% endfor %}
        {% do lines.append('  '.join(padded).rstrip()) %}
    {% endfor %}
    {% do return('\n'.join(lines)) %}
{% endmacro %}


{% macro text_cells(row) %}
    {% set cells = [] %}
    {% for value in row %}
        {% if value is none %}
            {% do cells.append('-') %}
        {% else %}
            {% do cells.append(value | string) %}
        {% endif %}
    {% endfor %}
    {% do return(cells) %}
{% endmacro %}
