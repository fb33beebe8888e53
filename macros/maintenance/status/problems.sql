{# What is wrong with a dataset, worst first. `report` is its status, and `committed` its last good load. #}
{% macro node_problems(node, report, committed, volume_tests, since) %}
    {% set problems = [dbt_ingest.load_problem(node, report), dbt_ingest.lag_problem(node, report, committed)] %}
    {% if report.drifted %}
        {% do problems.append(dbt_ingest.drift_problem(node)) %}
    {% endif %}
    {% if committed %}
        {# Without a test that says what is usual, only a fall counts, and an idle run is no fall. #}
        {% for arguments in volume_tests or [{'max_ratio': none, 'skip_empty': true}] %}
            {% do problems.append(dbt_ingest.size_problem(node, committed, arguments)) %}
        {% endfor %}
    {% endif %}
    {% if committed and report.quarantine_size %}
        {% do problems.append(dbt_ingest.new_rejects_problem(node, committed, since)) %}
    {% endif %}
    {% do return(problems | select | list) %}
{% endmacro %}


{# `words` are the arguments of the dbt command that goes with the next step. #}
{% macro described_problem(kind, reason, next_step, words) %}
    {% do return({'kind': kind, 'reason': reason, 'next_step': next_step, 'command': dbt_ingest.dbt_command(words)}) %}
{% endmacro %}


{% macro load_problem(node, report) %}
    {% set build = dbt_ingest.build_words(node) %}
    {% if report.failures %}
        {% set reason = dbt_ingest.counted(report.failures, 'load') ~ ' in a row failed.' %}
        {% do return(dbt_ingest.described_problem('failing', reason, 'Mend the cause, and run it again.', build)) %}
    {% elif report.last_status == 'started' %}
        {% set step = 'Unless it is running, run it again.' %}
        {% do return(dbt_ingest.described_problem('failing', 'its last load has not ended.', step, build)) %}
    {% elif report.is_ready %}
        {% do return(none) %}
    {% endif %}

    {% set reason = report.not_ready_reason ~ '.' %}
    {% if dbt_ingest.is_ingest_node(node) %}
        {% do return(dbt_ingest.described_problem('not ready', reason, 'Build it, with its tests.', build)) %}
    {% endif %}
    {% set mark = dbt_ingest.operation_words('mark_ready', node) %}
    {% do return(dbt_ingest.described_problem('not ready', reason, 'Once it is complete, mark it.', mark)) %}
{% endmacro %}


{% macro lag_problem(node, report, committed) %}
    {% set build = dbt_ingest.build_words(node) %}
    {% set max_lag = dbt_ingest.node_setting(node, 'max_lag') %}
    {% if max_lag is none %}
        {% do return(none) %}
    {% elif report.max_lag_seconds is none %}
        {% set step = "Give a time with its unit, such as '3 hours'." %}
        {% do return(dbt_ingest.described_problem('misconfigured', 'max_lag is "' ~ max_lag ~ '".', step, build)) %}
    {% elif (report.lag_seconds or 0) <= report.max_lag_seconds %}
        {% do return(none) %}
    {% endif %}

    {% set reason -%}
        its data is {{ dbt_ingest.duration_text(report.lag_seconds) }} behind, and max_lag is {{ max_lag }}.
    {%- endset %}
    {% if committed and dbt_ingest.seconds_since(committed.finished_at) <= report.max_lag_seconds %}
        {% set step = 'Its last load found nothing newer. Check what feeds its source, and run it again.' %}
    {% else %}
        {% set step = 'No load has succeeded in that time. Check its schedule, and run it.' %}
    {% endif %}
    {% do return(dbt_ingest.described_problem('late', reason, step, build)) %}
{% endmacro %}


{% macro drift_problem(node) %}
    {% set reason = 'an audit found that it differed from its whole SELECT, so each load rebuilds it.' %}
    {% set step = dbt_ingest.drift_advice() %}
    {% do return(dbt_ingest.described_problem('misconfigured', reason, step, dbt_ingest.build_words(node))) %}
{% endmacro %}


{% macro size_problem(node, committed, arguments) %}
    {% set build = dbt_ingest.build_words(node) %}
    {% set reason = dbt_ingest.volume_problem(node, arguments) %}
    {% if not reason %}
        {% do return(none) %}
    {% elif reason.startswith('usual_volume') %}
        {% do return(dbt_ingest.described_problem('misconfigured', reason, "Mend the test's arguments.", build)) %}
    {% elif dbt_ingest.published_a_version(committed) %}
        {% set step = 'Check the source. If it is wrong, go back to the version before.' %}
        {% set rollback = dbt_ingest.operation_words('rollback', node) %}
        {% do return(dbt_ingest.described_problem('unusual', reason, step, rollback)) %}
    {% endif %}
    {% set step = 'Check the source. Once it is right, run it again.' %}
    {% do return(dbt_ingest.described_problem('unusual', reason, step, build)) %}
{% endmacro %}


{# Rows are new if the last load quarantined them, or one within the last `since` seconds. #}
{% macro new_rejects_problem(node, committed, since) %}
    {% set quarantine = dbt_ingest.side_relation(dbt_ingest.node_relation(node), '__quarantine') %}
    {% set rows -%}
        {{ quarantine }}
        where _ingest_quarantined_at >= {{ dbt_ingest.time_literal(committed.started_at) }}
            or _ingest_quarantined_at >= {{ dbt_ingest.time_ago_literal(since or 0) }}
    {%- endset %}
    {% set count = dbt_ingest.count_rows(rows) %}
    {% if not count %}
        {% do return(none) %}
    {% endif %}

    {% set reason = 'its quarantine has ' ~ dbt_ingest.counted(count, 'new row') ~ '.' %}
    {% set step -%}
        Read _ingest_reasons in {{ quarantine.identifier }}. Mend the source, or mend the rule and run this.
    {%- endset %}
    {% set words = dbt_ingest.build_words(node) %}
    {% if not dbt_ingest.published_a_version(committed) %}
        {% set words = words + ['--vars', '{"ingest_replay": [' ~ tojson(dbt_ingest.dataset_name(node)) ~ ']}'] %}
    {% endif %}
    {% do return(dbt_ingest.described_problem('quarantining', reason, step, words)) %}
{% endmacro %}


{% macro published_a_version(entry) %}
    {% do return(entry.mode in ('full', 'rollback')) %}
{% endmacro %}


{% macro build_words(node) %}
    {% do return(['build', '-s', dbt_ingest.dataset_name(node)]) %}
{% endmacro %}


{% macro operation_words(operation, node) %}
    {% set arguments = '{"model": ' ~ tojson(dbt_ingest.dataset_name(node)) ~ '}' %}
    {% do return(['run-operation', 'dbt_ingest.' ~ operation, '--args', arguments]) %}
{% endmacro %}


{# A line to paste into a shell. It keeps the target, or it would mend another database. #}
{% macro dbt_command(words) %}
    {% if invocation_args_dict.get('target') %}
        {% set words = words + ['--target', target.name] %}
    {% endif %}
    {% set line = ['dbt'] %}
    {% for word in words %}
        {% if modules.re.search('^[\\w.:-]+$', word) %}
            {% do line.append(word) %}
        {% else %}
            {% do line.append("'" ~ word.replace("'", "'\\''") ~ "'") %}
        {% endif %}
    {% endfor %}
    {% do return(line | join(' ')) %}
{% endmacro %}
