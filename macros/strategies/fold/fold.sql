{# Adds the batch to the event log, and folds the events of the keys that it touches into their rows. #}
{% macro fold(plan, batch) %}
    {% if batch.idle %}
        {% do return(dbt_ingest.no_changes(batch)) %}
    {% endif %}
    {% set plan = dbt_ingest.folding_plan(plan) %}
    {% if plan.facts.adopting and plan.facts.stored.count and '__events' not in plan.facts.trusted_sides and not dbt_ingest.has_history(plan.facts) %}
        {% do dbt_ingest.irregular_keys(plan) %}
        {% if plan.roles.derived %}
            {% do dbt_ingest.guard_new_defaults(plan, 'all its keys') %}
        {% endif %}
    {% endif %}
    {% set log = dbt_ingest.open_event_log(plan, batch) %}
    {% set batch = dbt_ingest.reset_logged(plan, batch, log) if plan.mode.resets else batch %}
    {% set log = dict(log, fresh=dbt_ingest.fresh_events_sql(plan, batch, log)) %}
    {% set whole = plan.rebuild or plan.facts.adopting or log.anew or plan.mode.resets %}
    {% set links = dbt_ingest.key_links(plan, batch, log, whole or batch.truncates) %}
    {% set scope = none if whole or batch.truncates and (links.touched or not plan.roles.derived)
        else dbt_ingest.touched_keys(plan, batch, links) %}

    {% set rejects = dbt_ingest.quarantine_changes(plan, batch, dbt_ingest.whole_row_versions(plan, log, links)) %}
    {% do dbt_ingest.report_ties(plan, dbt_ingest.event_ties_sql(plan, batch, log, scope)) %}
    {% set events = dbt_ingest.create_scratch(plan.spec, 'events', dbt_ingest.events_in_scope_sql(plan, batch, log, scope)) %}
    {% if (batch.partial or plan.roles.null_keeps) and not (plan.whole_log or links.possible) %}
        {% do dbt_ingest.guard_partial_ties(plan, batch, log, scope, events) %}
    {% endif %}
    {% set folded = dbt_ingest.folded_sql(plan, log, events, links.touched and dbt_ingest.inherit_values(plan, log, events, links)) %}
    {% set logged = dbt_ingest.log_changes(plan, log, events, folded, scope, links) %}
    {% set changes = dbt_ingest.row_changes(plan, folded, scope) %}

    {# The log goes before the table: a retry folds the same keys again, whether or not their events are new. #}
    {% set tombstones = plan.facts.sides.get('__tombstones') %}
    {% do return(dict(
        dict(changes, **rejects),
        applied=logged.applied,
        history=dbt_ingest.event_log_writes(plan, log, logged),
        table=dbt_ingest.table_writes(plan, changes),
        release=([dbt_ingest.write_step(dbt_ingest.drop_table, tombstones.relation)] if tombstones else []) + rejects.release,
        state=dict(rejects.state, logged=true, listed=plan.listed, null_keeps=dbt_ingest.ids_of(plan.roles.null_keeps),
            has_key_changes=links.possible, linked=links.any, whole_log=plan.whole_log)
    )) %}
{% endmacro %}


{#
    The plan with what only a fold needs: the `tracked` columns, whether an event may have `listed` some as unchanged,
    the `null_keeps` of columns that have left the model, whose stored NULLs still mean "unchanged", and whether it
    keeps the `whole_log`.
#}
{% macro folding_plan(plan) %}
    {% set earlier = plan.facts.prior.null_keeps or [] %}
    {% set ended = dbt_ingest.other_columns(plan.payload, plan.roles.null_keeps) | selectattr('id', 'in', earlier) | list %}
    {% if ended and not plan.spec.refresh %}
        {% do dbt_ingest.fail(plan.spec.name, 'UNNAMED', 'ignore_null_updates covered %s when the table was built, and no longer does.'
            ' Set it back, or rebuild with --full-refresh.' % dbt_ingest.column_names(ended)) %}
    {% endif %}
    {% if plan.spec.predicates %}
        {% do dbt_ingest.warn_of_unused_predicates(plan.spec) %}
    {% endif %}
    {% set roles = dict(
        plan.roles,
        tracked=dbt_ingest.same_columns(plan.columns, plan.roles.tracked) or plan.payload + plan.absent,
        null_keeps=plan.roles.null_keeps + plan.absent | selectattr('id', 'in', earlier) | list
    ) %}
    {% do return(dict(
        plan,
        roles=roles,
        whole_log=dbt_ingest.keeps_whole_log(plan),
        listed=true if plan.roles.steering.unchanged or plan.absent or '__events' in plan.facts.trusted_sides and plan.facts.prior.listed is not false else false
    )) %}
{% endmacro %}


{# History needs every event. A log that once held history is its only copy, so it stays whole while it stays. #}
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


{# The keys to fold. A truncate touches those that had a row at its sequence. #}
{% macro touched_keys(plan, batch, links) %}
    {% set key = dbt_ingest.columns_sql(plan.key) %}
    {% set sql -%}
        (
            select {{ key }} from {{ batch.accepted }} as __source
            {%- if links.touched %}
            union all select {{ key }} from {{ links.keys_sql }} as __linked
            {%- endif %}
            {%- if batch.truncates %}
            union all select {{ key }} from {{ plan.target_rows }} as __target
            where _valid_to is null or {{ dbt_ingest.comparable_sql('_valid_to', plan.version[0]) }} >= (
                select min({{ dbt_ingest.terms(plan.version)[0] }}) from {{ batch.accepted }} as __source where __ingest_kind = 4
            )
            {%- endif %}
        )
    {%- endset %}
    {% do return({'sql': sql, 'key': plan.key if links.touched or batch.truncates else batch.key}) %}
{% endmacro %}


{# A rejected event is of no more use once a later one replaces the whole row, unless history or an heir needs it. #}
{% macro whole_row_versions(plan, log, links) %}
    {% set newer, unchanged = dbt_ingest.newer_event_sql(plan), plan.roles.steering.unchanged %}
    {% set whole = 'select %s from ' % dbt_ingest.columns_sql(log.identity) %}
    {% set condition = ' as __events where _ingest_kind < 3 and _ingest_unchanged is null' %}
    {% do return(none if plan.roles.derived or plan.roles.null_keeps or links.possible else {
        'stored': [whole ~ log.known ~ condition],
        'arrived': whole ~ log.fresh ~ condition,
        'supersedes': newer,
        'mends': '(__source.__ingest_kind < 3 and %s%s)' % (newer, ' and __source.%s is null' % unchanged.quoted if unchanged else '')
    }) %}
{% endmacro %}


{# History needs every event, and so does a key change that is yet to arrive. Otherwise most can go. #}
{% macro log_changes(plan, log, events, folded, scope, links) %}
    {% set needed -%}
        (
            select * from {{ events }} as __target
            where {{ dbt_ingest.has_match_sql(log.identity, '__target', '(select * from %s as __folded where __ingest_needed)' % folded) }}
            union all
            select * from {{ events }} as __target where _ingest_kind = 4
        )
    {%- endset %}
    {% do return(dbt_ingest.synced_changes(
        plan, 'logged', log.columns, log.identity, events if plan.whole_log or links.possible else needed,
        dbt_ingest.no_rows_sql(log.columns) if log.anew else dbt_ingest.known_events_sql(log, scope),
        applied='__source.__ingest_from_batch = 1'
    )) %}
{% endmacro %}


{% macro row_changes(plan, folded, scope) %}
    {% set start = plan.version if plan.version[1:] else dbt_ingest.same_columns(plan.columns, plan.roles.derived[:1]) %}
    {% do return(dbt_ingest.synced_changes(
        plan, 'folded', plan.columns, plan.key + (dbt_ingest.other_columns(start, plan.key) if plan.roles.derived else []),
        dbt_ingest.folded_rows_sql(plan, folded),
        '(select * from %s as __target where %s)' % (plan.target_rows, dbt_ingest.in_scope_sql(scope)),
        kept=dbt_ingest.other_columns(plan.kept, plan.absent), repeats=plan.facts.adopting
    )) %}
{% endmacro %}


{# Once there is an event log, it alone knows the deletes, so it stays until a refresh discards it. #}
{% macro has_event_log(plan) %}
    {% do return(plan.roles.logged or (plan.roles.had_log and plan.facts.trusted_sides)) %}
{% endmacro %}
