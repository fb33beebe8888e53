{# An adapter inherits its parent's macros, so the dialect must name this very adapter. #}
{% macro has_dialect() %}
    {% do return(dbt_ingest.engine().adapter == adapter.type()) %}
{% endmacro %}


{% macro require_dialect(name) %}
    {% if not dbt_ingest.has_dialect() %}
        {% set message -%}
            dbt_ingest has no dialect for the {{ adapter.type() }} adapter. To add one, define
            {{ adapter.type() }}__ingest_engine in your project, as docs/architecture.md in the package describes.
        {%- endset %}
        {% do dbt_ingest.fail(name, 'no_dialect', message) %}
    {% endif %}
    {% do dbt_ingest.require_supported_dbt(name) %}
{% endmacro %}


{#
    Jinja is not told an adapter's version, so each least version is known by the newest thing of it that we call.
    The other adapters have had all that we call since 1.8, and an older one cannot be installed with our dbt-core.
#}
{% macro require_adapter_version(name) %}
    {% set type = adapter.type() %}
    {% if type == 'duckdb' and not (adapter.is_ducklake is defined and duckdb__get_sorted_by is defined) %}
        {% do dbt_ingest.refuse_old_adapter(name, '1.11') %}
    {% elif type == 'snowflake' and adapter.build_catalog_relation is not defined %}
        {% do dbt_ingest.refuse_old_adapter(name, '1.10') %}
    {% elif type == 'bigquery' and adapter.get_bq_table is not defined %}
        {% do dbt_ingest.refuse_old_adapter(name, '1.9') %}
    {% elif type == 'databricks' and row_filter_exists is not defined %}
        {% do dbt_ingest.refuse_old_adapter(name, '1.12') %}
    {% endif %}
{% endmacro %}


{% macro refuse_old_adapter(name, least_version) %}
    {% set message -%}
        dbt_ingest needs dbt-{{ adapter.type() }} {{ least_version }} or later, and an older one is installed.
        Run: pip install --upgrade 'dbt-{{ adapter.type() }}>={{ least_version }}'
    {%- endset %}
    {% do dbt_ingest.fail(name, 'old_adapter', message) %}
{% endmacro %}


{# Refuses connection settings under which the package's SQL would be wrong. Called once in a run. #}
{% macro check_connection(name) %}
    {% do dbt_ingest.require_supported_dbt(name) %}
    {% do adapter.dispatch('ingest_check_connection', 'dbt_ingest')(name) %}
{% endmacro %}

{% macro default__ingest_check_connection(name) %}{% endmacro %}


{# Refuses a model config that the engine cannot honour, before any write. #}
{% macro check_engine_config(spec) %}
    {% do adapter.dispatch('ingest_check_engine_config', 'dbt_ingest')(spec) %}
{% endmacro %}

{% macro default__ingest_check_engine_config(spec) %}{% endmacro %}
