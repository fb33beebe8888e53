{# The result of a generic test that was decided in Jinja: one row if there is a problem. #}
{% macro problem_sql(problem) -%}
    select problem
    from (select {{ dbt_ingest.typed_literal(problem, dbt_ingest.engine().text_type) }} as problem) as verdict
    where problem is not null
{%- endmacro %}


{# dbt shows only the number of failing rows, so the reason is logged too. #}
{% macro reported_problem_sql(problem) %}
    {% if problem and flags.WHICH in ('test', 'build', 'retry') %}
        {% do log(problem, info=true) %}
    {% endif %}
    {% do return(dbt_ingest.problem_sql(problem)) %}
{% endmacro %}
