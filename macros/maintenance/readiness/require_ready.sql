{# A pre-hook, or a line in a model. #}
{% macro require_ready(relation, max_age=none, through=none, partition=none) %}
    {% if not dbt_ingest.needs_ready_inputs() %}
        {% do return('') %}
    {% endif %}
    {% set node = dbt_ingest.require_dataset(relation, 'require_ready', 'relation') %}
    {% set verdict = dbt_ingest.readiness_verdict(node, max_age, through, partition, in_build=true) %}
    {% if verdict.problem %}
        {% set reader = 'require_ready' %}
        {% if model is defined and model %}
            {% set reader = dbt_ingest.dataset_name(model) %}
        {% endif %}
        {% set message = 'its input ' ~ dbt_ingest.not_ready_text(node, partition, verdict.problem) %}
        {% do dbt_ingest.fail(reader, 'input_not_ready', message) %}
    {% endif %}
    {% do return('') %}
{% endmacro %}


{# `compile`, unit tests, --empty and --sample need no ready input. #}
{% macro needs_ready_inputs() %}
    {% if not execute or flags.WHICH not in ('run', 'build', 'retry', 'snapshot', 'seed', 'run-operation') %}
        {% do return(false) %}
    {% elif model is defined and model and model.resource_type == 'unit_test' %}
        {% do return(false) %}
    {% endif %}
    {% do return(not dbt_ingest.is_trial_run()) %}
{% endmacro %}


{% macro check_ready(model=none, max_age=none, through=none, partition=none) %}
    {% set node = dbt_ingest.require_dataset(model, 'check_ready') %}
    {% set verdict = dbt_ingest.readiness_verdict(node, max_age, through, partition) %}
    {% if verdict.problem %}
        {% set message = dbt_ingest.not_ready_text(node, partition, verdict.problem) %}
        {% do dbt_ingest.fail('check_ready', 'not_ready', message) %}
    {% endif %}
    {% set line -%}
        {{ dbt_ingest.readiness_label(node, partition) }} is ready
        {%- if verdict.mark.complete_through %}, complete through {{ verdict.mark.complete_through }}{% endif %}.
    {%- endset %}
    {% do log(line, info=true) %}
{% endmacro %}
