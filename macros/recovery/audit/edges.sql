{# Where the ranges of a large source end. Each audit adds one, up to the watermark. #}
{% macro most_ranges() %}
    {% do return(16) %}
{% endmacro %}


{# Edges that cut `rows` into equal stretches up to `newest`. Only whole numbers and times can be cut so. #}
{% macro first_edges(plan, rows, newest) %}
    {% set column = plan.watermark %}
    {% if not (column.family == 'integer' or dbt_ingest.is_time(column)) %}
        {% do return([newest]) %}
    {% endif %}
    {% set parts = dbt_ingest.most_ranges() // 2 %}
    {% set step = (dbt_ingest.distance(column, dbt_ingest.oldest_watermark(plan, rows), newest) or 0) // parts %}

    {% set edges = [] %}
    {% for number in range(1, parts) if step %}
        {% do edges.append(dbt_ingest.earlier_watermark(column, newest, step * (parts - number))) %}
    {% endfor %}
    {% do return(edges | unique | reject('eq', newest) | list + [newest]) %}
{% endmacro %}


{# As text, or none without rows. #}
{% macro oldest_watermark(plan, rows) %}
    {% set oldest -%}
        min({{ dbt_ingest.terms(plan.arrival)[0] }})
    {%- endset %}
    {% set sql -%}
        select {{ dbt_ingest.text_sql(oldest, plan.watermark) }} as oldest from {{ rows }} as __source
    {%- endset %}
    {% do return(dbt_ingest.fetch_row(sql).oldest) %}
{% endmacro %}


{# How far apart two watermarks lie, rounded up: in seconds for times. None for text, and for what has no place. #}
{% macro distance(column, earlier, later) %}
    {% if dbt_ingest.is_time(column) %}
        {% set start = dbt_ingest.parse_time(earlier) %}
        {% set end = dbt_ingest.parse_time(later) %}
        {% if start is none or end is none %}
            {% do return(none) %}
        {% endif %}
        {% do return((end - start).total_seconds() | round(0, 'ceil') | int) %}
    {% elif column.family == 'text' or not (dbt_ingest.is_number_text(earlier) and dbt_ingest.is_number_text(later)) %}
        {% do return(none) %}
    {% elif column.family == 'integer' %}
        {% do return(later | int - earlier | int) %}
    {% endif %}
    {% do return((later | float - earlier | float) | round(0, 'ceil') | int) %}
{% endmacro %}


{# The text of a watermark that lies about `distance` before another. #}
{% macro earlier_watermark(column, watermark, distance) %}
    {% if column.family == 'integer' %}
        {% do return((watermark | int - distance) | string) %}
    {% endif %}
    {% set moment = dbt_ingest.parse_time(watermark) - modules.datetime.timedelta(seconds=distance) %}
    {% set day, time = (moment | string).partition('.')[0].split(' ') %}
    {% if column.family == 'date' %}
        {% do return(day) %}
    {% elif column.family == 'timestamptz' %}
        {% do return(day ~ ' ' ~ time ~ '+00:00') %}
    {% endif %}
    {% do return(day ~ ' ' ~ time) %}
{% endmacro %}


{# Past the limit, the two neighbours with the fewest rows become one. #}
{% macro fewer_ranges(ranges) %}
    {% if ranges | length <= dbt_ingest.most_ranges() %}
        {% do return(ranges) %}
    {% endif %}
    {% set sizes = [] %}
    {% for part in ranges[1:] %}
        {% do sizes.append(ranges[loop.index0].rows + part.rows) %}
    {% endfor %}
    {% set place = sizes.index(sizes | min) %}
    {% set first, second = ranges[place:place + 2] %}
    {% set checksum = (first.checksum + second.checksum) % dbt_ingest.checksum_modulus() %}
    {% set joined = {'to': second.to, 'rows': first.rows + second.rows, 'checksum': checksum} %}
    {% do return(ranges[:place] + [joined] + ranges[place + 2:]) %}
{% endmacro %}
