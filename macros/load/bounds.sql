{# Values that a user gives for the watermark `column`: a backfill's range, initial_watermark, a rewind, a lookback. #}

{% macro backfill_range(spec, column) %}
    {% set start = spec.backfill['from'] %}
    {% set end = spec.backfill['to'] %}
    {% set lower = dbt_ingest.parse_bound(spec, column, 'ingest_backfill.from', start) %}
    {% if lower >= dbt_ingest.parse_bound(spec, column, 'ingest_backfill.to', end) %}
        {% set message -%}
            ingest_backfill from {{ start }} to {{ end }} is empty. `from` is included and `to` is not, so `to` must
            be the greater.
        {%- endset %}
        {% do dbt_ingest.fail(spec.name, 'bad_request', message) %}
    {% endif %}
    {% do return({
        'start': dbt_ingest.bound_sql(spec, column, 'ingest_backfill.from', start),
        'end': dbt_ingest.bound_sql(spec, column, 'ingest_backfill.to', end)
    }) %}
{% endmacro %}


{# The value as a datetime, a number or text, or an error that names `setting`. #}
{% macro parse_bound(spec, column, setting, value) %}
    {% if column.family == 'text' %}
        {% do return(value | string) %}
    {% elif dbt_ingest.is_time(column) %}
        {% set moment = dbt_ingest.parse_time(value) %}
        {% if moment is none %}
            {% set wanted = "a date or time such as '2024-01-31 08:00:00'" %}
            {% do dbt_ingest.refuse_bound(spec, column, setting, value, wanted) %}
        {% endif %}
        {% do return(moment) %}
    {% elif not dbt_ingest.is_number_text(value) %}
        {% do dbt_ingest.refuse_bound(spec, column, setting, value, 'a number') %}
    {% elif '.' in value | string %}
        {% do return(value | float) %}
    {% endif %}
    {% do return(value | int) %}
{% endmacro %}


{% macro refuse_bound(spec, column, setting, value, wanted) %}
    {% set message -%}
        {{ setting }} is "{{ value }}", but the watermark "{{ column.name }}" is {{ column.type }}. Give {{ wanted }}.
    {%- endset %}
    {% do dbt_ingest.fail(spec.name, 'bad_bound', message) %}
{% endmacro %}


{% macro bound_sql(spec, column, setting, value) %}
    {% set bound = dbt_ingest.parse_bound(spec, column, setting, value) %}
    {% if bound is string %}
        {% do return(dbt_ingest.literal(bound)) %}
    {% elif bound is number %}
        {% do return('(' ~ value ~ ')') %}
    {% endif %}
    {% set day, time = (bound | string).split(' ') %}
    {% if column.family == 'date' and time == '00:00:00' %}
        {% do return(dbt_ingest.typed_literal(day, 'date')) %}
    {% endif %}
    {% do return(dbt_ingest.time_literal(bound, column)) %}
{% endmacro %}


{# What to subtract from the watermark, or none. #}
{% macro lookback_sql(spec, column) %}
    {% set lookback = spec.settings.get('lookback') %}
    {% if lookback is none %}
        {% do return(none) %}
    {% endif %}
    {% set seconds = dbt_ingest.duration_seconds(lookback) %}
    {% if column.family == 'text' %}
        {% do dbt_ingest.refuse_lookback(spec, column, 'Remove lookback, or cast the column to a time or a number.') %}
    {% elif dbt_ingest.is_time(column) and seconds is none %}
        {% do dbt_ingest.refuse_lookback(spec, column, "Give a time with its unit, such as '3 hours'.") %}
    {% elif not dbt_ingest.is_time(column) and seconds is not none %}
        {% do dbt_ingest.refuse_lookback(spec, column, 'Give a plain number.') %}
    {% endif %}

    {% if column.family == 'date' %}
        {% set days = (seconds + 86399) // 86400 %}
        {% do return(dbt_ingest.days_sql(days | int)) %}
    {% elif seconds is none %}
        {% do return(lookback | string) %}
    {% endif %}
    {% do return(dbt_ingest.seconds_sql(seconds)) %}
{% endmacro %}


{% macro refuse_lookback(spec, column, fix) %}
    {% set message -%}
        lookback is {{ dbt_ingest.shown(spec.settings.lookback) }}, but the watermark "{{ column.name }}" is
        {{ column.type }}. {{ fix }}
    {%- endset %}
    {% do dbt_ingest.fail(spec.name, 'bad_settings', message) %}
{% endmacro %}
