{#
    QUALIFY needs Spark 4.2, and the subquery that stands in for it has the same plan. An interval literal would count
    whole days in the session's zone, and the dateadd of dbt-spark drops fractions of a second.
#}
{% macro spark__ingest_engine() %}
    {# LAG takes only a constant. The struct keeps a NULL value from being skipped. #}
    {% set earlier_value -%}
        (last(case when {distance} = 0 then named_struct('value', {value}) end, true)
            over ({window} rows unbounded preceding)).value
    {%- endset %}
    {% do return(dbt_ingest.new_engine({
        'adapter': 'spark',
        'transactions': false,
        'checksums': true,
        'distributed': true,
        'shared_scratch': true,
        'scratch_format': 'parquet',
        'purges': true,
        'unlisted_views': true,
        'max_name_length': 128,
        'text_type': 'string',
        'integer_type': 'int',
        'timestamp_type': 'timestamp_ntz',
        'timestamptz_type': 'timestamp',
        'double_type': 'double',
        'seconds': 'make_interval(0, 0, 0, 0, 0, 0, {number})',
        'dateadd': 'timestampadd({unit}, cast({number} as int), {value})',
        'earlier_value': earlier_value
    })) %}
{% endmacro %}


{% macro spark__ingest_check_engine_config(spec) %}
    {% set file_format = config.get('file_format') or 'delta' %}
    {% if file_format not in ('delta', 'iceberg') and 'keep_versions' not in spec.settings %}
        {% set message -%}
            file_format is {{ file_format }}, and {{ spec.materialization }} needs a MERGE to change a table in one
            step. Set file_format: delta or iceberg.
        {%- endset %}
        {% do dbt_ingest.fail(spec.name, 'unsupported_format', message) %}
    {% endif %}
{% endmacro %}


{% macro spark__ingest_source_snapshot(spec) %}
    {% set versions = [] %}
    {% for source in dbt_ingest.upstream_relations() %}
        {% set newest = dbt_ingest.spark_newest_version(source) %}
        {% if newest %}
            {% do versions.append(source ~ '@' ~ newest.version) %}
        {% endif %}
    {% endfor %}
    {% do return(versions | join(', ') or none) %}
{% endmacro %}


{# A row with the `version` of a Delta or Iceberg table, or none. #}
{% macro spark_newest_version(relation) %}
    {% set table = load_cached_relation(relation) %}
    {% if not (table and table.is_table) %}
        {% do return(none) %}
    {% endif %}
    {% set format = dbt_ingest.spark_table_format(table) %}
    {% if format not in ('delta', 'iceberg') %}
        {% do return(none) %}
    {% endif %}
    {% set sql -%}
        {% if format == 'delta' -%}
            describe history {{ relation }} limit 1
        {%- else -%}
            select cast(snapshot_id as string) as version from {{ relation }}.refs where name = 'main'
        {%- endif %}
    {%- endset %}
    {% do return(dbt_ingest.fetch_row(sql)) %}
{% endmacro %}
