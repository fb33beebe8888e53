{% macro trino__ingest_decoding() %}
    {% do return({
        'parse': dbt_ingest.trino_feed_parse,
        'member': dbt_ingest.trino_feed_member,
        'any_case_member': dbt_ingest.trino_feed_any_case_member,
        'element': dbt_ingest.trino_feed_element,
        'find_field': dbt_ingest.trino_feed_find_field,
        'text': dbt_ingest.trino_feed_text,
        'is_string': dbt_ingest.trino_feed_is_string,
        'matches': dbt_ingest.trino_feed_matches,
        'from_base64': dbt_ingest.trino_feed_from_base64,
        'from_hex': dbt_ingest.trino_feed_from_hex,
        'unscaled': dbt_ingest.trino_feed_unscaled,
        'integer': dbt_ingest.trino_feed_integer,
        'micros': dbt_ingest.trino_feed_micros,
        'timestamp': dbt_ingest.trino_feed_timestamp,
        'timestamptz': dbt_ingest.trino_feed_timestamptz,
        'json': dbt_ingest.trino_feed_json,
        'types': {
            'json': 'varchar', 'uuid': 'uuid', 'binary': 'varbinary', 'time': 'time(6)', 'decimal': 'decimal(38, 9)'
        }
    }) %}
{% endmacro %}


{# Trino reads a fraction as a double. So each becomes a marked string, which `text` turns back. #}
{% macro trino_feed_parse(text) -%}
    if(try(json_parse({{ text }})) is not null, json_extract(regexp_replace(
        {{ text }},
        '("(?:[^"\\]++|\\.)*+")|(-?[0-9]++[.eE][-+0-9eE]++)',
        found -> coalesce(found[1], '"__ingest_number' || found[2] || '"')
    ), '$'))
{%- endmacro %}


{% macro trino_feed_text(json) -%}
    if(
        json_size({{ json }}, '$') > 0 or json_format({{ json }}) in ('[]', '{}'),
        regexp_replace(json_format({{ json }}), '"__ingest_number([^"]*)"', '$1'),
        regexp_replace(json_extract_scalar({{ json }}, '$'), '\A__ingest_number')
    )
{%- endmacro %}


{% macro trino_feed_is_string(json) -%}
    regexp_like(json_format({{ json }}), '\A"(?!__ingest_number)')
{%- endmacro %}


{% macro trino_feed_member(json, name) -%}
    json_extract({{ json }}, '$[' || json_format(cast({{ dbt_ingest.literal(name) }} as json)) || ']')
{%- endmacro %}


{% macro trino_feed_any_case_member(json, name) -%}
    element_at(map_values(map_filter(
        try_cast({{ json }} as map(varchar, json)),
        (k, v) -> lower(k) = {{ dbt_ingest.literal(name) }}
    )), 1)
{%- endmacro %}


{% macro trino_feed_element(json, position) -%}
    json_extract({{ json }}, '$[{{ position }}]')
{%- endmacro %}


{% macro trino_feed_find_field(json, name) -%}
    element_at(filter(
        try_cast({{ json }} as array(json)),
        e -> lower(json_extract_scalar(e, '$.field')) = {{ dbt_ingest.literal(name) }}
    ), 1)
{%- endmacro %}


{% macro trino_feed_matches(text, pattern) -%}
    regexp_like({{ text }}, '\A(?:' || {{ dbt_ingest.literal(pattern) }} || ')\z')
{%- endmacro %}


{% macro trino_feed_from_base64(text) -%}
    try(from_base64({{ text }}))
{%- endmacro %}


{% macro trino_feed_from_hex(text) -%}
    from_hex({{ text }})
{%- endmacro %}


{# Sixteen bytes in two halves. A negative number borrows from the upper one, which keeps both within 38 digits. #}
{% macro trino_feed_unscaled(bytes) -%}
    {% set negative -%}
        (to_hex({{ bytes }}) >= '8')
    {%- endset -%}
    {% set padded -%}
        lpad({{ bytes }}, 16, if({{ negative }}, x'ff', x'00'))
    {%- endset -%}
    {% set upper_half -%}
        cast(from_big_endian_64(substr({{ padded }}, 1, 8)) as decimal(38, 0))
    {%- endset -%}
    {% set lower_half -%}
        cast(from_big_endian_64(substr({{ padded }}, 9, 8)) as decimal(38, 0))
    {%- endset -%}
    if(length({{ bytes }}) between 1 and 16, try(cast(
        ({{ upper_half }} + if({{ negative }}, 1, 0)) * decimal '18446744073709551616'
        + (
            {{ lower_half }}
            + (if({{ lower_half }} < 0, 1, 0) - if({{ negative }}, 1, 0)) * decimal '18446744073709551616'
        )
    as varchar)))
{%- endmacro %}


{% macro trino_feed_integer(digits, column) -%}
    try(if(
        cast({{ digits }} as bigint) between {{ column.low }} and {{ column.high }},
        cast({{ digits }} as {{ column.type }})
    ))
{%- endmacro %}


{# No function counts a time's microseconds exactly, so its fraction is read as text. #}
{% macro trino_feed_micros(text) -%}
    try(
        date_diff('second', timestamp '1970-01-01 00:00:00 UTC', cast(
            regexp_replace(regexp_replace({{ text }}, '[.][0-9]+'), '([+-][0-9][0-9])([0-9][0-9])$', '$1:$2')
            as timestamp(0) with time zone
        )) * 1000000
        + cast(rpad(coalesce(regexp_extract({{ text }}, '[.]([0-9]+)', 1), ''), 6, '0') as bigint)
    )
{%- endmacro %}


{% macro trino_feed_timestamp(micros) -%}
    cast({{ dbt_ingest.trino_feed_timestamptz(micros) }} as timestamp(6))
{%- endmacro %}


{% macro trino_feed_timestamptz(micros) -%}
    (from_unixtime_nanos(cast({{ micros }} as decimal(20, 0)) * 1000) at time zone 'UTC')
{%- endmacro %}


{% macro trino_feed_json(text) -%}
    if(try(json_parse({{ text }})) is not null, {{ text }})
{%- endmacro %}
