{#
    What a surveyed table hides: the policy `tags` of its fields by path, and whether it has `row_policies`. No view
    lists those, but a job that reads a table with one does not report its bytes. `job` is such a job, if one has run.
#}
{% macro bigquery_protections(relation, metadata, job=none) %}
    {% if not job %}
        {% set probe -%}
            select 1 as n from {{ dbt_ingest.bigquery_rows(relation, metadata) }} limit 0
        {%- endset %}
        {% set job = adapter.execute(probe)[0] %}
    {% endif %}
    {% do return({'tags': dbt_ingest.bigquery_tags(metadata.schema), 'row_policies': job.bytes_processed is none}) %}
{% endmacro %}


{% macro bigquery_tags(fields, path='') %}
    {% set tags = {} %}
    {% for field in fields %}
        {% if field.policy_tags and field.policy_tags.names %}
            {% do tags.update({path ~ field.name: field.policy_tags.names | list}) %}
        {% endif %}
        {% do tags.update(dbt_ingest.bigquery_tags(field.fields, path ~ field.name ~ '.')) %}
    {% endfor %}
    {% do return(tags) %}
{% endmacro %}


{# The tags that persist_docs sets from the model's YAML. #}
{% macro bigquery_configured_tags() %}
    {% set persist_docs = dbt_ingest.running_config().get('persist_docs') or {} %}
    {% set tags = {} %}
    {% if persist_docs.get('columns') %}
        {% for path, column in model.columns.items() if column.get('policy_tags') %}
            {% do tags.update({path: column.policy_tags}) %}
        {% endfor %}
    {% endif %}
    {% do return(tags) %}
{% endmacro %}


{# The `protections` that a table has, if any, with those that the load is about to set. #}
{% macro bigquery_with_configured_tags(protections) %}
    {% set found = protections or {'tags': {}, 'row_policies': false} %}
    {% do return(dict(found, tags=dict(found.tags, **dbt_ingest.bigquery_configured_tags()))) %}
{% endmacro %}


{% macro bigquery__ingest_policies(relation, plan) %}
    {% if not relation.is_table %}
        {% do return([]) %}
    {% endif %}
    {% set protections = dbt_ingest.bigquery_protections(relation, adapter.get_bq_table(relation)) %}
    {% set lost = [] %}
    {% for path in protections.tags %}
        {% if not (plan and path in dbt_ingest.bigquery_configured_tags()) %}
            {% do lost.append('policy tags of ' ~ path) %}
        {% endif %}
    {% endfor %}
    {% if protections.row_policies %}
        {% do lost.append('row access policies') %}
    {% endif %}
    {% do return(lost) %}
{% endmacro %}


{% macro bigquery__ingest_may_be_restricted(plan) %}
    {% set surveyed = plan.facts.sides.get('', {}).get('protections') %}
    {% set protections = dbt_ingest.bigquery_with_configured_tags(surveyed) %}
    {% do return(protections.tags | length > 0 or protections.row_policies) %}
{% endmacro %}


{# The table's own count of its rows ignores its policies. #}
{% macro bigquery__ingest_hidden_rows(table) %}
    {% set metadata = adapter.get_bq_table(table) %}
    {% if not dbt_ingest.bigquery_protections(table, metadata).row_policies %}
        {% do return(0) %}
    {% endif %}
    {% do return(metadata.num_rows - dbt_ingest.count_rows(table)) %}
{% endmacro %}
