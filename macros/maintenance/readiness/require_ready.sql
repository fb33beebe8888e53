{# A pre-hook, or a line in a model. `compile`, unit tests, --empty and --sample need no ready input. #}
{% macro require_ready(relation, max_age=none, through=none, partition=none) %}
    {% if execute and flags.WHICH in ('run', 'build', 'retry', 'snapshot', 'seed', 'run-operation')
        and model.resource_type != 'unit_test' and not dbt_ingest.is_trial_run() %}
        {% set node = dbt_ingest.require_dataset(relation, 'require_ready', 'relation') %}
        {% set verdict = dbt_ingest.readiness_verdict(node, max_age, through, partition, in_build=true) %}
        {% if verdict.problem %}
            {% do dbt_ingest.fail(dbt_ingest.dataset_name(model), 'UNNAMED',
                'its input ' ~ dbt_ingest.not_ready_text(node, partition, verdict.problem)) %}
        {% endif %}
    {% endif %}
    {% do return('') %}
{% endmacro %}


{% macro check_ready(model=none, max_age=none, through=none, partition=none) %}
    {% set node = dbt_ingest.require_dataset(model, 'check_ready') %}
    {% set verdict = dbt_ingest.readiness_verdict(node, max_age, through, partition) %}
    {% if verdict.problem %}
        {% do exceptions.raise_compiler_error(dbt_ingest.not_ready_text(node, partition, verdict.problem)) %}
    {% endif %}
    {% set through = verdict.mark.complete_through %}
    {% do log(dbt_ingest.readiness_label(node, partition) ~ ' is ready'
        ~ (', complete through ' ~ through if through else '') ~ '.', info=true) %}
{% endmacro %}
