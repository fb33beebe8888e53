{# How the table of a dbt snapshot is recognized, and the plan that takes it over. #}

{# A snapshot's history would be taken for repeated keys, or be dropped with an old version. #}
{% macro refuse_snapshot(plan, stored) %}
    {% set unselected = dbt_ingest.ids_of(dbt_ingest.other_columns(stored, plan.facts.model_columns)) %}
    {% if 'dbt_scd_id' in unselected or ('dbt_valid_from' in unselected and 'dbt_valid_to' in unselected) %}
        {% do dbt_ingest.refuse_flattening(plan.spec) %}
    {% endif %}
{% endmacro %}


{% macro refuse_flattening(spec) %}
    {% set message -%}
        {{ spec.target }} is the table of a dbt snapshot, and this load would flatten its history. Nothing was changed.
        Take it over with a cdc_merge that has snapshot_by and scd_type: 2, give the model another name, or drop that
        table first.
    {%- endset %}
    {% do dbt_ingest.fail(spec.name, 'flattens_snapshot', message) %}
{% endmacro %}


{# Those of `columns` that are a snapshot's meta columns, by dbt's names for them. #}
{% macro find_meta_columns(spec, columns) %}
    {% set names = ['dbt_valid_from', 'dbt_valid_to', 'dbt_scd_id', 'dbt_updated_at', 'dbt_is_deleted'] %}
    {% set given = spec.settings.snapshot_meta_column_names or {} %}
    {% for name in given if name not in names %}
        {% set message -%}
            snapshot_meta_column_names has "{{ name }}". Its keys are {{ names | join(', ') }}.
        {%- endset %}
        {% do dbt_ingest.fail(spec.name, 'bad_settings', message) %}
    {% endfor %}

    {% set meta = {} %}
    {% for name in names %}
        {% set column = dbt_ingest.find_column(columns, given.get(name, name)) %}
        {% if column %}
            {% do meta.update({name: column}) %}
        {% endif %}
    {% endfor %}
    {% do return(meta) %}
{% endmacro %}


{# The meta columns of the stored table if it is a dbt snapshot, or none. #}
{% macro snapshot_columns(spec, facts) %}
    {% set unselected = dbt_ingest.other_columns(facts.stored.columns, facts.model_columns) %}
    {% set meta = dbt_ingest.find_meta_columns(spec, unselected) %}
    {% set given = spec.settings.snapshot_meta_column_names or {} %}
    {% set is_dated = 'dbt_valid_from' in meta and 'dbt_valid_to' in meta %}
    {% if dbt_ingest.has_history(facts) %}
        {# A snapshot may have been told to use our own names for its dates. #}
        {% do return(meta if given and is_dated and facts.foreign else none) %}
    {% elif is_dated %}
        {% do return(meta) %}
    {% elif facts.stored.columns and facts.foreign and not facts.origin and (given or 'dbt_scd_id' in meta) %}
        {% set message -%}
            {{ spec.target }} is taken for a dbt snapshot, but lacks
            "{{ given.get('dbt_valid_from', 'dbt_valid_from') }}" or "{{ given.get('dbt_valid_to', 'dbt_valid_to') }}".
            Nothing was changed. Give its names in snapshot_meta_column_names.
            Its columns are {{ dbt_ingest.column_names(facts.stored.columns) }}.
        {%- endset %}
        {% do dbt_ingest.fail(spec.name, 'undated_snapshot', message) %}
    {% endif %}
    {% do return(none) %}
{% endmacro %}


{#
    The plan of a first build that starts from the `snapshot`, and replaces it in one step. No flag discards that
    history, as none does in dbt. Columns that the model does not select are kept, as in any load.
#}
{% macro takeover_plan(spec, facts, roles, meta) %}
    {% if not roles.derived %}
        {% do dbt_ingest.refuse_flattening(spec) %}
    {% endif %}
    {% set stored = facts.stored %}
    {% if spec.settings.renamed_columns %}
        {% set stored = dbt_ingest.renamed_facts(spec, facts).stored %}
    {% endif %}
    {% if not spec.settings.valid_from %}
        {% do dbt_ingest.guard_own_dates(spec, roles, stored, meta) %}
    {% endif %}
    {% set columns = dbt_ingest.taken_over_columns(spec, roles, stored, meta) %}

    {% set plan = dbt_ingest.plan_keeping(
        dict(spec, refresh=false),
        dict(facts, foreign=false, warning=none, **dbt_ingest.unbuilt_facts()),
        dict(roles, outputs=dbt_ingest.same_columns(columns, roles.outputs)),
        dbt_ingest.other_columns(columns, roles.outputs)
    ) %}
    {% if plan.mode.live %}
        {% set plan = dict(plan, mode=dict(plan.mode, name='adopt')) %}
    {% endif %}
    {% do return(dict(plan, snapshot=dict(stored, meta=meta))) %}
{% endmacro %}


{# The meta columns always change, which is no reason for on_schema_change to fail or to ignore the new ones. #}
{% macro taken_over_columns(spec, roles, stored, meta) %}
    {% if spec.settings.on_schema_change != 'sync_all_columns' %}
        {% set spec = dict(spec, settings=dict(spec.settings, on_schema_change='append_new_columns')) %}
    {% endif %}
    {% set table = dict(stored, columns=dbt_ingest.other_columns(stored.columns, meta.values() | list)) %}
    {% do return(dbt_ingest.plan_schema_change(spec, roles, table, roles.outputs).columns) %}
{% endmacro %}
