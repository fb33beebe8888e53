{# For example `2 late by up to 3 days; consider lookback: '3 days'`. #}
{% macro lateness_text(plan, missed) %}
    {% set count = dbt_ingest.count_rows(missed ~ ' as __missed') %}
    {% set oldest = dbt_ingest.oldest_watermark(plan, missed) %}
    {% set distance = dbt_ingest.distance(plan.watermark, oldest, plan.window.stored) %}
    {% set text -%}
        {{ count }} late
        {%- if distance and dbt_ingest.is_time(plan.watermark) -%}
            {% set duration = dbt_ingest.covering_duration(distance) %}
            by up to {{ duration }}; consider lookback: '{{ duration }}'
        {%- elif distance %}
            by up to {{ distance }}; consider lookback: {{ distance }}
        {%- endif %}
    {%- endset %}
    {% do return(dbt_ingest.one_line(text)) %}
{% endmacro %}


{# A round duration that is at least as long. #}
{% macro covering_duration(seconds) %}
    {% for unit, length in [('day', 86400), ('hour', 3600), ('minute', 60)] if seconds >= length %}
        {% do return(dbt_ingest.counted((seconds + length - 1) // length, unit)) %}
    {% endfor %}
    {% do return(dbt_ingest.counted(seconds, 'second')) %}
{% endmacro %}
