{# The `conversion_rule` of a number. Without the option, `__ingest_mark` is the decimal mark that its file shows. #}
{% macro number_rule(options, column, text) %}
    {% set mark = '__ingest_mark' %}
    {% if options.decimal_separator %}
        {% set mark = dbt_ingest.literal(options.decimal_separator) %}
    {% endif %}
    {% set is_typed = dbt_ingest.typed_flag(column) %}
    {% set value -%}
        case
            when {{ mark }} = ',' and not {{ is_typed }}
                then {{ dbt_ingest.number_from_text_sql(column, text, ',', '.') }}
            when {{ mark }} is not null or {{ is_typed }} or not {{ dbt_ingest.ambiguous_number_sql(column, text) }}
                then {{ dbt_ingest.number_from_text_sql(column, text, '.', ',') }}
        end
    {%- endset %}
    {% set plain = '^-?\\d+' %}
    {% if column.family == 'float' %}
        {% set plain = '^-?\\d{1,' ~ column.digits ~ '}' %}
    {% endif %}
    {% if column.get('scale', 2) >= 2 and options.decimal_separator != ',' %}
        {% set plain = plain ~ '(\\.\\d\\d?)?' %}
    {% endif %}
    {% set hint = 'see the options types and decimal_separator' %}
    {% do return({'plain': plain ~ '$', 'value': value, 'hint': hint, 'has_clock': false}) %}
{% endmacro %}


{# Whether this may be a thousand or one. A point is taken for a decimal mark only among commas. #}
{% macro ambiguous_number_sql(column, text) -%}
    (
        {{ dbt_ingest.has_pattern_sql(text, '^[-+]?[1-9]\\d{0,2}[,.]\\d{3}$') }}
        {%- if column.scale or column.family == 'float' %}
        and (instr({{ text }}, ',') > 0 or __ingest_foreign is true)
        {%- endif %}
    )
{%- endmacro %}


{# The number in `text`, whose decimal mark is `point` and whose thousands may be set off by `group`. #}
{% macro number_from_text_sql(column, text, point, group) %}
    {% set separators = group ~ " '" %}
    {% set whole = '^[-+]?(\\d*|[1-9]\\d{0,2}([' ~ separators ~ ']\\d{3})+)' %}
    {% set digits -%}
        replace(translate({{ text }}, {{ dbt_ingest.literal(separators) }}, ''), '{{ point }}', '.')
    {%- endset %}
    {% if column.family == 'float' %}
        {% set pattern = whole ~ '([' ~ point ~ ']\\d*)?([eE][-+]?\\d+)?$' %}
        {% do return(dbt_ingest.float_from_text_sql(column, text, digits, pattern)) %}
    {% endif %}
    {% set pattern = whole ~ '([' ~ point ~ ']\\d{0,' ~ column.scale ~ '}0*)?$' %}
    {% if column.family == 'integer' %}
        {% do return(dbt_ingest.integer_from_text_sql(column, text, digits, pattern)) %}
    {% endif %}
    {% do return(dbt_ingest.decimal_from_text_sql(column, text, digits, pattern, point)) %}
{% endmacro %}


{% macro integer_from_text_sql(column, text, digits, pattern) -%}
    case
        when {{ dbt_ingest.has_pattern_sql(text, pattern) }}
            then try_cast({{ dbt_ingest.replace_pattern_sql(digits, '\\.0*$', '') }} as {{ column.type }})
    end
{%- endmacro %}


{# Beyond its range, a float would become infinite or zero, and a long whole number would be rounded. #}
{% macro float_from_text_sql(column, text, digits, pattern) -%}
    {% set number -%}
        try_cast({{ digits }} as {{ column.type }})
    {%- endset -%}
    case
        when {{ dbt_ingest.has_pattern_sql(text, '^[^eE]*[1-9]') }}
            and abs({{ number }}) in (0, cast('Infinity' as {{ column.type }})) then null
        when {{ dbt_ingest.has_pattern_sql(digits, '^[-+]?\\d+$') }}
            and try_cast(cast({{ number }} as {{ dbt_ingest.engine().double_type }}) as decimal(38, 0))
                <> try_cast({{ digits }} as decimal(38, 0)) then null
        when {{ dbt_ingest.has_pattern_sql(text, pattern) }} then {{ number }}
        when {{ dbt_ingest.has_pattern_sql(text, '(?i)^[-+]?(nan|inf|infinity)$') }} then {{ number }}
    end
{%- endmacro %}


{# A spreadsheet cuts a long number short as 1.23457E+15, so with an exponent each whole digit must be written out. #}
{% macro decimal_from_text_sql(column, text, digits, pattern, point) -%}
    {% set double = dbt_ingest.engine().double_type -%}
    {% set number -%}
        try_cast({{ digits }} as {{ column.type }})
    {%- endset -%}
    case
        when {{ dbt_ingest.has_pattern_sql(text, pattern) }} then {{ number }}
        when {{ dbt_ingest.has_pattern_sql(text, '^[-+]?\\d+([' ~ point ~ ']\\d+)?[eE][-+]?\\d+$') }}
            and abs({{ number }}) < power(10, length({{ dbt_ingest.replace_pattern_sql(text, '[eE].*|\\D', '') }}))
            and cast({{ number }} as {{ double }}) = try_cast({{ digits }} as {{ double }}) then {{ number }}
    end
{%- endmacro %}
