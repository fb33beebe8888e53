{# The one place where text becomes SQL. #}
{% macro literal(text) %}
    {% do return(adapter.dispatch('ingest_literal', 'dbt_ingest')(text | string)) %}
{% endmacro %}

{% macro default__ingest_literal(text) -%}
    '{{ text | replace("'", "''") }}'
{%- endmacro %}


{% macro typed_literal(value, type) -%}
    {% if value is none -%}
        cast(null as {{ type }})
    {%- else -%}
        cast({{ dbt_ingest.literal(value) }} as {{ type }})
    {%- endif %}
{%- endmacro %}


{# A naive UTC datetime, in a type that compares with `column` whatever the connection's time zone. #}
{% macro time_literal(moment, column=none) %}
    {% set engine = dbt_ingest.engine() %}
    {% if column and column.family == 'timestamptz' %}
        {% do return(dbt_ingest.typed_literal(moment ~ '+00:00', engine.timestamptz_type)) %}
    {% endif %}
    {% do return(dbt_ingest.typed_literal(moment | string, engine.timestamp_type)) %}
{% endmacro %}


{# A value as text that casts back to the same value in any time zone. Fetching it would lose nanoseconds. #}
{% macro text_sql(value, column) %}
    {% do return(adapter.dispatch('ingest_text_sql', 'dbt_ingest')(value, column)) %}
{% endmacro %}

{% macro default__ingest_text_sql(value, column) -%}
    {% if column.family == 'timestamptz' -%}
        cast(({{ value }}) at time zone 'UTC' as {{ dbt_ingest.engine().text_type }}) || '+00:00'
    {%- else -%}
        cast({{ value }} as {{ dbt_ingest.engine().text_type }})
    {%- endif %}
{%- endmacro %}


{# A value of the type `old` in the type `new`, which holds it. A struct's fields go by name. #}
{% macro cast_sql(value, old, new) %}
    {% do return(adapter.dispatch('ingest_cast_sql', 'dbt_ingest')(value, old, new)) %}
{% endmacro %}

{% macro default__ingest_cast_sql(value, old, new) -%}
    cast({{ value }} as {{ new }})
{%- endmacro %}


{# What can be taken from a time. #}
{% macro seconds_sql(seconds) %}
    {% do return(dbt_ingest.from_template(dbt_ingest.engine().seconds, {'number': seconds})) %}
{% endmacro %}


{# What can be taken from a date. #}
{% macro days_sql(days) %}
    {% do return(dbt_ingest.from_template(dbt_ingest.engine().days, {'number': days})) %}
{% endmacro %}


{# A date or time, moved on by a `number` of days, seconds or milliseconds. #}
{% macro dateadd_sql(unit, number, value) %}
    {% set template = dbt_ingest.engine().dateadd %}
    {% if not template %}
        {% do return(dbt.dateadd(unit, number, value) | trim) %}
    {% endif %}
    {% do return(dbt_ingest.from_template(template, {'unit': unit, 'number': number, 'value': value})) %}
{% endmacro %}
