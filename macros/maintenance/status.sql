{% macro status(model=none, format='table', problems=false, since=none) %}
    {% if format not in ('table', 'json') %}
        {% do dbt_ingest.fail('status', 'UNNAMED', 'format is "' ~ format ~ '". Set it to table or json.') %}
    {% endif %}
    {% set nodes = dbt_ingest.ingest_nodes() if model is none else [dbt_ingest.require_dataset(model, 'status')] %}
    {% set reports = dbt_ingest.statuses(nodes, since) | sort(attribute='dataset') %}
    {% set reports = reports | selectattr('problems') | list if problems else reports %}
    {% do print(tojson(reports) if format == 'json'
        else (dbt_ingest.problems_text if problems else dbt_ingest.status_text)(reports)) %}
{% endmacro %}


{# `dbt-ingest report` calls this too. #}
{% macro statuses(nodes, since) %}
    {% set seconds = dbt_ingest.duration_argument('status', 'since', since) %}
    {% set tests = graph.nodes.values() | selectattr('test_metadata')
        | selectattr('test_metadata.name', 'eq', 'usual_volume') | list %}
    {% set reports = [] %}
    {% for node in nodes %}
        {% do reports.append(dbt_ingest.node_status(node, tests, seconds)) %}
    {% endfor %}
    {% do return(reports) %}
{% endmacro %}


{% macro node_status(node, volume_tests=[], since=none) %}
    {% set relation = dbt_ingest.mark_home(node) %}
    {% set verdict = dbt_ingest.readiness_verdict(node) %}
    {% set mark = verdict.mark if verdict.mark and not verdict.absent else {} %}
    {% set state = {} if verdict.absent else dbt_ingest.stored_state(relation) %}
    {% set history = dbt_ingest.load_history(relation) %}
    {% set last, committed = history.last, history.committed %}
    {% set through = mark.get('complete_through') or dbt_ingest.parse_time(state.get('complete_through')) %}
    {% set report = {
        'dataset': dbt_ingest.dataset_name(node),
        'materialization': node.config.get('materialized', 'source'),
        'is_ready': not verdict.problem,
        'not_ready_reason': verdict.problem,
        'ready_at': none if verdict.problem else dbt_ingest.iso_time(mark.ready_at),
        'watermark': state.get('watermark'),
        'complete_through': dbt_ingest.iso_time(through),
        'lag_seconds': (dbt_ingest.utc_now() - through).total_seconds() | int if through else none,
        'max_lag_seconds': dbt_ingest.duration_seconds(dbt_ingest.node_setting(node, 'max_lag')),
        'row_count': none if verdict.absent else committed.get('row_count', mark.get('row_count')),
        'last_load_id': last.get('load_id'),
        'last_mode': last.get('mode'),
        'last_status': last.get('status'),
        'last_load_at': dbt_ingest.iso_time(last.get('finished_at') or last.get('started_at')),
        'last_success_at': dbt_ingest.iso_time(committed.get('finished_at')),
        'failures': history.failures,
        'last_error': history.failed.message if history.failures else none,
        'quarantine_size': dbt_ingest.quarantine_size(node) if dbt_ingest.is_ingest_node(node) else 0,
        'pending_rewind': state.get('rewind')
    } %}
    {% for count in ['read', 'applied', 'superseded', 'quarantined', 'inserted', 'updated', 'deleted'] %}
        {% do report.update({'rows_' ~ count: committed.get('rows_' ~ count)}) %}
    {% endfor %}
    {% do return(dict(report, problems=dbt_ingest.node_problems(node, report, committed, volume_tests, since))) %}
{% endmacro %}


{% macro iso_time(moment) %}
    {% do return(moment.isoformat() ~ 'Z' if moment else none) %}
{% endmacro %}


{% macro quarantine_size(node) %}
    {% set relation = dbt_ingest.side_relation(dbt_ingest.node_relation(node), '__quarantine') %}
    {% do return(dbt_ingest.count_rows(relation) if dbt_ingest.find_relation(relation) else 0) %}
{% endmacro %}


{# Reasons and errors are long, so they follow the table. #}
{% macro status_text(reports) %}
    {% set rows, notes = [], [] %}
    {% for it in reports %}
        {% do rows.append([
            it.dataset,
            'yes' if it.is_ready else 'no',
            it.row_count,
            it.watermark,
            none if it.lag_seconds is none else dbt_ingest.duration_text(it.lag_seconds),
            it.last_load_at and it.last_load_at[:19] | replace('T', ' '),
            it.last_status and (it.last_mode if it.last_status == 'committed' else it.last_status),
            it.rows_read,
            none if it.rows_read is none else '+%s ~%s -%s' % (it.rows_inserted, it.rows_updated, it.rows_deleted),
            it.failures,
            it.quarantine_size
        ]) %}
        {% if not it.is_ready %}
            {% do notes.append(it.dataset ~ ' is not ready: ' ~ it.not_ready_reason ~ '.') %}
        {% endif %}
        {% if it.last_error %}
            {% do notes.append(it.dataset ~ ' last failed with: ' ~ it.last_error.split() | join(' ')) %}
        {% endif %}
        {% for problem in it.problems if problem.kind not in ('failing', 'not ready') %}
            {% do notes.append(it.dataset ~ ' is ' ~ problem.kind ~ ': ' ~ problem.reason) %}
        {% endfor %}
        {% if it.pending_rewind %}
            {% do notes.append(it.dataset ~ ' will read again from ' ~ it.pending_rewind ~ '.') %}
        {% endif %}
    {% endfor %}
    {% do return(dbt_ingest.text_table([
        'model', 'ready', 'rows', 'watermark', 'lag', 'last load (UTC)', 'outcome', 'read', 'changes', 'failures',
        'quarantine'
    ], rows) ~ ('\n\n' ~ notes | join('\n') if notes else '')) %}
{% endmacro %}
