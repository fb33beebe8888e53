{#
    CREATE OR REPLACE is one commit. Under a contract the adapter creates an empty table and then fills it, which is
    only fit for a version that no reader sees yet.
#}
{% macro trino__ingest_build_table(plan, relation, existing, columns, sql) %}
    {# The adapter adds file_format to the model's properties, and refuses to find it there a second time. #}
    {% set given = config.get('properties') or {} %}
    {% set original = dict(given) %}
    {% set create -%}
        {% if plan.spec.contract and not plan.candidate -%}
            create or replace table {{ relation }} {{ comment(model.description) }} {{ properties() }}
            as {{ dbt_ingest.bracketed(sql) }}
        {%- else -%}
            {{ create_table_as(false, relation, sql, 'replace') }}
        {%- endif %}
    {%- endset %}
    {% do given.clear() or given.update(original) %}
    {% if existing and not existing.is_table %}
        {% do dbt_ingest.run_sql(dbt_ingest.drop_sql(existing)) %}
    {% endif %}
    {# Dropping a table empties its location, so each version gets one of its own. #}
    {% set location = "((?:WITH \\(|,\n  )location = '[^']*?)/?'" %}
    {% do dbt_ingest.run_sql(modules.re.sub(location, "\\1__v%d'" % plan.id, create, 1)
        if plan.candidate else create) %}
{% endmacro %}


{# No table can be both replaced in one commit and given NOT NULL, so the rows are checked before they are written. #}
{% macro trino__ingest_check_constraints(plan, rows_sql) %}
    {% set nulls, required = {}, [] %}
    {% for column in model.columns.values() if column.constraints | selectattr('type', 'eq', 'not_null') | list %}
        {% do required.append(dbt_ingest.find_column(plan.columns, column.name)) %}
        {% do nulls.update({loop.index | string: required[-1].quoted ~ ' is null'}) %}
    {% endfor %}
    {% set counts = nulls and dbt_ingest.tally('(%s) as written' % rows_sql, nulls) %}
    {% for column, count in zip(required, counts.values()) if count %}
        {% do dbt_ingest.fail(plan.spec.name, 'UNNAMED', "the contract's constraint `%s not null` fails on %s. Mend them, or"
            ' quarantine such rows with expect.' % (column.name, dbt_ingest.counted(count, 'row'))) %}
    {% endfor %}
{% endmacro %}


{# They are checked at every load. #}
{% macro trino__ingest_add_constraints(plan, relation) %}{% endmacro %}


{# Iceberg adds, drops and makes a few widenings without touching a file. For the others, the table replaces itself. #}
{% macro trino__ingest_alter_columns(plan, relation, schema) %}
    {% set statements = dbt_ingest.alter_statements(relation, dict(schema, widened=[])) %}
    {% for new in schema.widened %}
        {% set old = dbt_ingest.find_column(schema.readable, new.name) %}
        {% set numbers = old and old.family == new.family and new.family in ('integer', 'float', 'decimal') %}
        {% do statements.append(numbers and old.scale == new.scale
            and 'alter table %s alter column %s set data type %s' % (relation, new.quoted, new.type)) %}
    {% endfor %}
    {% set rows = dbt_ingest.planned_rows_sql(relation, schema) %}
    {% if not statements | reject | list %}
        {% do dbt_ingest.run_sql(statements) %}
    {% elif relation.identifier == plan.spec.target.identifier %}
        {% do dbt_ingest.trino__ingest_build_table(plan, relation, none, schema.columns, rows) %}
    {% else %}
        {% do dbt_ingest.trino__ingest_replace_side_table(relation, rows) %}
    {% endif %}
{% endmacro %}
