{# Refuses what it must before any write. Returns, by unique id, the obstacles of the models that it found unfit. #}
{% macro check_erasure(nodes, groups, are_named, listings) %}
    {% if are_named %}
        {% do dbt_ingest.refuse_generated_matches(nodes, groups) %}
        {% do dbt_ingest.require_fitting_models(nodes, groups, listings) %}
        {% do return({}) %}
    {% endif %}
    {% for group in groups %}
        {% do dbt_ingest.refuse_shared_key(nodes, group.names) %}
    {% endfor %}
    {% if groups | selectattr('names', 'eq', ['id']) | list %}
        {% do dbt_ingest.refuse_bare_id(nodes, listings) %}
    {% endif %}
    {% do dbt_ingest.refuse_generated_matches(nodes, groups) %}
    {% do return(dbt_ingest.require_some_fitting_model(nodes, groups, listings)) %}
{% endmacro %}


{# Erases the people from one model after another, each in a transaction of its own, and returns the report. #}
{% macro erase_people(nodes, groups, are_named, dry_run) %}
    {% set listings = {} %}
    {% set obstacles = dbt_ingest.check_erasure(nodes, groups, are_named, listings) %}
    {% set results = [] %}
    {% set matched = [] %}
    {% for node in nodes if node.unique_id not in obstacles %}
        {# A load that was killed may have left the people's rows in its batch. #}
        {% set spec = dict(dbt_ingest.operation_spec(node), clears_scratch=not dry_run) %}
        {% set subject = dbt_ingest.read_subject(spec, node, listings) %}
        {% set fits = dbt_ingest.fit_matches(subject, groups) %}
        {% set usable = fits | selectattr('rows') | list %}
        {% if usable %}
            {% do results.append(dbt_ingest.erase_from(subject, usable, dry_run)) %}
            {% do matched.append(node) %}
        {% else %}
            {% do obstacles.update({node.unique_id: fits[0].obstacle}) %}
        {% endif %}
        {% do dbt_ingest.end_transaction() %}
    {% endfor %}

    {% set messages = dbt_ingest.erase_messages(nodes, matched, groups, dry_run) %}
    {% if not dry_run %}
        {% do dbt_ingest.flag_old_aliases(matched) %}
    {% endif %}
    {% set report = dbt_ingest.erasure_report(nodes, groups, results, obstacles, messages, dry_run) %}
    {% do dbt_ingest.end_transaction() %}
    {% do return(report) %}
{% endmacro %}


{# Lifts the erasures of the `groups`, or with none of everyone, and returns the report. #}
{% macro lift_people(nodes, groups, dry_run) %}
    {% set listings = {} %}
    {% set names = [] %}
    {% for node in nodes %}
        {% set subject = dbt_ingest.read_subject(dbt_ingest.operation_spec(node), node, listings) %}
        {% if subject.erased_table and dbt_ingest.lift_from(subject, groups, dry_run) %}
            {% do names.append(subject.spec.name) %}
        {% endif %}
        {% do dbt_ingest.end_transaction() %}
    {% endfor %}
    {% do return(dbt_ingest.lift_report(names, dry_run)) %}
{% endmacro %}
