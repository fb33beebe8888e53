{#
    Reads DuckDB's catalog. A query during an atomic script would see a table as it was before the script, so whatever
    alters a table there notes its DDL. The query then rehearses that DDL, in a transaction that it rolls back.
#}

{# Runs the `statements` that alter a table. `ddl` has the same effect on the catalog, and moves no rows. #}
{% macro duckdb_alter(relation, statements, ddl) %}
    {% do dbt_ingest.run_together(statements) %}
    {% if dbt_ingest.in_atomic_script() %}
        {% do dbt_ingest.duckdb_pending_ddl(relation).extend(ddl) %}
    {% endif %}
{% endmacro %}


{% macro duckdb_pending_ddl(relation) %}
    {% if not dbt_ingest.in_atomic_script() %}
        {% do return([]) %}
    {% endif %}
    {% do return(dbt_ingest.atomic_script_notes().setdefault(relation | string | lower, [])) %}
{% endmacro %}


{# The rows of a query about `relation`, after the writes so far. `setup` is what it needs, and `cleanup` undoes it. #}
{% macro duckdb_ask_catalog(relation, sql, setup=[], cleanup=[]) %}
    {% set ddl = dbt_ingest.duckdb_pending_ddl(relation) + setup %}
    {% if ddl and dbt_ingest.in_atomic_script() %}
        {# Only a call's last statement gives rows, and a variable outlasts the rollback. #}
        {% set rehearsal -%}
            begin;
            {{ ddl | join('\n;\n') }}
            ;
            set variable __ingest_answer = (select list(__answer) from ({{ sql }}) as __answer);
            rollback;
            select unnest(getvariable('__ingest_answer'), max_depth := 2)
        {%- endset %}
        {% do return(dbt_ingest.fetch_rows(rehearsal)) %}
    {% endif %}
    {% do dbt_ingest.run_sql(setup) %}
    {% set rows = dbt_ingest.fetch_rows(sql) %}
    {% do dbt_ingest.run_sql(cleanup) %}
    {% do return(rows) %}
{% endmacro %}


{# The rows about one table in duckdb_tables(), duckdb_columns() or duckdb_indexes(). #}
{% macro duckdb_catalog_rows(kind, relation) %}
    {% set wanted = {
        'tables': 'sql, comment, estimated_size',
        'columns': 'column_name, comment',
        'indexes': "index_name, sql, comment, is_unique, expressions as columns, 'btree' as method"
    } %}
    {% set sql -%}
        select {{ wanted[kind] }} from duckdb_{{ kind }}() where {{ dbt_ingest.duckdb_names_sql(relation) }}
    {%- endset %}
    {% do return(dbt_ingest.duckdb_ask_catalog(relation, sql)) %}
{% endmacro %}


{% macro duckdb_names_sql(relation, table_column='table_name') -%}
    lower(database_name) = {{ dbt_ingest.literal(relation.database | lower) }}
    and lower(schema_name) = {{ dbt_ingest.literal(relation.schema | lower) }}
    and lower({{ table_column }}) = {{ dbt_ingest.literal(relation.identifier | lower) }}
{%- endmacro %}


{# A table that has a foreign key to this one, or none. #}
{% macro duckdb_referrer(relation) %}
    {% do return(dbt_ingest.fetch_row(dbt_ingest.duckdb_referrer_sql(relation)).referrer) %}
{% endmacro %}

{% macro duckdb_referrer_sql(relation) -%}
    select min(table_name) as referrer
    from duckdb_constraints()
    where {{ dbt_ingest.duckdb_names_sql(relation, 'referenced_table') }}
{%- endmacro %}


{% macro duckdb_refuse_referenced(name, table, action) %}
    {% set sql -%}
        {{ dbt_ingest.duckdb_referrer_sql(table) }} and table_name <> referenced_table
    {%- endset %}
    {% set referrer = dbt_ingest.fetch_row(sql).referrer %}
    {% if referrer %}
        {% set message -%}
            a foreign key of {{ referrer }} refers to it, and DuckDB cannot {{ action }} such a table.
            Nothing was changed. Drop {{ referrer }} first, or load it without that change.
        {%- endset %}
        {% do dbt_ingest.fail(name, 'referenced_table', message) %}
    {% endif %}
{% endmacro %}


{# Beside the traits of every engine, a `referrer` that has a foreign key to the table, and its `indexed` columns. #}
{% macro duckdb__ingest_table_traits(table) %}
    {% set rows = dbt_ingest.fetch_rows(dbt_ingest.duckdb_traits_sql(table.relation)) %}
    {% set generated = dbt_ingest.duckdb_generated_columns(rows[0].definition) %}
    {% set defaulted = rows | selectattr('has_default') | map(attribute='column_name') | map('lower') | list %}
    {% do return({
        'generated': generated,
        'defaulted': defaulted | reject('in', generated) | list,
        'collations': dbt_ingest.duckdb_column_clauses(rows[0].definition, ' COLLATE [\\w.]+'),
        'referrer': rows[0].referrer,
        'indexed': rows | selectattr('indexed') | map(attribute='column_name') | map('lower') | list
    }) %}
{% endmacro %}


{% macro duckdb_traits_sql(relation) -%}
    {% set is_table = dbt_ingest.duckdb_names_sql(relation) -%}
    select
        column_name,
        coalesce(column_default, 'NULL') <> 'NULL' as has_default,
        (select sql from duckdb_tables() where {{ is_table }}) as definition,
        ({{ dbt_ingest.duckdb_referrer_sql(relation) }}) as referrer,
        exists (
            select 1 from duckdb_constraints()
            where {{ is_table }}
                and constraint_type in ('PRIMARY KEY', 'UNIQUE', 'FOREIGN KEY')
                and list_contains(constraint_column_names, column_name)
        ) or exists (
            select 1 from duckdb_indexes()
            where {{ is_table }}
                and list_contains(regexp_extract_all(expressions, '\w+'), regexp_extract(column_name, '\w+'))
        ) as indexed
    from duckdb_columns()
    where {{ is_table }}
{%- endmacro %}


{# Maps the id of each column with such a `clause` to its text. Only a table's definition shows these clauses. #}
{% macro duckdb_column_clauses(definition, clause) %}
    {% set pattern = '[(,] ?("(?:[^"]|"")+"|[^ ("]+) (?:[^,(]|\\([^()]*\\))*?(' ~ clause ~ ')' %}
    {% set clauses = {} %}
    {% for name, text in modules.re.findall(pattern, definition or '') %}
        {% do clauses.update({dbt_ingest.duckdb_id(name): text}) %}
    {% endfor %}
    {% do return(clauses) %}
{% endmacro %}


{% macro duckdb_generated_columns(definition) %}
    {% do return(dbt_ingest.duckdb_column_clauses(definition, 'GENERATED ALWAYS AS') | list) %}
{% endmacro %}


{# The id of a column whose name is spelled as in DDL. #}
{% macro duckdb_id(spelling) %}
    {% do return(modules.re.sub('^"|"$', '', spelling) | replace('""', '"') | lower) %}
{% endmacro %}
