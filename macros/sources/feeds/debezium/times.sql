{# The unit is the schema's, or else the one given. The long numbers stand for infinity. #}
{% macro debezium_time_sql(reading, column, text, schema, declared_unit) %}
    {% set type_name = dbt_ingest.name_value(reading, dbt_ingest.member_text_sql(reading, schema, 'name')) %}
    {% set sql -%}
        case
            when {{ type_name }} like '%.Nano%' then 0
            when {{ type_name }} like '%.Micro%' then 1
            when {{ type_name }} like '%.Date' then 86400000000
            when {{ type_name }} like '%.Time%' then 1000
            else {{ declared_unit }}
        end
    {%- endset %}
    {% set unit = dbt_ingest.name_value(reading, sql) %}
    {% set sql -%}
        case
            {%- if column.family == 'date' %}
            when {{ text }} in ('-622191234', '-2147472692') then 'infinity'
            when {{ text }} in ('-625821272', '-2147472691') then '-infinity'
            {%- else %}
            when {{ text }} in ('9223372036825200', '9223372036825200000') then 'infinity'
            when {{ text }} in ('-9223372036832400', '-9223372036832400000') then '-infinity'
            {%- endif %}
            else {{ text }}
        end
    {%- endset %}
    {% do return(dbt_ingest.parsed_time_sql(reading, column, dbt_ingest.name_value(reading, sql), unit)) %}
{% endmacro %}


{# The microseconds in one step of a count whose message has no schema, with 0 for nanoseconds. #}
{% macro declared_unit_sql(reading, event, column, text, times) -%}
    {% set fixed = {'connect': 1000, 'microseconds': 1, 'nanoseconds': 0} -%}
    {% if column.family == 'date' -%}
        {# Oracle's DATE is a timestamp in whole seconds. -#}
        case when {{ event.log }} = 'oracle' then {{ fixed.get(times, 1000) }} else {{ column.unit }} end
    {%- elif times in fixed -%}
        {{ fixed[times] }}
    {%- elif column.family != 'time' -%}
        {{ column.unit }}
    {%- elif times == 'adaptive_time_microseconds' -%}
        1
    {%- else -%}
        case {{ event.log }}
            when 'mysql' then {{ dbt_ingest.binlog_clock_unit_sql(reading, event, column, text, times) }}
            {#- Without a size, SQL Server's time has seven digits. #}
            when 'sqlserver' then {{ column.unit if '(' in column.declared else 0 }}
            else {{ column.unit }}
        end
    {%- endif %}
{%- endmacro %}


{#
    MySQL's TIME counts microseconds, but milliseconds under time.precision.mode=connect, which a bare message does
    not show. Of a time(0) to time(3), a count can be too great for the one or too fine for the other.
#}
{% macro binlog_clock_unit_sql(reading, event, column, text, times) %}
    {% if times not in ('milli', 'unknown') or column.unit != 1000 %}
        {% do return(1) %}
    {% endif %}
    {% set count = dbt_ingest.name_value(reading, dbt_ingest.parsed_count_sql(reading, text, '[0-9]{1,18}')) %}
    {% if times == 'unknown' %}
        {% set fits_both -%}
            {{ event.log }} = 'mysql' and {{ event.fields }} is null
            and {{ count }} between 1 and 86399999 and mod({{ count }}, {{ column.step }}) = 0
        {%- endset %}
        {% set reason = '"' ~ column.name ~ '" may count milliseconds or microseconds (pass times)' %}
        {% do dbt_ingest.reject_when(reading, fits_both, reason) %}
    {% endif %}
    {% set sql -%}
        case when {{ count }} >= 86400000 then 1 else 1000 end
    {%- endset %}
    {% do return(sql) %}
{% endmacro %}


{# The same test on a survey's sample. Gives 'micro', 'milli' and 'either', as far as it has such counts. #}
{% macro sampled_clock_units(sample, columns) %}
    {% set messages = sample | selectattr('log', 'eq', 'mysql') | selectattr('is_bare') | selectattr('fields') | list %}
    {% set units = [] %}
    {% for column in columns if column.family == 'time' and column.unit == 1000 %}
        {% for message in messages %}
            {% set count = message.row.get(column.name | lower) %}
            {% if count is integer and count > 0 %}
                {% if count >= 86400000 %}
                    {% do units.append('micro') %}
                {% elif count % column.step > 0 %}
                    {% do units.append('milli') %}
                {% else %}
                    {% do units.append('either') %}
                {% endif %}
            {% endif %}
        {% endfor %}
    {% endfor %}
    {% do return(units | unique | list) %}
{% endmacro %}


{# What the feed has shown of MySQL's TIME: 'adaptive', 'milli' or 'unknown'. #}
{% macro surveyed_times(reading, survey) %}
    {% set units = dbt_ingest.sampled_clock_units(survey.sample, reading.columns) %}
    {% for unit in units %}
        {% do dbt_ingest.add_finding(survey.findings, 'is', unit) %}
    {% endfor %}
    {% set shown = dbt_ingest.findings_of(survey.findings, 'is') | reject('eq', 'either') | list %}
    {% if shown == ['milli'] %}
        {% do return('milli') %}
    {% elif shown == ['micro'] or not survey.scope %}
        {% do return('adaptive') %}
    {% endif %}
    {% if 'either' in units %}
        {% set message -%}
            cannot tell from the messages whether a time of day counts microseconds or milliseconds.
            Pass times='connect' if that is the connector's time.precision.mode, and else times='adaptive'.
        {%- endset %}
        {% do dbt_ingest.fail_reader(reading.reader, 'unknown_time_unit', message) %}
    {% endif %}
    {% do return('unknown') %}
{% endmacro %}
