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


{# The microseconds in one step of a count whose message has no schema. #}
{% macro declared_unit_sql(reading, event, column, text, times) -%}
    {% if times == 'connect' and column.family != 'date' -%}
        1000
    {%- elif column.family == 'time' -%}
        case when {{ event.file }} is null then {{ column.unit }}
        else {{ dbt_ingest.binlog_clock_unit_sql(reading, column, text, times) }} end
    {%- else -%}
        {{ column.unit }}
    {%- endif %}
{%- endmacro %}


{#
    MySQL's TIME counts microseconds, but milliseconds under time.precision.mode=connect, which a bare message does
    not show. Of a time(0) to time(3), a count can be too great for the one or too fine for the other. In doubt, a
    time(3) counts what it declares.
#}
{% macro binlog_clock_unit_sql(reading, column, text, times) %}
    {% if times == 'adaptive' or column.unit != 1000 %}
        {% do return(1) %}
    {% endif %}
    {% set count = dbt_ingest.name_value(reading, dbt_ingest.parsed_count_sql(reading, text, '[0-9]{1,18}')) %}
    {% set in_doubt = 1000 if times == 'milli' or column.step == 1000 else 1 %}
    {% set sql -%}
        case
            when {{ count }} >= 86400000 then 1
            when mod({{ count }}, {{ column.step }}) > 0 then 1000
            else {{ in_doubt }}
        end
    {%- endset %}
    {% do return(sql) %}
{% endmacro %}


{# The same test on a survey's sample. Gives 'micro', 'milli' and 'either', as far as it has such counts. #}
{% macro sampled_clock_units(sample, columns) %}
    {% set rows = sample | selectattr('bare_binlog') | rejectattr('op', 'eq', 'd') | map(attribute='row') | list %}
    {% set units = [] %}
    {% for column in columns if column.family == 'time' and column.unit == 1000 %}
        {% for row in rows %}
            {% set count = row.get(column.name | lower) %}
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


{# 'adaptive', 'milli', or none if the feed has shown neither. #}
{% macro surveyed_times(survey, columns) %}
    {% if 'micro' in survey.learnt %}
        {% do return('adaptive') %}
    {% elif 'milli' in survey.learnt %}
        {% do return('milli') %}
    {% endif %}
    {% if dbt_ingest.sampled_clock_units(survey.sample, columns) %}
        {% set message -%}
            the messages do not show whether a time of day counts microseconds or milliseconds.
            Pass times='connect' if that is the connector's time.precision.mode, and else times='adaptive'.
        {%- endset %}
        {% do dbt_ingest.warn(model.name, message) %}
    {% endif %}
    {% do return(none) %}
{% endmacro %}
