{# Jinja is not told an adapter's version, so each least version is known by something that came with it. #}
{% macro require_adapter_version(name) %}
    {% set least = {
        'duckdb': ('1.10', adapter.disable_transactions is defined),
        'postgres': ('1.9', postgres__get_incremental_microbatch_sql is defined),
        'spark': ('1.9', spark__date is defined),
        'trino': ('1.9', trino__get_incremental_microbatch_sql is defined),
        'snowflake': ('1.12', snowflake__create_table_transient_sql is defined),
        'bigquery': ('1.10', adapter.build_catalog_relation is defined),
        'databricks': ('1.12', row_filter_exists is defined)
    } %}
    {% set version, is_met = least.get(adapter.type(), (none, true)) %}
    {% if not is_met %}
        {% set package = 'dbt-' ~ adapter.type() %}
        {% do dbt_ingest.fail(name, 'dbt_ingest needs ' ~ package ~ ' ' ~ version ~ ' or later, and an older one is'
            ~ " installed. Run: pip install --upgrade '" ~ package ~ '>=' ~ version ~ "'") %}
    {% endif %}
{% endmacro %}
