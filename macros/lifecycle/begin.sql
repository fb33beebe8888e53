{#
    Opens a load: the dict that every later step reads and adds to. `prior` is the state that the
    last load left, and `state` the one that this load will leave.
#}
{% macro begin_load(relation, settings) %}
    {% set name = dbt_ingest.dataset_name(model) %}
    {% do dbt_ingest.require_dialect(name) %}
    {% set load = dict(
        dbt_ingest.read_requests(),
        name=name,
        target=relation.incorporate(type='table'),
        settings=settings,
        started_at=dbt_ingest.utc_now(),
        scratch=[],
        statements=[],
        overridden=[],
        notes=[],
        entry={}
    ) %}
    {% do dbt_ingest.check_engine_config(load) %}

    {% do run_hooks(pre_hooks, inside_transaction=false) %}
    {% do dbt_ingest.open_ledger(name, relation) if pre_hooks %}
    {% do run_hooks(pre_hooks, inside_transaction=true) %}
    {# Again after the hooks, as one may have committed and so given up the lock. #}
    {% set cursor = dbt_ingest.open_ledger(name, relation) %}
    {% if config.get('sql_header') %}
        {% do dbt_ingest.run_sql(config.get('sql_header')) %}
    {% endif %}

    {% do load.update(
        cursor=cursor,
        id=cursor.load_id + 1,
        prior=cursor.state,
        state={
            'materialization': config.get('materialized'),
            'provisional': load.trial is not none,
            'code_version': dbt_ingest.code_version(graph.nodes[model.unique_id])
        },
        existing=dbt_ingest.find_relation(relation)
    ) %}
    {% do return(load) %}
{% endmacro %}


{# Stops the load, unless ingest_force names the model; then the ledger records the override. #}
{% macro guard(load, problem, fix) %}
    {% if not load.forced %}
        {% do dbt_ingest.fail(load.name, problem ~ ' Nothing was changed. ' ~ fix
            ~ " To go ahead this once, add --vars '{ingest_force: [" ~ load.name ~ "]}'.") %}
    {% endif %}
    {% do load.overridden.append(problem) %}
    {% do log(load.name ~ ': ' ~ problem ~ ' Going ahead, as ingest_force is set.', info=true) %}
{% endmacro %}


{#
    Call after the last check and before the first write. Without a transaction the load may stop
    after any statement, so it first records `safe_state`: a state that is right at all such points.
#}
{% macro begin_writes(load, safe_state) %}
    {% do dbt_ingest.ensure_ledger(load.target) if not load.cursor.entry_id %}
    {% if not dbt_ingest.engine().transactions %}
        {% set entry = dict(dbt_ingest.load_entry(load, 'started'), **dbt_ingest.starting_mark(load)) %}
        {% do dbt_ingest.append_entry(load.cursor, entry, dict(safe_state, quarantine_empty=false)) %}
        {% do dbt_ingest.assert_sole_writer(load.cursor) %}
    {% endif %}
{% endmacro %}


{% macro load_entry(load, status) %}
    {% do return(dict(
        load.entry,
        load_id=load.id,
        materialization=config.get('materialized'),
        mode=load.trial or load.mode,
        status=status,
        started_at=load.started_at,
        code_version=load.state.code_version,
        forced=load.forced,
        message=(load.notes + load.overridden) | join(' ') or none
    )) %}
{% endmacro %}
