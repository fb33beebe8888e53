{#
    The spec and the facts of a load that answers what its ingest parents have done since the last one. In the spec,
    `detect_deletes` then says whether this very load compares the table with all of its source. `facts.parents` has:

    stamps       by the id of each parent, its stamps as this load found them
    followed     one of the parents is a model that deletes rows one by one
    rewritten    one has deleted rows or was reset
    doubted      the name of one that was reset, if the load must stop where it would take a row back
    restated     the name of one that was restated, if this load restates the model for that reason alone
#}
{% macro with_parents(spec, facts) %}
    {% if facts.protected %}
        {% do return((spec, facts)) %}
    {% endif %}
    {% set inputs = dbt_ingest.model_inputs() %}
    {% set found = dbt_ingest.parent_news(spec, facts, inputs) %}
    {% set facts = dict(facts, parents={'stamps': found.stamps or none, 'followed': found.followed}) %}
    {% set wanted = spec.settings.detect_deletes %}

    {% if spec.backfill or spec.replay %}
        {# A look at the past answers nothing, so the news wait for the next load. #}
        {% if 'identity' in facts.prior %}
            {% do facts.parents.update({'stamps': facts.prior.get('parent_stamps')}) %}
        {% endif %}
        {% do return((dbt_ingest.detecting_deletes(spec, false), facts)) %}
    {% endif %}

    {% if found.restated and not dbt_ingest.follows_restating(spec, facts) %}
        {% do found.reset.extend(found.restated) %}
    {% elif found.restated and not (spec.restate or dbt_ingest.has_new_logic(spec, facts)) %}
        {# New code is compared instead, so that it does not slip past on_logic_change. #}
        {% do facts.parents.update({'restated': found.restated[0]}) %}
        {% set spec = dict(spec, restate=true) %}
    {% endif %}

    {% do facts.parents.update({'rewritten': (found.deleted + found.reset + found.completed) | length > 0}) %}
    {% if wanted %}
        {% set reads_all = dbt_ingest.may_have_lost_rows(spec, facts, inputs, found) %}
        {% do return((dbt_ingest.detecting_deletes(spec, reads_all), facts)) %}
    {% endif %}

    {% set doubted = found.reset %}
    {% if spec.settings.snapshot_by %}
        {# Extracts are meant to come and go, and a key that one lacks is deleted anyway. #}
        {% set doubted = found.deleted + found.reset %}
    {% elif wanted is none and found.deleted %}
        {% do dbt_ingest.guard_parent_deletes(spec, found.deleted[0]) %}
    {% endif %}
    {% if wanted is none and doubted and not (spec.forced or spec.refresh) %}
        {% do facts.parents.update({'doubted': doubted[0]}) %}
        {% do return((dbt_ingest.detecting_deletes(spec, true), facts)) %}
    {% elif found.reset or found.completed %}
        {% do return(dbt_ingest.catching_up(spec, facts)) %}
    {% endif %}
    {% do return((spec, facts)) %}
{% endmacro %}


{# Whether the model is restated after its parent. Any other treats that parent as reset. #}
{% macro follows_restating(spec, facts) %}
    {% set settings = spec.settings %}
    {% if settings.detect_deletes or dbt_ingest.choose_mode(spec, facts) != 'incremental' %}
        {% do return(false) %}
    {% elif not spec.restate and (settings.on_logic_change == 'keep' or facts.prior.kept) %}
        {# Restating would apply the code to the kept rows too. #}
        {% do return(false) %}
    {% endif %}
    {% do return(not settings.snapshot_by or settings.detect_deletes is false) %}
{% endmacro %}


{#
    The parents' `stamps`, and the names of those that have since `deleted` or `updated` rows, were `restated` or
    `reset`, or are `unknown`. A full_load or a replicate can only have been `completed` after a trial.
#}
{% macro parent_news(spec, facts, inputs) %}
    {% set found = {
        'stamps': {}, 'deleted': [], 'updated': [], 'restated': [], 'reset': [], 'completed': [], 'unknown': []
    } %}
    {% set kinds = ['deleted', 'restated', 'reset'] + (['updated'] if spec.settings.detect_deletes else []) %}
    {% for node in inputs.tables if dbt_ingest.is_ingest_node(node) %}
        {% set name = dbt_ingest.dataset_name(node) %}
        {% set seen = dbt_ingest.stamps_seen(facts.prior, node) %}
        {% set stamps = dbt_ingest.stamps_of(node) %}
        {% if stamps is none or seen is none %}
            {% do found.unknown.append(name) %}
        {% else %}
            {% for kind in kinds if stamps.get(kind) and stamps[kind] != seen.get(kind) %}
                {% do found[kind if dbt_ingest.deletes_rows_singly(node) else 'completed'].append(name) %}
            {% endfor %}
        {% endif %}
        {% if stamps is not none or seen is not none %}
            {% do found.stamps.update({node.unique_id: dbt_ingest.only_keys(stamps or seen or {}, kinds)}) %}
        {% endif %}
    {% endfor %}
    {% do return(dict(found, followed=dbt_ingest.deleting_parents(inputs) | length > 0)) %}
{% endmacro %}


{# What the last load found of a parent, or none if it did not read it. Earlier releases left no stamps at all. #}
{% macro stamps_seen(prior, node) %}
    {% if 'identity' in prior and 'parent_stamps' not in prior %}
        {% do return({}) %}
    {% endif %}
    {% do return((prior.parent_stamps or {}).get(node.unique_id)) %}
{% endmacro %}


{% macro deletes_rows_singly(node) %}
    {% do return(dbt_ingest.is_ingest_node(node) and node.config.materialized not in ('full_load', 'replicate')) %}
{% endmacro %}


{% macro deleting_parents(inputs) %}
    {% set parents = [] %}
    {% for node in inputs.tables if dbt_ingest.deletes_rows_singly(node) %}
        {% do parents.append(node) %}
    {% endfor %}
    {% do return(parents) %}
{% endmacro %}


{# A load that compares all of its source has no use for single partitions. #}
{% macro detecting_deletes(spec, detects) %}
    {% set settings = dict(spec.settings, detect_deletes=detects) %}
    {% if detects and settings.replace_by %}
        {% do settings.update({'replace_by': none}) %}
    {% endif %}
    {% do return(dict(spec, settings=settings)) %}
{% endmacro %}


{# The spec and the facts of a load that takes in what lies behind its window, and rewrites nothing. #}
{% macro catching_up(spec, facts) %}
    {% if spec.settings.snapshot_by %}
        {% do return((spec, dict(facts, prior=dict(facts.prior, watermark=none, boundary=none)))) %}
    {% endif %}
    {% set settings = dict(spec.settings, audit_every='0 seconds') %}
    {% do return((dict(spec, settings=settings), facts)) %}
{% endmacro %}


{% macro guard_parent_deletes(spec, parent_name) %}
    {% set problem -%}
        {{ parent_name }} has deleted or replaced rows since this model last read it.
    {%- endset %}
    {% set fix -%}
        Set detect_deletes: true to take them out of this model too, or detect_deletes: false to keep them.
    {%- endset %}
    {% do dbt_ingest.guard(spec, 'parent_deleted', problem, fix) %}
{% endmacro %}
