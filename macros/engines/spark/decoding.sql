{# JSON is read as a variant, which needs Spark 4. #}
{% macro spark__ingest_decoding() %}
    {% do return({
        'parse': dbt_ingest.spark_feed_parse,
        'member': dbt_ingest.spark_feed_member,
        'any_case_member': dbt_ingest.spark_feed_any_case_member,
        'element': dbt_ingest.spark_feed_element,
        'find_field': dbt_ingest.spark_feed_find_field,
        'text': dbt_ingest.spark_feed_text,
        'is_string': dbt_ingest.spark_feed_is_string,
        'is_rounded': dbt_ingest.spark_feed_is_rounded,
        'matches': dbt_ingest.spark_feed_matches,
        'from_base64': dbt_ingest.spark_feed_from_base64,
        'unscaled': dbt_ingest.spark_feed_unscaled,
        'micros': dbt_ingest.spark_feed_micros,
        'timestamp': dbt_ingest.spark_feed_timestamp,
        'timestamptz': dbt_ingest.spark_feed_timestamptz,
        'json': dbt_ingest.spark_feed_json,
        'layered': dbt_ingest.spark_feed_layered,
        'types': {'json': 'string', 'uuid': 'string', 'binary': 'binary', 'decimal': 'decimal(38, 9)'}
    }) %}
{% endmacro %}


{% macro spark_feed_parse(text) -%}
    case when {{ dbt_ingest.spark_feed_is_json(text) }} then try_parse_json({{ text }}) end
{%- endmacro %}


{% macro spark_feed_json(text) -%}
    case when {{ dbt_ingest.spark_feed_is_json(text) }} then {{ text }} end
{%- endmacro %}


{# Spark stops after the first value, and would lose a second message on the same line. #}
{% macro spark_feed_is_json(text) -%}
    try_variant_get(try_parse_json('[' || {{ text }} || ',"__ingest_end"]'), '$[1]', 'string') = '__ingest_end'
{%- endmacro %}


{% macro spark_feed_member(json, name) -%}
    try_variant_get({{ json }}, '$["' || {{ dbt_ingest.literal(name) }} || '"]')
{%- endmacro %}


{% macro spark_feed_any_case_member(json, name) -%}
    get(map_values(map_filter(
        try_cast({{ json }} as map<string, variant>),
        (k, v) -> lower(k) = {{ dbt_ingest.literal(name) }}
    )), 0)
{%- endmacro %}


{% macro spark_feed_element(json, position) -%}
    try_variant_get({{ json }}, '$[{{ position }}]')
{%- endmacro %}


{% macro spark_feed_find_field(json, name) -%}
    get(filter(
        try_cast({{ json }} as array<variant>),
        e -> lower(try_variant_get(e, '$.field', 'string')) = {{ dbt_ingest.literal(name) }}
    ), 0)
{%- endmacro %}


{% macro spark_feed_text(json) -%}
    try_cast({{ json }} as string)
{%- endmacro %}


{% macro spark_feed_is_string(json) -%}
    (schema_of_variant({{ json }}) = 'STRING')
{%- endmacro %}


{% macro spark_feed_is_rounded(json, message) -%}
    schema_of_variant({{ json }}) = 'DOUBLE' and {{ message }} rlike '[0-9.]{17}[eE][+-]?[0-9]+ *[,}]|[0-9.]{40}'
{%- endmacro %}


{% macro spark_feed_matches(text, pattern) -%}
    ({{ text }} rlike ('^(?:' || {{ dbt_ingest.literal(pattern) }} || ')\\z'))
{%- endmacro %}


{% macro spark_feed_from_base64(text) -%}
    unbase64({{ text }})
{%- endmacro %}


{# Sixteen bytes in two halves. The base -10 reads the upper one with its sign. #}
{% macro spark_feed_unscaled(bytes) -%}
    {% set digits -%}
        lpad(hex({{ bytes }}), 32, case when hex({{ bytes }}) >= '8' then 'F' else '0' end)
    {%- endset -%}
    case when length({{ bytes }}) between 1 and 16 then cast(try_add(
        try_multiply(cast(conv(substr({{ digits }}, 1, 16), 16, -10) as decimal(38, 0)), 18446744073709551616),
        cast(conv(substr({{ digits }}, 17, 16), 16, 10) as decimal(38, 0))
    ) as string) end
{%- endmacro %}


{% macro spark_feed_micros(text) -%}
    unix_micros(cast({{ text }} as timestamp))
{%- endmacro %}


{% macro spark_feed_timestamp(micros) -%}
    (timestamp_ntz '1970-01-01 00:00:00' + {{ micros }} * interval '0.000001' second)
{%- endmacro %}


{% macro spark_feed_timestamptz(micros) -%}
    timestamp_micros({{ micros }})
{%- endmacro %}


{# Spark would copy a filter's expressions down through projections, but it stops at a generator. #}
{% macro spark_feed_layered(rows_sql, layers) -%}
    ({{ rows_sql }}) as feed
    {%- for layer in layers %}
    lateral view inline(array(struct({{ dbt_ingest.named_values_sql(layer) }}
    ))) layer_{{ loop.index }} as {{ layer | join(', ') }}
    {%- endfor %}
{%- endmacro %}
