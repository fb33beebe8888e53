{# A trial is a run with --empty or --sample. It may only replace what an earlier trial built. #}
{% macro is_protected(facts) %}
    {% set state = facts.cursor.state %}
    {% if facts.existing is none %}
        {% do return(false) %}
    {% elif not state.provisional %}
        {% do return(true) %}
    {% endif %}
    {% do return(state.get('row_count') not in (none, dbt_ingest.count_rows(facts.existing))) %}
{% endmacro %}


{# The same, asked before the pre-hooks, which would write to the model from sources that are cut down. #}
{% macro is_protected_from_hooks(spec) %}
    {% do return(dbt_ingest.is_protected(dbt_ingest.new_facts({
        'existing': dbt_ingest.find_relation(spec.target),
        'cursor': dbt_ingest.open_ledger(spec.name, spec.target)
    }))) %}
{% endmacro %}


{# Ends a trial that leaves the model as it is. No hook runs, and nothing is recorded. #}
{% macro skip_load(spec) %}
    {% set existing = dbt_ingest.find_relation(spec.target) %}
    {% do dbt_ingest.drop_scratch(spec) %}
    {% do dbt_ingest.close_queue() %}
    {% do adapter.commit() %}
    {% do dbt_ingest.run_deferred_steps() %}
    {% do return(dbt_ingest.materialization_result(spec, existing, 'unchanged (--' ~ spec.trial ~ ')')) %}
{% endmacro %}


{#
    The next real run replaces all that a trial has built, and with it the side tables that a real load left, even
    those that the trial's own materialization does not read.
#}
{% macro refuse_trial_over_side_tables(spec) %}
    {% set suffixes = ['__events', '__tombstones', '__quarantine'] %}
    {% set sides = dbt_ingest.survey(dbt_ingest.own_relations(spec.target, suffixes), none).tables %}
    {% for suffix in suffixes if suffix in sides and dbt_ingest.has_rows(sides[suffix].relation) %}
        {% set problem -%}
            its table is gone, and a run with --{{ spec.trial }} would discard the rows of {{ sides[suffix].relation }}.
        {%- endset %}
        {% set fix = 'Run it once without --' ~ spec.trial ~ ', or drop that table too.' %}
        {% do dbt_ingest.guard(spec, 'trial_discards_history', problem, fix) %}
    {% endfor %}
{% endmacro %}
