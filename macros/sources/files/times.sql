{# The `conversion_rule` of a date or a timestamp. #}
{% macro time_rule(options, column, text, clock) %}
    {% if options.dateformat or options.timestampformat or column.family == 'timestamptz' %}
        {% set plain = dbt_ingest.pattern_of_nothing() %}
    {% elif column.family == 'date' %}
        {% set plain = '^\\d{4}-\\d\\d-\\d\\d$' %}
    {% else %}
        {% set plain = '^\\d{4}-\\d\\d-\\d\\d([T ]\\d\\d:\\d\\d:\\d\\d)?$' %}
    {% endif %}

    {% set format_options = ['timestampformat', 'dateformat'] %}
    {% if column.family == 'date' %}
        {% set format_options = ['dateformat', 'timestampformat'] %}
    {% endif %}
    {% set formats = [options[format_options[0]], options[format_options[1]]] | select | list %}
    {% set hint -%}
        unless the year comes first, say which is the day and which the month with the option {{ format_options[0] }}
    {%- endset %}

    {# The user's formats are not for a time that the file holds as one. They may be for a number, as 20240301. #}
    {% set written -%}
        case when not ({{ dbt_ingest.typed_flag(column) }} and instr({{ text }}, '-') > 1) then {{ text }} end
    {%- endset %}
    {% set moment = dbt_ingest.moment_from_text_sql(column, formats, written, clock) %}
    {% set value = dbt_ingest.typed_moment_sql(column, moment, clock) %}
    {% do return({'plain': plain, 'value': value, 'hint': hint, 'has_clock': true}) %}
{% endmacro %}


{# `1:05 PM` becomes `13:05`. Any other AM or PM stays, and so fits no type. #}
{% macro clock_text_sql(text) -%}
    {% set pattern = '(?i)(^|[T ])(0?[1-9]|1[0-2])(:[\\d:.]+) ?[ap]\\.?m\\b\\.?' -%}
    {% set hour -%}
        try_cast({{ dbt_ingest.pattern_group_sql(text, '(\\d+):') }} as int) % 12
            + case when {{ dbt_ingest.has_pattern_sql(text, '(?i)\\d ?p\\.?m') }} then 12 else 0 end
    {%- endset -%}
    case
        when {{ dbt_ingest.has_pattern_sql(text, pattern) }} then replace(
            {{ dbt_ingest.replace_pattern_sql(text, pattern, '\\1#\\3') }},
            '#',
            lpad(cast({{ hour }} as {{ dbt_ingest.engine().text_type }}), 2, '0')
        )
        else {{ text }}
    end
{%- endmacro %}


{# A timestamp in UTC. The user's `formats` are tried first, on the text as it was `written`. #}
{% macro moment_from_text_sql(column, formats, written, text) %}
    {% set engine = dbt_ingest.engine() %}
    {% set hooks = dbt_ingest.file_hooks() %}
    {% set day = '^\\d{4}[-/.]\\d\\d?[-/.]\\d\\d?' %}
    {% set clock = '[T ]\\d\\d?:\\d\\d(:\\d\\d(\\.\\d{0,' ~ column.get('precision', 6) ~ '}0*)?)?' %}
    {% set offset = ' ?(Z|UTC|[-+]\\d\\d(:?\\d\\d)?)' %}
    {% set local_type = engine.timestamp_type %}
    {% if column.family == 'timestamp' %}
        {% set local_type = column.type %}
    {% endif %}

    {% set iso = dbt_ingest.iso_text_sql(text) %}
    {% set instant -%}
        try_cast({{ iso }} as {{ engine.timestamptz_type }})
    {%- endset %}
    {% set words -%}
        trim({{ dbt_ingest.replace_pattern_sql(text, '[-, ]+', ' ') }})
    {%- endset %}
    {% set sql -%}
        coalesce(
            {%- for format in formats %}
            {{ hooks.formatted_time_sql(written, format) }},
            {%- endfor %}
            case
                when {{ dbt_ingest.has_pattern_sql(text, '^\\d{4}-\\d\\d-\\d\\d([T ]\\d\\d:\\d\\d:\\d\\d)?$') }}
                    then try_cast({{ text }} as {{ local_type }})
                when {{ dbt_ingest.has_pattern_sql(text, day ~ '(' ~ clock ~ ')?$') }}
                    then try_cast({{ iso }} as {{ local_type }})
                when {{ dbt_ingest.has_pattern_sql(text, day ~ clock ~ offset ~ '$') }}
                    and not {{ dbt_ingest.has_pattern_sql(text, '\\.\\d{6}0*[1-9]') }}
                    then {{ hooks.utc_time_sql(instant) }}
                when {{ dbt_ingest.has_pattern_sql(text, '[A-Za-z]{3}.* ?\\d{4}') }}
                    then {{ hooks.worded_time_sql(words) }}
            end
        )
    {%- endset %}
    {% do return(sql) %}
{% endmacro %}


{# `2024/03/01 10:05 +0100` becomes `2024-03-01 10:05:00+01:00`, which every engine casts. #}
{% macro iso_text_sql(text) %}
    {% set dashed = dbt_ingest.replace_pattern_sql(text, '^(\\d{4})[/.](\\d+)[/.]', '\\1-\\2-') %}
    {% set with_seconds = dbt_ingest.replace_pattern_sql(dashed, '^([^T ]+[T ]\\d+:\\d\\d)([^:]|$)', '\\1:00\\2') %}
    {% set with_offset = dbt_ingest.replace_pattern_sql(with_seconds, ' ?(Z|UTC)$', '+00:00') %}
    {% do return(dbt_ingest.replace_pattern_sql(with_offset, '(:[\\d.]+) ?([-+]\\d\\d):?(\\d\\d)$', '\\1\\2:\\3')) %}
{% endmacro %}


{# A date takes no time of day but midnight. #}
{% macro typed_moment_sql(column, moment, text) -%}
    {% if column.family == 'date' -%}
        case
            when not {{ dbt_ingest.has_pattern_sql(text, '[1-9]\\d?:\\d|:0?[1-9]|:00(\\.|[.0]* ?[-+])0*[1-9]') }}
                then cast({{ moment }} as date)
        end
    {%- elif column.family == 'timestamptz' -%}
        {{ dbt_ingest.file_hooks().instant_sql(moment) }}
    {%- else -%}
        cast({{ moment }} as {{ column.type }})
    {%- endif %}
{%- endmacro %}
