{# QUALIFY needs Spark 4.2, and the subquery that stands in for it has the same plan. #}
{% macro spark__ingest_engine() %}
    {% do return(dict(
        dbt_ingest.default__ingest_engine(),
        adapter='spark',
        checksums=true,
        transactions=false,
        distributed=true,
        purges=true,
        shared_scratch=true,
        unlisted_views=true,
        text_type='string',
        integer_type='int',
        timestamp_type='timestamp_ntz',
        timestamptz_type='timestamp',
        double_type='double',
        max_name_length=128,
        scratch_format='parquet',
        purge='drop table if exists %s purge'
    )) %}
{% endmacro %}


{% macro spark__ingest_check_engine_config(spec) %}
    {% set file_format = config.get('file_format') or 'delta' %}
    {% if file_format not in ('delta', 'iceberg') and 'keep_versions' not in spec.settings %}
        {% do dbt_ingest.fail(spec.name, 'UNNAMED', 'file_format is %s, and %s needs a MERGE to change a table in one step.'
            ' Set file_format: delta or iceberg.' % (file_format, spec.materialization)) %}
    {% endif %}
{% endmacro %}


{% macro spark__ingest_source_snapshot(spec) %}
    {% set versions = [] %}
    {% for upstream in dbt_ingest.upstream_relations() %}
        {% set found = load_cached_relation(upstream) %}
        {% set sql = found and found.is_table and {
            'delta': 'describe history %s limit 1',
            'iceberg': "select cast(snapshot_id as string) as version from %s.refs where name = 'main'"
        }.get(dbt_ingest.spark_table_format(found)) %}
        {% set newest = sql and dbt_ingest.fetch_row(sql % upstream) %}
        {% if newest %}
            {% do versions.append(upstream ~ '@' ~ newest.version) %}
        {% endif %}
    {% endfor %}
    {% do return(versions | join(', ') or none) %}
{% endmacro %}


{# Spark's plain timestamp is an instant. #}
{% macro spark__ingest_type_facts(type) %}
    {% if type == 'timestamp' %}
        {% do return({'type': type, 'family': 'timestamptz', 'precision': 6}) %}
    {% endif %}
    {% do return(dict(dbt_ingest.default__ingest_type_facts(type.partition(' collate ')[0]), type=type)
        if type.startswith('string collate ') else dbt_ingest.default__ingest_type_facts(type)) %}
{% endmacro %}
