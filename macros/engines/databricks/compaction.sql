{#
    Judged by the log alone, as reading every file costs money here. Files count as small if they are so on average.
    OPTIMIZE also rewrites those with many deleted rows, and clusters a table that has liquid clustering.
#}
{% macro databricks__ingest_delta_health(name, table, options) %}
    {% set detail = dbt_ingest.delta_detail(name, table, options) %}
    {% set files = detail.numfiles %}
    {% set small_files = 0 %}
    {% if options.force or (files > 1 and detail.sizeinbytes < files * options.small_file_mb * 1000000) %}
        {% set small_files = files %}
    {% endif %}
    {% do return({
        'files': files,
        'bytes': detail.sizeinbytes,
        'small_files': small_files,
        'vectors': 'deletionVectors' in detail.tablefeatures | string
    }) %}
{% endmacro %}


{% macro databricks__ingest_compaction_steps(name, table, health, due, options) %}
    {% if health.format == 'iceberg' %}
        {% do return(dbt_ingest.iceberg_compaction_steps(table, health, due, options)) %}
    {% endif %}
    {% set options = dict(options, zorder_by=options.zorder_by or dbt_ingest.databricks_zorder(name, options.nodes)) %}
    {# Deleted rows are not counted here, and VACUUM keeps a file that still has others. #}
    {% set purge = health.vectors and (options.force or options.snapshot_retention) %}
    {% do return(dbt_ingest.delta_compaction_steps(table, health, purge, due.merge, options)) %}
{% endmacro %}


{# The columns of the model's `zorder`, which OPTIMIZE would undo without them. Clustering takes their place. #}
{% macro databricks_zorder(name, nodes) %}
    {% for node in nodes if dbt_ingest.dataset_name(node) == name %}
        {% if node.config.zorder and not (node.config.liquid_clustered_by or node.config.auto_liquid_cluster) %}
            {% do return(dbt_ingest.name_list(node.config.zorder)) %}
        {% endif %}
    {% endfor %}
    {% do return([]) %}
{% endmacro %}
