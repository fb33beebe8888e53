{% test usual_volume(model) %}
    {%- set problem = none -%}
    {%- if execute and not dbt_ingest.is_trial_run() -%}
        {%- set problem = dbt_ingest.tested_volume_problem(model, kwargs) -%}
    {%- endif -%}
    {{ dbt_ingest.reported_problem_sql(problem) }}
{% endtest %}
