{% macro erase(match=none, model=none, dry_run=false) %}
    {% do dbt_ingest.require_operation('erase') %}
    {% do dbt_ingest.check_erasure_switches('erase', {'dry_run': dry_run}, kwargs) %}
    {% set groups = dbt_ingest.read_matches('erase', match) %}
    {% set nodes = dbt_ingest.erasure_nodes('erase', model) %}
    {% do log(dbt_ingest.erase_people(nodes, groups, model is not none, dry_run), info=true) %}
{% endmacro %}


{% macro lift_erasure(match=none, model=none, everyone=false, dry_run=false) %}
    {% do dbt_ingest.require_operation('lift_erasure') %}
    {% do dbt_ingest.check_erasure_switches('lift_erasure', {'everyone': everyone, 'dry_run': dry_run}, kwargs) %}
    {% if everyone and (model is none or match is not none) %}
        {% set message = 'everyone needs `model` and no `match`. Name the models, or give only the match.' %}
        {% do dbt_ingest.fail('lift_erasure', 'bad_argument', message) %}
    {% endif %}
    {% set groups = none if everyone else dbt_ingest.read_matches('lift_erasure', match) %}
    {% set nodes = dbt_ingest.erasure_nodes('lift_erasure', model) %}
    {% do log(dbt_ingest.lift_people(nodes, groups, dry_run), info=true) %}
{% endmacro %}
