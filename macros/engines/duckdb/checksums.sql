{#
    DuckDB's own `hash` gives one result for ordinary texts, such as 4111111011111110 and 4111111911111115, so this
    is half of an MD5. A sort key is the quickest way to put a row into bytes that keep its values and NULLs apart.
    It ends in a text, as a key of only a few bytes would be a number.
#}
{% macro duckdb__ingest_row_hash_sql(columns) -%}
    cast(md5_number(create_sort_key(
        {%- for column in columns %}
        {%- for value in dbt_ingest.duckdb_hashed_values(column) %}
        {{ value }}, 'asc nulls last',
        {%- endfor %}
        {%- endfor %}
        '', 'asc nulls last'
    )) >> 64 as ubigint)
{%- endmacro %}


{# A sort key holds what sorts, so it takes 0 for -0 and an enum's label for its position. #}
{% macro duckdb_hashed_values(column) %}
    {% set text -%}
        cast({{ column.quoted }} as varchar) collate "binary"
    {%- endset %}
    {% if column.family in ('integer', 'decimal', 'date', 'timestamp', 'timestamptz') %}
        {% do return([column.quoted]) %}
    {% elif column.family == 'float' %}
        {% set sign -%}
            signbit({{ column.quoted }})
        {%- endset %}
        {% do return([column.quoted, sign]) %}
    {% elif 'UNION(' in column.type or 'VARIANT' in column.type %}
        {# Their text does not say whether they hold the number 1 or the text '1'. #}
        {% do return([column.quoted, text]) %}
    {% endif %}
    {% do return([text]) %}
{% endmacro %}
