{#
    What a surveyed table hides: the policy `tags` of its fields by path, and whether it has `row_policies`. No view
    lists those, but a job that reads a table with one does not report its bytes. `job` is such a job, if one has run.
#}
{% macro bigquery_protections(relation, table, job=none) %}
    {% set probe = 'select 1 as n from ' ~ dbt_ingest.bigquery_rows(relation, table) ~ ' limit 0' %}
    {% set job = job or adapter.execute(probe)[0] %}
    {% do return({'tags': dbt_ingest.bigquery_tags(table.schema), 'row_policies': job.bytes_processed is none}) %}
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
    {% set tags = {} %}
    {% if ((model.config or {}).get('persist_docs') or {}).get('columns') %}
        {% for path, column in model.columns.items() if column.get('policy_tags') %}
            {% do tags.update({path: column.policy_tags}) %}
        {% endfor %}
    {% endif %}
    {% do return(tags) %}
{% endmacro %}


{% macro bigquery__ingest_policies(relation, plan) %}
    {% if not relation.is_table %}
        {% do return([]) %}
    {% endif %}
    {% set found = dbt_ingest.bigquery_protections(relation, adapter.get_bq_table(relation)) %}
    {% set configured = dbt_ingest.bigquery_configured_tags() if plan else {} %}
    {% set lost = [] %}
    {% for path in found.tags if path not in configured %}
        {% do lost.append('policy tags of ' ~ path) %}
    {% endfor %}
    {% do return(lost + (['row access policies'] if found.row_policies else [])) %}
{% endmacro %}


{% macro bigquery__ingest_may_be_restricted(plan) %}
    {% do return(dbt_ingest.bigquery_planned_protections(plan).values() | select | list | length > 0) %}
{% endmacro %}


{# Those that the survey found, and those that the load is about to set. #}
{% macro bigquery_planned_protections(plan) %}
    {% do return(dbt_ingest.bigquery_with_configured_tags((plan.facts.sides or {}).get('', {}).get('protections'))) %}
{% endmacro %}


{% macro bigquery_with_configured_tags(protections) %}
    {% set found = protections or {'tags': {}} %}
    {% do return(dict(found, tags=dict(found.tags, **dbt_ingest.bigquery_configured_tags()))) %}
{% endmacro %}


{# The table's own count of its rows ignores its policies. #}
{% macro bigquery__ingest_hidden_rows(table) %}
    {% set found = adapter.get_bq_table(table) %}
    {% if not dbt_ingest.bigquery_protections(table, found).row_policies %}
        {% do return(0) %}
    {% endif %}
    {% do return(found.num_rows - dbt_ingest.count_rows(table)) %}
{% endmacro %}


{# A version is left to its own row policies, as the view would show its readers nothing under ours. #}
{% macro bigquery__ingest_close_side_tables(name, target) %}
    {% set table = adapter.get_bq_table(target) %}
    {% set rows = target if table else none %}
    {% if table and table.view_query %}
        {% set rows = dbt_ingest.version_read_by(target, table.view_query) %}
    {% endif %}
    {% set found = dbt_ingest.bigquery_protections(rows, adapter.get_bq_table(rows)) if rows else none %}
    {% set wanted = dbt_ingest.bigquery_with_configured_tags(found) %}
    {% if wanted.tags or wanted.row_policies %}
        {% for side in dbt_ingest.existing_side_tables(target) %}
            {% if modules.re.search('__v\\d+$', side.identifier) %}
                {% do dbt_ingest.bigquery_set_tags(side, wanted.tags) %}
            {% else %}
                {% do dbt_ingest.bigquery_close(side, wanted) %}
            {% endif %}
        {% endfor %}
    {% endif %}
{% endmacro %}


{#
    A role on the dataset cannot be taken away for one table. So one of our tables gets the model's tags, and a row
    policy that admits dbt's principal alone. Our own columns that can repeat a value of the row get a tag too.
#}
{% macro bigquery_close(relation, protections) %}
    {% if protections.tags %}
        {% set any_tag = protections.tags.values() | first %}
        {% set own = dict.fromkeys(['_ingest_previous_key', '_ingest_reasons', 'salt'], any_tag) %}
        {% do dbt_ingest.bigquery_set_tags(relation, dict(own, **protections.tags)) %}
    {% endif %}
    {% if protections.row_policies %}
        {% do dbt_ingest.bigquery_admit_only_dbt([relation]) %}
    {% endif %}
{% endmacro %}


{% macro bigquery_admit_only_dbt(tables) %}
    {% set email = dbt_ingest.fetch_row('select session_user() as email').email %}
    {% set principal = ('serviceAccount:' if email.endswith('.gserviceaccount.com') else 'user:') ~ email %}
    {% for table in tables %}
        {% set sql -%}
            create row access policy if not exists ingest_{{ local_md5(principal)[:8] }} on {{ table }}
            grant to ({{ dbt_ingest.literal(email if '://' in email else principal) }}) filter using (true)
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
    {% do apply_grants(plan.candidate, config.get('grants'), should_revoke=false) %}
    {% for version in plan.versions[:plan.spec.settings.keep_versions - 1] if version.number != plan.adopted %}
        {% do apply_grants(dbt_ingest.side_relation(plan.spec.target, '__v' ~ version.number), config.get('grants'), true) %}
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
        {% set wanted = [] if relation.is_view else column.get('policy_tags', tags.get(path, [])) %}
        {% do columns.update({path: dict(column, policy_tags=wanted)}) %}
    {% endfor %}
    {% do return(columns) %}
{% endmacro %}
