{#
    A snapshot that the PostgreSQL connector takes as it starts looks the same whether or not the feed had begun. So the
    findings keep each such snapshot, and where the feed's changes begin.

    The result has the `first` LSN, above which a snapshot is a later one, or none, and the `later` snapshots, each
    with its `lsn` and `ts_ms`. All are text of 20 digits. `given` is the argument `snapshots`.
#}
{% macro known_snapshots(survey, given) %}
    {% set messages = survey.sample | selectattr('log', 'eq', 'postgres') | selectattr('position') | list %}
    {% set snapshots = {} %}
    {% set start = {'lsn': '', 'ts_ms': ''} %}
    {# Each server has a log and a first snapshot of its own, which one sequence cannot tell apart. #}
    {% if dbt_ingest.count_streams(survey.findings, messages) == 1 %}
        {% set snapshots = dbt_ingest.surveyed_snapshots(survey.findings, messages) %}
        {% set start = dbt_ingest.start_of_feed(survey, messages) %}
    {% endif %}

    {% set firsts = [] %}
    {% for snapshot in given %}
        {% set lsn = dbt_ingest.padded_digits(snapshot.lsn) %}
        {% do snapshots.update({lsn: dbt_ingest.padded_digits(snapshot.ts_ms)}) %}
        {% do firsts.append(lsn) %}
    {% endfor %}
    {% if not snapshots %}
        {% do return({'first': none, 'later': []}) %}
    {% endif %}

    {% set first = firsts | min if firsts else dbt_ingest.first_snapshot_lsn(snapshots, start) %}
    {% set later = [] %}
    {% for lsn in snapshots | list | sort if lsn > first and snapshots[lsn] %}
        {% do later.append({'lsn': lsn, 'ts_ms': snapshots[lsn]}) %}
    {% endfor %}
    {% do return({'first': first, 'later': later}) %}
{% endmacro %}


{% macro count_streams(findings, messages) %}
    {% set streams = dbt_ingest.recalled(findings, 'streams') + messages | map(attribute='stream') | list %}
    {% set streams = streams | unique | list %}
    {% do dbt_ingest.remember(findings, 'streams', streams) %}
    {% do return(streams | length) %}
{% endmacro %}


{# By LSN, the time of each snapshot, or ''. Under snapshot.mode=always there are many, so only some are kept. #}
{% macro surveyed_snapshots(findings, messages) %}
    {% set times = dict(zip(dbt_ingest.recalled(findings, 'snapshots'), dbt_ingest.recalled(findings, 'taken'))) %}
    {% for message in messages if message.snapshot == 'start-up' %}
        {% set time = dbt_ingest.padded_digits(message.changed_at or message.read_at) %}
        {% do times.update({message.position: dbt_ingest.least_text([time, times.get(message.position)])}) %}
    {% endfor %}

    {% set lsns = times | list | sort | list %}
    {% if lsns | length > 21 %}
        {% set lsns = lsns[:1] + lsns[lsns | length - 20:] %}
    {% endif %}
    {% set taken = [] %}
    {% for lsn in lsns %}
        {% do taken.append(times[lsn]) %}
    {% endfor %}
    {% do dbt_ingest.remember(findings, 'snapshots', lsns) %}
    {% do dbt_ingest.remember(findings, 'taken', taken) %}
    {% do return(dict(zip(lsns, taken))) %}
{% endmacro %}


{# The least `lsn` by which the feed is known to have begun, and the `ts_ms` of its oldest change. Either may be ''. #}
{% macro start_of_feed(survey, messages) %}
    {% set lsns = dbt_ingest.recalled(survey.findings, 'begun') %}
    {% set times = dbt_ingest.recalled(survey.findings, 'since') %}
    {% if survey.scope and survey.state and not lsns %}
        {% set lsns = [dbt_ingest.least_stored_lsn()] %}
    {% endif %}
    {% for message in messages if message.op != 'r' %}
        {% do times.append(dbt_ingest.padded_digits(message.changed_at)) %}
        {% if not message.lacks_commit %}
            {% do lsns.append(message.position) %}
        {% endif %}
    {% endfor %}

    {% set start = {'lsn': dbt_ingest.least_text(lsns), 'ts_ms': dbt_ingest.least_text(times)} %}
    {% do dbt_ingest.remember(survey.findings, 'begun', [start.lsn]) %}
    {% do dbt_ingest.remember(survey.findings, 'since', [start.ts_ms]) %}
    {% do return(start) %}
{% endmacro %}


{# Where the findings are younger than the table, its rows still show where the feed began, even a purged one. #}
{% macro least_stored_lsn() %}
    {% set column = dbt_ingest.find_column(dbt_ingest.relation_columns(this), '_sequence') %}
    {% if not column or column.family != 'text' %}
        {% do return('') %}
    {% endif %}
    {% set sql -%}
        select min({{ dbt_ingest.terms([column])[0] }}) as lowest from {{ this }} where length({{ column.quoted }}) = 41
    {%- endset %}
    {% for part in (dbt_ingest.fetch_row(sql).lowest or '').split('.') if part.strip('0') %}
        {% do return(dbt_ingest.padded_digits(part)) %}
    {% endfor %}
    {% do return('') %}
{% endmacro %}


{# A table that was empty or left out at first has no first snapshot, so even its earliest may be a later one. #}
{% macro first_snapshot_lsn(snapshots, start) %}
    {% set earliest = snapshots | list | min %}
    {# A snapshot is dated by the connector's clock, and a change by the source's, which may differ by a minute. #}
    {% if start.ts_ms and snapshots[earliest] and snapshots[earliest] | int > start.ts_ms | int + 60000 %}
        {% do return(dbt_ingest.padded_digits(0)) %}
    {% endif %}
    {% do return(dbt_ingest.least_text([earliest, start.lsn])) %}
{% endmacro %}


{# The least of those that are neither empty nor none, or ''. #}
{% macro least_text(texts) %}
    {% do return((texts | select | list or ['']) | min) %}
{% endmacro %}
