{% macro run_pre_hooks(spec) %}
    {% do dbt_ingest.run_outer_hooks(pre_hooks) %}
    {% do dbt_ingest.open_ledger(spec.name, spec.target) %}
    {% do run_hooks(pre_hooks, inside_transaction=true) %}
{% endmacro %}


{% macro run_post_hooks(spec, load_id) %}
    {# For mark_ready, as a hook cannot reach the load. #}
    {% do model.update(ingest_load_id=load_id) %}
    {% do run_hooks(post_hooks, inside_transaction=true) %}
    {# A hook may have committed. #}
    {% do dbt_ingest.lock_relation(spec.target) %}
{% endmacro %}


{#
    Lets a hook put off work that cannot share the load's transaction: `step(argument)` is called once
    the load is committed. A hook cannot reach the load, so the queue is kept on dbt's `model`.
#}
{% macro after_load(step, argument) %}
    {% do model.setdefault('ingest_deferred', []).append((step, argument)) %}
{% endmacro %}


{# Before hooks with `transaction: false` dbt sends `commit`, which an engine without transactions refuses or warns of. #}
{% macro run_outer_hooks(hooks) %}
    {% do return(run_hooks(hooks, inside_transaction=false)) if dbt_ingest.engine().transactions %}
    {% for hook in hooks if not hook.transaction %}
        {% do run_hooks([dict(hook, transaction=true)]) %}
    {% endfor %}
{% endmacro %}


{% macro run_late_hooks() %}
    {% do dbt_ingest.run_outer_hooks(post_hooks) %}
    {% do dbt_ingest.run_deferred_steps() %}
{% endmacro %}


{% macro run_deferred_steps() %}
    {% for step, argument in model.pop('ingest_deferred', []) %}
        {% do step(argument) %}
    {% endfor %}
{% endmacro %}
