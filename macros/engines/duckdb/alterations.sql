{#
    DuckDB cannot retype or drop a column under an index or a key. DuckLake widens only numbers, and a join on
    such a column can then fail on the older files. Those tables are written anew.
#}
{% macro duckdb__ingest_alter_columns(plan, relation, schema) %}
    {% set reshaped = dbt_ingest.is_model_table(plan.spec, relation) and (schema.widened or schema.dropped) %}
    {% if reshaped %}
        {% do dbt_ingest.duckdb_refuse_referenced(plan.spec.name, relation, 'change the columns of') %}
    {% endif %}

    {% if schema.widened and adapter.is_ducklake(relation) %}
        {% do dbt_ingest.duckdb_alter_by_build(plan, relation, schema) %}
    {% elif reshaped and plan.spec.contract and not (plan.absent or schema.managed) %}
        {% do dbt_ingest.duckdb_alter_by_build(plan, relation, schema) %}
    {% elif reshaped and (plan.spec.contract or dbt_ingest.duckdb_catalog_rows('indexes', relation)) %}
        {% do dbt_ingest.duckdb_alter_by_rewrite(relation, schema) %}
    {% elif dbt_ingest.duckdb_writes_before_altering(plan, relation, schema) %}
        {% do dbt_ingest.duckdb_alter_by_rewrite(relation, schema) %}
    {% else %}
        {% do dbt_ingest.duckdb_alter_in_place(relation, schema) %}
    {% endif %}
{% endmacro %}


{# DuckDB 1.5 cannot commit a transaction that updates or deletes rows and then alters their table. #}
{% macro duckdb_writes_before_altering(plan, relation, schema) %}
    {% if adapter.is_ducklake(relation) %}
        {% do return(false) %}
    {% elif schema.merged %}
        {% do return(true) %}
    {% elif not dbt_ingest.is_model_table(plan.spec, relation) %}
        {# A side table may have lost rows that an unfinished load or a replaced file left. #}
        {% do return(true) %}
    {% elif plan.facts.erasures or (pre_hooks and dbt_ingest.engine().transactions) %}
        {# A table to which a foreign key refers cannot be written anew. #}
        {% do return(not dbt_ingest.duckdb_referrer(relation)) %}
    {% endif %}
    {% do return(false) %}
{% endmacro %}


{% macro duckdb_alter_in_place(relation, schema) %}
    {% set renames = dbt_ingest.rename_statements(relation, schema) %}
    {% set merges = dbt_ingest.merge_column_statements(relation, schema) %}
    {% set others = dbt_ingest.alter_statements(relation, schema) %}
    {% if renames %}
        {# No column of an indexed table can be renamed, so its indexes are made anew. #}
        {% set renames = dbt_ingest.duckdb_drop_index_statements(relation) + renames %}
        {% set others = others + dbt_ingest.duckdb_index_statements(relation, schema) %}
    {% endif %}
    {% do dbt_ingest.duckdb_alter(relation, renames + merges + others, renames + others) %}
{% endmacro %}


{# The table keeps its own definition. #}
{% macro duckdb_alter_by_rewrite(relation, schema) %}
    {% set rows = dbt_ingest.duckdb_altered_rows_sql(relation, schema) %}
    {% set rewrite = dbt_ingest.duckdb_rewrite(relation, rows, schema) %}
    {% do dbt_ingest.duckdb_alter(relation, rewrite.statements, rewrite.ddl) %}
{% endmacro %}


{# The table gets the definition that the model declares. #}
{% macro duckdb_alter_by_build(plan, relation, schema) %}
    {% set rows = dbt_ingest.duckdb_altered_rows_sql(relation, schema) %}
    {% set copy = 'select * from ' ~ dbt_ingest.create_scratch(plan.spec, 'copy_' ~ plan.spec.scratch | length, rows) %}
    {% if dbt_ingest.is_model_table(plan.spec, relation) %}
        {% do dbt_ingest.build_table(plan, relation, relation, schema.columns, copy) %}
    {% else %}
        {% do dbt_ingest.replace_side_table(relation, copy) %}
    {% endif %}
{% endmacro %}


{# The table's rows as they are after the whole alteration, read from the table as it is before. #}
{% macro duckdb_altered_rows_sql(relation, schema) %}
    {% set stored = namespace(rows=relation | string) %}
    {% for old, new in schema.renamed %}
        {% set renamed -%}
            (select * rename ({{ old.quoted }} as {{ new.quoted }}) from {{ stored.rows }})
        {%- endset %}
        {% set stored.rows = renamed %}
    {% endfor %}
    {% for merge in schema.merged %}
        {% set merged -%}
            (select * replace ({{ dbt_ingest.merged_value_sql(merge) }} as {{ merge.new.quoted }})
            from {{ stored.rows }})
        {%- endset %}
        {% set stored.rows = merged %}
    {% endfor %}
    {% do return(dbt_ingest.planned_rows_sql(stored.rows, schema)) %}
{% endmacro %}
