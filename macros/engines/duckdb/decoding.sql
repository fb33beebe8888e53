{% macro duckdb__ingest_decoding() %}
    {% do return({
        'parse': dbt_ingest.duckdb_feed_parse,
        'member': dbt_ingest.duckdb_feed_member,
        'any_case_member': dbt_ingest.duckdb_feed_any_case_member,
        'element': dbt_ingest.duckdb_feed_element,
        'find_field': dbt_ingest.duckdb_feed_find_field,
        'text': dbt_ingest.duckdb_feed_text,
        'is_string': dbt_ingest.duckdb_feed_is_string,
        'matches': dbt_ingest.duckdb_feed_matches,
        'from_base64': dbt_ingest.duckdb_feed_from_base64,
        'unscaled': dbt_ingest.duckdb_feed_unscaled,
        'micros': dbt_ingest.duckdb_feed_micros,
        'timestamp': dbt_ingest.duckdb_feed_timestamp,
        'timestamptz': dbt_ingest.duckdb_feed_timestamptz,
        'json': dbt_ingest.duckdb_feed_json,
        'layered': dbt_ingest.duckdb_feed_layered,
        'types': {
            'json': 'json', 'uuid': 'uuid', 'binary': 'blob', 'time': 'time', 'decimal': 'decimal(38, 9)',
            'timetz': 'timetz', 'interval': 'interval'
        },
        'has_infinity': true
    }) %}
{% endmacro %}


{#
    DuckDB reads a fraction as a double, but keeps the text of one that is too large for that. So each long one gets
    410 leading digits, which `text` takes off again, inside strings too.
#}
{% macro duckdb_feed_parse(text) -%}
    {% set long_fraction = '(?:[0-9]{8,}[.][0-9]+|[0-9]+[.][0-9]{8,})(?:[eE][+-]?[0-9][0-9]?)?' -%}
    {% set long_with_exponent = '[0-9]{16,}[eE][+-]?[0-9][0-9]?' -%}
    try_cast(regexp_replace(
        {{ text }},
        '([:,[\s]-?)({{ long_fraction }}|{{ long_with_exponent }})\b',
        '\1' || {{ dbt_ingest.duckdb_feed_padding() }} || '\2',
        'g'
    ) as json)
{%- endmacro %}


{% macro duckdb_feed_text(json) -%}
    replace(json_extract_string({{ json }}, '$'), {{ dbt_ingest.duckdb_feed_padding() }}, '')
{%- endmacro %}


{% macro duckdb_feed_padding() -%}
    repeat('7301958264', 41)
{%- endmacro %}


{% macro duckdb_feed_member(json, name) -%}
    {{ dbt_ingest.duckdb_feed_member_at(json, dbt_ingest.literal(name)) }}
{%- endmacro %}


{% macro duckdb_feed_any_case_member(json, name) -%}
    {% set spelling -%}
        list_filter(json_keys({{ json }}), lambda k: lower(k) = {{ dbt_ingest.literal(name) }})[1]
    {%- endset -%}
    {{ dbt_ingest.duckdb_feed_member_at(json, spelling) }}
{%- endmacro %}


{# A JSON pointer can name any member, once its two special characters are escaped. #}
{% macro duckdb_feed_member_at(json, name_sql) -%}
    json_extract({{ json }}, '/' || replace(replace({{ name_sql }}, '~', '~0'), '/', '~1'))
{%- endmacro %}


{% macro duckdb_feed_element(json, position) -%}
    json_extract({{ json }}, '$[{{ position }}]')
{%- endmacro %}


{% macro duckdb_feed_find_field(json, name) -%}
    list_filter(
        json_extract({{ json }}, '$[*]'),
        lambda e: lower(json_extract_string(e, 'field')) = {{ dbt_ingest.literal(name) }}
    )[1]
{%- endmacro %}


{% macro duckdb_feed_is_string(json) -%}
    starts_with({{ json }}, chr(34))
{%- endmacro %}


{% macro duckdb_feed_matches(text, pattern) -%}
    regexp_full_match({{ text }}, {{ dbt_ingest.literal(pattern) }})
{%- endmacro %}


{% macro duckdb_feed_from_base64(text) -%}
    from_base64({{ text }})
{%- endmacro %}


{% macro duckdb_feed_unscaled(bytes) -%}
    case when octet_length({{ bytes }}) between 1 and 16 then cast(cast(cast(
        unhex(lpad(hex({{ bytes }}), 32, case when hex({{ bytes }}) >= '8' then 'F' else '0' end))
    as bit) as hugeint) as varchar) end
{%- endmacro %}


{% macro duckdb_feed_micros(text) -%}
    epoch_us(cast({{ text }} as timestamptz))
{%- endmacro %}


{% macro duckdb_feed_timestamp(micros) -%}
    make_timestamp({{ micros }})
{%- endmacro %}


{% macro duckdb_feed_timestamptz(micros) -%}
    make_timestamptz({{ micros }})
{%- endmacro %}


{% macro duckdb_feed_json(text) -%}
    try_cast({{ text }} as json)
{%- endmacro %}


{# DuckDB would copy a filter's expressions down through the projections, but it stops at an unnest. #}
{% macro duckdb_feed_layered(rows_sql, layers) -%}
    (select *
        {%- for name, expression in layers[-1].items() %},
        unnest([{{ expression }}]) as {{ name }}
        {%- endfor %}
    from {{ dbt_ingest.nested_layers_sql(rows_sql, layers[:-1]) }}
    ) as decoded
{%- endmacro %}
