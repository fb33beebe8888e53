{#
    Jinja is not told an adapter's version, so each least version is known by the newest thing of it that we call.
    The other adapters have had all that we call since 1.8, and an older one cannot be installed with our dbt-core.
#}
{% macro require_adapter_version(name) %}
    {% set least = {
        'duckdb': ('1.11', adapter.is_ducklake is defined and duckdb__get_sorted_by is defined),
        'snowflake': ('1.10', adapter.build_catalog_relation is defined),
        'bigquery': ('1.9', adapter.get_bq_table is defined),
        'databricks': ('1.12', row_filter_exists is defined)
    } %}
    {% set version, is_met = least.get(adapter.type(), (none, true)) %}
    {% if not is_met %}
        {% set package = 'dbt-' ~ adapter.type() %}
        {% do dbt_ingest.fail(name, 'UNNAMED', 'dbt_ingest needs ' ~ package ~ ' ' ~ version ~ ' or later, and an older one is'
            ~ " installed. Run: pip install --upgrade '" ~ package ~ '>=' ~ version ~ "'") %}
    {% endif %}
{% endmacro %}
