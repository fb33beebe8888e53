{% macro trino__ingest_engine() %}
    {% do return(dict(
        dbt_ingest.default__ingest_engine(),
        adapter='trino',
        checksums=true,
        transactions=false,
        distributed=true,
        shared_scratch=true,
        timestamp_type='timestamp(6)',
        timestamptz_type='timestamp(6) with time zone',
        double_type='double',
        days="interval '%d' day",
        null_test='is null',
        max_name_length=128
    )) %}
{% endmacro %}


{% macro trino__ingest_check_engine_config(spec) %}
    {% set version = (config.get('properties') or {}).get('format_version') | string %}
    {% if version == '1' and 'keep_versions' not in spec.settings %}
        {% do dbt_ingest.fail(spec.name, 'UNNAMED', "format_version is 1, and %s needs the MERGE of Iceberg's version 2."
            ' Remove it from properties.' % spec.materialization) %}
    {% endif %}
{% endmacro %}


{#
    Before Trino 436 an insert can vanish when its commit is retried, and only a much newer one can give the ledger
    more than Iceberg's four retries.
#}
{% macro trino__ingest_check_connection(name) %}
    {% if target.threads > 1 and not dbt_ingest.trino_sets_retries() %}
        {% do dbt_ingest.take_turns() %}
    {% endif %}
{% endmacro %}


{% macro trino_sets_retries() %}
    {% do return(dbt_ingest.has_rows("system.metadata.table_properties where property_name = 'max_commit_retry'")) %}
{% endmacro %}
