{# A version is left to its own row policies, as the view would show its readers nothing under ours. #}
{% macro bigquery__ingest_close_side_tables(name, target) %}
    {% set protections = dbt_ingest.bigquery_with_configured_tags(dbt_ingest.bigquery_model_protections(target)) %}
    {% if not (protections.tags or protections.row_policies) %}
        {% do return(none) %}
    {% endif %}
    {% for side in dbt_ingest.existing_side_tables(target) %}
        {% if modules.re.search('__v\\d+$', side.identifier) %}
            {% do dbt_ingest.bigquery_set_tags(side, protections.tags) %}
        {% else %}
            {% do dbt_ingest.bigquery_close(side, protections) %}
        {% endif %}
    {% endfor %}
{% endmacro %}


{# Those of the model's table, or of the version that its view reads. None if it has neither. #}
{% macro bigquery_model_protections(target) %}
    {% set metadata = adapter.get_bq_table(target) %}
    {% if not metadata %}
        {% do return(none) %}
    {% elif not metadata.view_query %}
        {% do return(dbt_ingest.bigquery_protections(target, metadata)) %}
    {% endif %}
    {% set version = dbt_ingest.version_read_by(target, metadata.view_query) %}
    {% if not version %}
        {% do return(none) %}
    {% endif %}
    {% do return(dbt_ingest.bigquery_protections(version, adapter.get_bq_table(version))) %}
{% endmacro %}


{#
    A role on the dataset cannot be taken away for one table. So one of our tables gets the model's tags, and a row
    policy that admits dbt's principal alone. Our own columns that can repeat a value of the row get a tag too.
#}
{% macro bigquery_close(relation, protections) %}
    {% if protections.tags %}
        {% set any_tag = protections.tags.values() | first %}
        {% set own_tags = {'_ingest_previous_key': any_tag, '_ingest_reasons': any_tag, 'salt': any_tag} %}
        {% do dbt_ingest.bigquery_set_tags(relation, dict(own_tags, **protections.tags)) %}
    {% endif %}
    {% if protections.row_policies %}
        {% do dbt_ingest.bigquery_admit_only_dbt([relation]) %}
    {% endif %}
{% endmacro %}


{% macro bigquery_admit_only_dbt(tables) %}
    {% set email = dbt_ingest.fetch_row('select session_user() as email').email %}
    {% set principal = 'user:' ~ email %}
    {% if email.endswith('.gserviceaccount.com') %}
        {% set principal = 'serviceAccount:' ~ email %}
    {% endif %}
    {% set policy = 'ingest_' ~ local_md5(principal)[:8] %}
    {# A federated identity has a URL in place of an address, and takes no prefix. #}
    {% if '://' in email %}
        {% set principal = email %}
    {% endif %}
    {% for table in tables %}
        {% set sql -%}
            create row access policy if not exists {{ policy }} on {{ table }}
            grant to ({{ dbt_ingest.literal(principal) }}) filter using (true)
        {%- endset %}
        {% do dbt_ingest.run_sql(sql) %}
    {% endfor %}
{% endmacro %}


{# Tags the fields that the table has, unless they have a tag. A table takes few changes of its metadata. #}
{% macro bigquery_set_tags(relation, tags) %}
    {% set fields = adapter.get_bq_table(relation).schema %}
    {% set tagged = dbt_ingest.bigquery_tags(fields) %}
    {% set names = fields | map(attribute='name') | list %}
    {% set columns = {} %}
    {% for path, wanted in tags.items() if path not in tagged and path.split('.')[0] in names %}
        {% do columns.update({path: {'policy_tags': wanted}}) %}
    {% endfor %}
    {% do adapter.update_columns(relation, columns) %}
{% endmacro %}


{# Access through a view is decided by the table beneath it, so a version gets the model's grants as well. #}
{% macro bigquery_grant_versions(plan) %}
    {% set grants = config.get('grants') %}
    {% do apply_grants(plan.candidate, grants, should_revoke=false) %}
    {% for version in plan.versions[:plan.spec.settings.keep_versions - 1] if version.number != plan.adopted %}
        {% set table = dbt_ingest.side_relation(plan.spec.target, '__v' ~ version.number) %}
        {% do apply_grants(table, grants, should_revoke=true) %}
    {% endfor %}
{% endmacro %}


{#
    The columns for persist_docs. It would take the tag off a column whose YAML names none, and on a view a tag
    protects nothing.
#}
{% macro bigquery_documented_columns(node, relation) %}
    {% set tags = dbt_ingest.bigquery_tags(adapter.get_bq_table(relation).schema) %}
    {% set columns = {} %}
    {% for path, column in node.columns.items() %}
        {% set wanted = column.get('policy_tags', tags.get(path, [])) %}
        {% if relation.is_view %}
            {% set wanted = [] %}
        {% endif %}
        {% do columns.update({path: dict(column, policy_tags=wanted)}) %}
    {% endfor %}
    {% do return(columns) %}
{% endmacro %}
