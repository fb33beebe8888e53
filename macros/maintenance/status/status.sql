{% macro status(model=none, format='table', problems=false, since=none) %}
    {% if format not in ('table', 'json') %}
        {% do dbt_ingest.fail('status', 'bad_argument', 'format is "' ~ format ~ '". Set it to table or json.') %}
    {% endif %}
    {% if model is none %}
        {% set nodes = dbt_ingest.ingest_nodes() %}
    {% else %}
        {% set nodes = [dbt_ingest.require_dataset(model, 'status')] %}
    {% endif %}
    {% set reports = dbt_ingest.statuses(nodes, since) | sort(attribute='dataset') | list %}
    {% if problems %}
        {% set reports = reports | selectattr('problems') | list %}
    {% endif %}

    {% if format == 'json' %}
        {% do print(tojson(reports)) %}
    {% elif model is none and dbt_ingest.has_loaded_nothing(reports, nodes) %}
        {% do print('Nothing has been loaded yet.\n    $ ' ~ dbt_ingest.dbt_command(['build'])) %}
    {% elif problems %}
        {% do print(dbt_ingest.problems_text(reports)) %}
    {% else %}
        {% do print(dbt_ingest.status_text(reports)) %}
    {% endif %}
{% endmacro %}


{# Whether no run has touched any of the project's models, so that one line says it all. #}
{% macro has_loaded_nothing(reports, nodes) %}
    {% set kinds = dbt_ingest.flattened(reports | map(attribute='problems') | list) | map(attribute='kind') | list %}
    {% set loaded = reports | selectattr('last_load_id') | list %}
    {% do return(nodes and not loaded and kinds == ['not ready'] * nodes | length) %}
{% endmacro %}


{# A report on each node, with its `problems`. `dbt-ingest report` calls this too. #}
{% macro statuses(nodes, since) %}
    {% set seconds = dbt_ingest.duration_argument('status', 'since', '1 day' if since is none else since) %}
    {% set volume_tests = dbt_ingest.volume_tests_by_node() %}
    {% set reports = [] %}
    {% for node in nodes %}
        {% set relation = dbt_ingest.mark_home(node) %}
        {% set verdict = dbt_ingest.readiness_verdict(node) %}
        {% set state = {} if verdict.absent else dbt_ingest.stored_state(relation) %}
        {% set history = dbt_ingest.load_history(relation) %}
        {% set new_since = dbt_ingest.start_of_news(history.committed, seconds) %}

        {% set report = dbt_ingest.dataset_report(node, verdict, state) %}
        {% do report.update(dbt_ingest.loads_report(history)) %}
        {% do report.update({'new_since': dbt_ingest.iso_time(new_since)}) %}
        {% if history.committed and not verdict.absent %}
            {% do report.update({'row_count': history.committed.row_count}) %}
        {% endif %}
        {% set seen = {
            'history': history,
            'state': state,
            'since': new_since,
            'volume_tests': volume_tests.get(node.unique_id, [])
        } %}
        {% do reports.append(dict(report, problems=dbt_ingest.node_problems(node, report, seen))) %}
    {% endfor %}
    {% do return(reports) %}
{% endmacro %}


{# What the last load met is new at any age. #}
{% macro start_of_news(committed, seconds) %}
    {% set start = dbt_ingest.utc_now() - modules.datetime.timedelta(seconds=seconds) %}
    {% if committed.get('started_at') and committed.started_at < start %}
        {% do return(committed.started_at) %}
    {% endif %}
    {% do return(start) %}
{% endmacro %}


{# By the id of a node, the arguments of each of its usual_volume tests. #}
{% macro volume_tests_by_node() %}
    {% set arguments = {} %}
    {% for test in graph.nodes.values() if test.get('test_metadata') and test.get('attached_node') %}
        {% if test.test_metadata.name == 'usual_volume' %}
            {% set earlier = arguments.get(test.attached_node, []) %}
            {% do arguments.update({test.attached_node: earlier + [test.test_metadata.kwargs]}) %}
        {% endif %}
    {% endfor %}
    {% do return(arguments) %}
{% endmacro %}


{# What the dataset holds now. Its mark and its state say nothing of data that is `absent`. #}
{% macro dataset_report(node, verdict, state) %}
    {% set report = {
        'dataset': dbt_ingest.dataset_name(node),
        'materialization': node.config.get('materialized') or 'source',
        'is_ready': not verdict.problem,
        'not_ready_reason': verdict.problem,
        'ready_at': none,
        'watermark': none,
        'complete_through': none,
        'lag_seconds': none,
        'max_lag_seconds': dbt_ingest.duration_seconds(dbt_ingest.node_setting(node, 'max_lag')),
        'row_count': none,
        'quarantine_size': dbt_ingest.quarantine_size(node),
        'pending_rewind': none,
        'has_older_code': false
    } %}
    {% if verdict.absent %}
        {% do return(report) %}
    {% endif %}

    {% set relation = dbt_ingest.mark_home(node) %}
    {% set mark = verdict.mark or {} %}
    {% do report.update({
        'watermark': state.get('watermark'),
        'row_count': mark.get('row_count'),
        'pending_rewind': state.get('rewind'),
        'has_older_code': state.get('kept') is mapping or state.get('logic') == dbt_ingest.mixed_logic()
    }) %}
    {% if report.is_ready %}
        {% do report.update({'ready_at': dbt_ingest.iso_time(mark.ready_at)}) %}
    {% endif %}
    {% set through = mark.get('complete_through') or dbt_ingest.loaded_through(relation) %}
    {% if through %}
        {% do report.update({
            'complete_through': dbt_ingest.iso_time(through),
            'lag_seconds': dbt_ingest.seconds_since(through) | int
        }) %}
    {% endif %}
    {% do return(report) %}
{% endmacro %}


{# How its loads went. The counts are those of the last one that succeeded. #}
{% macro loads_report(history) %}
    {% set last = history['last'] %}
    {% set report = {
        'last_load_id': last.get('load_id'),
        'last_mode': last.get('mode'),
        'last_status': last.get('status'),
        'last_load_at': dbt_ingest.iso_time(last.get('finished_at') or last.get('started_at')),
        'last_success_at': dbt_ingest.iso_time(history.committed.get('finished_at')),
        'failures': history.failures,
        'last_error': none
    } %}
    {% if history.failures %}
        {% do report.update({'last_error': history.failed.message}) %}
    {% endif %}
    {% for count in ['read', 'applied', 'superseded', 'quarantined', 'inserted', 'updated', 'deleted'] %}
        {% do report.update({'rows_' ~ count: history.committed.get('rows_' ~ count)}) %}
    {% endfor %}
    {% do return(report) %}
{% endmacro %}


{% macro iso_time(moment) %}
    {% if not moment %}
        {% do return(none) %}
    {% endif %}
    {% do return(moment.isoformat() ~ 'Z') %}
{% endmacro %}
