{% macro bigquery__ingest_decoding() %}
    {% do return({
        'parse': dbt_ingest.bigquery_feed_parse,
        'member': dbt_ingest.bigquery_feed_member,
        'any_case_member': dbt_ingest.bigquery_feed_any_case_member,
        'element': dbt_ingest.bigquery_feed_element,
        'find_field': dbt_ingest.bigquery_feed_find_field,
        'text': dbt_ingest.bigquery_feed_text,
        'is_string': dbt_ingest.bigquery_feed_is_string,
        'is_rounded': dbt_ingest.bigquery_feed_is_rounded,
        'matches': dbt_ingest.bigquery_feed_matches,
        'captured': dbt_ingest.bigquery_feed_captured,
        'split_part': dbt_ingest.bigquery_feed_split_part,
        'ltrim_zeros': dbt_ingest.ltrim_zeros_sql,
        'rtrim_zeros': dbt_ingest.rtrim_zeros_sql,
        'from_base64': dbt_ingest.bigquery_feed_from_base64,
        'from_hex': dbt_ingest.bigquery_feed_from_hex,
        'unscaled': dbt_ingest.bigquery_feed_unscaled,
        'integer': dbt_ingest.bigquery_feed_integer,
        'magnitude': dbt_ingest.bigquery_feed_magnitude,
        'micros': dbt_ingest.bigquery_feed_micros,
        'timestamp': dbt_ingest.bigquery_feed_timestamp,
        'timestamptz': dbt_ingest.bigquery_feed_timestamptz,
        'json': dbt_ingest.bigquery_feed_json,
        'types': {
            'json': 'JSON', 'uuid': 'STRING', 'binary': 'BYTES', 'time': 'TIME', 'decimal': 'NUMERIC', 'real': 'FLOAT64'
        }
    }) %}
{% endmacro %}


{% macro bigquery_feed_parse(text) -%}
    safe.parse_json({{ text }}, wide_number_mode => 'round')
{%- endmacro %}


{% macro bigquery_feed_member(json, name) -%}
    ({{ json }})[{{ dbt_ingest.literal(name) }}]
{%- endmacro %}


{% macro bigquery_feed_any_case_member(json, name) -%}
    ({{ json }})[(
        select max(trim(__key, '"')) from unnest(json_keys({{ json }}, 1)) as __key
        where lower(trim(__key, '"')) = {{ dbt_ingest.literal(name) }}
    )]
{%- endmacro %}


{% macro bigquery_feed_element(json, position) -%}
    ({{ json }})[{{ position }}]
{%- endmacro %}


{% macro bigquery_feed_find_field(json, name) -%}
    (
        select any_value(__item) from unnest(json_query_array({{ json }})) as __item
        where lower(json_value(__item, '$.field')) = {{ dbt_ingest.literal(name) }}
    )
{%- endmacro %}


{% macro bigquery_feed_text(json) -%}
    case json_type({{ json }})
        when 'string' then json_value({{ json }})
        else nullif(to_json_string({{ json }}), 'null')
    end
{%- endmacro %}


{% macro bigquery_feed_is_string(json) -%}
    (json_type({{ json }}) = 'string')
{%- endmacro %}


{# Without `wide_number_mode`, a message that holds a number too long to keep does not parse. #}
{% macro bigquery_feed_is_rounded(json, message) -%}
    json_type({{ json }}) = 'number' and safe.parse_json({{ message }}) is null
{%- endmacro %}


{% macro bigquery_feed_matches(text, pattern) -%}
    regexp_contains({{ text }}, '^(?:' || {{ dbt_ingest.literal(pattern) }} || ')$')
{%- endmacro %}


{% macro bigquery_feed_captured(text, pattern) -%}
    nullif(regexp_extract({{ text }}, {{ dbt_ingest.literal(pattern) }}), '')
{%- endmacro %}


{% macro bigquery_feed_split_part(text, separator, number) -%}
    ifnull(split({{ text }}, '{{ separator }}')[safe_ordinal({{ number }})], left({{ text }}, 0))
{%- endmacro %}


{% macro bigquery_feed_from_base64(text) -%}
    safe.from_base64({{ text }})
{%- endmacro %}


{% macro bigquery_feed_from_hex(text) -%}
    from_hex({{ text }})
{%- endmacro %}


{# 128 bits as four words, of which the first has the sign. #}
{% macro bigquery_feed_unscaled(bytes) -%}
    {% set word = dbt_ingest.bigquery_feed_word -%}
    case when length({{ bytes }}) between 1 and 16 then cast(
        ((cast({{ word(bytes, 1) }} - if(to_hex({{ bytes }}) >= '8', 4294967296, 0) as bignumeric)
        * 4294967296 + {{ word(bytes, 9) }})
        * 4294967296 + {{ word(bytes, 17) }})
        * 4294967296 + {{ word(bytes, 25) }}
    as string) end
{%- endmacro %}


{% macro bigquery_feed_word(bytes, start) -%}
    cast('0x' || substr(
        lpad(to_hex({{ bytes }}), 32, if(to_hex({{ bytes }}) >= '8', 'f', '0')), {{ start }}, 8
    ) as int64)
{%- endmacro %}


{% macro bigquery_feed_integer(digits, column) -%}
    case when safe_cast({{ digits }} as int64) between {{ column.low }} and {{ column.high }}
        then safe_cast({{ digits }} as int64) end
{%- endmacro %}


{% macro bigquery_feed_magnitude(text) -%}
    abs(safe_cast({{ text }} as float64))
{%- endmacro %}


{% macro bigquery_feed_micros(text) -%}
    unix_micros(safe_cast({{ text }} as timestamp))
{%- endmacro %}


{% macro bigquery_feed_timestamp(micros) -%}
    datetime(safe.timestamp_micros({{ micros }}), 'UTC')
{%- endmacro %}


{% macro bigquery_feed_timestamptz(micros) -%}
    safe.timestamp_micros({{ micros }})
{%- endmacro %}


{% macro bigquery_feed_json(text) -%}
    safe.parse_json({{ text }})
{%- endmacro %}
