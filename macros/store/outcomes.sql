{#
    What became of a model in a run, other than a load. Each is an entry with the status `marked`, no load and no
    readiness. Its mode is `skipped`, with the reason as its message, or `tested`, with a line for each failing test.
#}
{% macro record_outcomes(results) %}
    {% if dbt_ingest.is_trial_run() %}
        {% do return(none) %}
    {% endif %}
    {% set statuses = {} %}
    {% for result in results %}
        {% do statuses.update({result.node.unique_id: result.status | string}) %}
    {% endfor %}

    {% for id, status in statuses.items() if status == 'skipped' and id in graph.nodes %}
        {% if dbt_ingest.is_ingest_node(graph.nodes[id]) %}
            {% do dbt_ingest.append_outcome(graph.nodes[id], 'skipped', dbt_ingest.skip_reason(id, results)) %}
        {% endif %}
    {% endfor %}
    {% if flags.WHICH in ('build', 'test', 'retry') and var('ingest_record_tests', true) %}
        {% do dbt_ingest.record_test_outcomes(statuses) %}
    {% endif %}
{% endmacro %}


{% macro skip_reason(id, results) %}
    {% set lineage = dbt_ingest.ancestor_ids(graph.nodes[id]) + [id] %}
    {% set reasons = [] %}
    {% for result in results if result.status in ('error', 'fail') %}
        {% set failed = result.node %}
        {% if failed.unique_id in lineage %}
            {% do reasons.append(failed.name ~ ' failed') %}
        {% elif failed.unique_id.startswith(('test.', 'unit_test.')) %}
            {% if failed.depends_on.nodes | select('in', lineage) | list %}
                {% do reasons.append('the test ' ~ failed.name ~ ' failed') %}
            {% endif %}
        {% endif %}
    {% endfor %}
    {% do return(reasons | sort | first or 'the run stopped early') %}
{% endmacro %}


{# An entry is written only when the set of failing tests changes, so a green run writes none. #}
{% macro record_test_outcomes(statuses) %}
    {% set tested = dbt_ingest.tests_by_ingest_model(statuses) %}
    {% set by_ledger = {} %}
    {% for id, tests in tested.items() %}
        {% set relation = dbt_ingest.node_relation(graph.nodes[id]) %}
        {% set ledger = dbt_ingest.ledger_relation(relation) %}
        {% if ledger | string not in by_ledger %}
            {% do by_ledger.update({ledger | string: dbt_ingest.failing_tests_in(ledger)}) %}
        {% endif %}

        {% set before = by_ledger[ledger | string].get(relation.identifier | lower, []) %}
        {% set failing = before | reject('in', tests.passed) | list + tests.failed %}
        {% set failing = failing | unique | sort %}
        {% if failing != before %}
            {% do dbt_ingest.append_outcome(graph.nodes[id], 'tested', '\n'.join(failing)) %}
        {% endif %}
    {% endfor %}
{% endmacro %}


{# By the id of an ingest model, the names of its tests that `passed` and `failed` in this run. #}
{% macro tests_by_ingest_model(statuses) %}
    {% set verdicts = {'pass': 'passed', 'warn': 'passed', 'fail': 'failed', 'error': 'failed'} %}
    {% set tested = {} %}
    {% for id, status in statuses.items() if status in verdicts and id.startswith('test.') and id in graph.nodes %}
        {% set test = graph.nodes[id] %}
        {% for model_id in dbt_ingest.tested_ids(test) if model_id in graph.nodes %}
            {% if dbt_ingest.is_ingest_node(graph.nodes[model_id]) %}
                {% do tested.setdefault(model_id, {'passed': [], 'failed': []})[verdicts[status]].append(test.name) %}
            {% endif %}
        {% endfor %}
    {% endfor %}
    {% do return(tested) %}
{% endmacro %}


{# `status` judges volume and plain readiness by itself, so those tests would only say it twice. #}
{% macro tested_ids(test) %}
    {% if not test.get('test_metadata') %}
        {% do return(test.depends_on.nodes) %}
    {% endif %}
    {% set demands = dbt_ingest.only_keys(test.test_metadata.kwargs, ['max_age', 'through', 'partition']) %}
    {% if dbt_ingest.is_own_test(test, 'usual_volume') or (dbt_ingest.is_own_test(test, 'is_ready') and not demands) %}
        {% do return([]) %}
    {% endif %}
    {% do return([test.get('attached_node')]) %}
{% endmacro %}


{# By relation name, the names of the tests that were failing when they last ran. #}
{% macro failing_tests_in(ledger) %}
    {% if not dbt_ingest.find_relation(ledger) %}
        {% do return({}) %}
    {% endif %}
    {% set sql -%}
        select relation_name, message
        from (
            select
                relation_name, message, entry_id,
                max(entry_id) over (partition by relation_name) as last_entry
            from {{ ledger }}
            where mode = 'tested'
        ) as outcomes
        where entry_id = last_entry
    {%- endset %}
    {% set failing = {} %}
    {% for row in dbt_ingest.fetch_rows(sql) if row.message %}
        {% do failing.update({row.relation_name | string: (row.message | string).split('\n')}) %}
    {% endfor %}
    {% do return(failing) %}
{% endmacro %}


{% macro append_outcome(node, mode, message) %}
    {% set name = dbt_ingest.dataset_name(node) %}
    {% set relation = dbt_ingest.node_relation(node) %}
    {% if not dbt_ingest.find_relation(dbt_ingest.ledger_relation(relation)) %}
        {% do return(none) %}
    {% endif %}
    {% do dbt_ingest.lock_relation(relation) %}
    {% set cursor = dbt_ingest.new_cursor(name, relation, dbt_ingest.newest_entry(relation)) %}
    {% if cursor.format <= dbt_ingest.ledger_format() %}
        {% set entry = {'status': 'marked', 'mode': mode, 'message': message, 'finished_at': dbt_ingest.utc_now()} %}
        {% do dbt_ingest.append_entry(cursor, entry) %}
    {% endif %}
    {% do dbt_ingest.send_queue() %}
    {% do adapter.commit() %}
{% endmacro %}
