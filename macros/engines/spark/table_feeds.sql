{% macro spark__ingest_table_feed(relation, format) %}
    {% if format != 'Delta' or not load_relation(relation) or dbt_ingest.spark_table_format(relation) != 'delta' %}
        {% do return(none) %}
    {% endif %}
    {% set history = dbt_ingest.fetch_rows('describe history ' ~ relation.render()) %}
    {% set starts = [history[-1].version] %}
    {% for commit in history if commit.operation == 'SET TBLPROPERTIES'
        and modules.re.search('enablechangedatafeed\\W+true', commit.operationparameters | string | lower) %}
        {% do starts.append(commit.version) %}
    {% endfor %}
    {# The versions before a rename show a column under its old name, and Delta reads no changes across one. #}
    {% do starts.extend(history | selectattr('operation', 'eq', 'RENAME COLUMN') | map(attribute='version')) %}
    {# Both, as REPLACE changes the table's id, and a copy of its log changes the times of its commits. #}
    {% set detail = dbt_ingest.fetch_row('describe detail ' ~ relation.render()) %}
    {% set ids = [local_md5(detail.id)] %}
    {% for commit in history %}
        {% do ids.append(local_md5(relation.render() ~ ' ' ~ commit.version ~ ' ' ~ commit.timestamp)) %}
    {% endfor %}
    {% set retention = modules.re.findall('(?i)deletedFileRetentionDuration\\W+(?:interval)?([\\w ]+)', detail.properties | string) %}
    {% do return({
        'start': starts | max | int,
        'latest': history[0].version | int,
        'ids': ids,
        'history': history,
        'retention': dbt_ingest.duration_seconds(retention | first or '') or 7 * 86400,
        'narrow': dbt_ingest.delta_feed_after,
        'shares_versions': false,
        'rows': relation.render() ~ ' version as of <version>',
        'changes': '(select *, _commit_version as __ingest_version, _change_type as __ingest_change from table_changes('
            ~ dbt_ingest.literal(relation.render()) ~ ', <first>, <last>))'
    }) %}
{% endmacro %}


{#
    Delta refuses to read a version that is older than the table's retention, unless it is the newest. VACUUM may
    remove the files of younger ones, and leaves them in the log. Commits that changed no rows can be passed over.
#}
{% macro delta_feed_after(relation, feed, version, resumes) %}
    {# From the driver, which may give commits' times in a local zone. #}
    {% set now = dbt_ingest.parse_time(dbt_ingest.fetch_row('select current_timestamp() as now').now) %}
    {# The first version to be read must not expire while the load runs. #}
    {% set cutoffs = [now - modules.datetime.timedelta(seconds=feed.retention - [3600, feed.retention / 10] | min)] %}
    {% for commit in feed.history if commit.operation == 'VACUUM START'
        and not modules.re.search('numFilesToDelete\\W+0', commit.operationmetrics | string) %}
        {% set kept = dict(modules.re.findall('(\\w+)RetentionMillis\\W+(\\d+)',
            commit.operationparameters | string)) %}
        {% do cutoffs.append(dbt_ingest.parse_time(commit.timestamp)
            - modules.datetime.timedelta(milliseconds=kept.get('specified', kept.get('default')) | int)) %}
    {% endfor %}
    {% set cutoff, lost = cutoffs | max, [] %}
    {% for commit in feed.history[1:] if commit.version >= version + (1 if resumes else 0)
        and dbt_ingest.parse_time(commit.timestamp) < cutoff %}
        {% do lost.append(commit) %}
    {% endfor %}
    {% set rowless = ['OPTIMIZE', 'REORG', 'VACUUM START', 'VACUUM END', 'SET TBLPROPERTIES', 'CHANGE COLUMN'] %}
    {% set is_behind = lost | rejectattr('operation', 'in', rowless) | list if resumes else lost %}
    {% set readable = lost[0].version | int + 1 if lost else none %}
    {% do return({'start': readable} if is_behind else {'start': version, 'first': readable}) %}
{% endmacro %}
