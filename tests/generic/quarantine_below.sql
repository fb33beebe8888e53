{% test quarantine_below(model, rows=none, ratio=none) %}
    {%- set problem = none -%}
    {%- if execute -%}
        {%- set problem = dbt_ingest.quarantine_problem(dbt_ingest.tested_node(), rows, ratio) -%}
    {%- endif -%}
    {{ dbt_ingest.reported_problem_sql(problem) }}
{% endtest %}
