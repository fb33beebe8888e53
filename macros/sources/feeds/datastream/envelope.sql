{# The names of an event's parts. A backfill's rows may have no change_type. #}
{% macro datastream_event(reading, json) %}
    {% set metadata = dbt_ingest.name_value(reading, reading.sql.member(json, 'source_metadata')) %}
    {% set change = dbt_ingest.name_value(reading, dbt_ingest.member_text_sql(reading, metadata, 'change_type')) %}
    {% set method = dbt_ingest.name_value(reading, dbt_ingest.member_text_sql(reading, json, 'read_method')) %}
    {% set sql -%}
        case
            when {{ change }} in ('DELETE', 'UPDATE-DELETE')
                or {{ dbt_ingest.member_text_sql(reading, metadata, 'is_deleted') }} = 'true' then 'delete'
            when {{ change }} in ('UPDATE', 'UPDATE-INSERT') then 'update'
            when {{ change }} = 'INSERT' or {{ change }} is null and {{ method }} like '%backfill%' then 'insert'
        end
    {%- endset %}
    {% set operation = dbt_ingest.name_value(reading, sql) %}
    {% do dbt_ingest.reject_when_null(reading, operation, 'no known change_type') %}
    {% do return({'json': json, 'metadata': metadata, 'change': change, 'method': method, 'operation': operation}) %}
{% endmacro %}


{# A time of day may be a count of microseconds, and MySQL's binary values are hex. #}
{% macro datastream_value_sql(reading, event, column, member, text) -%}
    {% if column.family == 'time' -%}
        {{ dbt_ingest.parsed_time_sql(reading, column, text, unit=1) }}
    {%- elif column.family == 'binary' -%}
        case
            when coalesce({{ event.method }}, '') not like 'mysql%'
                then {{ dbt_ingest.parsed_base64_sql(reading, text) }}
            when mod(length({{ text }}), 2) = 0
                then {{ dbt_ingest.if_matches_sql(reading, text, '[0-9a-fA-F]*', reading.sql.from_hex(text)) }}
        end
    {%- elif column.family == 'decimal' -%}
        {% set number = dbt_ingest.name_value(reading, dbt_ingest.exact_number_sql(reading, member, text)) -%}
        {{ dbt_ingest.parsed_sql(reading, column, number) }}
    {%- else -%}
        {{ dbt_ingest.parsed_sql(reading, column, text) }}
    {%- endif %}
{%- endmacro %}


{# Leaves out empty lines and other tables' events. #}
{% macro datastream_is_row_sql(reading, event, tables) %}
    {% set is_wanted = 'true' %}
    {% if tables %}
        {% set is_wanted = dbt_ingest.is_wanted_table_sql(reading, tables, [
            dbt_ingest.member_text_sql(reading, event.metadata, 'database'),
            dbt_ingest.member_text_sql(reading, event.metadata, 'schema'),
            dbt_ingest.member_text_sql(reading, event.metadata, 'table')
        ]) %}
    {% endif %}
    {% set sql -%}
        {{ is_wanted }} and not {{ dbt_ingest.is_blank_message_sql(reading, reading.raw) }}
    {%- endset %}
    {% do return(sql) %}
{% endmacro %}
