{#
    Stops a load that would replace a table or a view, and so drop its access policies. A project may set them again
    in a post-hook. Then the ledger notes which are owed, and no load succeeds until they are back.
#}
{% macro guard_policies(load, existing) %}
    {% if existing and not dbt_ingest.hooks_restore_policies(load, existing) %}
        {% do dbt_ingest.guard_lost_policies(load, existing, dbt_ingest.policies_of(existing, load)) %}
    {% endif %}
    {# A table that takes the place of a published view drops its versions too. #}
    {% if existing and existing.is_view and load.target and not load.candidate %}
        {% set live = dbt_ingest.version_read_by(existing, dbt_ingest.view_definition(existing)) %}
        {% do dbt_ingest.guard_policies(load, live) %}
    {% endif %}
{% endmacro %}


{% macro guard_lost_policies(load, relation, lost) %}
    {% if lost %}
        {% set problem = relation ~ ' would be replaced, and lose these policies: ' ~ lost | join(', ') ~ '.' %}
        {% set fix = "Set them in the model's config, in a post_hook on the model itself, or by hand after a forced"
            ~ ' run. A macro that sets them needs "policy", "mask" or "_tags" in its name.' %}
        {% do dbt_ingest.guard(load, problem, fix) %}
    {% endif %}
{% endmacro %}


{# The earlier `version` may date from before a policy that the live one has. #}
{% macro guard_rollback_policies(load, view, version) %}
    {% do dbt_ingest.guard_policies(load, view) %}
    {% set live = view and dbt_ingest.version_read_by(view, dbt_ingest.view_definition(view)) %}
    {% if live %}
        {% set lost = dbt_ingest.policies_of(live) | reject('in', dbt_ingest.policies_of(version)) | list %}
        {% do dbt_ingest.guard_lost_policies(load, live, lost) %}
    {% endif %}
{% endmacro %}


{# The relation's access policies, in words. With a `load`, only those that it would not set again by itself. #}
{% macro policies_of(relation, load={}) %}
    {% do return(adapter.dispatch('ingest_policies', 'dbt_ingest')(relation, load)) %}
{% endmacro %}


{# A hook reaches only the model's own name, and one that was written for a table does not fit a view. #}
{% macro hooks_restore_policies(load, existing) %}
    {% if not load.rebuild or load.adopted or existing.identifier != load.target.identifier %}
        {% do return(false) %}
    {% endif %}
    {% set hooks = (post_hooks or []) | selectattr('transaction') | map(attribute='sql') | join('\n') %}
    {% set code = modules.re.sub('(?s)--[^\\n]*|/\\*.*?\\*/', '', hooks) | lower %}
    {% set statement = '\\b(set|add|create|replace)\\s+(\\w+\\s+){1,2}policy\\b|\\bset\\s+(tags?|mask|row\\s+filter)\\b' %}
    {% set macro_call = '\\{[{%][^}]*(polic(y|ies)|mask|_tags)\\w*\\(' %}
    {% do return(modules.re.search(statement ~ '|' ~ macro_call, code) is not none) %}
{% endmacro %}


{# The policies that this load leaves to its hooks, and those that an earlier load's hooks failed to set. #}
{% macro owed_policies(plan) %}
    {% set owed = plan.cursor.state.get('owed_policies') or [] %}
    {% if plan.existing and dbt_ingest.hooks_restore_policies(plan, plan.existing) %}
        {% do return((owed + dbt_ingest.policies_of(plan.existing, plan)) | unique | list) %}
    {% endif %}
    {% do return(owed) %}
{% endmacro %}


{# After the hooks. What is owed stands in the `started` entry, which outlasts a failure. #}
{% macro assert_policies_restored(plan, relation) %}
    {% set owed = plan.cursor.state.get('owed_policies') %}
    {% if plan.existing and dbt_ingest.hooks_restore_policies(plan, plan.existing) %}
        {% set newest = dbt_ingest.newest_entry(plan.target) or {} %}
        {% set owed = fromjson(newest.get('state') or '{}').get('owed_policies') %}
    {% endif %}
    {% if not owed %}
        {% do return(none) %}
    {% endif %}
    {% set missing = owed | reject('in', dbt_ingest.policies_of(relation)) | join(', ') %}
    {% set problem = relation ~ ' was replaced, and no post_hook set these policies again: ' ~ missing ~ '.' %}
    {% if missing and plan.forced %}
        {% do dbt_ingest.guard(plan, problem, '') %}
    {% elif missing %}
        {% do dbt_ingest.fail(plan.name, problem ~ ' Its readers now see what those hid. Set them at once, and mend'
            ~ " the hook. If they are meant to go, add --vars '{ingest_force: [" ~ plan.name ~ "]}'.") %}
    {% endif %}
{% endmacro %}
