{#
    Half of an MD5, as PostgreSQL's own hashes are made for hash tables, which check for collisions. A row's text
    quotes its values, so NULL, empty text and a comma inside a value all stay apart.
#}
{% macro postgres__ingest_row_hash_sql(columns) -%}
    cast(cast('x' || md5(cast(row({{ dbt_ingest.columns_sql(columns) }}) as text)) as bit(64)) as bigint)
{%- endmacro %}
