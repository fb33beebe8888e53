{#
    DDL commits on Snowflake, and the adapter begins no transaction. The types have their sizes, so that the
    package's own columns are cast to them: a table would otherwise take the size of its first literals.
#}
{% macro snowflake__ingest_engine() %}
    {% do return(dict(
        dbt_ingest.default__ingest_engine(),
        adapter='snowflake',
        transactions=false,
        qualify=true,
        delete_using=true,
        checksums=true,
        distributed=true,
        upper_case=true,
        null_test='is null',
        text_type='VARCHAR(16777216)',
        integer_type='NUMBER(38,0)',
        bigint_type='NUMBER(38,0)',
        boolean_type='BOOLEAN',
        timestamp_type='TIMESTAMP_NTZ(9)',
        timestamptz_type='TIMESTAMP_TZ(9)',
        double_type='FLOAT',
        nulls={'GEOGRAPHY': 'to_geography(null)', 'GEOMETRY': 'to_geometry(null)'}
    )) %}
{% endmacro %}


{# Also sets the query tag, as this is a load's first step. The adapter itself switches the warehouse. #}
{% macro snowflake__ingest_check_engine_config(spec) %}
    {% if adapter.build_catalog_relation(config.model).catalog_type != 'INFO_SCHEMA' %}
        {% do dbt_ingest.fail(spec.name, 'UNNAMED', "it is set up as an Iceberg table, and %s keeps only Snowflake's own tables."
            ' Remove table_format and catalog_name.' % spec.materialization) %}
    {% elif '"' in spec.target.identifier %}
        {% do dbt_ingest.fail(spec.name, 'UNNAMED', 'its alias %s has quotes of its own, so no table can be named after it. Remove'
            ' them, and set quoting: {identifier: true} in dbt_project.yml.' % spec.target.identifier) %}
    {% endif %}
    {% if config.get('query_tag') %}
        {% do dbt_ingest.after_load(dbt_ingest.write_step(unset_query_tag, set_query_tag())) %}
    {% endif %}
{% endmacro %}


{% macro snowflake__ingest_check_connection(name) %}
    {% for row in dbt_ingest.fetch_rows("show parameters like '%_INPUT_FORMAT' in session")
        if row.key in ('DATE_INPUT_FORMAT', 'TIMESTAMP_INPUT_FORMAT') and row.value | upper != 'AUTO' %}
        {% do dbt_ingest.fail(name, 'UNNAMED', "%s is %s, under which Snowflake would misread the ISO times of a watermark. Set it"
            " to AUTO for dbt's user." % (row.key, row.value)) %}
    {% endfor %}
{% endmacro %}


{% macro snowflake__ingest_compactor(relation) %}
    {% do return({'name': 'Snowflake', 'automatic': true, 'scope': 'it orders a table by its cluster_by'}) %}
{% endmacro %}
