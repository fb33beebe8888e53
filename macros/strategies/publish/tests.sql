{# Runs the model's data tests on the candidate, and stops the load if any of severity error fails. #}
{% macro test_candidate(plan) %}
    {% set name = plan.spec.name %}
    {% set node = graph.nodes[model.unique_id] %}
    {% set ancestors = dbt_ingest.ancestor_ids(node) %}
    {% set failed = [] %}
    {% for test in dbt_ingest.own_tests(node) %}
        {% set obstacle = dbt_ingest.candidate_test_obstacle(test, ancestors) %}
        {% if obstacle %}
            {% do log(name ~ ': the test ' ~ test.name ~ ' is left to dbt build, as ' ~ obstacle ~ '.', info=true) %}
        {% else %}
            {% set result = dbt_ingest.run_candidate_test(test, plan.candidate) %}
            {% set text = test.name ~ ' (' ~ dbt_ingest.counted(result.failures or 0, 'failure') ~ ')' %}
            {% if result.should_error and test.config.severity | lower == 'error' %}
                {% do failed.append(text) %}
            {% elif result.should_warn %}
                {% do dbt_ingest.warn(name, 'the new version draws a warning from the test ' ~ text ~ '.') %}
            {% endif %}
        {% endif %}
    {% endfor %}
    {% if failed %}
        {% set problem = 'the new version fails ' ~ failed | join(', ') ~ '.' %}
        {% do dbt_ingest.guard(plan.spec, 'fails_tests', problem, 'Mend the source or the test.') %}
    {% endif %}
{% endmacro %}


{# dbt's own verdict: `failures`, `should_warn` and `should_error`. #}
{% macro run_candidate_test(test, candidate) %}
    {% set rows = dbt_ingest.candidate_test_sql(test, candidate) %}
    {% set limits = test.config %}
    {% set sql = get_test_sql(rows, limits.fail_calc, limits.warn_if, limits.error_if, limits.limit) %}
    {% do return(dbt_ingest.fetch_row(sql)) %}
{% endmacro %}


{# Why a test cannot run before the publish, or none. Only an ancestor is sure to have been built by now. #}
{% macro candidate_test_obstacle(test, ancestors) %}
    {% if dbt_ingest.is_own_test(test, 'is_ready') or dbt_ingest.is_own_test(test, 'quarantine_below') %}
        {% do return('it reads what the publish records') %}
    {% endif %}
    {% for id in test.depends_on.nodes if id != model.unique_id %}
        {% set other = graph.nodes.get(id) or graph.sources.get(id) %}
        {% if not other %}
            {% do return('it refers to ' ~ id ~ ', which is not an ancestor') %}
        {% endif %}
        {% set reference = 'it refers to ' ~ dbt_ingest.dataset_name(other) %}
        {% if id not in ancestors %}
            {% do return(reference ~ ', which is not an ancestor') %}
        {% elif other.config.get('materialized') == 'ephemeral' %}
            {% do return(reference ~ ', which is ephemeral') %}
        {% elif dbt_ingest.is_indirect_input(id) and not dbt_ingest.find_relation(dbt_ingest.node_relation(other)) %}
            {% do return(reference ~ ', which is not built in this target') %}
        {% endif %}
    {% endfor %}
    {% do return(none) %}
{% endmacro %}


{# Whether a test's input is a node that the running model does not `ref` itself. #}
{% macro is_indirect_input(id) %}
    {% do return(id in graph.nodes and id not in model.depends_on.nodes) %}
{% endmacro %}
