{# The plan of a load that merges into its table, or builds it anew. values/plan.sql lists what it holds. #}
{% macro plan(spec, facts, roles) %}
    {% do dbt_ingest.check_side_table_names(spec, facts, roles) %}
    {% if spec.settings.renamed_columns or facts.cursor.state.renaming %}
        {% set facts = dbt_ingest.renamed_facts(spec, facts) %}
    {% endif %}
    {% set mode = dbt_ingest.load_mode(dbt_ingest.choose_mode(spec, facts)) %}
    {% set new_logic = dbt_ingest.has_new_logic(spec, facts) %}
    {% set plan = dbt_ingest.new_plan({
        'spec': spec,
        'facts': facts,
        'roles': roles,
        'id': facts.cursor.load_id + 1,
        'mode': mode,
        'rebuild': mode.rebuilds or not facts.stored.columns,
        'same_code': facts.prior.get('code_version') == spec.code_version and not new_logic,
        'new_logic': new_logic
    }) %}

    {% set goes_on = dbt_ingest.goes_on_from_last_load(plan) %}
    {% if goes_on and dbt_ingest.has_same_table(facts, roles) %}
        {% set plan = dict(plan, **dbt_ingest.unchanged_table(spec, facts)) %}
    {% else %}
        {% set plan = dbt_ingest.with_planned_table(plan) %}
    {% endif %}
    {% set plan = dict(plan, routine=goes_on and not plan.schema, **dbt_ingest.batch_roles(plan)) %}
    {% set plan = dict(plan, window=dbt_ingest.plan_window(plan), state=dbt_ingest.with_feed_ids(plan)) %}
    {% set plan = dbt_ingest.with_code_state(plan) %}

    {% if facts.erasures %}
        {% set plan = dbt_ingest.plan_past_erasures(plan) %}
    {% endif %}
    {% if spec.settings.retain and not facts.columnless %}
        {% set plan = dbt_ingest.with_expiry(plan) %}
    {% endif %}
    {% do return(dbt_ingest.with_revision(plan)) %}
{% endmacro %}


{# Whether the last load ran the same code with the same settings, and left every table that this one needs. #}
{% macro goes_on_from_last_load(plan) %}
    {% set prior = plan.facts.prior %}
    {% if plan.mode.reads != 'window' or not plan.same_code or plan.facts.renaming %}
        {% do return(false) %}
    {% elif plan.spec.restate or plan.facts.origin %}
        {% do return(false) %}
    {% elif prior.upgraded or prior.late_since or prior.unfilled or 'absences' not in prior %}
        {% do return(false) %}
    {% elif prior.get('identity') != plan.roles.identity or prior.get('layout') != plan.spec.layout %}
        {% do return(false) %}
    {% endif %}
    {% do return(not plan.roles.needs | reject('in', plan.facts.sides) | list) %}
{% endmacro %}


{% macro has_same_table(facts, roles) %}
    {% if facts.stored.constrained or not facts.prior.plain %}
        {% do return(false) %}
    {% endif %}
    {% set stored = facts.stored.columns | map(attribute='signature') | list %}
    {% do return(stored == roles.outputs | map(attribute='signature') | list) %}
{% endmacro %}


{# The table's part of a plan where `with_planned_table` would find nothing to do. #}
{% macro unchanged_table(spec, facts) %}
    {% set kept = ['materialization', 'code_version', 'identity', 'absences', 'layout', 'plain', 'past_renames'] %}
    {% do return({
        'columns': facts.stored.columns,
        'target_rows': facts.stored.all_rows or spec.target,
        'absences': facts.prior.absences,
        'state': dbt_ingest.only_keys(facts.prior, kept)
    }) %}
{% endmacro %}


{# The batch's part of a plan: its columns and their roles, in the types that the table will have. #}
{% macro batch_roles(plan) %}
    {% set roles = plan.roles %}
    {% set columns = plan.columns + dbt_ingest.other_columns(plan.facts.model_columns, plan.columns) %}
    {% set key = dbt_ingest.same_columns(columns, roles.key) %}
    {% set version = dbt_ingest.same_columns(columns, roles.version) %}
    {% set operation = dbt_ingest.same_columns(columns, roles.operation) %}
    {% set arrival = dbt_ingest.same_columns(columns, roles.arrival) %}
    {% set uncompared = dbt_ingest.other_columns(roles.ignored + arrival, key + version + operation) %}
    {% set compared = dbt_ingest.other_columns(plan.columns, uncompared + plan.absent + roles.derived) %}
    {% do return({
        'batch_columns': columns,
        'key': key,
        'version': version,
        'operation': operation,
        'arrival': arrival,
        'watermark': arrival[0] if arrival else none,
        'uncompared': uncompared,
        'compared': compared,
        'payload': dbt_ingest.other_columns(compared, key + version + operation) | sort(attribute='id')
    }) %}
{% endmacro %}


{# A look at the past says nothing of which feeds the model follows now. #}
{% macro with_feed_ids(plan) %}
    {% if plan.mode.live %}
        {% do return(dict(plan.state, feed_ids=plan.facts.feed_ids)) %}
    {% endif %}
    {% do return(dict(plan.state, feed_ids=plan.facts.prior.feed_ids or [])) %}
{% endmacro %}


{# A refresh, or the load after a lost table, reads stored events again. Their values may have changed since. #}
{% macro reads_anew(plan) %}
    {% do return(plan.spec.refresh or plan.facts.prior.table_lost is true) %}
{% endmacro %}
