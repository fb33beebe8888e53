{% macro run_pre_hooks(spec) %}
    {% do dbt_ingest.run_outer_hooks(pre_hooks) %}
    {# Takes the lock, and refuses a newer format before a hook has written. #}
    {% do dbt_ingest.open_ledger(spec.name, spec.target) %}
    {% do run_hooks(pre_hooks, inside_transaction=true) %}
{% endmacro %}


{% macro run_post_hooks(spec, load_id) %}
    {# For mark_ready, as a hook has no other way to the load. #}
    {% do dbt_ingest.node_memory().update({'load_id': load_id}) %}
    {% do run_hooks(post_hooks, inside_transaction=true) %}
    {# A hook may have committed. #}
    {% do dbt_ingest.lock_relation(spec.target) %}
{% endmacro %}


{# After the commit: the post-hooks with `transaction: false`, and the steps that were put off. #}
{% macro run_late_hooks(spec) %}
    {% set has_outer_hooks = dbt_ingest.outer_hooks(post_hooks) | length > 0 %}
    {% if has_outer_hooks %}
        {% do dbt_ingest.run_outer_hooks(post_hooks) %}
    {% endif %}
    {% do dbt_ingest.run_deferred_steps() %}
    {% if has_outer_hooks and not spec.trial %}
        {% do dbt_ingest.close_side_tables(spec.name, spec.target) %}
        {% do dbt_ingest.end_transaction() %}
    {% endif %}
{% endmacro %}


{% macro outer_hooks(hooks) %}
    {% do return(hooks | rejectattr('transaction') | list) %}
{% endmacro %}


{# Before such hooks dbt sends `commit`, which an engine without transactions refuses or warns of. #}
{% macro run_outer_hooks(hooks) %}
    {% if dbt_ingest.engine().transactions %}
        {% do run_hooks(hooks, inside_transaction=false) %}
    {% else %}
        {% for hook in dbt_ingest.outer_hooks(hooks) %}
            {% do run_hooks([{'sql': hook.sql, 'transaction': true}]) %}
        {% endfor %}
    {% endif %}
{% endmacro %}


{# Lets a hook put off work that cannot share the load's transaction, until the load is committed. #}
{% macro after_load(step) %}
    {% do dbt_ingest.node_memory().setdefault('deferred steps', []).append(step) %}
{% endmacro %}


{% macro run_deferred_steps() %}
    {% for step in dbt_ingest.node_memory().pop('deferred steps', []) %}
        {% do dbt_ingest.run_step(step) %}
    {% endfor %}
{% endmacro %}
