{# Once there is an event log, it alone knows the deletes, so it stays until a refresh discards it. #}
{% macro has_event_log(plan) %}
    {% do return(plan.roles.logged or (plan.roles.had_log and plan.facts.trusted_sides)) %}
{% endmacro %}


{#
    The plan with what only a fold needs: `listed`, `whole_log`, the `tracked` columns, and among the `null_keeps`
    those that have left the model, as their stored NULLs still mean "unchanged".
#}
{% macro folding_plan(plan) %}
    {% set earlier = plan.facts.prior.null_keeps or [] %}
    {% set others = dbt_ingest.other_columns(plan.payload, plan.roles.null_keeps) %}
    {% set ended = others | selectattr('id', 'in', earlier) | list %}
    {% if ended and not plan.spec.refresh %}
        {% set message -%}
            ignore_null_updates covered {{ dbt_ingest.column_names(ended) }} when the table was built, and no longer
            does. Set it back, or rebuild with --full-refresh.
        {%- endset %}
        {% do dbt_ingest.fail(plan.spec.name, 'changed_setting', message) %}
    {% endif %}
    {% if plan.spec.predicates %}
        {% do dbt_ingest.warn_of_unused_predicates(plan.spec) %}
    {% endif %}

    {% set departed = plan.absent | selectattr('id', 'in', earlier) | list %}
    {% set roles = dict(
        plan.roles,
        tracked=dbt_ingest.same_columns(plan.columns, plan.roles.tracked) or (plan.payload + plan.absent),
        null_keeps=plan.roles.null_keeps + departed
    ) %}
    {% set listed = dbt_ingest.may_list_unchanged(plan) %}
    {% do return(dict(plan, roles=roles, listed=listed, whole_log=dbt_ingest.keeps_whole_log(plan))) %}
{% endmacro %}


{% macro may_list_unchanged(plan) %}
    {% if plan.roles.steering.unchanged or plan.absent %}
        {% do return(true) %}
    {% endif %}
    {% do return('__events' in plan.facts.trusted_sides and plan.facts.prior.listed is not false) %}
{% endmacro %}


{# History needs every event. A log that once had history is its only copy, so it stays whole while it stays. #}
{% macro keeps_whole_log(plan) %}
    {% if plan.roles.derived %}
        {% do return(true) %}
    {% elif '__events' not in plan.facts.trusted_sides %}
        {% do return(false) %}
    {% elif not plan.facts.prior.identity %}
        {# The state is lost, and a model that needs no log has one. #}
        {% do return(not plan.roles.logged or dbt_ingest.has_history(plan.facts)) %}
    {% endif %}
    {% do return(plan.facts.prior.whole_log is true or plan.facts.prior.identity.scd_type == [2]) %}
{% endmacro %}


{# The rows of an adopted table without a log become the first events, so they must pass an adoption's checks. #}
{% macro check_rows_to_fold(plan) %}
    {% set facts = plan.facts %}
    {% if facts.stored.count and '__events' not in facts.trusted_sides and not dbt_ingest.has_history(facts) %}
        {% do dbt_ingest.irregular_keys(plan) %}
        {% if plan.roles.derived %}
            {% do dbt_ingest.guard_new_defaults(plan, 'all its keys') %}
        {% endif %}
    {% endif %}
{% endmacro %}


{% macro folds_all_keys(plan, log) %}
    {% if plan.facts.prior.late_since %}
        {# The log may have late events that the table lacks. #}
        {% do return(true) %}
    {% elif dbt_ingest.takes_back(plan) or dbt_ingest.folds_for_expiry(plan.expiry) %}
        {% do return(true) %}
    {% endif %}
    {% do return(plan.rebuild or plan.facts.adopting or log.anew or plan.mode.resets or plan.revision) %}
{% endmacro %}


{# The scope of the fold, or none for all keys. In a history, a truncate touches those with a row at its sequence. #}
{% macro keys_to_fold(plan, batch, log, links) %}
    {% if dbt_ingest.folds_all_keys(plan, log) %}
        {% do return(none) %}
    {% elif batch.truncates and (links.touched or not plan.roles.derived) %}
        {% do return(none) %}
    {% endif %}

    {% set key = dbt_ingest.columns_sql(plan.key) %}
    {% set sql -%}
        (
            select {{ key }} from {{ batch.accepted }} as __source
            {%- if links.touched %}
            union all
            select {{ key }} from {{ links.keys_sql }} as __linked
            {%- endif %}
            {%- if batch.truncates %}
            union all
            select {{ key }} from {{ plan.target_rows }} as __target
            where _valid_to is null or {{ dbt_ingest.comparable_sql('_valid_to', plan.version[0]) }} >= (
                select min({{ dbt_ingest.terms(plan.version)[0] }})
                from {{ batch.accepted }} as __source
                where {{ dbt_ingest.is_truncate_sql() }}
            )
            {%- endif %}
        )
    {%- endset %}
    {% if links.touched or batch.truncates %}
        {# What is known of the batch's keys does not hold for the others. #}
        {% do return({'sql': sql, 'key': plan.key}) %}
    {% endif %}
    {% do return({'sql': sql, 'key': batch.key}) %}
{% endmacro %}
