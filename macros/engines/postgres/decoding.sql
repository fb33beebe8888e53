{% macro postgres__ingest_decoding() %}
    {% do return({
        'parse': dbt_ingest.postgres_feed_parse,
        'member': dbt_ingest.postgres_feed_member,
        'any_case_member': dbt_ingest.postgres_feed_any_case_member,
        'element': dbt_ingest.postgres_feed_element,
        'find_field': dbt_ingest.postgres_feed_find_field,
        'text': dbt_ingest.postgres_feed_text,
        'is_string': dbt_ingest.postgres_feed_is_string,
        'matches': dbt_ingest.postgres_feed_matches,
        'captured': dbt_ingest.postgres_feed_captured,
        'from_base64': dbt_ingest.postgres_feed_from_base64,
        'from_hex': dbt_ingest.postgres_feed_from_hex,
        'unscaled': dbt_ingest.postgres_feed_unscaled,
        'integer': dbt_ingest.postgres_feed_integer,
        'magnitude': dbt_ingest.postgres_feed_magnitude,
        'micros': dbt_ingest.postgres_feed_micros,
        'timestamp': dbt_ingest.postgres_feed_timestamp,
        'timestamptz': dbt_ingest.postgres_feed_timestamptz,
        'json': dbt_ingest.postgres_feed_parse,
        'layered': dbt_ingest.postgres_feed_layered,
        'types': {
            'json': 'jsonb', 'uuid': 'uuid', 'binary': 'bytea', 'time': 'time', 'decimal': 'numeric',
            'timetz': 'timetz', 'interval': 'interval'
        },
        'has_infinity': true
    }) %}
{% endmacro %}


