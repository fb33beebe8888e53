{% test is_ready(model, max_age=none, through=none, partition=none) %}
    {%- set problem = none -%}
    {%- if execute and not dbt_ingest.is_trial_run() -%}
        {%- set node = dbt_ingest.tested_node() -%}
        {%- set verdict = dbt_ingest.readiness_verdict(node, max_age, through, partition, in_build=true) -%}
        {%- if verdict.problem -%}
            {%- set problem = dbt_ingest.not_ready_text(node, partition, verdict.problem) -%}
        {%- endif -%}
    {%- endif -%}
    {{ dbt_ingest.reported_problem_sql(problem) }}
{% endtest %}
