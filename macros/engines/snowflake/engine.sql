{#
    DDL commits on Snowflake, and the adapter begins no transaction. The types have their sizes, so that the
    package's own columns are cast to them: a table would otherwise take the size of its first literals.
#}
{% macro snowflake__ingest_engine() %}
    {# LAG takes only a constant. IGNORE NULLS would pass over a NULL that is the value, so that is asked first. #}
    {% set earlier_value -%}
        case
            when last_value(case when {distance} = 0 then {value} is not null end) ignore nulls
                over ({window} rows between unbounded preceding and current row)
            then last_value(case when {distance} = 0 then {value} end) ignore nulls
                over ({window} rows between unbounded preceding and current row)
        end
    {%- endset %}
    {% do return(dbt_ingest.new_engine({
        'adapter': 'snowflake',
        'transactions': false,
        'qualify': true,
        'checksums': true,
        'distributed': true,
        'delete_using': true,
        'upper_case': true,
        'text_type': 'VARCHAR(16777216)',
        'integer_type': 'NUMBER(38,0)',
        'bigint_type': 'NUMBER(38,0)',
        'boolean_type': 'BOOLEAN',
        'timestamp_type': 'TIMESTAMP_NTZ(9)',
        'timestamptz_type': 'TIMESTAMP_TZ(9)',
        'double_type': 'FLOAT',
        'null_test': 'is null',
        'nulls': {'GEOGRAPHY': 'to_geography(null)', 'GEOMETRY': 'to_geometry(null)'},
        'earlier_value': earlier_value
    })) %}
{% endmacro %}


{# Also sets the query tag, as this is a load's first step. The adapter itself switches the warehouse. #}
{% macro snowflake__ingest_check_engine_config(spec) %}
    {% if adapter.build_catalog_relation(config.model).catalog_type != 'INFO_SCHEMA' %}
        {% set message -%}
            it is set up as an Iceberg table, and {{ spec.materialization }} keeps only Snowflake's own tables.
            Remove table_format and catalog_name.
        {%- endset %}
        {% do dbt_ingest.fail(spec.name, 'unsupported_format', message) %}
    {% endif %}
    {% if '"' in spec.target.identifier %}
        {% set message -%}
            its alias {{ spec.target.identifier }} has quotes of its own, so no table can be named after it.
            Remove them, and set quoting: {identifier: true} in dbt_project.yml.
        {%- endset %}
        {% do dbt_ingest.fail(spec.name, 'quoted_alias', message) %}
    {% endif %}
    {% if config.get('query_tag') %}
        {% set previous_tag = set_query_tag() %}
        {% do dbt_ingest.after_load(dbt_ingest.write_step(dbt_ingest.snowflake_restore_query_tag, previous_tag)) %}
    {% endif %}
{% endmacro %}


{% macro snowflake_restore_query_tag(previous_tag) %}
    {% do unset_query_tag(previous_tag) %}
{% endmacro %}


{% macro snowflake__ingest_check_connection(name) %}
    {% for parameter in dbt_ingest.fetch_rows("show parameters like '%_INPUT_FORMAT' in session") %}
        {% if parameter.key in ('DATE_INPUT_FORMAT', 'TIMESTAMP_INPUT_FORMAT') and parameter.value | upper != 'AUTO' %}
            {% set message -%}
                {{ parameter.key }} is {{ parameter.value }}, under which Snowflake would misread the ISO times of a
                watermark. Set it to AUTO for dbt's user.
            {%- endset %}
            {% do dbt_ingest.fail(name, 'time_input_format', message) %}
        {% endif %}
    {% endfor %}
{% endmacro %}


{% macro snowflake__ingest_compactor(relation) %}
    {% do return({'name': 'Snowflake', 'automatic': true, 'scope': 'it orders a table by its cluster_by'}) %}
{% endmacro %}
