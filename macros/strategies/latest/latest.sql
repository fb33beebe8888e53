{#
    One row for each key: the best of the batch's rows meets the stored row and the tombstone. verdicts.sql has that
    query, and rules.sql what "best" means for events and for rows.
#}
{% macro latest(plan, batch) %}
    {% if batch.idle %}
        {% do return(dbt_ingest.no_changes(batch)) %}
    {% endif %}
    {% set tombstones = dbt_ingest.open_tombstones(plan) %}
    {% if dbt_ingest.needs_screening(plan) or batch.undated %}
        {% set batch, tombstones = dbt_ingest.screen_keyed(plan, batch, tombstones) %}
    {% endif %}
    {% set rules = dbt_ingest.merge_rules(plan, batch, tombstones) %}
    {% set rejects = dbt_ingest.keyed_rejects(plan, batch, tombstones) %}
    {% set changes = dbt_ingest.judge(plan, batch, rules, tombstones) %}

    {% if changes.ties %}
        {% do dbt_ingest.report_ties(plan, changes.relation ~ ' where __ingest_tie') %}
    {% endif %}
    {% if plan.spec.settings.detect_deletes and not (plan.operation or plan.facts.parents.doubted) %}
        {% do dbt_ingest.guard_deletes(plan, changes) %}
    {% endif %}

    {% set markers = tombstones.markers | list %}
    {% if rules.marks and rules.marks.marker not in markers %}
        {% do markers.append(rules.marks.marker) %}
    {% endif %}
    {% do return(dict(
        changes,
        quarantined=rejects.quarantined,
        quarantine=rejects.quarantine,
        history=dbt_ingest.tombstone_writes(plan, tombstones, changes),
        table=dbt_ingest.table_writes(plan, changes),
        release=tombstones.release + rejects.release,
        state=dict(rejects.state, expires=dbt_ingest.tombstones_expire(plan), markers=markers)
    )) %}
{% endmacro %}


{# The verdicts on an ordinary batch, for `stage` to count in its own call. #}
{% macro judge_latest_early(plan, batch) %}
    {% if dbt_ingest.needs_screening(plan) or plan.spec.predicates or plan.spec.settings.replace_by %}
        {% do return(none) %}
    {% endif %}
    {% set tombstones = dbt_ingest.open_tombstones(plan) %}
    {% set rules = dbt_ingest.merge_rules(plan, batch, tombstones) %}
    {% set sql = dbt_ingest.verdicts_sql(plan, batch, rules, tombstones, plan.target_rows) %}
    {% set verdicts = dbt_ingest.create_scratch(plan.spec, 'early_verdicts', sql) %}
    {% do return({'verdicts': dbt_ingest.verdict_tally(plan, verdicts)}) %}
{% endmacro %}


{# The changes, with their counts and the `condition` on which they apply. #}
{% macro judge(plan, batch, rules, tombstones) %}
    {% if batch.in_place %}
        {% do return(dbt_ingest.no_changes(batch)) %}
    {% endif %}
    {% set predicate = none %}
    {% if plan.spec.predicates %}
        {% set predicate = dbt_ingest.honoured_predicates(plan, batch, rules) %}
    {% endif %}

    {% if batch.judged %}
        {% set found = batch.judged.verdicts %}
    {% else %}
        {% set stored = plan.target_rows %}
        {% if predicate or batch.irregular_keys or dbt_ingest.engine().distributed %}
            {% set stored = dbt_ingest.narrowed_target_sql(plan, batch, predicate) %}
        {% endif %}
        {% set sql = dbt_ingest.verdicts_sql(plan, batch, rules, tombstones, stored) %}
        {% set verdicts = dbt_ingest.create_scratch(plan.spec, 'verdicts', sql) %}
        {% set found = dict(dbt_ingest.fetch_tally(dbt_ingest.verdict_tally(plan, verdicts)), relation=verdicts) %}
    {% endif %}

    {% set condition -%}
        {{ dbt_ingest.match_sql(found.key, '__source', '__target') }}{% if predicate %} and {{ predicate }}{% endif %}
    {%- endset %}
    {% set changes = dbt_ingest.new_changes(dict(found, condition=condition)) %}
    {% if batch.irregular_keys %}
        {% do return(dbt_ingest.net_of_adoption(batch, changes)) %}
    {% endif %}
    {% do return(changes) %}
{% endmacro %}


{% macro verdict_tally(plan, verdicts) %}
    {% set conditions = {
        'inserted': "__ingest_action = 'insert'",
        'updated': "__ingest_action = 'update'",
        'deleted': "__ingest_action = 'delete'",
        'marked': '__ingest_marker is not null',
        'ties': '__ingest_tie',
        'applied': '__ingest_read and coalesce(__ingest_action, __ingest_marker) is not null'
    } %}
    {% do return(dbt_ingest.new_tally(verdicts, conditions, key=plan.key)) %}
{% endmacro %}


{# What the load does to its quarantine, which an ordinary one need not even open. #}
{% macro keyed_rejects(plan, batch, tombstones) %}
    {% if plan.routine and not (batch.broken or batch.rejected or plan.facts.quarantined) %}
        {% do return({'quarantined': 0, 'quarantine': [], 'release': [], 'state': {'quarantine_empty': true}}) %}
    {% endif %}
    {% do return(dbt_ingest.quarantine_changes(plan, batch, dbt_ingest.known_versions(plan, batch, tombstones))) %}
{% endmacro %}
