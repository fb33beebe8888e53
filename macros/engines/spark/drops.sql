{# DROP alone leaves the files of an Iceberg table, and those of a version under location_root. #}
{% macro spark__ingest_drop_table(relation) %}
    {% set details = {} %}
    {% if load_cached_relation(relation) %}
        {% set details = dbt_ingest.spark_table_details(relation) %}
    {% endif %}
    {% set is_iceberg = details.get('provider') == 'iceberg' %}
    {% if is_iceberg and 'gc.enabled=false' not in details.get('table properties', '') | lower %}
        {% do dbt_ingest.run_sql(dbt_ingest.spark_purge_sql(relation)) %}
    {% elif not is_iceberg and dbt_ingest.spark_is_external_version(relation, details) %}
        {% do dbt_ingest.spark_drop_version(relation, details.provider) %}
    {% else %}
        {% do dbt_ingest.default__ingest_drop_table(relation) %}
    {% endif %}
{% endmacro %}


{% macro spark_purge_sql(table) -%}
    drop table if exists {{ table }}{% if dbt_ingest.engine().purges %} purge{% endif %}
{%- endmacro %}


{# A table that we adopted lies in a folder of another name, which something else may read. #}
{% macro spark_is_external_version(relation, details) %}
    {% if details.get('type') != 'EXTERNAL' or not modules.re.search('__v\\d+$', relation.identifier) %}
        {% do return(false) %}
    {% endif %}
    {% do return(details.location.lower().endswith('/' ~ relation.identifier | lower)) %}
{% endmacro %}


{# It is renamed first, so that no rollback can find it half emptied. The next drop finishes one that was cut short. #}
{% macro spark_drop_version(version, format) %}
    {% set dropped = dbt_ingest.side_relation(this, '__ingest_dropped') %}
    {% if load_cached_relation(dropped) %}
        {% do dbt_ingest.spark_drop_with_files(dropped, dbt_ingest.spark_table_format(dropped)) %}
        {% do dbt_ingest.uncache(dropped) %}
    {% endif %}
    {% do dbt_ingest.run_sql(dbt_ingest.rename_table_sql(version, dropped)) %}
    {% do dbt_ingest.spark_drop_with_files(dropped, format) %}
{% endmacro %}


{% macro spark_drop_with_files(table, format) %}
    {% if format == 'delta' %}
        {% do dbt_ingest.delta_remove_files(table) %}
    {% else %}
        {% set sql -%}
            insert overwrite table {{ table }}
            select {% for _ in dbt_ingest.relation_columns(table) %}null{% if not loop.last %}, {% endif %}{% endfor %}
            where false
        {%- endset %}
        {% do dbt_ingest.run_sql(sql) %}
    {% endif %}
    {% do dbt_ingest.default__ingest_drop_table(table) %}
{% endmacro %}


{# No SQL removes Delta's log. A SQL warehouse cannot switch off VACUUM's check, so the table's retention is lowered. #}
{% macro delta_remove_files(table) %}
    {% set version = dbt_ingest.fetch_row('select version() as version').version %}
    {% do dbt_ingest.spark_set_properties(table, {
        'delta.deletedFileRetentionDuration': 'interval 0 hours',
        'delta.appendOnly': 'false'
    }) %}
    {# A full VACUUM lists the folder in 10,000 tasks. Every Delta for Spark 4 can take the files from its log. #}
    {% set vacuum -%}
        vacuum {{ table }}{% if version.split('.')[0] | int >= 4 %} lite{% endif %}
    {%- endset %}
    {% do dbt_ingest.run_sql(['delete from ' ~ table, vacuum]) %}
{% endmacro %}
