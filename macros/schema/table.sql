{# The plan with its table and its state, for a load that is not just like the one before it. #}
{% macro with_planned_table(plan) %}
    {% set spec = plan.spec %}
    {% if not plan.rebuild %}
        {% do dbt_ingest.guard_undone_renames(plan) %}
        {% do dbt_ingest.guard_misspelt_renames(plan) %}
    {% endif %}
    {% if plan.facts.warning %}
        {% do dbt_ingest.warn(spec.name, plan.facts.warning) %}
    {% endif %}
    {% if plan.facts.foreign %}
        {% do dbt_ingest.refuse_snapshot(plan, plan.facts.stored.columns) %}
    {% endif %}

    {% set changed = dbt_ingest.changed_identity(plan) %}
    {% set declared = plan.roles.outputs %}
    {% if spec.contract %}
        {% set declared = dbt_ingest.contracted_columns(declared) %}
    {% endif %}
    {% if plan.rebuild %}
        {% set plan = dbt_ingest.with_new_table(plan, declared, changed) %}
    {% else %}
        {% set plan = dbt_ingest.with_stored_table(plan, declared) %}
    {% endif %}

    {% if dbt_ingest.updates_some_columns(spec.settings) %}
        {% set plan = dict(plan, kept=dbt_ingest.kept_columns(plan)) %}
    {% endif %}
    {% if spec.backfill %}
        {% set plan = dict(plan, source_snapshot=dbt_ingest.source_snapshot(spec)) %}
    {% endif %}
    {% do return(dict(plan, state=dbt_ingest.planned_state(plan))) %}
{% endmacro %}


{# `changed` names the settings of the identity that differ from the last load's. #}
{% macro with_new_table(plan, declared, changed) %}
    {% set facts = plan.facts %}
    {% if facts.prior.managed and facts.stored.columns and not facts.stored.traits %}
        {% do dbt_ingest.guard_managed_columns(plan.spec, facts.stored, declared) %}
    {% endif %}
    {% set rekeyed = 'unique_key' in changed or 'sequence_by' in changed %}
    {% set facts = dict(facts, adopting=false) %}
    {% if plan.spec.forced or rekeyed %}
        {% set facts = dict(facts, trusted_sides={}) %}
    {% endif %}

    {% set absent = dbt_ingest.absent_logged_columns(plan.spec, facts) %}
    {% set plan = dict(
        plan,
        facts=facts,
        declared=declared,
        columns=declared + absent,
        target_rows=dbt_ingest.no_rows_sql(declared + absent),
        changed_settings=changed,
        rekeyed=rekeyed
    ) %}
    {% if absent %}
        {% set state = {'missing_columns': dbt_ingest.ids_of(absent)} %}
        {% set absences = dbt_ingest.absences_after(facts.prior, [], state.missing_columns) %}
        {% set plan = dict(plan, absent=absent, absences=absences, state=state) %}
    {% endif %}
    {% do return(plan) %}
{% endmacro %}


{% macro with_stored_table(plan, declared) %}
    {% set stored = plan.facts.stored %}
    {% set prior = plan.facts.prior %}
    {% set traits = dbt_ingest.stored_traits(plan.facts, declared) %}
    {% set generated = stored.columns | selectattr('id', 'in', traits.generated or []) | list %}
    {% set managed = dbt_ingest.managed_columns(stored.columns, traits, declared, plan.roles) %}

    {% set written = dbt_ingest.with_collations(dbt_ingest.other_columns(stored.columns, managed), traits) %}
    {% set incoming = dbt_ingest.other_columns(declared, managed) %}
    {% set schema = dbt_ingest.plan_schema_change(plan.spec, plan.roles, dict(stored, columns=written), incoming) %}
    {% set absent = dbt_ingest.other_columns(schema.columns, declared) %}
    {% do dbt_ingest.warn_of_absent_columns(plan.spec, prior, absent, schema.added) %}

    {% set state = {
        'narrower': dbt_ingest.narrower_structs(prior, schema),
        'lost_fields': dbt_ingest.structs_with_lost_fields(plan.spec, prior, schema, declared),
        'missing_columns': dbt_ingest.ids_of(absent),
        'lost_columns': dbt_ingest.columns_lost_by_source(plan, absent),
        'departures': dbt_ingest.departures_after(plan, absent, schema.added),
        'managed': true if managed or generated or traits.collations else false
    } %}
    {% do return(dict(
        plan,
        declared=declared,
        columns=schema.columns,
        target_rows=dbt_ingest.planned_table_sql(stored, schema),
        schema=dict(schema, managed=managed) if dbt_ingest.alters_table(schema) else {},
        readable=schema.readable,
        traits=dict(traits, managed=managed),
        unwritten=generated,
        kept=absent,
        absent=absent,
        absences=dbt_ingest.absences_after(prior, dbt_ingest.ids_of(schema.added), state.missing_columns),
        state=state
    )) %}
{% endmacro %}


{# What the plan adds to the next state. So far `plan.state` has only what is out of the ordinary about the table. #}
{% macro planned_state(plan) %}
    {% set spec = plan.spec %}
    {% set renames = dbt_ingest.remembered_renames(plan.facts) %}
    {% set has_oddities = plan.state.values() | select | list %}
    {% set settings_need_planning = spec.settings.renamed_columns or dbt_ingest.updates_some_columns(spec.settings) %}
    {% do return(dict(
        plan.state,
        materialization=spec.materialization,
        provisional=spec.trial is string,
        code_version=spec.code_version,
        identity=plan.roles.identity,
        absences=plan.absences,
        layout=spec.layout,
        renamed=renames.renamed,
        past_renames=renames.past_renames,
        renaming=none,
        plain=not (has_oddities or settings_need_planning or spec.contract)
    )) %}
{% endmacro %}


{% macro updates_some_columns(settings) %}
    {% do return(settings.merge_exclude_columns or settings.merge_update_columns) %}
{% endmacro %}


{# The names of the identity's settings that have changed, which only a refresh may do. #}
{% macro changed_identity(plan) %}
    {% set changed = [] %}
    {% for setting, before in (plan.facts.prior.identity or {}).items() %}
        {% set now = plan.roles.identity.get(setting) %}
        {% if before != now and plan.spec.refresh %}
            {% do changed.append(setting) %}
        {% elif before != now %}
            {% set message -%}
                {{ setting }} was {{ before | join(', ') or 'unset' }} when the table was built and is now
                {{ (now or []) | join(', ') or 'unset' }}, so its stored state no longer applies.
                Set it back, or rebuild with --full-refresh.
            {%- endset %}
            {% do dbt_ingest.fail(plan.spec.name, 'changed_identity', message) %}
        {% endif %}
    {% endfor %}
    {% do return(changed) %}
{% endmacro %}
