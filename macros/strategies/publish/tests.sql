{# Runs the model's data tests on the candidate, and stops the load if any of severity error fails. #}
{% macro test_candidate(plan) %}
    {% set node = graph.nodes[model.unique_id] %}
    {% set ancestors = dbt_ingest.ancestor_ids(node) %}
    {% set failed = [] %}
    {% for test in dbt_ingest.own_tests(node) %}
        {% set obstacle = dbt_ingest.candidate_test_obstacle(test, ancestors) %}
        {% if obstacle %}
            {% do log(plan.spec.name ~ ': the test ' ~ test.name ~ ' is left to dbt build, as ' ~ obstacle ~ '.',
                info=true) %}
        {% else %}
            {% set settings = test.config %}
            {% set found = dbt_ingest.fetch_row(get_test_sql(
                dbt_ingest.candidate_test_sql(test, plan.candidate),
                settings.fail_calc, settings.warn_if, settings.error_if, settings.limit
            )) %}
            {% set text = test.name ~ ' (' ~ dbt_ingest.counted(found.failures or 0, 'failure') ~ ')' %}
            {% if found.should_error and settings.severity | lower == 'error' %}
                {% do failed.append(text) %}
            {% elif found.should_warn %}
                {% do dbt_ingest.warn(plan.spec.name, 'the new version draws a warning from the test ' ~ text ~ '.') %}
            {% endif %}
        {% endif %}
    {% endfor %}
    {% if failed %}
        {% do dbt_ingest.guard(plan.spec, 'UNNAMED', 'the new version fails ' ~ failed | join(', ') ~ '.',
            'Mend the source or the test.') %}
    {% endif %}
{% endmacro %}


{# Why a test cannot run before the publish, or none. Only an ancestor is sure to have been built by now. #}
{% macro candidate_test_obstacle(test, ancestors) %}
    {% for name in ['is_ready', 'quarantine_below'] if 'macro.dbt_ingest.test_' ~ name in test.depends_on.macros %}
        {% do return('it reads what the publish records') %}
    {% endfor %}
    {% for id in test.depends_on.nodes if id != model.unique_id %}
        {% set other = graph.nodes.get(id) or graph.sources.get(id) %}
        {% set refers = 'it refers to ' ~ (dbt_ingest.dataset_name(other) if other else id) %}
        {% if id not in ancestors or not other %}
            {% do return(refers ~ ', which is not an ancestor') %}
        {% elif other.config.get('materialized') == 'ephemeral' %}
            {% do return(refers ~ ', which is ephemeral') %}
        {% elif id in graph.nodes and id not in model.depends_on.nodes
            and not dbt_ingest.find_relation(dbt_ingest.node_relation(other)) %}
            {% do return(refers ~ ', which is not built in this target') %}
        {% endif %}
    {% endfor %}
    {% do return(none) %}
{% endmacro %}
