{# `order` names the columns by which a rewrite sorts. With `quiet`, a healthy table gets no line. #}
{% macro compact_table(job, name, table, order, quiet=false) %}
    {% set compactor = dbt_ingest.compactor(table) %}
    {% if compactor.automatic %}
        {% if not quiet %}
            {% set text -%}
                {{ compactor.name }} compacts its tables by itself, so only dbt_ingest's own records are pruned
            {%- endset %}
            {% do dbt_ingest.report_compaction(name, text, quiet=true) %}
        {% endif %}
        {% do return(none) %}
    {% endif %}

    {% set health = dbt_ingest.table_health(name, table, job) %}
    {% set due = dbt_ingest.work_due(job, health) %}
    {% set steps = dbt_ingest.compaction_steps(name, table, health, due, dict(job, order=order)) %}
    {% do adapter.commit() %}
    {% set work = steps | selectattr('label') | map(attribute='label') | join(', ') %}
    {% set before = dbt_ingest.health_text(health) %}
    {% if steps and job.dry_run %}
        {% do dbt_ingest.report_compaction(name, 'would ' ~ work ~ ' (' ~ before ~ ')') %}
    {% elif steps %}
        {% do dbt_ingest.run_compaction_steps(steps) %}
        {% set after = dbt_ingest.health_text(dbt_ingest.table_health(name, table, job)) %}
        {% do adapter.commit() %}
        {% do dbt_ingest.report_compaction(name, before ~ ' -> ' ~ after ~ ' (' ~ work ~ ')') %}
    {% elif not quiet %}
        {% do dbt_ingest.report_compaction(name, 'nothing to do (' ~ before ~ ')', quiet=true) %}
    {% endif %}
{% endmacro %}


{# Which thresholds the table is over. Rows count only in numbers, so that a tiny table is left alone. #}
{% macro work_due(job, health) %}
    {% if job.force %}
        {% do return({
            'merge': health.small_files > 0,
            'purge': true,
            'analyze': true,
            'flush': health.inlined_rows > 0
        }) %}
    {% endif %}
    {% set dead_rows = health.dead_rows or 0 %}
    {% set tolerated = job.max_dead_ratio * (health.rows + dead_rows) %}
    {% do return({
        'merge': health.small_files >= job.min_files,
        'purge': dead_rows >= job.min_rows and dead_rows > tolerated,
        'analyze': health.changed_rows >= job.min_rows and health.changed_rows > tolerated,
        'flush': health.inlined_rows >= job.min_rows
    }) %}
{% endmacro %}


{# These change no row, and an engine may refuse them in a transaction that does, as `commit_writes` would. #}
{% macro run_compaction_steps(steps) %}
    {% for step in steps %}
        {% if step.outside_transaction %}
            {% for statement in step.statements %}
                {% do adapter.execute(statement, auto_begin=false) %}
            {% endfor %}
        {% else %}
            {% do dbt_ingest.run_together(step.statements) %}
            {% do adapter.commit() %}
        {% endif %}
    {% endfor %}
{% endmacro %}


{% macro expire_history(job, tables) %}
    {% set places = {} %}
    {% for table in tables %}
        {% set kind = dbt_ingest.compactor(table).snapshots %}
        {% if kind == 'catalog' and table.database not in places %}
            {% do places.update({table.database: {'name': table.database, 'table': table}}) %}
        {% elif kind and kind != 'catalog' %}
            {% do places.update({table | string: {'name': table.identifier, 'table': table}}) %}
        {% endif %}
    {% endfor %}

    {% set seconds = dbt_ingest.duration_seconds(job.snapshot_retention) %}
    {% for place in places.values() %}
        {% if not job.dry_run %}
            {% do dbt_ingest.run_compaction_steps(dbt_ingest.expiry_steps(place.table, seconds)) %}
        {% endif %}
        {% set what = 'any snapshots and unused files older than ' ~ job.snapshot_retention %}
        {% do dbt_ingest.report_removal(job, place.name, what) %}
    {% endfor %}
    {% if not places %}
        {% do dbt_ingest.report_compaction('compact', 'there are no snapshots to expire', quiet=true) %}
    {% endif %}
{% endmacro %}
