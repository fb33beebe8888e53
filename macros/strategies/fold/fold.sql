{#
    Adds the batch to the event log, and folds the events of the keys that it touches into their rows. events.sql
    chooses those events, states.sql gives the state after each, and rows.sql makes the table's rows of the states.
#}
{% macro fold(plan, batch) %}
    {% if batch.idle %}
        {% do return(dbt_ingest.no_changes(batch)) %}
    {% endif %}
    {% set plan = dbt_ingest.folding_plan(plan) %}
    {% if plan.facts.adopting %}
        {% do dbt_ingest.check_rows_to_fold(plan) %}
    {% endif %}
    {% set log = dbt_ingest.open_event_log(plan, batch) %}
    {% if dbt_ingest.takes_back(plan) %}
        {% set batch = dbt_ingest.take_back_logged(plan, batch, log) %}
    {% elif plan.mode.resets %}
        {% set batch = dbt_ingest.reset_logged(plan, batch, log) %}
    {% endif %}
    {% set log = dict(log, fresh=dbt_ingest.fresh_events_sql(plan, batch, log)) %}
    {% set links = dbt_ingest.key_links(plan, batch, log, dbt_ingest.folds_all_keys(plan, log) or batch.truncates) %}
    {% set rejects = dbt_ingest.quarantine_changes(plan, batch, dbt_ingest.whole_row_versions(plan, log, links)) %}

    {% set found = batch.judged %}
    {% if links.touched or not found %}
        {% set found = dbt_ingest.fetch_judgement(dbt_ingest.stage_fold(plan, batch, log, links)) %}
    {% endif %}
    {% if found.ties.count %}
        {% do dbt_ingest.report_ties(plan, found.ties.relation) %}
    {% endif %}
    {% if found.partial_ties and found.partial_ties.count %}
        {% do dbt_ingest.guard_partial_ties(plan.spec) %}
    {% endif %}

    {% set state = {
        'logged': true,
        'listed': plan.listed,
        'null_keeps': dbt_ingest.ids_of(plan.roles.null_keeps),
        'has_key_changes': links.possible,
        'linked': links.any,
        'whole_log': plan.whole_log
    } %}
    {% do return(dbt_ingest.folded_changes(plan, log, found, rejects, state)) %}
{% endmacro %}


{# The fold of an ordinary batch, for `stage` to count in its own call. #}
{% macro judge_fold_early(plan, batch) %}
    {% if plan.spec.predicates or dbt_ingest.may_have_links(plan, batch) %}
        {% do return(none) %}
    {% endif %}
    {% set plan = dbt_ingest.folding_plan(plan) %}
    {% set log = dbt_ingest.event_log_table(plan) %}
    {% if dbt_ingest.folds_all_keys(plan, log) or not dbt_ingest.log_goes_on(plan, log) %}
        {% do return(none) %}
    {% endif %}

    {% if plan.facts.prior.boundary %}
        {# The fold reads the batch many times, and each would check the boundary again. #}
        {% set rows -%}
            select * from {{ batch.accepted }} as __accepted
        {%- endset %}
        {% set batch = dict(batch, accepted=dbt_ingest.create_scratch(plan.spec, 'accepted', rows)) %}
    {% endif %}
    {% set log = dict(log, fresh=dbt_ingest.fresh_events_sql(plan, batch, log)) %}
    {% do return(dbt_ingest.stage_fold(plan, batch, log, dbt_ingest.no_links(plan), 'early_')) %}
{% endmacro %}


{# Stages the changes to the table and to the log, and returns their tallies with those of the ties. #}
{% macro stage_fold(plan, batch, log, links, prefix='') %}
    {% set scope = dbt_ingest.keys_to_fold(plan, batch, log, links) %}
    {% set sql = dbt_ingest.events_in_scope_sql(plan, batch, log, scope) %}
    {% set events = dbt_ingest.create_scratch(plan.spec, prefix ~ 'events', sql) %}
    {% set inherited = dbt_ingest.inherit_values(plan, log, events, links) if links.touched else none %}
    {% set folded = dbt_ingest.folded_sql(plan, log, events, inherited) %}

    {# History needs every event, and so does a key change that is yet to arrive. Otherwise most can go. #}
    {% set keeps_all = plan.whole_log or links.possible %}
    {% set kept = events if keeps_all else dbt_ingest.needed_events_sql(log, events, folded) %}
    {% if plan.expiry.partial %}
        {% set folded = dbt_ingest.unexpired_states_sql(plan, log, folded) %}
        {% set kept = dbt_ingest.unexpired_partial_events_sql(plan, log, kept, folded, links) %}
    {% endif %}
    {% set tallies = {
        'logged': dbt_ingest.stage_log_changes(plan, prefix ~ 'logged', log, kept, scope),
        'rows': dbt_ingest.stage_row_changes(plan, prefix ~ 'folded', folded, scope),
        'ties': dbt_ingest.new_tally(dbt_ingest.event_ties_sql(plan, batch, log, scope), {'count': 'true'})
    } %}
    {% if (batch.partial or plan.roles.null_keeps) and not keeps_all %}
        {% set ties = dbt_ingest.partial_ties_sql(plan, batch, log, scope, events) %}
        {% do tallies.update({'partial_ties': dbt_ingest.new_tally(ties, {'count': 'true'})}) %}
    {% endif %}
    {% do return(tallies) %}
{% endmacro %}


{#
    The changes of a load with a log, from what it `found` for the table's `rows` and for the `logged` events.
    The log goes before the table: a retry folds the same keys again, whether or not their events are new.
#}
{% macro folded_changes(plan, log, found, rejects, state) %}
    {% set changes = dbt_ingest.synced_changes(found.rows) %}
    {% set release = [] %}
    {% if '__tombstones' in plan.facts.sides %}
        {% do release.append(dbt_ingest.write_step(dbt_ingest.drop_table, plan.facts.sides['__tombstones'].relation)) %}
    {% endif %}
    {% do return(dbt_ingest.idle_without_writes(plan, dict(
        changes,
        applied=found.logged.applied,
        quarantined=rejects.quarantined,
        quarantine=rejects.quarantine,
        history=dbt_ingest.event_log_writes(plan, log, dbt_ingest.synced_changes(found.logged)),
        table=dbt_ingest.table_writes(plan, changes),
        release=release + rejects.release,
        state=dict(rejects.state, **state)
    ))) %}
{% endmacro %}


{# Without a watermark each load reads the whole source, so only the lack of writes shows that nothing is new. #}
{% macro idle_without_writes(plan, changes) %}
    {% set writes = dbt_ingest.only_keys(changes, dbt_ingest.write_phases()).values() | select | list %}
    {% if writes or not plan.routine or plan.facts.prior.unfolded %}
        {% do return(changes) %}
    {% endif %}
    {% do return(dict(changes, idle=true)) %}
{% endmacro %}


{#
    The `versions` that `quarantine_changes` asks for. A rejected event is of no more use once a later one replaces
    the whole row, unless history or a change of key needs it.
#}
{% macro whole_row_versions(plan, log, links) %}
    {% if plan.roles.derived or plan.roles.null_keeps or links.possible or dbt_ingest.takes_back(plan) %}
        {% do return(none) %}
    {% endif %}
    {% set newer = dbt_ingest.newer_event_sql(plan) %}
    {% set unchanged = plan.roles.steering.unchanged %}
    {% set mends -%}
        (
            {{ dbt_ingest.is_upsert_sql('__source.__ingest_kind') }}
            and {{ newer }}
            {%- if unchanged %}
            and __source.{{ unchanged.quoted }} is null
            {%- endif %}
        )
    {%- endset %}
    {% do return({
        'stored': [dbt_ingest.whole_row_events_sql(log, log.known)],
        'arrived': dbt_ingest.whole_row_events_sql(log, log.fresh),
        'supersedes': newer,
        'mends': mends
    }) %}
{% endmacro %}


{% macro whole_row_events_sql(log, events) -%}
    select {{ dbt_ingest.columns_sql(log.identity) }}
    from {{ events }} as __events
    where {{ dbt_ingest.is_upsert_sql('_ingest_kind') }} and _ingest_unchanged is null
{%- endmacro %}
