{# Beside the usual traits, a `referrer` that has a foreign key to the table, and its `indexed` columns. #}
{% macro duckdb__ingest_table_traits(table) %}
    {% set relation, traits = table.relation, {'generated': [], 'defaulted': [], 'collations': {}} %}
    {% set sql -%}
        select
            column_name,
            column_default,
            (select sql from duckdb_tables() where {{ dbt_ingest.duckdb_names_sql(relation) }}) as definition,
            ({{ dbt_ingest.duckdb_referrer_sql(relation) }}) as referrer,
            list_contains((
                select flatten(list(constraint_column_names)) from duckdb_constraints()
                where {{ dbt_ingest.duckdb_names_sql(relation) }} and constraint_type in ('PRIMARY KEY', 'UNIQUE', 'FOREIGN KEY')
            ), column_name) or exists (
                select 1 from duckdb_indexes() where {{ dbt_ingest.duckdb_names_sql(relation) }} 
                    and list_contains(regexp_extract_all(replace(expressions, '"', ' '), '\w+'), regexp_extract(column_name, '\w+'))
            ) as indexed
        from duckdb_columns()
        where {{ dbt_ingest.duckdb_names_sql(relation) }}
    {%- endset %}
    {% set rows = dbt_ingest.fetch_rows(sql) %}
    {% for row in rows %}
        {% set kind = 'generated' if row.column_name in dbt_ingest.duckdb_generated_names(row.definition)
            else 'defaulted' if row.column_default not in (none, 'NULL') %}
        {% if kind %}
            {% do traits[kind].append(row.column_name | lower) %}
        {% endif %}
    {% endfor %}
    {% for name, collation in dbt_ingest.duckdb_defined_with(rows[0].definition, '( COLLATE [\\w.]+)') %}
        {% do traits.collations.update({name | trim('"') | replace('""', '"') | lower: collation}) %}
    {% endfor %}
    {% do return(dict(traits, referrer=rows[0].referrer, indexed=rows | selectattr('indexed') | map(attribute='column_name') | map('lower') | list)) %}
{% endmacro %}


{# The columns in whose part of a table's definition `pattern` is found. The catalog shows these clauses nowhere else. #}
{% macro duckdb_defined_with(definition, pattern) %}
    {% do return(modules.re.findall('[(,] ?("(?:[^"]|"")+"|[^ ("]+) (?:[^,(]|\\([^()]*\\))*?' ~ pattern, definition or '')) %}
{% endmacro %}


{% macro duckdb_generated_names(definition) %}
    {% do return(dbt_ingest.duckdb_defined_with(definition, 'GENERATED ALWAYS AS') | map('trim', '"') | map('replace', '""', '"') | list) %}
{% endmacro %}


{% macro duckdb_referrer_sql(relation) -%}
    select min(table_name) as referrer from duckdb_constraints()
    where {{ dbt_ingest.duckdb_names_sql(relation, 'referenced_table') }}
{%- endmacro %}


{% macro duckdb_refuse_referenced(name, table, what) %}
    {% set referrer = dbt_ingest.fetch_row(dbt_ingest.duckdb_referrer_sql(table) ~ ' and table_name <> referenced_table').referrer %}
    {% if referrer %}
        {% do dbt_ingest.fail(name, 'UNNAMED', 'a foreign key of %s refers to it, and DuckDB cannot %s such a table. Nothing was changed.'
            ' Drop %s first, or load it without that change.' % (referrer, what, referrer)) %}
    {% endif %}
{% endmacro %}


{% macro duckdb__ingest_build_table(plan, relation, existing, columns, sql) %}
    {% if existing and existing.is_table %}
        {% do dbt_ingest.duckdb_refuse_referenced(plan.spec.name, existing, 'rebuild') %}
    {% endif %}
    {% do dbt_ingest.default__ingest_build_table(plan, relation, existing, columns, sql) %}
{% endmacro %}


{# DuckDB turns the update of an indexed column into a delete, so those are set only in the rows where they change. #}
{% macro duckdb_in_place_statements(relation, columns, changes, condition, traits) %}
    {% set fresh = "(select * from %s where __ingest_action = '<action>') as __fresh" % changes %}
    {% set statements = ['delete from %s as __held using %s where %s' % (relation, fresh | replace('<action>', 'delete'), condition)] %}
    {% for group in [columns | rejectattr('id', 'in', traits.indexed) | list, columns | selectattr('id', 'in', traits.indexed) | list] if group %}
        {% set sql -%}
            update {{ relation }} as __held
            set {% for column in group %}{{ column.quoted }} = __fresh.{{ column.quoted }}{{ ', ' if not loop.last }}{% endfor %}
            from {{ fresh | replace('<action>', 'update') }}
            where {{ condition }} and {{ dbt_ingest.unequal_sql(group, '__fresh', '__held') }}
        {%- endset %}
        {% do statements.append(sql) %}
    {% endfor %}
    {% set added -%}
        select {{ dbt_ingest.columns_sql(columns) }} from (select * from {{ changes }}) as __fresh
        where __ingest_action = 'insert'
            or __ingest_action = 'update' and not exists (select 1 from {{ relation }} as __held where {{ condition }})
    {%- endset %}
    {% do return(statements + [dbt_ingest.insert_sql(relation, columns, added)]) %}
{% endmacro %}


{% macro duckdb__ingest_table_indexes(relation) %}
    {% do return(dbt_ingest.fetch_rows("select is_unique, trim(expressions, '[]') as columns from duckdb_indexes() where "
        ~ dbt_ingest.duckdb_names_sql(relation))) %}
{% endmacro %}


{# DuckDB adds few constraints to a table that exists, so they are read off an empty one, and the table is written anew. #}
{% macro duckdb__ingest_add_constraints(plan, relation) %}
    {% set pattern = dbt_ingest.side_relation(relation, '__pattern') %}
    {% do dbt_ingest.run_sql('create or replace table %s %s' % (pattern, get_table_columns_and_constraints())) %}
    {% set selects = [] %}
    {% for table in [pattern, relation] %}
        {% set sql -%}
            (
                select constraint_text as text, null as name from duckdb_constraints()
                where {{ dbt_ingest.duckdb_names_sql(table) }} and constraint_type <> 'NOT NULL'
                union all
                select null, lower(column_name) from (describe {{ table }}) where "null" = 'NO'
            )
        {%- endset %}
        {% do selects.append(sql) %}
    {% endfor %}
    {% set lacking = dbt_ingest.fetch_rows(selects | join(' except ')) %}
    {% do dbt_ingest.run_sql('drop table ' ~ pattern) %}
    {% set statements, texts = [], lacking | map(attribute='text') | select | list %}
    {% for name in lacking | map(attribute='name') | select %}
        {% do statements.append('alter table %s alter column %s set not null' % (relation, dbt_ingest.quoted(name))) %}
    {% endfor %}
    {% if adapter.is_ducklake(relation) %}
        {% do dbt_ingest.run_together(relation, statements) %}
    {% elif lacking %}
        {% do dbt_ingest.duckdb_refuse_referenced(plan.spec.name, relation, 'add a constraint to') %}
        {% do dbt_ingest.run_together(relation,
            dbt_ingest.duckdb_rewrite_statements(relation, 'select * from ' ~ relation, statements, constraints=texts)) %}
    {% endif %}
{% endmacro %}


{# No column of an indexed table can be renamed, so its indexes are made anew. #}
{% macro duckdb__ingest_rename_column(spec, relation, old, new) %}
    {% set indexes = [] %}
    {% for statement in dbt_ingest.duckdb_index_statements(relation, []) %}
        {% set head, _, tail = statement.partition(relation ~ '(') %}
        {% do indexes.append(head ~ _ ~ modules.re.sub('(?i)"%s"|\\b%s\\b(?!\\()' % ((modules.re.escape(old.name),) * 2),
            new.quoted | replace('\\', '\\\\'), tail)) %}
    {% endfor %}
    {% do dbt_ingest.run_together(relation, dbt_ingest.duckdb_drop_index_statements(relation)
        + ['alter table %s rename column %s to %s' % (relation, old.quoted, new.quoted)] + indexes) %}
{% endmacro %}
