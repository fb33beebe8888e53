{# The text that DMS writes for NULL. #}
{% macro dms_null_sql(null_value) %}
    {% if null_value is false %}
        {% do return('null') %}
    {% elif null_value is none %}
        {% do return(dbt_ingest.literal('NULL')) %}
    {% endif %}
    {% do return(dbt_ingest.literal(null_value)) %}
{% endmacro %}


{# For a value that cannot be empty. #}
{% macro dms_value_text_sql(text, null_value) -%}
    nullif(nullif({{ text }}, ''), {{ dbt_ingest.dms_null_sql(null_value) }})
{%- endmacro %}


{# A text column can be empty, and only `null_value` says what NULL looks like there. #}
{% macro dms_text_or_null_sql(column, text, null_value) -%}
    {% if column.family != 'text' -%}
        {{ dbt_ingest.dms_value_text_sql(text, null_value) }}
    {%- elif null_value is not none and null_value is not false -%}
        nullif({{ text }}, {{ dbt_ingest.dms_null_sql(null_value) }})
    {%- else -%}
        {{ text }}
    {%- endif %}
{%- endmacro %}


{#
    Only the endpoint's settings tell whether the word NULL in a text column is a value. The load stops if one of the
    newest rows has it, which is the usual case, and any other such row is quarantined. A delete's values do not count.
#}
{% macro refuse_null_words(reading, names, change) %}
    {% if not names %}
        {% do return(none) %}
    {% endif %}
    {% set has_word -%}
        {{ change }} <> 'delete' and 'NULL' in (
            {%- for name in names %}
            {{ dbt_ingest.feed_text_sql(reading, 'columns', name) }}{% if not loop.last %},{% endif %}
            {%- endfor %}
        )
    {%- endset %}
    {% do dbt_ingest.reject_when(reading, has_word, 'a text column holds the word NULL (pass null_value)') %}
    {% if not reading.available or not dbt_ingest.caller_is_loading() %}
        {% do return(none) %}
    {% endif %}

    {% set arrival = dbt_ingest.caller_setting('watermark') or (reading.keep + ['']) | first %}
    {% set arrival = dbt_ingest.find_column(reading.described, arrival) %}
    {% set newest -%}
        select * from {{ reading.relation }} {% if arrival %}order by {{ arrival.quoted }} desc{% endif %} limit 10000
    {%- endset %}
    {% set rows -%}
        ({{ dbt_ingest.reading_sql(dbt_ingest.reading_of_rows(reading, newest), {}, "''", has_word) }}) as worded
    {%- endset %}
    {% if dbt_ingest.has_rows(rows) %}
        {% set message -%}
            finds the word NULL in a text column, and cannot tell whether it is a value.
            If DMS writes CSV with its default CsvNullValue, pass null_value='NULL', and else null_value=false.
        {%- endset %}
        {% do dbt_ingest.fail_reader(reading.reader, 'null_word', message) %}
    {% endif %}
{% endmacro %}
