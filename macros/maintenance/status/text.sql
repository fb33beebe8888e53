{# Reasons and errors are long, so they follow the table. #}
{% macro status_text(reports) %}
    {% set headings = [
        'model', 'ready', 'rows', 'watermark', 'lag', 'last load (UTC)', 'outcome', 'read', 'changes', 'failures',
        'quarantine'
    ] %}
    {% set rows = [] %}
    {% set notes = [] %}
    {% for report in reports %}
        {% do rows.append(dbt_ingest.status_row(report)) %}
        {% do notes.extend(dbt_ingest.status_notes(report)) %}
    {% endfor %}
    {% set table = dbt_ingest.text_table(headings, rows) %}
    {% if notes %}
        {% do return(table ~ '\n\n' ~ notes | join('\n')) %}
    {% endif %}
    {% do return(table) %}
{% endmacro %}


{% macro status_row(report) %}
    {% set cells = {'ready': 'no', 'lag': none, 'time': none, 'outcome': report.last_status, 'counts': none} %}
    {% if report.is_ready %}
        {% do cells.update({'ready': 'yes'}) %}
    {% endif %}
    {% if report.lag_seconds is not none %}
        {% do cells.update({'lag': dbt_ingest.duration_text(report.lag_seconds)}) %}
    {% endif %}
    {% if report.last_load_at %}
        {% do cells.update({'time': report.last_load_at[:19] | replace('T', ' ')}) %}
    {% endif %}
    {% if report.last_status == 'committed' %}
        {% do cells.update({'outcome': report.last_mode}) %}
    {% endif %}
    {% if report.rows_read is not none %}
        {% set counts = '+' ~ report.rows_inserted ~ ' ~' ~ report.rows_updated ~ ' -' ~ report.rows_deleted %}
        {% do cells.update({'counts': counts}) %}
    {% endif %}
    {% do return([
        report.dataset, cells.ready, report.row_count, report.watermark, cells.lag, cells.time, cells.outcome,
        report.rows_read, cells.counts, report.failures, report.quarantine_size
    ]) %}
{% endmacro %}


{% macro status_notes(report) %}
    {% set name = report.dataset %}
    {% set notes = [] %}
    {% if not report.is_ready %}
        {% do notes.append(name ~ ' is not ready: ' ~ report.not_ready_reason ~ '.') %}
    {% endif %}
    {% if report.last_error %}
        {% do notes.append(name ~ ' last failed with: ' ~ report.last_error.split() | join(' ')) %}
    {% endif %}
    {% for problem in report.problems if problem.kind not in ('failing', 'not ready') %}
        {% do notes.append(name ~ ' is ' ~ problem.kind ~ ': ' ~ problem.reason) %}
    {% endfor %}
    {% if report.has_older_code %}
        {% do notes.append(name ~ ' has rows that older code wrote.') %}
    {% endif %}
    {% if report.pending_rewind %}
        {% do notes.append(name ~ ' will read again from ' ~ report.pending_rewind ~ '.') %}
    {% endif %}
    {% do return(notes) %}
{% endmacro %}


{% macro problems_text(reports) %}
    {% if not reports %}
        {% do return('No problems.') %}
    {% endif %}
    {% set lines = [] %}
    {% for report in reports %}
        {% for problem in report.problems %}
            {% do lines.append(report.dataset ~ ' is ' ~ problem.kind ~ ': ' ~ problem.reason) %}
            {% if problem.kind == 'failing' and report.last_error %}
                {% do lines.append('    ' ~ report.last_error.split() | join(' ')) %}
            {% endif %}
            {% for remedy in [problem] + problem.alternatives %}
                {% do lines.extend(['    ' ~ remedy.next_step, '    $ ' ~ remedy.command]) %}
            {% endfor %}
            {% do lines.append('') %}
        {% endfor %}
    {% endfor %}
    {% do lines.append(dbt_ingest.counted(reports | length, 'model') ~ ' with problems.') %}
    {% do return(lines | join('\n')) %}
{% endmacro %}
