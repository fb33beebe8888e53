{#
    A temporary view is evaluated at each read, so scratch rows go into a table beside the model.
    A load first drops those of any other: it cleans up after a killed load, and stops a live one.
#}
{% macro spark__ingest_create_scratch(spec, name, sql) %}
    {% if spec.clears_scratch and not spec.scratch %}
        {% do dbt_ingest.spark_sweep_scratch(spec.target, '*') %}
    {% endif %}
    {% set identifier = dbt_ingest.scratch_prefix(spec.target) ~ name ~ '_' ~ dbt_ingest.run_tag() %}
    {% set scratch = dbt_ingest.table_beside(spec.target, identifier) %}
    {% set create -%}
        create table {{ scratch }} using {{ dbt_ingest.engine().scratch_format }} as
        {{ sql }}
    {%- endset %}
    {% do dbt_ingest.run_sql(create) %}
    {% do return(scratch | string) %}
{% endmacro %}


{# A load that failed has no list of its tables. It leaves those of a rival, which may be why it failed. #}
{% macro spark__ingest_drop_scratch(spec) %}
    {% for scratch in spec.scratch %}
        {% do dbt_ingest.run_sql(dbt_ingest.spark_purge_sql(scratch)) %}
    {% endfor %}
    {% if not spec.name %}
        {% do dbt_ingest.spark_sweep_scratch(spec.target, '*_' ~ dbt_ingest.run_tag()) %}
    {% endif %}
{% endmacro %}


{% macro spark_sweep_scratch(target, pattern) %}
    {% for name in dbt_ingest.spark__ingest_table_names(target, dbt_ingest.scratch_prefix(target) ~ pattern) %}
        {% do dbt_ingest.run_sql(dbt_ingest.spark_purge_sql(dbt_ingest.table_beside(target, name))) %}
    {% endfor %}
{% endmacro %}
