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


{# Carries out a plan from `plan_columns` on a table. Each step is safe to repeat. #}
{% macro alter_columns(plan, relation, schema) %}
    {% for old, new in schema.renamed %}
        {% do adapter.dispatch('ingest_rename_column', 'dbt_ingest')(plan.spec, relation, old, new) %}
    {% endfor %}
    {% for merge in schema.merged %}
        {% do adapter.dispatch('ingest_merge_column', 'dbt_ingest')(plan.spec, relation, merge) %}
    {% endfor %}
    {% set schema = dict(schema, dropped=schema.dropped + schema.merged | map(attribute='old') | list) %}
    {% if schema.added or schema.widened or schema.dropped %}
        {% do adapter.dispatch('ingest_alter_columns', 'dbt_ingest')(plan, relation, schema) %}
    {% endif %}
{% endmacro %}

{% macro default__ingest_rename_column(spec, relation, old, new) %}
    {% do dbt_ingest.run_sql('alter table %s rename column %s to %s' % (relation, old.quoted, new.quoted)) %}
{% endmacro %}

{# Gives the column `merge.new` the value of `merge.old` in the rows that meet `merge.takes`. #}
{% macro default__ingest_merge_column(spec, relation, merge) %}
    {% set sql -%}
        update {{ relation }} set {{ merge.new.quoted }} = {{ dbt_ingest.merged_value_sql(merge) }}
        where {{ merge.takes }}
    {%- endset %}
    {% do dbt_ingest.run_sql(sql) %}
{% endmacro %}

{% macro default__ingest_alter_columns(plan, relation, schema) %}
    {% do dbt_ingest.run_together(relation, dbt_ingest.alter_statements(relation, schema)) %}
{% endmacro %}


{% macro merged_value_sql(merge) -%}
    case when {{ merge.takes }}
        then {{ adapter.dispatch('ingest_cast_sql', 'dbt_ingest')(merge.old.quoted, merge.old.type, merge.new.type) }}
        else {{ merge.new.quoted }}
    end
{%- endmacro %}


{% macro alter_statements(relation, schema) %}
    {% set alter = 'alter table ' ~ relation %}
    {% set statements = [] %}
    {% for column in schema.added %}
        {% do statements.append(alter ~ ' add column ' ~ column.quoted ~ ' ' ~ column.type ~ column.collation) %}
    {% endfor %}
    {% for column in schema.widened %}
        {% do statements.append(alter ~ ' alter column ' ~ column.quoted ~ ' type ' ~ column.type ~ column.collation
            ~ ' using cast(' ~ ('null' if column.blank else column.quoted) ~ ' as ' ~ column.type ~ ')') %}
    {% endfor %}
    {% for column in schema.dropped %}
        {% do statements.append(alter ~ ' drop column ' ~ column.quoted) %}
    {% endfor %}
    {% do return(statements) %}
{% endmacro %}
