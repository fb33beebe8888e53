{#
    After a failover or a restore, the log may start lower, and every new change would then lose to the stored row.
    A late or repeated message has a low position too, but it is not newer than what lies above it.

    For each stream the findings keep a peak: the highest position, and the newest time that was seen with it.
#}
{% macro refuse_lowered_positions(reading, survey) %}
    {% set dated = survey.sample | selectattr('position') | selectattr('changed_at') | list %}
    {% for stream in dated | map(attribute='stream') | unique | list %}
        {% set messages = dated | selectattr('stream', 'eq', stream) | list %}
        {% set peak = dbt_ingest.recalled(survey.findings, 'peak' ~ stream) %}
        {% set is_lowered = dbt_ingest.has_lowered_position(messages, peak) %}
        {% if is_lowered %}
            {% do dbt_ingest.fail_lowered_positions(reading) %}
        {% endif %}

        {% set highest = (messages | map(attribute='position') | list + peak[:1]) | max %}
        {% if not peak or highest > peak[0] or is_lowered %}
            {% set times = messages | map(attribute='changed_at') | list + peak[1:] | map('int') | list %}
            {% set times = times + messages | map(attribute='read_at') | select | list %}
            {% do dbt_ingest.remember(survey.findings, 'peak' ~ stream, [highest, times | max | string]) %}
        {% endif %}
    {% endfor %}
{% endmacro %}


{% macro has_lowered_position(messages, peak) %}
    {% set position = messages | map(attribute='position') | max %}
    {% set highest = messages | selectattr('position', 'eq', position) | first %}
    {% set highest_at = [highest.changed_at, highest.read_at or 0] | max %}
    {# These logs date a change as it is made, so only the time of its reading bounds that of its commit. #}
    {% set may_commit_later = highest.log in ('mysql', 'oracle') and not highest.read_at %}
    {% set second = 1000 %}
    {% set hour = 3600000 %}

    {# An incremental snapshot's rows are read now, at whatever position the connector has reached. #}
    {% for message in messages if message.snapshot != 'incremental' %}
        {% set margin = hour if message.lacks_commit else second %}
        {% if peak and message.position < peak[0] and message.changed_at >= peak[1] | int + margin %}
            {% do return(true) %}
        {% endif %}
        {% if may_commit_later and message.server == highest.server %}
            {% set margin = hour %}
        {% endif %}
        {% if message.position < position and message.changed_at >= highest_at + margin %}
            {% do return(true) %}
        {% endif %}
    {% endfor %}
    {% do return(false) %}
{% endmacro %}


{# A forced refresh is the cure, so it must not pass while both logs are in the feed. #}
{% macro fail_lowered_positions(reading) %}
    {% set requests = dbt_ingest.read_requests() %}
    {% if requests.get('forced') and not requests.refresh %}
        {% do return(none) %}
    {% endif %}
    {% set message -%}
        finds newer changes at lower positions in the log, as after a failover or a restore. They would lose to the
        older ones. Take a new snapshot, keep only the messages from that snapshot on in {{ reading.relation }}, and run
        with --full-refresh --vars '{ingest_force: [{{ model.name }}]}'.
        If only the source's clock has jumped, give that var without --full-refresh.
    {%- endset %}
    {% do dbt_ingest.fail_reader(reading.reader, 'lowered_position', message) %}
{% endmacro %}
