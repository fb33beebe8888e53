{# By default the connector squeezes an unsigned 64-bit number into a signed one. #}
{% macro debezium_decimal_sql(reading, column, member, text, schema, decimals) %}
    {% set sql = dbt_ingest.debezium_number_text_sql(reading, column, member, text, schema, decimals) %}
    {% set number = dbt_ingest.name_value(reading, sql) %}
    {% set value = dbt_ingest.name_value(reading, dbt_ingest.parsed_sql(reading, column, number)) %}
    {% if not column.unsigned %}
        {% do return(value) %}
    {% endif %}
    {% set two_to_the_64 = dbt_ingest.typed_literal('18446744073709551616', column.type) %}
    {% set sql -%}
        case
            when {{ value }} >= 0 then {{ value }}
            when {{ value }} >= -9223372036854775808 then cast({{ value }} + {{ two_to_the_64 }} as {{ column.type }})
        end
    {%- endset %}
    {% do return(sql) %}
{% endmacro %}


{# A decimal is sent as a JSON number, as its digits in a string, or as base64 that needs a scale. #}
{% macro debezium_number_text_sql(reading, column, member, text, schema, decimals) %}
    {% set sql = dbt_ingest.debezium_scale_sql(reading, column, member, schema, decimals) %}
    {% set scale = dbt_ingest.name_value(reading, sql) %}
    {% set sql -%}
        case when {{ reading.sql.is_string(member) }} then {{ text }}
        else {{ dbt_ingest.member_text_sql(reading, member, 'value') }} end
    {%- endset %}
    {% set encoded = dbt_ingest.name_value(reading, sql) %}
    {% set bytes = dbt_ingest.name_value(reading, dbt_ingest.parsed_base64_sql(reading, encoded)) %}

    {% if decimals == 'double' %}
        {% set number = dbt_ingest.exact_double_sql(reading, member, text) %}
    {% else %}
        {% set number = dbt_ingest.exact_number_sql(reading, member, text) %}
    {% endif %}
    {% set sql -%}
        case
            when {{ encoded }} is null then {{ number }}
            when {{ scale }} is not null
                then {{ reading.sql.unscaled(bytes) }} || replace('e-' || {{ scale }}, '--', '')
            when {% if decimals == 'precise' %}{{ schema }} is not null{% else %}true{% endif %} then {{ encoded }}
        end
    {%- endset %}
    {% do return(sql) %}
{% endmacro %}


{# The value's own scale, or the schema's, or else the declared one. #}
{% macro debezium_scale_sql(reading, column, member, schema, decimals) -%}
    coalesce(
        {{ dbt_ingest.member_text_sql(reading, member, 'scale') }},
        {{ dbt_ingest.member_text_sql(reading, reading.sql.member(schema, 'parameters'), 'scale') }},
        {%- if decimals == 'precise' and column.source_scale is not none %}
        case when {{ schema }} is null then '{{ column.source_scale }}' end
        {%- else %}
        null
        {%- endif %}
    )
{%- endmacro %}


{# NULL for a fraction of more than 15 digits, which the connector may have rounded when it made it a double. #}
{% macro exact_double_sql(reading, member, text) -%}
    {% set lower_text -%}
        lower({{ text }})
    {%- endset -%}
    {% set digits -%}
        translate({{ reading.sql.split_part(lower_text, 'e', 1) }}, '-.', '')
    {%- endset -%}
    case when {{ reading.sql.is_string(member) }}
        or {{ reading.sql.matches(text, '-?[0-9]+') }}
        or length({{ reading.sql.ltrim_zeros(reading.sql.rtrim_zeros(digits)) }}) <= 15
    then {{ text }} end
{%- endmacro %}
