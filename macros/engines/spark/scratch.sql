{#
    A temporary view is evaluated at each read, so scratch rows go into a table beside the model.
    A load first drops those of any other: it cleans up after a killed load, and stops a live one.
#}
{% macro spark__ingest_create_scratch(spec, name, sql) %}
    {% if not spec.scratch %}
        {% do dbt_ingest.spark_sweep_scratch(spec.target, '*') %}
    {% endif %}
    {% set relation = dbt_ingest.spark_scratch_relation(spec.target, name ~ '_' ~ local_md5(invocation_id)[:8]) %}
    {% do dbt_ingest.run_sql('create table %s using %s as\n%s' % (relation, dbt_ingest.engine().scratch_format, sql)) %}
    {% do return(relation | string) %}
{% endmacro %}


{# A load that failed has no list of its tables. It leaves those of a rival, which may be why it failed. #}
{% macro spark__ingest_drop_scratch(spec) %}
    {% for scratch in spec.scratch %}
        {% do dbt_ingest.run_sql(dbt_ingest.engine().purge % scratch) %}
    {% endfor %}
    {% if not spec.name %}
        {% do dbt_ingest.spark_sweep_scratch(spec.target, '*_' ~ local_md5(invocation_id)[:8]) %}
    {% endif %}
{% endmacro %}


{% macro spark_sweep_scratch(target, pattern) %}
    {% for name in dbt_ingest.spark__ingest_table_names(target,
        dbt_ingest.spark_scratch_relation(target, pattern).identifier) %}
        {% do dbt_ingest.run_sql(dbt_ingest.engine().purge % target.incorporate(path={'identifier': name})) %}
    {% endfor %}
{% endmacro %}


{% macro spark_scratch_relation(target, name) %}
    {% do return(target.incorporate(type='table',
        path={'identifier': '_ingest_scratch_%s_%s' % (local_md5(target.identifier | lower)[:12], name)})) %}
{% endmacro %}