{#
    Before version 16 only a failing cast tells that text is no JSON. So each string becomes chr(1) and each other
    scalar chr(2), and arrays and objects of those collapse until one value is left.
#}
{% macro postgres_feed_parse(text) -%}
    {% set patterns = dbt_ingest.postgres_feed_json_patterns() -%}
    case when {{ text }} !~ '[\x01\x02]' and (
        with recursive shapes (shape) as (
            select translate(
                regexp_replace(
                    regexp_replace({{ text }} collate "C", {{ dbt_ingest.literal(patterns.string) }}, chr(1), 'g'),
                    {{ dbt_ingest.literal(patterns.scalar) }}, chr(2), 'g'
                ),
                E' \t\r\n', ''
            )
            union
            select regexp_replace(shape, {{ dbt_ingest.literal(patterns.nested) }}, chr(2), 'g') from shapes
        )
        select bool_or(shape in (chr(1), chr(2))) from shapes
    ) then cast({{ text }} as jsonb) end
{%- endmacro %}


{# jsonb refuses the character 0 and half a surrogate pair, so `escaped` leaves those out. An _ is any hex digit. #}
{% macro postgres_feed_json_patterns() %}
    {% set escaped = [
        '000[1-9a-fA-F]', '00[1-9a-fA-F]_', '0[1-9a-fA-F]__', '[1-9abcefABCEF]___', '[dD][0-7]__',
        '[dD][89abAB]__\\\\u[dD][c-fC-F]__'
    ] | join('|') | replace('_', '[0-9a-fA-F]') %}
    {% set string -%}
        "(?:[^"\\\x01-\x1f]|\\["\\/bfnrt]|\\u(?:{{ escaped }}))*"
    {%- endset %}
    {% set scalar -%}
        true|false|null|-?(?:0|[1-9][0-9]*)(?:\.[0-9]+)?(?:[eE][+-]?[0-9][0-9]?[0-9]?)?
    {%- endset %}
    {% set value = '[\\x01\\x02]' %}
    {% set nested -%}
        \[(?:{{ value }}(?:,{{ value }})*)?\]|\x7b(?:\x01:{{ value }}(?:,\x01:{{ value }})*)?\x7d
    {%- endset %}
    {% do return({'string': string, 'scalar': scalar, 'nested': nested}) %}
{% endmacro %}


{% macro postgres_feed_member(json, name) -%}
    ({{ json }} -> {{ dbt_ingest.literal(name) }})
{%- endmacro %}


{% macro postgres_feed_any_case_member(json, name) -%}
    case when jsonb_typeof({{ json }}) = 'object' then (
        select e.value from jsonb_each({{ json }}) as e where lower(e.key) = {{ dbt_ingest.literal(name) }} limit 1
    ) end
{%- endmacro %}


{% macro postgres_feed_element(json, position) -%}
    case when jsonb_typeof({{ json }}) = 'array' then {{ json }} -> {{ position }} end
{%- endmacro %}


{% macro postgres_feed_find_field(json, name) -%}
    case when jsonb_typeof({{ json }}) = 'array' then (
        select e from jsonb_array_elements({{ json }}) as e
        where lower(e ->> 'field') = {{ dbt_ingest.literal(name) }}
        limit 1
    ) end
{%- endmacro %}


{% macro postgres_feed_text(json) -%}
    ({{ json }} #>> '{}')
{%- endmacro %}


{% macro postgres_feed_is_string(json) -%}
    (jsonb_typeof({{ json }}) = 'string')
{%- endmacro %}


{% macro postgres_feed_matches(text, pattern) -%}
    ({{ text }} ~ ('^(?:' || {{ dbt_ingest.literal(pattern) }} || ')$'))
{%- endmacro %}


{% macro postgres_feed_captured(text, pattern) -%}
    substring({{ text }} from {{ dbt_ingest.literal(pattern) }})
{%- endmacro %}


{% macro postgres_feed_from_base64(text) -%}
    decode({{ text }}, 'base64')
{%- endmacro %}


{% macro postgres_feed_from_hex(text) -%}
    decode({{ text }}, 'hex')
{%- endmacro %}


{% macro postgres_feed_unscaled(bytes) -%}
    case when length({{ bytes }}) between 1 and 400 then (
        select cast(trunc(sum(
            (get_byte({{ bytes }}, i) - case when i = 0 and get_byte({{ bytes }}, 0) > 127 then 256 else 0 end)
            * power(cast(256 as numeric), length({{ bytes }}) - 1 - i)
        )) as text)
        from generate_series(0, length({{ bytes }}) - 1) as i
    ) end
{%- endmacro %}


{% macro postgres_feed_integer(digits, column) -%}
    case when cast({{ digits }} as numeric) between {{ column.low }} and {{ column.high }}
        then cast({{ digits }} as {{ column.type }}) end
{%- endmacro %}


{% macro postgres_feed_magnitude(text) -%}
    abs(cast({{ text }} as numeric))
{%- endmacro %}


{% macro postgres_feed_micros(text) -%}
    cast(extract(epoch from cast({{ text }} as timestamptz)) * 1000000 as bigint)
{%- endmacro %}


{# An interval is multiplied by a float, which is exact for days and for their rest, but not for both. #}
{% macro postgres_feed_timestamp(micros) -%}
    (timestamp '1970-01-01'
        + {{ micros }} / 86400000000 * interval '1 day'
        + {{ micros }} % 86400000000 * interval '1 microsecond')
{%- endmacro %}


{% macro postgres_feed_timestamptz(micros) -%}
    ({{ dbt_ingest.postgres_feed_timestamp(micros) }} at time zone 'UTC')
{%- endmacro %}


{# Without `offset 0` the planner would inline each value, and parse the message anew for every use. #}
{% macro postgres_feed_layered(rows_sql, layers) -%}
    ({{ rows_sql }}) as feed
    {%- for layer in layers %}
    cross join lateral (select {{ dbt_ingest.named_values_sql(layer) }}
    offset 0) as layer_{{ loop.index }}
    {%- endfor %}
{%- endmacro %}
