{% macro compact(
    model=none, where=none, zorder_by=none, dry_run=false, force=false,
    min_files=10, small_file_mb=32, min_rows=1000, max_dead_ratio=0.2,
    ledger_retention='90 days', snapshot_retention=none, feed_retention='7 days'
) %}
    {% set options = dbt_ingest.compaction_options({
        'model': model,
        'where': where,
        'zorder_by': zorder_by,
        'dry_run': dry_run,
        'force': force,
        'min_files': min_files,
        'small_file_mb': small_file_mb,
        'min_rows': min_rows,
        'max_dead_ratio': max_dead_ratio,
        'ledger_retention': ledger_retention,
        'snapshot_retention': snapshot_retention,
        'feed_retention': feed_retention
    }) %}
    {# `dbt compile` and `dbt test` render hooks too, and a trial run changes nothing. #}
    {% if execute and flags.WHICH in ('run-operation', 'run', 'build', 'retry') and not dbt_ingest.is_trial_run() %}
        {% set job = dbt_ingest.compaction_job(options) %}
        {% if job.in_load %}
            {% do dbt_ingest.after_load(dbt_ingest.write_step(dbt_ingest.run_compaction, job)) %}
        {% else %}
            {% do dbt_ingest.run_compaction(job) %}
        {% endif %}
    {% endif %}
    {% do return('') %}
{% endmacro %}
