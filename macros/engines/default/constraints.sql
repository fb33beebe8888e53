{# Gives an existing table the model's indexes and constraints that it lacks. #}
{% macro complete_table(plan, relation) %}
    {% do adapter.dispatch('ingest_complete_table', 'dbt_ingest')(plan, relation) %}
{% endmacro %}

{% macro default__ingest_complete_table(plan, relation) %}
    {% if plan.spec.contract and 'layout' in plan.facts.prior and dbt_ingest.contract_constraints() %}
        {% set message -%}
            its contract or its indexes have changed, and this dialect applies constraints only to a new table.
            Run with --full-refresh.
        {%- endset %}
        {% do dbt_ingest.fail(plan.spec.name, 'needs_full_refresh', message) %}
    {% endif %}
    {% do dbt_ingest.run_sql(dbt_ingest.missing_index_statements(relation, [])) %}
{% endmacro %}


{# Where the table does not enforce the contract's constraints, refuses the rows that would break one. #}
{% macro check_constraints(plan, changes) %}
    {% if changes.relation %}
        {% set rows = dbt_ingest.upserts_sql(plan.columns, changes.relation) %}
        {% do adapter.dispatch('ingest_check_constraints', 'dbt_ingest')(plan, rows) %}
    {% endif %}
{% endmacro %}

{% macro default__ingest_check_constraints(plan, rows_sql) %}{% endmacro %}


{# Refuses rows with a NULL in one of the `required` columns, or for which one of the expressions `checks` fails. #}
{% macro refuse_broken_constraints(spec, rows_sql, required, checks=[]) %}
    {% set labels = [] %}
    {% set conditions = {} %}
    {% for column in required %}
        {% do labels.append(column.name ~ ' not null') %}
        {% do conditions.update({'required_' ~ loop.index: column.quoted ~ ' is null'}) %}
    {% endfor %}
    {% for check in checks %}
        {% do labels.append(check) %}
        {% do conditions.update({'check_' ~ loop.index: dbt_ingest.bracketed(check) ~ ' is not true'}) %}
    {% endfor %}
    {% if not conditions %}
        {% do return(none) %}
    {% endif %}

    {% set counts = dbt_ingest.tally(dbt_ingest.bracketed(rows_sql) ~ ' as __source', conditions) %}
    {% for label, name in zip(labels, conditions) if counts[name] %}
        {% set message -%}
            the contract's constraint `{{ label }}` fails on {{ dbt_ingest.counted(counts[name], 'row') }}.
            Mend them, or quarantine such rows with expect.
        {%- endset %}
        {% do dbt_ingest.fail(spec.name, 'broken_constraint', message) %}
    {% endfor %}
{% endmacro %}


{% macro set_not_null_sql(relation, quoted_name) -%}
    alter table {{ relation }} alter column {{ quoted_name }} set not null
{%- endmacro %}


{# The constraints of the model and of its columns, all in the form of the model's, which name their `columns`. #}
{% macro contract_constraints() %}
    {% set constraints = (model.constraints or []) | list %}
    {% for column in model.columns.values() %}
        {% for constraint in column.constraints or [] %}
            {% do constraints.append(dict(constraint, columns=[dbt_ingest.contract_name(column)])) %}
        {% endfor %}
    {% endfor %}
    {% do return(constraints) %}
{% endmacro %}


{% macro contract_name(column) %}
    {% if column.quote %}
        {% do return(dbt_ingest.quoted(column.name)) %}
    {% endif %}
    {% do return(column.name) %}
{% endmacro %}


{# Those of `columns` that the contract declares not null, on the column itself. #}
{% macro not_null_columns(columns) %}
    {% set required = [] %}
    {% for column in model.columns.values() %}
        {% if 'not_null' in (column.constraints or []) | map(attribute='type') | list %}
            {% do required.append(dbt_ingest.find_column(columns, column.name)) %}
        {% endif %}
    {% endfor %}
    {# A field of a struct is no column. #}
    {% do return(required | select | list) %}
{% endmacro %}
