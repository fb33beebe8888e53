{% macro duckdb_drop_index_statements(table) %}
    {% set statements = [] %}
    {% for index in dbt_ingest.duckdb_catalog_rows('indexes', table) %}
        {% do statements.append('drop index ' ~ dbt_ingest.duckdb_index_name(table, index)) %}
    {% endfor %}
    {% do return(statements) %}
{% endmacro %}


{# Creates the table's present indexes again after the alteration `schema`, but for those on a column that it drops. #}
{% macro duckdb_index_statements(table, schema) %}
    {% set statements = [] %}
    {% for index in dbt_ingest.duckdb_catalog_rows('indexes', table) %}
        {% set keys = dbt_ingest.duckdb_index_keys(index, schema) %}
        {% if keys %}
            {% set create -%}
                create {% if index.is_unique %}unique {% endif %}index {{ dbt_ingest.quoted(index.index_name) }}
                on {{ table }} {{ keys }}
            {%- endset %}
            {% set name = dbt_ingest.duckdb_index_name(table, index) %}
            {% do statements.extend([create] + dbt_ingest.duckdb_comment_statements('index', name, index.comment)) %}
        {% endif %}
    {% endfor %}
    {% do return(statements) %}
{% endmacro %}


{# What follows the table in an index's definition, with the columns renamed. None if one of them is dropped. #}
{% macro duckdb_index_keys(index, schema) %}
    {% set name = dbt_ingest.duckdb_name_pattern() %}
    {% set keys = modules.re.search('(?s)INDEX ' ~ name ~ ' ON ' ~ name ~ '(.*)', index.sql).group(1).rstrip(';') %}
    {% set tokens = [] %}
    {# A token is a quoted name, a string, a word with any bracket that makes it a function, or one character. #}
    {% for token in modules.re.findall('(?s)"(?:[^"]|"")*"|' ~ "'[^']*'" ~ '|\\w+\\(?|.', keys) %}
        {% set old_id = dbt_ingest.duckdb_id(token) %}
        {% set new_id = dbt_ingest.duckdb_id_after(old_id, schema) %}
        {% if new_id in dbt_ingest.ids_of(schema.dropped) %}
            {% do return(none) %}
        {% endif %}
        {% do tokens.append(token if new_id == old_id else dbt_ingest.quoted(new_id)) %}
    {% endfor %}
    {% do return(tokens | join) %}
{% endmacro %}


{% macro duckdb_index_name(table, index) -%}
    {{ table.without_identifier() }}.{{ dbt_ingest.quoted(index.index_name) }}
{%- endmacro %}
