{# The text that DMS writes for NULL. #}
{% macro dms_null_sql(null_value) %}
    {% if null_value is false %}
        {% do return('null') %}
    {% elif null_value is none %}
        {% do return(dbt_ingest.literal('NULL')) %}
    {% endif %}
    {% do return(dbt_ingest.literal(null_value)) %}
{% endmacro %}


{# A text column can be empty, and unless `null_value` is given it can hold the word NULL. #}
{% macro dms_text_or_null_sql(column, text, null_value) -%}
    {% if column.family != 'text' -%}
        nullif(nullif({{ text }}, ''), {{ dbt_ingest.dms_null_sql(null_value) }})
    {%- elif null_value is not none -%}
        nullif({{ text }}, {{ dbt_ingest.dms_null_sql(null_value) }})
    {%- else -%}
        {{ text }}
    {%- endif %}
{%- endmacro %}


{# In a text column, only the endpoint's settings tell whether NULL is the word. #}
{% macro warn_of_null_words(reading, names) %}
    {% if not names or not reading.available or not dbt_ingest.caller_is_loading() %}
        {% do return(none) %}
    {% endif %}
    {% set sql -%}
        select 1 as found from (
            select * from {{ reading.relation }}
            {%- if reading.keep %}
            order by {{ dbt_ingest.quoted(dbt_ingest.spelt_as_in_feed(reading, 'keep', reading.keep[0])) }} desc
            {%- endif %}
            limit 10000
        ) as __newest
        where
            {%- for name in names %}
            {%- set column = dbt_ingest.quoted(dbt_ingest.spelt_as_in_feed(reading, 'columns', name)) %}
            {% if not loop.first %}or {% endif %}cast({{ column }} as {{ reading.text_type }}) = 'NULL'
            {%- endfor %}
        limit 1
    {%- endset %}
    {% if dbt_ingest.fetch_row(sql) %}
        {% set message -%}
            a text column holds the word NULL, which is loaded as text.
            If DMS writes CSV with its default CsvNullValue, pass null_value='NULL', and else null_value=false.
        {%- endset %}
        {% do dbt_ingest.warn(model.name, message) %}
    {% endif %}
{% endmacro %}
