{# The writes that apply the changes to the model's table, and that build, take over or alter it first if need be. #}
{% macro table_writes(plan, changes) %}
    {% if plan.spec.contract %}
        {% do dbt_ingest.check_constraints(plan, changes) %}
    {% endif %}
    {% if changes.in_place %}
        {% set writes = dbt_ingest.layout_writes(plan) %}
    {% elif plan.rebuild %}
        {% set rows = dbt_ingest.fenced_sql(plan, dbt_ingest.upserts_sql(plan.columns, changes.relation)) %}
        {% set writes = dbt_ingest.build_writes(plan, dbt_ingest.sized_rows_sql(plan.columns, rows)) %}
    {% elif plan.facts.existing.is_view %}
        {% set writes = dbt_ingest.copy_writes(plan) + dbt_ingest.row_writes(plan, changes) %}
    {% elif plan.facts.adopting or plan.schema or dbt_ingest.has_new_layout(plan) %}
        {% set writes = dbt_ingest.reshaping_writes(plan, changes) %}
    {% else %}
        {% do return(dbt_ingest.row_writes(plan, changes)) %}
    {% endif %}

    {# The model may have been a full_load before. #}
    {% set versions = plan.facts.cursor.state.tables or [] %}
    {% do return(writes + [dbt_ingest.write_step(dbt_ingest.drop_versions, plan.spec.target, versions)]) %}
{% endmacro %}


{% macro row_writes(plan, changes) %}
    {% if not (changes.inserted or changes.updated or changes.deleted) %}
        {% do return([]) %}
    {% endif %}
    {% set columns = dbt_ingest.other_columns(plan.columns, plan.unwritten) %}
    {% set rows = dbt_ingest.fenced_changes(plan, changes.relation) %}
    {% set counts = dbt_ingest.only_keys(changes, ['inserted', 'updated', 'deleted', 'key']) %}
    {% do counts.update({'traits': plan.traits}) %}
    {% do return([
        dbt_ingest.write_step(dbt_ingest.apply_changes, plan.spec.target, columns, rows, changes.condition, counts)
    ]) %}
{% endmacro %}


{% macro build_writes(plan, sql) %}
    {% do return([
        dbt_ingest.write_step(dbt_ingest.build_table, plan, plan.spec.target, plan.facts.existing, plan.columns, sql)
    ]) %}
{% endmacro %}


{# A view, such as a clone, becomes a table of the rows that it shows. #}
{% macro copy_writes(plan) %}
    {% set rows -%}
        select * from {{ plan.target_rows }} as __target
    {%- endset %}
    {% set copy = dbt_ingest.create_scratch(plan.spec, 'copy', rows) %}
    {% do return(dbt_ingest.build_writes(plan, 'select * from ' ~ copy)) %}
{% endmacro %}


{% macro reshaping_writes(plan, changes) %}
    {% set writes = [] %}
    {% if plan.facts.adopting %}
        {% do writes.append(dbt_ingest.write_step(dbt_ingest.take_over_table, plan)) %}
    {% endif %}
    {% if plan.schema %}
        {% do writes.append(dbt_ingest.write_step(dbt_ingest.alter_columns, plan, plan.spec.target, plan.schema)) %}
    {% endif %}

    {% set rows = dbt_ingest.row_writes(plan, changes) %}
    {% if plan.facts.adopting and changes.deleted %}
        {# A new constraint cannot hold before the adoption has dropped the repeats. #}
        {% do return(writes + rows + dbt_ingest.layout_writes(plan)) %}
    {% elif plan.facts.adopting or dbt_ingest.has_new_layout(plan) %}
        {% do return(writes + dbt_ingest.layout_writes(plan) + rows) %}
    {% endif %}
    {% do return(writes + rows) %}
{% endmacro %}


{% macro has_new_layout(plan) %}
    {% do return(plan.spec.layout != plan.facts.prior.get('layout')) %}
{% endmacro %}


{# Gives the table the indexes and constraints that the model declares. #}
{% macro layout_writes(plan) %}
    {% if not plan.spec.layout %}
        {% do return([]) %}
    {% endif %}
    {% do return([dbt_ingest.write_step(dbt_ingest.complete_table, plan, plan.spec.target)]) %}
{% endmacro %}
