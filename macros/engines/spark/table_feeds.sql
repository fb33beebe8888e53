{% macro spark__ingest_table_feed(relation, format) %}
    {% if format != 'Delta' or not load_relation(relation) or dbt_ingest.spark_table_format(relation) != 'delta' %}
        {% do return(none) %}
    {% endif %}
    {% set history_sql -%}
        describe history {{ relation.render() }}
    {%- endset %}
    {% set detail_sql -%}
        describe detail {{ relation.render() }}
    {%- endset %}
    {% set history = dbt_ingest.fetch_rows(history_sql) %}
    {% set detail = dbt_ingest.fetch_row(detail_sql) %}

    {# Both are needed, as REPLACE changes the table's id, and a copy of its log changes the times of its commits. #}
    {% set ids = [local_md5(detail.id)] %}
    {% for commit in history %}
        {% do ids.append(local_md5(relation.render() ~ ' ' ~ commit.version ~ ' ' ~ commit.timestamp)) %}
    {% endfor %}
    {% do return({
        'start': dbt_ingest.delta_feed_start(history),
        'latest': history[0].version | int,
        'ids': ids,
        'shares_versions': false,
        'rows_sql': dbt_ingest.delta_rows_at_sql,
        'changes_after': dbt_ingest.delta_changes_after,
        'history': history,
        'retention': dbt_ingest.delta_feed_retention(detail.properties)
    }) %}
{% endmacro %}


{# The versions before a rename show a column under its old name, and Delta reads no changes across one. #}
{% macro delta_feed_start(history) %}
    {% set starts = [history[-1].version | int] %}
    {% for commit in history %}
        {% set enables_feed = commit.operation == 'SET TBLPROPERTIES'
            and modules.re.search('enablechangedatafeed\\W+true', commit.operationparameters | string | lower) %}
        {% if enables_feed or commit.operation == 'RENAME COLUMN' %}
            {% do starts.append(commit.version | int) %}
        {% endif %}
    {% endfor %}
    {% do return(starts | max) %}
{% endmacro %}


{# In seconds. Delta's default is a week. #}
{% macro delta_feed_retention(properties) %}
    {% set week = 7 * 86400 %}
    {% set found = modules.re.search(
        '(?i)deletedFileRetentionDuration\\W+(?:interval)?([\\w ]+)', properties | string
    ) %}
    {% if not found %}
        {% do return(week) %}
    {% endif %}
    {% do return(dbt_ingest.duration_seconds(found.group(1)) or week) %}
{% endmacro %}


{% macro delta_rows_at_sql(relation, version) -%}
    {{ relation.render() }} version as of {{ version }}
{%- endmacro %}


{# Commits that can no longer be read are passed over if they changed no rows. Otherwise the feed starts after them. #}
{% macro delta_changes_after(relation, feed, version, resumes) %}
    {% set needed_from = version + 1 if resumes else version %}
    {% set expired = dbt_ingest.delta_expired_commits(feed) | selectattr('version', '>=', needed_from) | list %}
    {% set rowless = ['OPTIMIZE', 'REORG', 'VACUUM START', 'VACUUM END', 'SET TBLPROPERTIES', 'CHANGE COLUMN'] %}
    {% set start = version %}
    {% set first = version + 1 %}
    {% if expired %}
        {% set first = expired[0].version | int + 1 %}
        {% if not resumes or expired | rejectattr('operation', 'in', rowless) | list %}
            {% set start = first %}
            {% set first = start + 1 %}
        {% endif %}
    {% endif %}
    {% if first > feed.latest %}
        {% do return({'start': start, 'sql': none}) %}
    {% endif %}
    {% set sql -%}
        (
            select *, _commit_version as __ingest_version, _change_type as __ingest_change
            from table_changes({{ dbt_ingest.literal(relation.render()) }}, {{ first }}, {{ feed.latest }})
        )
    {%- endset %}
    {% do return({'start': start, 'sql': sql}) %}
{% endmacro %}


{#
    Newest first. Delta refuses to read a version that is older than the table's retention, unless it is the newest.
    VACUUM may remove the files of younger ones, and leaves them in the log.
#}
{% macro delta_expired_commits(feed) %}
    {# The time comes through the driver, which may give the commits' times in a local zone too. #}
    {% set now = dbt_ingest.parse_time(dbt_ingest.fetch_row('select current_timestamp() as now').now) %}
    {# The first version to be read must not expire while the load runs. #}
    {% set margin = [3600, feed.retention / 10] | min %}
    {% set cutoff = namespace(time=now - modules.datetime.timedelta(seconds=feed.retention - margin)) %}
    {% for commit in feed.history if commit.operation == 'VACUUM START' %}
        {% set vacuumed = dbt_ingest.delta_vacuumed_until(commit) %}
        {% if vacuumed is not none and cutoff.time < vacuumed %}
            {% set cutoff.time = vacuumed %}
        {% endif %}
    {% endfor %}

    {% set expired = [] %}
    {% for commit in feed.history[1:] if dbt_ingest.parse_time(commit.timestamp) < cutoff.time %}
        {% do expired.append(commit) %}
    {% endfor %}
    {% do return(expired) %}
{% endmacro %}


{# The time before which a VACUUM removed files, or none if it found none to remove. #}
{% macro delta_vacuumed_until(commit) %}
    {% if modules.re.search('numFilesToDelete\\W+0', commit.operationmetrics | string) %}
        {% do return(none) %}
    {% endif %}
    {% set retentions = {} %}
    {% for kind, millis in modules.re.findall('(\\w+)RetentionMillis\\W+(\\d+)', commit.operationparameters | string) %}
        {% do retentions.update({kind: millis | int}) %}
    {% endfor %}
    {% set kept = retentions.get('specified', retentions.get('default', 0)) %}
    {% do return(dbt_ingest.parse_time(commit.timestamp) - modules.datetime.timedelta(milliseconds=kept)) %}
{% endmacro %}
