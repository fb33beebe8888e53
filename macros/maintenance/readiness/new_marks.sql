{# The mark as the arguments of mark_ready give it. #}
{% macro requested_mark(name, partition, through, row_count, ready) %}
    {% set mark = {
        'partition_key': none,
        'is_ready': ready,
        'complete_through': dbt_ingest.time_argument(name, 'through', through),
        'row_count': dbt_ingest.count_argument(name, 'row_count', row_count)
    } %}
    {% if partition is not none %}
        {% do mark.update({'partition_key': partition | string}) %}
    {% endif %}
    {% if ready %}
        {% do return(dict(mark, ready_at=dbt_ingest.utc_now())) %}
    {% endif %}
    {% do return(dict(mark, not_ready_reason='it was withdrawn with mark_ready')) %}
{% endmacro %}


{# The requested mark with what the caller left out, or none if there is nothing to record. #}
{% macro mark_to_record(node, requested, in_own_hook) %}
    {% if dbt_ingest.is_trial_run() %}
        {% do return(dbt_ingest.trial_mark(node, requested, in_own_hook)) %}
    {% elif node.resource_type == 'source' %}
        {% do return(requested) %}
    {% endif %}
    {% if requested.is_ready and not in_own_hook %}
        {% do dbt_ingest.require_markable(node) %}
    {% endif %}

    {% if not dbt_ingest.is_ingest_node(node) %}
        {% set mark = requested %}
    {% elif in_own_hook %}
        {% set mark = dbt_ingest.mark_within_load(node, requested) %}
    {% else %}
        {% set mark = dbt_ingest.mark_after_load(node, requested) %}
    {% endif %}

    {# Counting a view would run its whole query. #}
    {% set countable = dbt_ingest.says_all_is_ready(requested) and node.config.materialized != 'view' %}
    {% if mark and countable and mark.row_count is none %}
        {% do return(dict(mark, row_count=dbt_ingest.count_rows(dbt_ingest.node_relation(node)))) %}
    {% endif %}
    {% do return(mark) %}
{% endmacro %}


{% macro says_all_is_ready(mark) %}
    {% do return(mark.is_ready and mark.partition_key is none) %}
{% endmacro %}


{# --empty and --sample leave a table that is kept up to date as it was, and replace any other. #}
{% macro trial_mark(node, requested, in_own_hook) %}
    {% set kept = dbt_ingest.is_ingest_node(node) or node.config.get('materialized') in ('incremental', 'snapshot') %}
    {% if kept or not in_own_hook %}
        {% do return(none) %}
    {% endif %}
    {% set trial = 'sample' %}
    {% if flags.EMPTY %}
        {% set trial = 'empty' %}
    {% endif %}
    {% do return(dict(
        requested,
        partition_key=none,
        is_ready=false,
        ready_at=none,
        mode=trial,
        not_ready_reason='it was built with --' ~ trial
    )) %}
{% endmacro %}


{% macro require_markable(node) %}
    {% set problem = dbt_ingest.absence(node) %}
    {% if not problem and dbt_ingest.is_ingest_node(node) %}
        {% if dbt_ingest.stored_state(dbt_ingest.node_relation(node)).provisional %}
            {% set problem = 'it was built with --empty or --sample' %}
        {% endif %}
    {% endif %}
    {% if problem %}
        {% set message = 'it cannot be marked ready, as ' ~ problem ~ '. Run it first.' %}
        {% do dbt_ingest.fail(dbt_ingest.dataset_name(node), 'nothing_to_mark', message) %}
    {% endif %}
{% endmacro %}


{# In an ingest model's own post-hook. A mark names its load, by which a rollback finds it, even if it withdraws. #}
{% macro mark_within_load(node, requested) %}
    {% set mark = dict(requested, load_id=dbt_ingest.node_memory().get('load_id')) %}
    {% if not dbt_ingest.says_all_is_ready(mark) %}
        {% do return(mark) %}
    {% elif not mark.complete_through %}
        {# The load's own entry says as much. #}
        {% do return(none) %}
    {% elif dbt_ingest.waits_for_tests(node) %}
        {% do return(dict(mark, is_ready=false, not_ready_reason='its tests have not passed since its last load')) %}
    {% endif %}
    {% do return(mark) %}
{% endmacro %}


{# For an ingest model, from an operation or from the hook of another node. #}
{% macro mark_after_load(node, requested) %}
    {% set relation = dbt_ingest.node_relation(node) %}
    {% set mark = dict(requested, load_id=dbt_ingest.load_history(relation).committed.get('load_id')) %}
    {% if dbt_ingest.says_all_is_ready(mark) and not mark.complete_through %}
        {% do return(dict(mark, complete_through=dbt_ingest.loaded_through(relation))) %}
    {% endif %}
    {% do return(mark) %}
{% endmacro %}
