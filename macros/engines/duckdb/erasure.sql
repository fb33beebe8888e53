{% macro duckdb__ingest_tables_ending_in(relation, suffix) %}
    {% set own = 'lower(table_catalog) = ' ~ dbt_ingest.literal(relation.database | lower) %}
    {% do return(dbt_ingest.listed_tables_ending_in('information_schema.tables', suffix, own)) %}
{% endmacro %}


{# DuckDB binds each row of a VALUES list on its own, and splits one text far more quickly. #}
{% macro duckdb__ingest_text_rows_sql(rows) -%}
    {% if rows | length < 10 or '\x1f' in rows | map('join') | join -%}
        {{ dbt_ingest.default__ingest_text_rows_sql(rows) }}
    {%- else -%}
        (
            select
                {%- for texts in zip(*rows) %}
                unnest(string_split({{ dbt_ingest.literal(texts | join('\x1f')) }}, chr(31))) as text_{{ loop.index }}
                {{- ',' if not loop.last }}
                {%- endfor %}
        ) as __given
    {%- endif %}
{%- endmacro %}
