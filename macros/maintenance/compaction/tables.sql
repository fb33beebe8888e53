{# `order` names the columns by which a rewrite sorts. With `quiet`, a healthy table gets no line. #}
{% macro compact_table(job, name, table, order, quiet=false) %}
    {% set compactor = dbt_ingest.compactor(table) %}
    {% if compactor.automatic %}
        {% do return(quiet or dbt_ingest.report_compaction(name,
            "%s compacts its tables by itself, so only dbt_ingest's own records are pruned" % compactor.name, quiet=true)) %}
    {% endif %}
    {% set before = dbt_ingest.table_health(name, table, job) %}
    {% set due = dbt_ingest.work_due(job, before) %}
    {% set steps = dbt_ingest.compaction_steps(name, table, before, due, dict(job, order=order)) %}
    {% do adapter.commit() %}
    {% set work = steps | map(attribute='label') | select | join(', ') %}
    {% set found = dbt_ingest.health_text(before) %}
    {% if not steps %}
        {% if not quiet %}
            {% do dbt_ingest.report_compaction(name, 'nothing to do (' ~ found ~ ')', quiet=true) %}
        {% endif %}
    {% elif job.dry_run %}
        {% do dbt_ingest.report_compaction(name, 'would ' ~ work ~ ' (' ~ found ~ ')') %}
    {% else %}
        {% do dbt_ingest.run_steps(table, steps) %}
        {% set after = dbt_ingest.table_health(name, table, job) %}
        {% do adapter.commit() %}
        {% do dbt_ingest.report_compaction(name, found ~ ' -> ' ~ dbt_ingest.health_text(after) ~ ' (' ~ work ~ ')') %}
    {% endif %}
{% endmacro %}


{# Which thresholds the table is over. Rows count only in numbers, so that a tiny table is left alone. #}
{% macro work_due(job, health) %}
    {% set due = {'merge': health.small_files >= (1 if job.force else job.min_files)} %}
    {% for work, count in [('purge', health.dead_rows or 0), ('analyze', health.changed_rows)] %}
        {% set over = count >= job.min_rows and count > job.max_dead_ratio * (health.rows + (health.dead_rows or 0)) %}
        {% do due.update({work: job.force or over}) %}
    {% endfor %}
    {% do due.update(flush=health.inlined_rows >= (1 if job.force else job.min_rows)) %}
    {% do return(due) %}
{% endmacro %}


{% macro run_steps(table, steps) %}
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
    {% set seconds = dbt_ingest.duration_seconds(job.snapshot_retention) %}
    {% set done = [] %}
    {% for table in tables %}
        {% set kind = dbt_ingest.compactor(table).snapshots %}
        {% set name = table.database if kind == 'catalog' else table.identifier %}
        {% set place = name if kind == 'catalog' else table | string %}
        {% if kind and place not in done %}
            {% do done.append(place) %}
            {% if not job.dry_run %}
                {% do dbt_ingest.run_steps(table, dbt_ingest.expiry_steps(table, seconds)) %}
            {% endif %}
            {% do dbt_ingest.report_removal(job, name,
                'any snapshots and unused files older than ' ~ job.snapshot_retention) %}
        {% endif %}
    {% endfor %}
    {% if not done %}
        {% do dbt_ingest.report_compaction('compact', 'there are no snapshots to expire', quiet=true) %}
    {% endif %}
{% endmacro %}
