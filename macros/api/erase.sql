{% macro erase(match=none, model=none, dry_run=false) %}
    {% do dbt_ingest.require_operation('erase') %}
    {% set groups = dbt_ingest.read_matches('erase', match) %}
    {% set nodes = dbt_ingest.erasure_nodes('erase', model, {'dry_run': dry_run}, kwargs) %}
    {% set listings = {} %}
    {% if model is none %}
        {% do dbt_ingest.refuse_shared_keys(nodes, groups) %}
        {% do dbt_ingest.refuse_bare_id(nodes, groups, listings) %}
    {% endif %}
    {% do dbt_ingest.refuse_generated_matches(nodes, groups) %}
    {% set obstacles = dbt_ingest.check_models(nodes, groups, model is not none, listings) %}

    {% set results = [] %}
    {% for node in nodes if node.unique_id not in obstacles %}
        {% set subject = dbt_ingest.erasure_subject(node, dbt_ingest.node_relation(node), listings) %}
        {% set fits = dbt_ingest.fit_matches(subject, groups) %}
        {% if fits | selectattr('rows') | list %}
            {% do results.append(dbt_ingest.erase_from(subject, fits | selectattr('rows') | list, dry_run)) %}
        {% else %}
            {% do obstacles.update({node.unique_id: fits[0].obstacle}) %}
        {% endif %}
        {% do dbt_ingest.end_transaction() %}
    {% endfor %}
    {% set matched = results | map(attribute='subject.node') | list %}
    {% set messages = dbt_ingest.erase_messages(nodes, matched, groups, dry_run) %}
    {% if not dry_run %}
        {% do dbt_ingest.flag_old_aliases(matched) %}
    {% endif %}
    {% do log(dbt_ingest.erasure_report(nodes, groups, results, obstacles, messages, dry_run), info=true) %}
    {% do dbt_ingest.end_transaction() %}
{% endmacro %}


{% macro lift_erasure(match=none, model=none, everyone=false, dry_run=false) %}
    {% do dbt_ingest.require_operation('lift_erasure') %}
    {% set nodes = dbt_ingest.erasure_nodes(
        'lift_erasure', model, {'everyone': everyone, 'dry_run': dry_run}, kwargs) %}
    {% if everyone and (model is none or match is not none) %}
        {% do dbt_ingest.fail('lift_erasure', 'UNNAMED',
            'everyone needs `model` and no `match`. Name the models, or give only the match.') %}
    {% endif %}
    {% set groups = none if everyone else dbt_ingest.read_matches('lift_erasure', match) %}
    {% set lifted, listings = [], {} %}
    {% for node in nodes %}
        {% set subject = dbt_ingest.erasure_subject(node, dbt_ingest.node_relation(node), listings) %}
        {% if subject.stored and dbt_ingest.lift_from(subject, groups, dry_run) %}
            {% do lifted.append(subject.name) %}
        {% endif %}
        {% do dbt_ingest.end_transaction() %}
    {% endfor %}
    {% if lifted %}
        {% do log(('Would lift it for ' if dry_run else 'Lifted for ') ~ lifted | join(', ')
            ~ '. Rows that the source still has come back with a backfill or a full refresh.', info=true) %}
    {% else %}
        {% do log('No such erasure is in force. Give `match` as erase had it.', info=true) %}
    {% endif %}
{% endmacro %}
