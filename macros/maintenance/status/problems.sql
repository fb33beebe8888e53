{#
    What is wrong with a dataset, worst first. `report` is its status, and `seen` has what that leaves out:

    history         how its loads went, as from `load_history`
    state           its state, which is empty if its data is absent
    since           the time from which quarantined rows and findings count as new
    volume_tests    the arguments of each of its usual_volume tests
#}
{% macro node_problems(node, report, seen) %}
    {% set committed = seen.history.committed %}
    {% set problems = [
        dbt_ingest.load_problem(node, report, seen.history),
        dbt_ingest.tests_problem(node, report, seen.history.failing_tests),
        dbt_ingest.lag_problem(node, report, committed)
    ] %}
    {% if committed %}
        {% do problems.extend(dbt_ingest.state_problems(node, seen.state)) %}
        {% do problems.extend(dbt_ingest.finding_problems(node, committed, seen.since)) %}
        {# Without a test that says what is usual, only a fall counts, and an idle run is no fall. #}
        {% for arguments in seen.volume_tests or [{'max_ratio': none, 'skip_empty': true}] %}
            {% do problems.append(dbt_ingest.size_problem(node, seen.state, arguments)) %}
        {% endfor %}
    {% endif %}
    {% if committed and report.quarantine_size %}
        {% do problems.append(dbt_ingest.new_rejects_problem(node, seen.since)) %}
    {% endif %}
    {% do return(problems | select | list) %}
{% endmacro %}


{# The first of the `remedies` is the usual one, and the others are for other causes. #}
{% macro described_problem(kind, reason, remedies) %}
    {% do return(dict(remedies[0], kind=kind, reason=dbt_ingest.one_line(reason), alternatives=remedies[1:])) %}
{% endmacro %}


{% macro load_problem(node, report, history) %}
    {% set build = dbt_ingest.build_words(node) %}
    {% set with_parents = dbt_ingest.build_with_parents_words(node) %}
    {% if history.skipped %}
        {% set remedy = dbt_ingest.remedy('Mend that, and run it again.', with_parents) %}
        {% do return(dbt_ingest.described_problem('skipped', history.skipped ~ ', so dbt did not run it.', [remedy])) %}
    {% elif report.failures %}
        {% set reason = dbt_ingest.counted(report.failures, 'load') ~ ' in a row failed.' %}
        {% set remedy = dbt_ingest.remedy('Mend the cause, and run it again.', with_parents) %}
        {% do return(dbt_ingest.described_problem('failing', reason, [remedy])) %}
    {% elif report.last_status == 'started' %}
        {% set remedy = dbt_ingest.remedy('Unless it is running, run it again.', build) %}
        {% do return(dbt_ingest.described_problem('failing', 'its last load has not ended.', [remedy])) %}
    {% elif report.is_ready %}
        {% do return(none) %}
    {% endif %}

    {% if dbt_ingest.is_ingest_node(node) %}
        {% set remedy = dbt_ingest.remedy('Build it, with its tests.', with_parents) %}
    {% else %}
        {% set mark = dbt_ingest.operation_words('mark_ready', node) %}
        {% set remedy = dbt_ingest.remedy('Once it is complete, mark it.', mark) %}
    {% endif %}
    {% do return(dbt_ingest.described_problem('not ready', report.not_ready_reason ~ '.', [remedy])) %}
{% endmacro %}


{# A test that was deleted no longer counts. Under `ready_after: tests` the readiness has said it already. #}
{% macro tests_problem(node, report, failing) %}
    {% if not failing or (dbt_ingest.waits_for_tests(node) and not report.is_ready) %}
        {% do return(none) %}
    {% endif %}
    {% set names = dbt_ingest.own_tests(node) | map(attribute='name') | select('in', failing) | list %}
    {% if not names %}
        {% do return(none) %}
    {% endif %}
    {% set reason = dbt_ingest.counted(names | length, 'test') ~ ' failed: ' ~ names | join(', ') ~ '.' %}
    {% set remedy = dbt_ingest.remedy(
        'Mend the data or the test, and build it again.', dbt_ingest.build_with_parents_words(node)
    ) %}
    {% do return(dbt_ingest.described_problem('failing tests', reason, [remedy])) %}
{% endmacro %}


{% macro lag_problem(node, report, committed) %}
    {% set max_lag = dbt_ingest.node_setting(node, 'max_lag') %}
    {% if max_lag is none %}
        {% do return(none) %}
    {% elif report.max_lag_seconds is none %}
        {% set step = "Give a time with its unit, such as '3 hours'." %}
        {% set remedy = dbt_ingest.remedy(step, dbt_ingest.build_words(node)) %}
        {% do return(dbt_ingest.described_problem('misconfigured', 'max_lag is "' ~ max_lag ~ '".', [remedy])) %}
    {% elif (report.lag_seconds or 0) <= report.max_lag_seconds %}
        {% do return(none) %}
    {% endif %}

    {% set reason -%}
        its data is {{ dbt_ingest.duration_text(report.lag_seconds) }} behind, and max_lag is {{ max_lag }}.
    {%- endset %}
    {% if not committed or dbt_ingest.seconds_since(committed.finished_at) > report.max_lag_seconds %}
        {% set step = 'No load has succeeded in that time. Check its schedule, and run it.' %}
    {% elif committed.rows_applied %}
        {% set step = 'Its last load got only old rows. Check what feeds its source, and run it again.' %}
    {% else %}
        {% set step = 'Its last load found nothing newer. Check what feeds its source, and run it again.' %}
    {% endif %}
    {% set remedy = dbt_ingest.remedy(step, dbt_ingest.build_with_parents_words(node)) %}
    {% do return(dbt_ingest.described_problem('late', reason, [remedy])) %}
{% endmacro %}


{% macro size_problem(node, state, arguments) %}
    {% set build = dbt_ingest.build_words(node) %}
    {% set verdict = dbt_ingest.volume_verdict(node, arguments) %}
    {% if not verdict.problem %}
        {% do return(none) %}
    {% elif verdict.is_mistake %}
        {% set remedy = dbt_ingest.remedy("Mend the test's arguments.", build) %}
        {% do return(dbt_ingest.described_problem('misconfigured', verdict.problem, [remedy])) %}
    {% endif %}

    {% set remedies = [] %}
    {% set usual = (state.versions or []) | selectattr('number', 'in', verdict.usual_loads) | first %}
    {% if usual %}
        {% set step = 'Check the source. If it is wrong, go back to the version of load ' ~ usual.number ~ '.' %}
        {% set rollback = dbt_ingest.operation_words('rollback', node, {'to': usual.number}) %}
        {% do remedies.append(dbt_ingest.remedy(step, rollback)) %}
    {% endif %}
    {% set step = 'Once the source is right, run it again.' %}
    {% do remedies.append(dbt_ingest.remedy(step, dbt_ingest.build_with_parents_words(node))) %}
    {% if state.versions %}
        {% set force = {'ingest_force': [dbt_ingest.dataset_name(node)]} %}
        {% do remedies.append(dbt_ingest.remedy('If this size is right, accept it.', build, force)) %}
    {% endif %}
    {% do return(dbt_ingest.described_problem('unusual', verdict.problem, remedies)) %}
{% endmacro %}


{% macro new_rejects_problem(node, since) %}
    {% set quarantine = dbt_ingest.side_relation(dbt_ingest.node_relation(node), '__quarantine') %}
    {% set count = dbt_ingest.count_rows(quarantine ~ ' where ' ~ dbt_ingest.is_new_reject_sql(since)) %}
    {% if not count %}
        {% do return(none) %}
    {% endif %}

    {% set name = dbt_ingest.dataset_name(node) %}
    {% set build = dbt_ingest.build_words(node) %}
    {% set with_parents = dbt_ingest.build_with_parents_words(node) %}
    {% set advice = 'Read _ingest_reasons in ' ~ quarantine.identifier ~ '. ' %}
    {% if node.config.materialized in ('full_load', 'replicate') %}
        {% set remedies = [dbt_ingest.remedy(advice ~ 'Mend the source or the rule, and run it.', with_parents)] %}
    {% else %}
        {# A row that was mended in place keeps its watermark, so only a restatement reads it again. #}
        {% set reread = {} %}
        {% if node.config.materialized in ('incremental_load', 'cdc_merge') %}
            {% do reread.update({'ingest_restate': [name]}) %}
        {% endif %}
        {% set remedies = [
            dbt_ingest.remedy(advice ~ 'If the rule is wrong, mend it and replay.', build, {'ingest_replay': [name]}),
            dbt_ingest.remedy('If the source is wrong, mend it and read it again.', with_parents, reread)
        ] %}
    {% endif %}
    {% set reason = 'its quarantine has ' ~ dbt_ingest.counted(count, 'new row') ~ '.' %}
    {% do return(dbt_ingest.described_problem('quarantining', reason, remedies)) %}
{% endmacro %}


{% macro is_new_reject_sql(since) -%}
    _ingest_quarantined_at >= {{ dbt_ingest.time_literal(since) }}
{%- endmacro %}
