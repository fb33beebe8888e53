{# The plan's `kept` under dbt's merge_exclude_columns and merge_update_columns. #}
{% macro kept_columns(plan) %}
    {% set settings = plan.spec.settings %}
    {% set roles = plan.roles %}
    {% if settings.merge_exclude_columns and settings.merge_update_columns %}
        {% set message = 'merge_exclude_columns and merge_update_columns are both set. Keep one of them.' %}
        {% do dbt_ingest.fail(plan.spec.name, 'bad_settings', message) %}
    {% elif settings.merge_update_columns %}
        {% set updated = dbt_ingest.known_columns(plan.columns, settings.merge_update_columns) %}
        {% set kept = dbt_ingest.other_columns(plan.columns, updated) %}
    {% else %}
        {% set kept = dbt_ingest.known_columns(plan.columns, settings.merge_exclude_columns) %}
    {% endif %}

    {% set kept = dbt_ingest.other_columns(kept, roles.key) %}
    {% set ordering = dbt_ingest.same_columns(kept, roles.version + roles.operation) %}
    {% if not roles.key %}
        {% set message -%}
            merge_exclude_columns and merge_update_columns have no effect without unique_key. Remove them.
        {%- endset %}
        {% do dbt_ingest.warn(plan.spec.name, message) %}
    {% elif ordering and not plan.same_code %}
        {% set message -%}
            merge_exclude_columns and merge_update_columns do not apply to {{ dbt_ingest.column_names(ordering) }},
            which orders the changes and is always updated.
        {%- endset %}
        {% do dbt_ingest.warn(plan.spec.name, message) %}
    {% endif %}
    {% do return(plan.kept + dbt_ingest.other_columns(kept, ordering + roles.derived + plan.kept)) %}
{% endmacro %}


{# As in dbt, a name that the model does not select is passed over. #}
{% macro known_columns(columns, names) %}
    {% set known = [] %}
    {% for name in names if dbt_ingest.find_column(columns, name) %}
        {% do known.append(dbt_ingest.find_column(columns, name)) %}
    {% endfor %}
    {% do return(known) %}
{% endmacro %}
