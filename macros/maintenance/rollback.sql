{% macro rollback(model=none, to=none) %}
    {% set node = dbt_ingest.find_ingest_node(model, 'rollback', ['full_load', 'replicate']) %}
    {% set spec = dbt_ingest.operation_spec(node) %}
    {% do dbt_ingest.require_dialect(spec.name) %}
    {% set cursor = dbt_ingest.open_ledger(spec.name, spec.target) %}
    {% set view = dbt_ingest.find_relation(spec.target) %}

    {% set earlier = dbt_ingest.earlier_versions(spec.target, view, cursor.state) %}
    {% if to is not none %}
        {% set earlier = dbt_ingest.versions_from(spec.name, earlier, to) %}
    {% endif %}
    {% if not earlier %}
        {% set message -%}
            there is no earlier version to roll back to.
            Run the model again once its source is mended, and raise keep_versions to keep more.
        {%- endset %}
        {% do dbt_ingest.fail(spec.name, 'no_earlier_version', message) %}
    {% endif %}
    {% set table = dbt_ingest.version_relation(spec.target, earlier[0].number) %}
    {% do dbt_ingest.guard_rollback_policies(spec, view, table) %}
    {% do dbt_ingest.supersede_unfinished_load(spec, cursor, true) %}

    {% set started = dbt_ingest.rollback_started(cursor) %}
    {% set committed = dbt_ingest.rollback_committed(node, cursor, earlier) %}
    {% set sql = dbt_ingest.version_view_sql(table) %}
    {% set writes = {
        'feed': [dbt_ingest.write_step(dbt_ingest.restart_feed_for, spec.target, committed)],
        'table': [dbt_ingest.write_step(dbt_ingest.publish_view, spec.name, spec.target, view, sql)]
    } %}
    {% set finish = none %}
    {% if node.config.get('persist_docs') %}
        {% set finish = dbt_ingest.write_step(dbt_ingest.finish_rollback, node, spec.target) %}
    {% endif %}
    {% do dbt_ingest.commit_writes(spec, cursor, writes, committed, started, finish) %}
    {% do adapter.commit() %}

    {% set size = dbt_ingest.counted(earlier[0].rows, 'row') %}
    {% do log(spec.name ~ ': rolled back to ' ~ table.identifier ~ ' (' ~ size ~ ').', info=true) %}
{% endmacro %}


{# The versions before the one that readers see, newest first. A table has taken the place of them all. #}
{% macro earlier_versions(relation, view, state) %}
    {% if view and not view.is_view %}
        {% do return([]) %}
    {% endif %}
    {% set versions = state.get('versions', []) %}
    {% set numbers = versions | map(attribute='number') | list %}

    {# Without a transaction, a load may have moved the view and stopped before it listed its version. #}
    {% set unlisted = state.get('tables', []) | reject('in', numbers) | list %}
    {% set moved_on = view and not state.provisional and dbt_ingest.is_published(view, unlisted) %}
    {% if not moved_on %}
        {% set numbers = numbers[1:] %}
    {% endif %}
    {% do return(versions | selectattr('number', 'in', dbt_ingest.present_versions(relation, numbers)) | list) %}
{% endmacro %}


{# The version of the load `to`, and those before it. #}
{% macro versions_from(name, earlier, to) %}
    {% set numbers = earlier | map(attribute='number') | map('string') | list %}
    {% if earlier and to | string not in numbers %}
        {% set wanted = 'the load of an earlier version that is kept: ' ~ numbers | join(', ') %}
        {% do dbt_ingest.refuse_argument(name, 'to', to, wanted) %}
    {% endif %}
    {% do return(earlier | selectattr('number', 'le', to | int) | list) %}
{% endmacro %}


{#
    Stopped after the view has moved, a rollback would leave older data under the mark of the newer. The record has
    a state, as that is how a rival notices it.
#}
{% macro rollback_started(cursor) %}
    {% set entry = {
        'load_id': cursor.load_id + 1,
        'mode': 'rollback',
        'is_ready': false,
        'not_ready_reason': 'a rollback is under way or was cut short'
    } %}
    {% do return({'entry': entry, 'state': dict(cursor.state, row_count=none)}) %}
{% endmacro %}


{# The version left behind stays in `tables`, to be looked at until the next load drops it. #}
{% macro rollback_committed(node, cursor, earlier) %}
    {% set version = earlier[0] %}
    {% set entry = {
        'load_id': cursor.load_id + 1,
        'mode': 'rollback',
        'row_count': version.rows,
        'message': 'Back to the version of load ' ~ version.number ~ '.'
    } %}
    {% do entry.update(dbt_ingest.rollback_mark(node, version)) %}
    {% set state = dict(
        cursor.state,
        versions=earlier,
        row_count=version.rows,
        complete_through=version.complete_through
    ) %}
    {% do return({'entry': entry, 'state': state}) %}
{% endmacro %}


{# The earlier version is as ready, and as old, as it was when it was live. #}
{% macro rollback_mark(node, version) %}
    {% set mark = dbt_ingest.find_mark(dbt_ingest.node_relation(node), load_id=version.number) %}
    {% if mark %}
        {% do return(dbt_ingest.carried_mark(mark)) %}
    {% endif %}
    {% set times = {'complete_through': version.complete_through, 'ready_at': version.complete_through} %}
    {% if dbt_ingest.waits_for_tests(node) %}
        {% set reason = 'it was rolled back to a version that was never tested' %}
        {% do return(dict(times, is_ready=false, not_ready_reason=reason)) %}
    {% endif %}
    {% do return(dict(times, is_ready=true)) %}
{% endmacro %}


{# Restarts the model's change feed, if it has one, and notes that in the state of the `record`. #}
{% macro restart_feed_for(relation, record) %}
    {% do record.update({'state': dbt_ingest.restart_feed(relation, record.state, record.entry.load_id)}) %}
{% endmacro %}


{# dbt's macros read the view's columns, so the view must have moved by now. #}
{% macro finish_rollback(node, relation) %}
    {% do dbt_ingest.close_queue() %}
    {% do dbt_ingest.restore_docs(node, relation.incorporate(type='view')) %}
    {% do return(none) %}
{% endmacro %}
