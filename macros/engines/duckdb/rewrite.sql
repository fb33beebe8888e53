{# The rows about one table in duckdb_tables(), duckdb_columns() or duckdb_indexes(). #}
{% macro duckdb_catalog_rows(kind, relation) %}
    {% set wanted = {
        'tables': 'sql, comment, estimated_size',
        'columns': 'column_name, comment',
        'indexes': 'index_name, sql, expressions, comment'
    } %}
    {% do return(dbt_ingest.fetch_rows(
        'select ' ~ wanted[kind] ~ ' from duckdb_' ~ kind ~ '() where ' ~ dbt_ingest.duckdb_names_sql(relation)
    )) %}
{% endmacro %}


{% macro duckdb_names_sql(relation, table_column='table_name') %}
    {% do return('lower(database_name) = ' ~ dbt_ingest.literal(relation.database | lower)
        ~ ' and lower(schema_name) = ' ~ dbt_ingest.literal(relation.schema | lower)
        ~ ' and lower(' ~ table_column ~ ') = ' ~ dbt_ingest.literal(relation.identifier | lower)) %}
{% endmacro %}


{#
    Writes a table anew from `sql`, keeping its constraints, comments and indexes. `alterations` run
    while it is empty and unindexed; `dropped` lists the columns that they remove. It gains `constraints`.
#}
{% macro duckdb_rewrite_statements(relation, sql, alterations=[], dropped=[], order=[], constraints=[]) %}
    {% set table = dbt_ingest.duckdb_catalog_rows('tables', relation)[0] %}
    {% set definition = modules.re.sub('^CREATE TABLE ' ~ dbt_ingest.duckdb_name_pattern(), '', table.sql) %}
    {% set generated = dbt_ingest.duckdb_generated_names(table.sql) %}
    {% set remote = dbt_ingest.duckdb_is_remote(relation) %}
    {% set aside = dbt_ingest.side_relation(relation, '__ingest_rewrite') if remote else '__ingest_rewrite' %}
    {% set statements = [
        ('create table ' if remote else 'create temporary table ') ~ aside ~ ' as\n' ~ sql,
        'drop table ' ~ relation,
        'create table ' ~ relation ~ ([definition.rstrip(';')[:-1]] + constraints) | join(', ') ~ ')'
    ] + alterations + [
        'insert into ' ~ relation ~ ' by name select * %s from '
            % ('exclude ("%s")' % generated | map('replace', '"', '""') | join('", "') if generated else '')
            ~ aside ~ (' order by ' ~ dbt_ingest.columns_sql(order) if order else ''),
        'drop table ' ~ aside
    ] + dbt_ingest.duckdb_comment_statements('table ' ~ relation, table) %}
    {% set gone = dropped | map(attribute='id') | list %}
    {% for column in dbt_ingest.duckdb_catalog_rows('columns', relation) if column.column_name | lower not in gone %}
        {% set name = relation ~ '.' ~ dbt_ingest.quoted(column.column_name) %}
        {% do statements.extend(dbt_ingest.duckdb_comment_statements('column ' ~ name, column)) %}
    {% endfor %}
    {% do return(statements + dbt_ingest.duckdb_index_statements(relation, gone)) %}
{% endmacro %}


{# Creates the table's present indexes again, but for those that mention a column in `gone`. #}
{% macro duckdb_index_statements(relation, gone) %}
    {% set name = dbt_ingest.duckdb_name_pattern() %}
    {% set statements = [] %}
    {% for index in dbt_ingest.duckdb_catalog_rows('indexes', relation) %}
        {% set pattern = '(?s)(CREATE (?:UNIQUE )?INDEX ' ~ name ~ ' ON )' ~ name ~ '(.*)' %}
        {% set head, tail = modules.re.match(pattern, index.sql).groups() %}
        {% set mentioned = modules.re.findall('"[^"]*"|\\w+', tail | lower) | map('trim', '"') %}
        {% if not mentioned | select('in', gone) | list %}
            {% set qualified = relation.without_identifier() ~ '.' ~ dbt_ingest.quoted(index.index_name) %}
            {% do statements.append(head ~ relation ~ tail.rstrip(';')) %}
            {% do statements.extend(dbt_ingest.duckdb_comment_statements('index ' ~ qualified, index)) %}
        {% endif %}
    {% endfor %}
    {% do return(statements) %}
{% endmacro %}


{% macro duckdb_comment_statements(subject, row) %}
    {% do return(['comment on ' ~ subject ~ ' is ' ~ dbt_ingest.literal(row.comment)]
        if row.comment is not none else []) %}
{% endmacro %}


{# DuckDB's DDL leaves the database out, so the table's name in it has to be found and replaced. #}
{% macro duckdb_name_pattern() %}
    {% do return('(?:"[^"]*"|[^ ("])+') %}
{% endmacro %}
