{# Signs that a column which leaves the model is the same as one that arrives. #}

{# A deploy that is reverted takes the setting with it, and would leave a column's values under its other name. #}
{% macro guard_undone_renames(plan) %}
    {% set renames = dbt_ingest.remembered_renames(plan.facts).past_renames %}
    {% set arriving = dbt_ingest.ids_of(dbt_ingest.other_columns(plan.roles.outputs, plan.facts.stored.columns)) %}
    {% for name in dbt_ingest.ids_of(dbt_ingest.leaving_columns(plan)) %}
        {% for former in dbt_ingest.names_of(name, renames) if former in arriving %}
            {% set problem -%}
                the model selects "{{ former }}" in place of "{{ name }}", to which it was once renamed.
            {%- endset %}
            {% set fix -%}
                If that rename is undone, set renamed_columns: {{ dbt_ingest.rename_entry_text(name, former) }}.
            {%- endset %}
            {% do dbt_ingest.guard(plan.spec, 'undone_rename', problem, fix) %}
        {% endfor %}
    {% endfor %}
{% endmacro %}


{# A new name that nothing stored leads to, while a column leaves, is what a misspelt old name looks like. #}
{% macro guard_misspelt_renames(plan) %}
    {% set leaving = dbt_ingest.leaving_columns(plan) %}
    {% if not leaving %}
        {% do return(none) %}
    {% endif %}
    {% set arriving = dbt_ingest.ids_of(dbt_ingest.other_columns(plan.roles.outputs, plan.facts.stored.columns)) %}
    {% set entries = dbt_ingest.rename_entries(plan.spec.settings.renamed_columns or []) %}
    {% set earlier = dbt_ingest.rename_entries(plan.facts.cursor.state.renamed or []) %}
    {% for old, new in entries if new in arriving and [old, new] not in earlier and new not in dict(entries) %}
        {% set problem -%}
            renamed_columns names "{{ old }}", which the table lacks, while the model no longer selects
            {{ dbt_ingest.column_names(leaving) }}.
        {%- endset %}
        {% set fix -%}
            Give the name under which "{{ new }}" is stored.
        {%- endset %}
        {% do dbt_ingest.guard(plan.spec, 'misspelt_rename', problem, fix) %}
    {% endfor %}
{% endmacro %}


{# The stored columns that the last load selected and this one does not. #}
{% macro leaving_columns(plan) %}
    {% set absent = dbt_ingest.other_columns(plan.facts.stored.columns, plan.roles.outputs) %}
    {% do return(absent | rejectattr('id', 'in', plan.facts.prior.missing_columns or []) | list) %}
{% endmacro %}


{# An entry of the setting, as the user would write it. #}
{% macro rename_entry_text(old, new) %}
    {% do return('{' ~ old ~ ': ' ~ new ~ '}') %}
{% endmacro %}
