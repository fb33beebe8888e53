{#
    A watermark shows a child only its parent's new rows. So the state's `stamps` tell it what else has happened. Each
    is a text that changes whenever a load of the model:

    deleted    deletes or replaces rows
    updated    updates rows
    restated   gives stored rows new values, which need not lie past a child's watermark
    reset      may have changed any row, as a rebuild does. Whether one is gone, only the child can tell

    Returns the plan with the new stamps, and with those that this load has seen of its own parents.
#}
{% macro with_stamps(plan, changes) %}
    {% set earlier = plan.facts.prior.stamps or plan.facts.cursor.state.stamps or {} %}
    {% set started = dict(earlier) %}
    {% set committed = dict(earlier) %}
    {# A child may read the `started` entry before the rows are written, so the commit changes the stamp again. #}
    {% for kind in dbt_ingest.stamped_kinds(plan, changes) %}
        {% do started.update({kind: dbt_ingest.new_stamp('start of ' ~ plan.id)}) %}
        {% do committed.update({kind: dbt_ingest.new_stamp(plan.id)}) %}
    {% endfor %}
    {% set state = dict(plan.state, stamps=committed or none, parent_stamps=plan.facts.parents.get('stamps')) %}
    {% do dbt_ingest.run_memory('stamps').update({model.unique_id: committed}) %}
    {% do return(dict(
        dbt_ingest.with_facts(plan, {'prior': dict(plan.facts.prior, stamps=started or none)}),
        state=state
    )) %}
{% endmacro %}


{% macro stamped_kinds(plan, changes) %}
    {% if plan.candidate %}
        {# A full_load or a replicate counts as a source, unless a child may have read what a trial built. #}
        {% do return(['reset'] if plan.facts.prior.provisional else []) %}
    {% elif plan.rebuild or plan.facts.adopting %}
        {% do return(['reset']) %}
    {% endif %}
    {% set kinds = [] %}
    {% if changes.deleted %}
        {% do kinds.append('deleted') %}
    {% endif %}
    {% if changes.updated %}
        {% do kinds.append('updated') %}
    {% endif %}
    {# These rows need not lie past a child's watermark. #}
    {% if plan.facts.parents.rewritten and (changes.inserted or changes.updated) %}
        {% do kinds.append('reset') %}
    {% elif plan.mode.reads != 'window' and changes.updated and not plan.revision %}
        {% do kinds.append('reset') %}
    {% endif %}
    {% if plan.revision and changes.updated and dbt_ingest.gives_new_values(plan) %}
        {% do kinds.append('restated') %}
    {% endif %}
    {% do return(kinds) %}
{% endmacro %}


{# A comparison that passes is an ordinary load to a child, which also fills by itself a column that it gains. #}
{% macro gives_new_values(plan) %}
    {% if plan.mode.name == 'restate' or (dbt_ingest.takes_back(plan) and not plan.key) %}
        {% do return(true) %}
    {% endif %}
    {% do return(dbt_ingest.other_columns(plan.revision.new_columns, plan.schema.added or []) | length > 0) %}
{% endmacro %}


{% macro new_stamp(occasion) %}
    {% do return(local_md5(invocation_id ~ ' ' ~ occasion)[:12]) %}
{% endmacro %}


{# The `stamps` after an erasure, which a child may or may not have had too. #}
{% macro stamps_after_erasure(state, occasion) %}
    {% do return(dict(state.stamps or {}, reset=dbt_ingest.new_stamp(occasion))) %}
{% endmacro %}


{# A parent's stamps, or none if no load of it is known. One that has loaded in this run costs no call. #}
{% macro stamps_of(node) %}
    {% set loaded = dbt_ingest.run_memory('stamps') %}
    {% if node.unique_id in loaded %}
        {% do return(loaded[node.unique_id]) %}
    {% endif %}
    {% set name = dbt_ingest.dataset_name(node) %}
    {% set state = dbt_ingest.open_ledger(name, dbt_ingest.input_relation(node), lock=false).state %}
    {% if not state %}
        {% do return(none) %}
    {% endif %}
    {% do return(state.stamps or {}) %}
{% endmacro %}
