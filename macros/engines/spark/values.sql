{# Spark also substitutes ${...} inside a literal. #}
{% macro spark__ingest_literal(text) -%}
    '{{ text | replace('\\', '\\\\') | replace("'", "\\'") | replace('${', '$\\{') }}'
{%- endmacro %}


{# Counted from the epoch, since every conversion that Spark has goes through the session's zone. #}
{% macro spark__ingest_text_sql(value, column) -%}
    {% if column.family == 'timestamptz' -%}
        cast(timestamp_ntz '1970-01-01 00:00:00' + unix_micros({{ value }}) * interval '0.000001' second as string)
            || '+00:00'
    {%- else -%}
        cast({{ value }} as string)
    {%- endif %}
{%- endmacro %}
