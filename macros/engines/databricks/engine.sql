{#
    dbt-databricks derives from dbt-spark, so whatever is not here comes from engines/spark. Nothing sets a session
    option, as a SQL warehouse takes few. Unity Catalog has no managed Parquet tables, and DROP has no PURGE.
#}
{% macro databricks__ingest_engine() %}
    {% set scratch_format -%}
        delta tblproperties ('delta.columnMapping.mode' = 'name', 'delta.autoOptimize.autoCompact' = 'false')
    {%- endset %}
    {% set engine = dbt_ingest.spark__ingest_engine() %}
    {% do engine.update({
        'adapter': 'databricks',
        'qualify': true,
        'scratch_format': scratch_format,
        'purges': false
    }) %}
    {% do return(engine) %}
{% endmacro %}


{% macro databricks__ingest_check_engine_config(spec) %}
    {% do dbt_ingest.spark__ingest_check_engine_config(spec) %}
    {% set existing = load_cached_relation(spec.target) %}
    {% if existing and not (existing.is_table or existing.is_view) %}
        {% set message -%}
            a {{ existing.type | replace('_', ' ') }} has its name, which a load can neither write to nor replace.
            Drop it.
        {%- endset %}
        {% do dbt_ingest.fail(spec.name, 'name_taken', message) %}
    {% endif %}
    {% if 'iceberg' in (config.get('file_format'), adapter.build_catalog_relation(config.model).table_format) %}
        {% set message -%}
            dbt-databricks builds Iceberg tables for its own materializations only. Leave out table_format and
            file_format. For Iceberg readers, turn on UniForm in tblproperties.
        {%- endset %}
        {% do dbt_ingest.fail(spec.name, 'unsupported_format', message) %}
    {% endif %}
    {% if column_mask_exists() %}
        {% set message -%}
            a column has a column_mask, which {{ spec.materialization }} would not apply. Mask the column in a model
            that reads this one.
        {%- endset %}
        {% do dbt_ingest.fail(spec.name, 'column_mask', message) %}
    {% endif %}

    {% do dbt_ingest.close_side_tables(spec.name, spec.target) %}
    {% set writes_in_place = existing and existing.is_table and 'keep_versions' not in spec.settings %}
    {% if writes_in_place and not spec.trial and row_filter_exists() %}
        {% do dbt_ingest.after_load(dbt_ingest.write_step(dbt_ingest.databricks_set_row_filter, existing)) %}
    {% endif %}
{% endmacro %}


{# What the adapter's `table` does to a table that it has built. #}
{% macro databricks__ingest_build_table(plan, relation, existing, columns, sql) %}
    {% do dbt_ingest.spark__ingest_build_table(plan, relation, existing, columns, sql) %}
    {% do apply_tags(relation, config.get('databricks_tags')) %}
    {% set column_tags = adapter.get_column_tags_from_model(config.model) %}
    {% if column_tags and column_tags.set_column_tags %}
        {% do apply_column_tags(relation, column_tags) %}
    {% endif %}
    {% do optimize(relation) %}
{% endmacro %}


{# DESCRIBE HISTORY is refused on a source that has a row filter or a mask. #}
{% macro databricks__ingest_source_snapshot(spec) %}
    {% do return(none) %}
{% endmacro %}


{# Spark's readers need temporary views on paths and input_file_name(), which Unity Catalog does not allow. #}
{% macro databricks__ingest_listed_files_sql(reader) %}
    {% do dbt_ingest.default__ingest_listed_files_sql(reader) %}
{% endmacro %}
