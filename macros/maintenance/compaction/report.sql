{# A hook runs after every load, so its `quiet` lines go to the debug log alone. #}
{% macro report_compaction(name, text, quiet=false) %}
    {% do log(name ~ ': ' ~ text ~ '.', info=not quiet or flags.WHICH == 'run-operation') %}
{% endmacro %}


{% macro report_removal(job, name, what) %}
    {% if job.dry_run %}
        {% do dbt_ingest.report_compaction(name, 'would remove ' ~ what) %}
    {% else %}
        {% do dbt_ingest.report_compaction(name, 'removed ' ~ what) %}
    {% endif %}
{% endmacro %}


{# For example `500 files, 1.2 MB, 30 dead rows`, less what the engine cannot tell. #}
{% macro health_text(health) %}
    {% set parts = [] %}
    {% if health.files is not none %}
        {% do parts.append(dbt_ingest.counted(health.files, 'file')) %}
    {% endif %}
    {% if health.bytes is not none %}
        {% do parts.append(health.bytes | filesizeformat | replace('Byte', 'byte')) %}
    {% endif %}
    {% if health.dead_rows is not none %}
        {% do parts.append(dbt_ingest.counted(health.dead_rows, 'dead row')) %}
    {% endif %}
    {% if health.inlined_rows %}
        {% do parts.append(dbt_ingest.counted(health.inlined_rows, 'inlined row')) %}
    {% endif %}
    {% if health.note %}
        {% do parts.append(health.note) %}
    {% endif %}
    {% do return(parts | join(', ')) %}
{% endmacro %}
