{# Intervals and times of day with a zone, which only the engines that store them as PostgreSQL does can hold. #}

{# ISO text with all six parts, each with its own sign. The limits on their digits keep the cast from overflowing. #}
{% macro parsed_interval_sql(reading, text) -%}
    {% set part = '-?[0-9]{1,8}' -%}
    {% set pattern -%}
        P{{ part }}Y{{ part }}M{{ part }}DT-?[0-9]{1,9}H{{ part }}M-?[0-9]{1,9}(?:[.][0-9]{1,6}0*)?S
    {%- endset -%}
    {% set parts = {
        'years': 'P([^Y]*)',
        'months': 'Y([^M]*)',
        'days': 'M([^D]*)D',
        'hours': 'T([^H]*)',
        'minutes': 'H([^M]*)',
        'seconds': '([^M]*)S'
    } -%}
    {# Under IntervalStyle sql_standard, the sign of the first part would apply to all. -#}
    case when {{ reading.sql.matches(text, pattern) }} then cast(
        '0 weeks '
        {%- for unit, capture in parts.items() %}
        || {{ reading.sql.captured(text, capture) }} || ' {{ unit }} '
        {%- endfor %}
        as interval
    ) end
{%- endmacro %}


{# A count of microseconds, as whole days and a rest. #}
{% macro counted_interval_sql(reading, text) -%}
    {% set micros = dbt_ingest.name_value(reading, dbt_ingest.parsed_count_sql(reading, text, '-?[0-9]{1,18}')) -%}
    {% set rest -%}
        mod({{ micros }}, 86400000000)
    {%- endset -%}
    (
        cast(({{ micros }} - {{ rest }}) / 86400000000 as integer) * interval '1 day'
        + cast(({{ rest }} - mod({{ micros }}, 1000000)) / 1000000 as integer) * interval '1 second'
        + cast(mod({{ micros }}, 1000000) as integer) * interval '1 microsecond'
    )
{%- endmacro %}


{% macro parsed_zoned_time_sql(reading, column, text) -%}
    {% set clock = '(?:(?:[01][0-9]|2[0-3]):[0-5][0-9]:[0-5][0-9](?:[.][0-9]{1,6}0*)?|24:00:00)' -%}
    {% set zone = '(?:Z|[+-](?:0[0-9]|1[0-5])(?::[0-5][0-9])?)' -%}
    case when {{ reading.sql.matches(text, clock ~ zone) }}
        then cast(replace({{ text }}, 'Z', '+00:00') as {{ column.type }}) end
{%- endmacro %}
