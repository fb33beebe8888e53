{#
    How to write a table anew from `rows`, keeping its constraints, comments and indexes. Returns the `statements`,
    and those of them that are `ddl`.

    schema        an alteration, which is made while the table is empty and has no index
    constraints   the text of those that it gains
    alterations   other statements to run while it is empty
    order         the columns by which to store the rows
#}
{% macro duckdb_rewrite(relation, rows, schema=none, constraints=[], alterations=[], order=[]) %}
    {% set schema = schema or {'renamed': [], 'added': [], 'widened': [], 'dropped': []} %}
    {% set table = dbt_ingest.duckdb_catalog_rows('tables', relation)[0] %}
    {% set generated = [] %}
    {% for id in dbt_ingest.duckdb_generated_columns(table.sql) %}
        {% do generated.append(dbt_ingest.quoted(dbt_ingest.duckdb_id_after(id, schema))) %}
    {% endfor %}
    {% set recreate = ['drop table ' ~ relation, dbt_ingest.duckdb_create_sql(relation, table.sql, constraints)]
        + dbt_ingest.rename_statements(relation, schema)
        + dbt_ingest.alter_statements(relation, schema)
        + alterations %}
    {% set restore = dbt_ingest.duckdb_comment_statements('table', relation, table.comment)
        + dbt_ingest.duckdb_column_comment_statements(relation, schema)
        + dbt_ingest.duckdb_index_statements(relation, schema) %}

    {% if dbt_ingest.duckdb_is_remote(relation) %}
        {% set aside = dbt_ingest.side_relation(relation, '__ingest_rewrite') %}
        {% set copy = dbt_ingest.create_as_sql('table', aside, rows) %}
    {% else %}
        {% set aside = '__ingest_rewrite' %}
        {% set copy = dbt_ingest.create_as_sql('temporary table', aside, rows) %}
    {% endif %}
    {% set fill -%}
        insert into {{ relation }} by name
        select * {% if generated %}exclude ({{ generated | join(', ') }}){% endif %}
        from {{ aside }}
        {% if order %}order by {{ dbt_ingest.columns_sql(order) }}{% endif %}
    {%- endset %}
    {% do return({
        'statements': [copy] + recreate + [fill, 'drop table ' ~ aside] + restore,
        'ddl': recreate + restore
    }) %}
{% endmacro %}


{% macro duckdb_rewrite_statements(relation, rows, order=[]) %}
    {% do return(dbt_ingest.duckdb_rewrite(relation, rows, order=order).statements) %}
{% endmacro %}


{# DuckDB's DDL leaves the database out, so the table's name in it has to be found and replaced. #}
{% macro duckdb_name_pattern() %}
    {% do return('(?:"[^"]*"|[^ ("])+') %}
{% endmacro %}


{% macro duckdb_create_sql(relation, definition, constraints) -%}
    {% set pattern = '(?s)^CREATE TABLE ' ~ dbt_ingest.duckdb_name_pattern() ~ ' ?\\((.*)\\)' -%}
    create table {{ relation }} (
        {{ ([modules.re.search(pattern, definition).group(1)] + constraints) | join(', ') }}
    )
{%- endmacro %}


{# The id that a stored column has after the renames of `schema`. #}
{% macro duckdb_id_after(id, schema) %}
    {% set column = namespace(id=id) %}
    {% for old, new in schema.renamed %}
        {% if column.id == old.id %}
            {% set column.id = new.id %}
        {% endif %}
    {% endfor %}
    {% do return(column.id) %}
{% endmacro %}


{% macro duckdb_column_comment_statements(relation, schema) %}
    {% set statements = [] %}
    {% for column in dbt_ingest.duckdb_catalog_rows('columns', relation) if column.comment is not none %}
        {% set id = dbt_ingest.duckdb_id_after(column.column_name | lower, schema) %}
        {% if id not in dbt_ingest.ids_of(schema.dropped) %}
            {% set name = relation ~ '.' ~ dbt_ingest.quoted(id) %}
            {% do statements.extend(dbt_ingest.duckdb_comment_statements('column', name, column.comment)) %}
        {% endif %}
    {% endfor %}
    {% do return(statements) %}
{% endmacro %}


{% macro duckdb_comment_statements(kind, name, comment) %}
    {% if comment is none %}
        {% do return([]) %}
    {% endif %}
    {% do return([dbt_ingest.comment_sql(kind, name, comment)]) %}
{% endmacro %}
