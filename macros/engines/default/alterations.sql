{# Makes a table that something else built fit for `alter_columns` and `apply_changes`. #}
{% macro take_over_table(plan) %}
    {% do adapter.dispatch('ingest_take_over_table', 'dbt_ingest')(plan) %}
{% endmacro %}

{% macro default__ingest_take_over_table(plan) %}{% endmacro %}


{# Before a load's writes, undoes any harm that a failed load did to the storage of its tables. #}
{% macro mend_tables(plan) %}
    {% if plan.schema or plan.facts.cursor.unfinished %}
        {% do adapter.dispatch('ingest_mend_tables', 'dbt_ingest')(plan) %}
    {% endif %}
{% endmacro %}

{% macro default__ingest_mend_tables(plan) %}{% endmacro %}


{#
    Carries out a `schema` from `plan_columns` on a table: first the renames, then the merges, then the rest.
    A column that is merged into another is dropped. Each step is safe to repeat.
#}
{% macro alter_columns(plan, relation, schema) %}
    {% set dropped = schema.dropped + schema.merged | map(attribute='old') | list %}
    {% if schema.renamed or schema.added or schema.widened or dropped %}
        {% do adapter.dispatch('ingest_alter_columns', 'dbt_ingest')(plan, relation, dict(schema, dropped=dropped)) %}
    {% endif %}
{% endmacro %}

{% macro default__ingest_alter_columns(plan, relation, schema) %}
    {% do dbt_ingest.rename_and_merge(relation, schema) %}
    {% do dbt_ingest.run_sql(dbt_ingest.alter_statements(relation, schema)) %}
{% endmacro %}


{% macro rename_and_merge(relation, schema) %}
    {% do dbt_ingest.run_sql(dbt_ingest.rename_statements(relation, schema)) %}
    {% do dbt_ingest.run_sql(dbt_ingest.merge_column_statements(relation, schema)) %}
{% endmacro %}


{% macro rename_statements(relation, schema) %}
    {% set statements = [] %}
    {% for old, new in schema.renamed %}
        {% set sql -%}
            alter table {{ relation }} rename column {{ old.quoted }} to {{ new.quoted }}
        {%- endset %}
        {% do statements.append(sql) %}
    {% endfor %}
    {% do return(statements) %}
{% endmacro %}


{% macro merge_column_statements(relation, schema) %}
    {% set statements = [] %}
    {% for merge in schema.merged %}
        {% set sql -%}
            update {{ relation }} set {{ merge.new.quoted }} = {{ dbt_ingest.merged_value_sql(merge) }}
            where {{ merge.takes }}
        {%- endset %}
        {% do statements.append(sql) %}
    {% endfor %}
    {% do return(statements) %}
{% endmacro %}


{# The column `merge.new`, with the value of `merge.old` in the rows that meet `merge.takes`. #}
{% macro merged_value_sql(merge) -%}
    case when {{ merge.takes }}
        then {{ dbt_ingest.cast_sql(merge.old.quoted, merge.old.type, merge.new.type) }}
        else {{ merge.new.quoted }}
    end
{%- endmacro %}


{# Adds, widens and drops columns. One that is `blank` holds only NULLs, and its type may have no cast to the new. #}
{% macro alter_statements(relation, schema) %}
    {% set statements = [] %}
    {% for column in schema.added %}
        {% set sql -%}
            alter table {{ relation }} add column {{ column.quoted }} {{ column.type }}{{ column.collation }}
        {%- endset %}
        {% do statements.append(sql) %}
    {% endfor %}
    {% for column in schema.widened %}
        {% set sql -%}
            alter table {{ relation }} alter column {{ column.quoted }} type {{ column.type }}{{ column.collation }}
            using cast({{ 'null' if column.blank else column.quoted }} as {{ column.type }})
        {%- endset %}
        {% do statements.append(sql) %}
    {% endfor %}
    {% for column in schema.dropped %}
        {% set sql -%}
            alter table {{ relation }} drop column {{ column.quoted }}
        {%- endset %}
        {% do statements.append(sql) %}
    {% endfor %}
    {% do return(statements) %}
{% endmacro %}


{# The widened columns that are no longer of their family and scale, or whose family is not among these. #}
{% macro retyped_columns(schema, families) %}
    {% set retyped = [] %}
    {% for new in schema.widened %}
        {% set old = dbt_ingest.find_column(schema.readable, new.name) %}
        {% if not old or new.family not in families or old.family != new.family or old.scale != new.scale %}
            {% do retyped.append(new) %}
        {% endif %}
    {% endfor %}
    {% do return(retyped) %}
{% endmacro %}


{# As `alter_statements`, for the engines that widen a column with SET DATA TYPE and touch no row. #}
{% macro set_data_type_statements(relation, schema) %}
    {% set statements = dbt_ingest.alter_statements(relation, dict(schema, widened=[])) %}
    {% for column in schema.widened %}
        {% set sql -%}
            alter table {{ relation }}
            alter column {{ column.quoted }} set data type {{ column.type }}{{ column.collation }}
        {%- endset %}
        {% do statements.append(sql) %}
    {% endfor %}
    {% do return(statements) %}
{% endmacro %}


{# Where a table can be replaced from its own rows in one step, that makes any alteration. #}
{% macro replace_with_planned_rows(plan, relation, schema, existing=none) %}
    {% set rows = dbt_ingest.planned_rows_sql(relation, schema) %}
    {% if dbt_ingest.is_model_table(plan.spec, relation) %}
        {% do dbt_ingest.build_table(plan, relation, existing, schema.columns, rows) %}
    {% else %}
        {% do dbt_ingest.replace_side_table(relation, rows) %}
    {% endif %}
{% endmacro %}


{% macro planned_rows_sql(relation, schema) -%}
    {% set managed = schema.managed or [] -%}
    select {{ dbt_ingest.aligned_sql(schema.readable + managed, schema.columns + managed) }}
    from {{ dbt_ingest.all_rows(relation) }}
{%- endmacro %}
