{#
    Stops a load that would replace a table or a view, and so drop its access policies. A project may set them again
    in a post-hook. Then the ledger notes which are owed, and no load succeeds until they are back.
#}
{% macro guard_policies(plan, existing) %}
    {% if not existing %}
        {% do return(none) %}
    {% endif %}
    {% if not dbt_ingest.hooks_restore_policies(plan, existing) %}
        {% do dbt_ingest.guard_lost_policies(plan.spec, existing, dbt_ingest.policies_of(existing, plan)) %}
    {% endif %}
    {% if existing.is_view and not plan.candidate %}
        {# A table that takes the place of a published view drops its versions too. #}
        {% set live = dbt_ingest.version_read_by(existing, dbt_ingest.view_definition(existing)) %}
        {% do dbt_ingest.guard_policies(plan, live) %}
    {% endif %}
{% endmacro %}


{% macro guard_lost_policies(spec, relation, lost) %}
    {% if lost %}
        {% set problem = relation ~ ' would be replaced, and lose these policies: ' ~ lost | join(', ') ~ '.' %}
        {% set fix -%}
            Set them in the model's config, in a post_hook on the model itself, or by hand after a forced run.
            A macro that sets them needs "policy", "mask" or "_tags" in its name.
        {%- endset %}
        {% do dbt_ingest.guard(spec, 'loses_policies', problem, fix) %}
    {% endif %}
{% endmacro %}


{# The earlier `version` may date from before a policy that the live one has. #}
{% macro guard_rollback_policies(spec, view, version) %}
    {% if not view %}
        {% do return(none) %}
    {% endif %}
    {% set plan = dbt_ingest.new_plan({'spec': spec}) %}
    {% do dbt_ingest.guard_lost_policies(spec, view, dbt_ingest.policies_of(view, plan)) %}
    {% set live = dbt_ingest.version_read_by(view, dbt_ingest.view_definition(view)) %}
    {% if live %}
        {% set lost = dbt_ingest.policies_of(live) | reject('in', dbt_ingest.policies_of(version)) | list %}
        {% do dbt_ingest.guard_lost_policies(spec, live, lost) %}
    {% endif %}
{% endmacro %}


{# The relation's access policies, in words. With a `plan`, only those that its load would not set again by itself. #}
{% macro policies_of(relation, plan=none) %}
    {% do return(adapter.dispatch('ingest_policies', 'dbt_ingest')(relation, plan)) %}
{% endmacro %}


{# A hook reaches only the model's own name, and one that was written for a table does not fit a view. #}
{% macro hooks_restore_policies(plan, existing) %}
    {% if not (existing and plan.rebuild) or plan.adopted or existing.identifier != plan.spec.target.identifier %}
        {% do return(false) %}
    {% endif %}
    {% set hooks = post_hooks | selectattr('transaction') | map(attribute='sql') | join('\n') %}
    {% set code = modules.re.sub('(?s)--[^\\n]*|/\\*.*?\\*/', '', hooks) | lower %}
    {% set patterns = [
        '\\b(set|add|create|replace)\\s+(\\w+\\s+){1,2}policy\\b',
        '\\bset\\s+(tags?|mask|row\\s+filter)\\b',
        '\\{[{%][^}]*(polic(y|ies)|mask|_tags)\\w*\\('
    ] %}
    {% do return(modules.re.search(patterns | join('|'), code) is not none) %}
{% endmacro %}


{# The policies that this load leaves to its hooks, and those that an earlier load's hooks failed to set. #}
{% macro owed_policies(plan) %}
    {% set owed = plan.facts.cursor.state.get('owed_policies') or [] %}
    {% if dbt_ingest.hooks_restore_policies(plan, plan.facts.existing) %}
        {% do return((owed + dbt_ingest.policies_of(plan.facts.existing, plan)) | unique | list) %}
    {% endif %}
    {% do return(owed) %}
{% endmacro %}


{# After the hooks. What is owed stands in the `started` entry, which outlasts a failure. #}
{% macro assert_policies_restored(plan, relation) %}
    {% set spec = plan.spec %}
    {% set cursor = plan.facts.cursor %}
    {% if dbt_ingest.hooks_restore_policies(plan, plan.facts.existing) %}
        {% set cursor = dbt_ingest.open_ledger(spec.name, spec.target, lock=false) %}
    {% endif %}
    {% if not cursor.state.owed_policies %}
        {% do return(none) %}
    {% endif %}

    {% set missing = cursor.state.owed_policies | reject('in', dbt_ingest.policies_of(relation)) | join(', ') %}
    {% set problem = relation ~ ' was replaced, and no post_hook set these policies again: ' ~ missing ~ '.' %}
    {% if missing and spec.forced %}
        {% do dbt_ingest.guard(spec, 'lost_policies', problem, '') %}
    {% elif missing %}
        {% set message -%}
            {{ problem }} Its readers now see what those hid. Set them at once, and mend the hook.
            If they are meant to go, add --vars '{ingest_force: [{{ spec.name }}]}'.
        {%- endset %}
        {% do dbt_ingest.fail(spec.name, 'lost_policies', message) %}
    {% endif %}
{% endmacro %}
