{% macro duckdb__ingest_complete_table(plan, relation) %}
    {% if plan.spec.contract %}
        {% do dbt_ingest.duckdb_add_constraints(plan.spec, relation) %}
    {% endif %}
    {% if config.get('indexes') %}
        {% set built = dbt_ingest.duckdb_catalog_rows('indexes', relation) %}
        {% set statements = dbt_ingest.missing_index_statements(relation, built) %}
        {% do dbt_ingest.duckdb_alter(relation, statements, statements) %}
    {% endif %}
{% endmacro %}


{# DuckDB adds few constraints to a table that exists, so the table is written anew. DuckLake has only NOT NULL. #}
{% macro duckdb_add_constraints(spec, relation) %}
    {% set missing = dbt_ingest.duckdb_missing_constraints(relation) %}
    {% set alterations = [] %}
    {% for constraint in missing if constraint.required %}
        {% do alterations.append(dbt_ingest.set_not_null_sql(relation, dbt_ingest.quoted(constraint.required))) %}
    {% endfor %}

    {% if adapter.is_ducklake(relation) %}
        {% do dbt_ingest.duckdb_alter(relation, alterations, alterations) %}
    {% elif missing %}
        {% do dbt_ingest.duckdb_refuse_referenced(spec.name, relation, 'add a constraint to') %}
        {% set texts = missing | map(attribute='text') | select | list %}
        {% set rows = 'select * from ' ~ relation %}
        {% set rewrite = dbt_ingest.duckdb_rewrite(relation, rows, constraints=texts, alterations=alterations) %}
        {% do dbt_ingest.duckdb_alter(relation, rewrite.statements, rewrite.ddl) %}
    {% endif %}
{% endmacro %}


{#
    The contract's constraints that the table lacks: each has its `text`, or the name of a `required` column.
    They are read off an empty table, so that DuckDB spells both sides alike.
#}
{% macro duckdb_missing_constraints(relation) %}
    {% set pattern = dbt_ingest.side_relation(relation, '__pattern') %}
    {% set drop = 'drop table if exists ' ~ pattern %}
    {% set sql -%}
        {% for table in [pattern, relation] -%}
        (
            select constraint_text as text, cast(null as varchar) as required
            from duckdb_constraints()
            where {{ dbt_ingest.duckdb_names_sql(table) }} and constraint_type <> 'NOT NULL'
            union all
            select null, lower(column_name) from (describe {{ table }}) where "null" = 'NO'
        )
        {% if loop.first %}except{% endif %}
        {% endfor %}
    {%- endset %}
    {% set setup = [drop, dbt_ingest.duckdb_contract_table_sql(pattern)] %}
    {% do return(dbt_ingest.duckdb_ask_catalog(relation, sql, setup, [drop])) %}
{% endmacro %}


{# dbt 2's own text leaves out the checks of columns, and names a database in foreign keys, which DuckDB refuses. #}
{% macro duckdb_contract_table_sql(relation) -%}
    create table {{ relation }} (
        {%- for column in model.columns.values() %}
        {{ dbt_ingest.contract_name(column) }} {{ column.data_type }}
            {%- for constraint in column.constraints or [] %}
            {{ dbt_ingest.duckdb_constraint_sql(constraint, []) }}
            {%- endfor %},
        {%- endfor %}
        {%- for constraint in model.constraints or [] if constraint.type != 'not_null' %}
        {% if constraint.name %}constraint {{ constraint.name }} {% endif -%}
        {{ dbt_ingest.duckdb_constraint_sql(constraint, constraint.columns or []) }},
        {%- endfor %}
    )
{%- endmacro %}


{# `columns` is empty where the constraint stands behind its column. #}
{% macro duckdb_constraint_sql(constraint, columns) -%}
    {% set expression = constraint.expression or '' -%}
    {% if constraint.type == 'custom' -%}
        {{ expression }}
    {%- elif constraint.type == 'check' -%}
        check ({{ expression or 'true' }})
    {%- elif constraint.type == 'foreign_key' -%}
        {% if columns %}foreign key ({{ columns | join(', ') }}) {% endif -%}
        references {{ dbt_ingest.duckdb_referenced_sql(constraint) }}
    {%- else -%}
        {{ constraint.type | replace('_', ' ') }} {{ expression }}
        {%- if columns %} ({{ columns | join(', ') }}){% endif %}
    {%- endif %}
{%- endmacro %}


{% macro duckdb_referenced_sql(constraint) -%}
    {% if constraint.to -%}
        {% set parts = modules.re.findall('"(?:[^"]|"")*"|[^."]+', constraint.to) | list -%}
        {{ (parts[1:] if parts | length == 3 else parts) | join('.') }}
        {%- if constraint.to_columns %} ({{ constraint.to_columns | join(', ') }}){% endif %}
    {%- else -%}
        {{ constraint.expression }}
    {%- endif %}
{%- endmacro %}
