{# Iceberg takes no constraints, so each load checks its rows. Those of a rebuild are checked as it is built. #}
{% macro spark__ingest_check_constraints(plan, rows_sql) %}
    {% if dbt_ingest.spark_model_format() == 'iceberg' and not plan.rebuild %}
        {% do dbt_ingest.spark_refuse_broken_constraints(plan.spec, rows_sql) %}
    {% endif %}
{% endmacro %}


{% macro spark_refuse_broken_constraints(spec, rows_sql) %}
    {% set constraints = dbt_ingest.spark_constraints() %}
    {% set required = [] %}
    {% for name in constraints.required %}
        {% do required.append({'name': name, 'quoted': dbt_ingest.quoted(name)}) %}
    {% endfor %}
    {% set checks = constraints.checks | map(attribute='expression') | list %}
    {% do dbt_ingest.refuse_broken_constraints(spec, rows_sql, required, checks) %}
{% endmacro %}


{# The contract's `required` columns and its `checks`. Only dbt-databricks takes both from the model and its columns. #}
{% macro spark_constraints() %}
    {% set takes_both = dbt_ingest.engine().adapter == 'databricks' %}
    {% set required = [] %}
    {% set checks = [] %}
    {% for constraint in model.constraints or [] %}
        {% if constraint.type == 'check' %}
            {% do checks.append(constraint) %}
        {% elif constraint.type == 'not_null' and takes_both %}
            {% do required.extend(constraint.columns) %}
        {% endif %}
    {% endfor %}
    {% for column in model.columns.values() %}
        {% for constraint in column.constraints or [] %}
            {% if constraint.type == 'not_null' %}
                {% do required.append(column.name) %}
            {% elif constraint.type == 'check' and takes_both %}
                {% do checks.append(constraint) %}
            {% endif %}
        {% endfor %}
    {% endfor %}
    {% do return({'required': required, 'checks': checks}) %}
{% endmacro %}


{% macro spark__ingest_complete_table(plan, relation) %}
    {% if not plan.spec.contract or dbt_ingest.spark_model_format() == 'iceberg' %}
        {% do return(none) %}
    {% endif %}
    {# Delta keeps each check as a property. #}
    {% set properties = dbt_ingest.fetch_rows('show tblproperties ' ~ relation) %}
    {% set known = properties | map(attribute='value') | map('replace', ' ', '') | list %}
    {% set constraints = dbt_ingest.spark_constraints() %}
    {% for check in constraints.checks if check.expression | replace(' ', '') not in known %}
        {% set name = check.name or 'check_' ~ local_md5(check.expression) %}
        {% do dbt_ingest.delta_set_check(relation, name, check.expression) %}
    {% endfor %}

    {% for name in constraints.required %}
        {% set quoted = dbt_ingest.quoted(name) %}
        {% if dbt_ingest.engine().adapter == 'databricks' %}
            {# A check would rule out a row filter. #}
            {% do dbt_ingest.run_sql(dbt_ingest.set_not_null_sql(relation, quoted)) %}
        {% else %}
            {# Spark cannot make a column of a filled table NOT NULL, but a check does as much. #}
            {% do dbt_ingest.delta_set_check(relation, 'not_null_' ~ local_md5(name), quoted ~ ' is not null') %}
        {% endif %}
    {% endfor %}
{% endmacro %}


{% macro delta_set_check(table, name, expression) %}
    {% set drop -%}
        alter table {{ table }} drop constraint if exists {{ name }}
    {%- endset %}
    {% set add -%}
        alter table {{ table }} add constraint {{ name }} check ({{ expression }})
    {%- endset %}
    {% do dbt_ingest.run_sql([drop, add]) %}
{% endmacro %}


{# The model with `suffix` on the names of its keys, as those are unique in a schema of Unity Catalog. #}
{% macro spark_version_node(suffix) %}
    {% set columns = {} %}
    {% for name, column in model.columns.items() %}
        {% set constraints = dbt_ingest.spark_suffixed_keys(column.constraints, suffix) %}
        {% do columns.update({name: dict(column, constraints=constraints)}) %}
    {% endfor %}
    {% do return(dict(model, columns=columns, constraints=dbt_ingest.spark_suffixed_keys(model.constraints, suffix))) %}
{% endmacro %}


{% macro spark_suffixed_keys(constraints, suffix) %}
    {% set copies = [] %}
    {% for constraint in constraints or [] %}
        {% if constraint.name and constraint.type in ('primary_key', 'foreign_key') %}
            {% do copies.append(dict(constraint, name=constraint.name ~ suffix)) %}
        {% else %}
            {% do copies.append(dict(constraint)) %}
        {% endif %}
    {% endfor %}
    {% do return(copies) %}
{% endmacro %}
