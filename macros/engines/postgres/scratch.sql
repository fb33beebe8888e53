{# Nothing gathers statistics on a temporary table, so that is done here. The verdicts are only read through. #}
{% macro postgres__ingest_create_scratch(spec, name, sql) %}
    {% set scratch = dbt_ingest.scratch_name(spec.target, name) %}
    {% set create -%}
        create temporary table {{ scratch }} on commit drop as
        {{ sql }}
    {%- endset %}
    {% set analyze -%}
        set local default_statistics_target = 10;
        analyze {{ scratch }};
        set local default_statistics_target to default
    {%- endset %}

    {% set step = name.removeprefix('early_') %}
    {% if step == 'verdicts' %}
        {% do dbt_ingest.run_sql(create) %}
    {% elif dbt_ingest.postgres_may_be_underestimated(step, sql) %}
        {% do dbt_ingest.run_sql(['set local enable_nestloop = off', create]) %}
        {% do dbt_ingest.run_sql(['set local enable_nestloop to default', analyze]) %}
    {% else %}
        {% do dbt_ingest.run_sql([create, analyze]) %}
    {% endif %}
    {% do return(scratch) %}
{% endmacro %}


{#
    The queries of an ordinary load are estimated well enough to choose between the index and a scan. The others could
    be taken for a few rows and get nested loops. The model's own SQL is always planned as the user would have it.
#}
{% macro postgres_may_be_underestimated(name, sql) %}
    {% if name in ('batch', 'whole_batch', 'events', 'logged', 'folded') %}
        {% do return(false) %}
    {% endif %}
    {% do return(' as model_rows' not in sql) %}
{% endmacro %}


{# They go with the commit. #}
{% macro postgres__ingest_drop_scratch(spec) %}{% endmacro %}
