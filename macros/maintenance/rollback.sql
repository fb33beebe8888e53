{% macro rollback(model=none) %}
    {% set node = dbt_ingest.find_ingest_node(model, 'rollback', ['full_load', 'replicate']) %}
    {% set name, relation = dbt_ingest.dataset_name(node), dbt_ingest.node_relation(node) %}
    {% do dbt_ingest.require_dialect(name) %}
    {% set started_at = dbt_ingest.utc_now() %}
    {% set cursor = dbt_ingest.open_ledger(name, relation) %}
    {% set view = dbt_ingest.find_relation(relation) %}

    {% set earlier = dbt_ingest.earlier_versions(relation, view, cursor.state) %}
    {% if not earlier or view and not view.is_view %}
        {% do dbt_ingest.fail(name, 'UNNAMED', 'there is no earlier version to roll back to. Run the model again once its'
            ~ ' source is mended, and raise keep_versions to keep more.') %}
    {% endif %}

    {% set version = earlier[0] %}
    {% set table = dbt_ingest.version_relation(relation, version.number) %}
    {% set force = dbt_ingest.command_line_var('ingest_force') %}
    {% do dbt_ingest.guard_rollback_policies(
        {'name': name, 'forced': force is true or name in dbt_ingest.name_list(force), 'overridden': []}, view, table) %}

    {% set entry = {
        'load_id': cursor.load_id + 1,
        'materialization': node.config.materialized,
        'mode': 'rollback',
        'started_at': started_at
    } %}
    {# Stopped after the view has moved, it would leave older data under the mark of the newer. #}
    {% if not dbt_ingest.engine().transactions %}
        {% do dbt_ingest.append_entry(cursor, dict(entry, status='started', is_ready=false,
            not_ready_reason='a rollback is under way or was cut short')) %}
    {% endif %}
    {% set state = dbt_ingest.restart_feed(relation,
        dict(cursor.state, versions=earlier, row_count=version.rows, complete_through=version.complete_through), entry.load_id) %}
    {% do dbt_ingest.publish_view(name, relation, view, 'select * from ' ~ table) %}
    {% do dbt_ingest.restore_docs(node, relation.incorporate(type='view')) %}
    {# The version left behind stays in `tables`, to be looked at until the next load drops it. #}
    {% do dbt_ingest.append_entry(cursor, dict(
        entry,
        status='committed',
        row_count=version.rows,
        finished_at=dbt_ingest.utc_now(),
        message='Back to the version of load ' ~ version.number ~ '.',
        **dbt_ingest.rollback_mark(node, version)
    ), state) %}
    {% do adapter.commit() %}
    {% do log(name ~ ': rolled back to ' ~ table.identifier
        ~ ' (' ~ dbt_ingest.counted(version.rows, 'row') ~ ').', info=true) %}
{% endmacro %}


{# The versions before the one that readers see, newest first. #}
{% macro earlier_versions(relation, view, state) %}
    {% set versions = state.get('versions', []) %}
    {# Without a transaction, a load may have moved the view and stopped before it listed its version. #}
    {% set unlisted = state.get('tables', []) | reject('in', versions | map(attribute='number') | list) | list %}
    {% set moved_on = unlisted and view and view.is_view and not state.get('provisional')
        and dbt_ingest.is_published(view, unlisted) %}
    {% set earlier = [] %}
    {% for version in versions[0 if moved_on else 1:]
        if dbt_ingest.find_relation(dbt_ingest.version_relation(relation, version.number)) %}
        {% do earlier.append(version) %}
    {% endfor %}
    {% do return(earlier) %}
{% endmacro %}


{# The earlier version is as ready, and as old, as it was when it was live. #}
{% macro rollback_mark(node, version) %}
    {% set mark = dbt_ingest.find_mark(dbt_ingest.node_relation(node), load_id=version.number) %}
    {% set gated = dbt_ingest.waits_for_tests(node) %}
    {% do return(dbt_ingest.carried_mark(mark) if mark else {
        'is_ready': not gated,
        'not_ready_reason': 'it was rolled back to a version that was never tested' if gated else none,
        'complete_through': version.complete_through,
        'ready_at': version.complete_through
    }) %}
{% endmacro %}
