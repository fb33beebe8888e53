{% macro duckdb__ingest_tables_ending_in(relation, suffix) %}
    {% set in_database %}lower(table_catalog) = {{ dbt_ingest.literal(relation.database | lower) }}{% endset %}
    {% do return(dbt_ingest.listed_tables_ending_in('information_schema.tables', suffix, in_database)) %}
{% endmacro %}


{# DuckDB binds each row of a VALUES list on its own, and splits one text far more quickly. #}
{% macro duckdb__ingest_text_rows_sql(rows) -%}
    {% set separator = '\u001f' -%}
    {% if rows | length < 10 or separator in rows | map('join') | join -%}
        {{ dbt_ingest.default__ingest_text_rows_sql(rows) }}
    {%- else -%}
        (
            select
                {%- for _ in rows[0] %}
                {%- set joined = rows | map(attribute=loop.index0) | join(separator) %}
                unnest(string_split({{ dbt_ingest.literal(joined) }}, chr(31))) as text_{{ loop.index }}
                {%- if not loop.last %},{% endif %}
                {%- endfor %}
        ) as __given
    {%- endif %}
{%- endmacro %}
