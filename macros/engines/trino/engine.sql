{% macro trino__ingest_engine() %}
    {% do return(dbt_ingest.new_engine({
        'adapter': 'trino',
        'transactions': false,
        'checksums': true,
        'distributed': true,
        'shared_scratch': true,
        'max_name_length': 128,
        'timestamp_type': 'timestamp(6)',
        'timestamptz_type': 'timestamp(6) with time zone',
        'double_type': 'double',
        'null_test': 'is null',
        'days': "interval '{number}' day",
        'seconds': "interval '{number}' second"
    })) %}
{% endmacro %}


{% macro trino__ingest_check_engine_config(spec) %}
    {% set properties = config.get('properties') or {} %}
    {% if properties.get('format_version') | string == '1' and 'keep_versions' not in spec.settings %}
        {% set message -%}
            format_version is 1, and {{ spec.materialization }} needs the MERGE of Iceberg's version 2. Remove it from
            properties.
        {%- endset %}
        {% do dbt_ingest.fail(spec.name, 'unsupported_format', message) %}
    {% endif %}
{% endmacro %}


{#
    The loads of a schema commit to one ledger, and commits that collide are retried. Only a recent Trino can give the
    ledger more than Iceberg's four retries, and before 436 a retried insert can even vanish without an error.
#}
{% macro trino__ingest_check_connection(name) %}
    {% set nodes = dbt_ingest.selected_ingest_nodes() %}
    {% set share_a_ledger = dbt_ingest.ledger_homes(nodes) | length < nodes | length %}
    {% if target.threads > 1 and share_a_ledger and not dbt_ingest.trino_sets_retries() %}
        {% set message -%}
            this Trino has no max_commit_retry, so loads that commit to one ledger at the same time can fail or lose
            their entries. Run with --threads 1, or upgrade Trino.
        {%- endset %}
        {% do dbt_ingest.fail(name, 'needs_one_thread', message) %}
    {% endif %}
{% endmacro %}


{% macro trino_sets_retries() %}
    {% do return(dbt_ingest.has_rows("system.metadata.table_properties where property_name = 'max_commit_retry'")) %}
{% endmacro %}
