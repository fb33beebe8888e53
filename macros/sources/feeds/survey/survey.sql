{#
    Looks at the new messages for what no single one shows: which tables they come from, and which fields they have.
    Decoding them all twice would double the load's time, so only a sample is read. The feed's `format` gives:

    kinds        the members whose values tell one kind of message from another
    more_kinds   none, or a macro of the reading that gives further SQL to tell them apart
    time         the member that dates a message
    position     none, or a pattern for the start of a message's position in the log
    row_first    whether the row comes before those members in a message
    describe     a macro that gives a message's `op`, `table`, `fields`, `position` and `may_be_partition`, or none

    The result has:

    findings     what this survey and earlier ones have found; see findings.sql
    tables       the wanted tables, now `exact` where the feed has shown that spelling
    mixed        whether several tables are read
    ignored      the names in `ignore`, in lower case
    sample       the described messages that the model reads
    scope        which rows they came from, or none if the command loads nothing; see `survey_scope`
    is_final     whether the SQL will meet no other messages, as that of a view may
    state        the state that the calling model builds on
#}
{% macro survey_messages(reading, tables, ignore, format) %}
    {% set survey = {
        'findings': dbt_ingest.open_findings(reading.relation, tables, reading.prior),
        'tables': tables,
        'mixed': tables | length > 1,
        'ignored': dbt_ingest.ignored_names(reading, ignore),
        'sample': [],
        'scope': none,
        'is_final': false,
        'state': reading.prior
    } %}
    {% if reading.available is none or not dbt_ingest.caller_is_loading() %}
        {% do return(survey) %}
    {% endif %}

    {% set state = dbt_ingest.caller_state(reading.prior) if model.config.materialized == 'cdc_merge' else {} %}
    {% set findings = dbt_ingest.open_findings(reading.relation, tables, state) %}
    {% set scope = dbt_ingest.survey_scope(reading, state, findings.has_earlier) %}
    {% set messages = dbt_ingest.described_messages(dbt_ingest.feed_sample_sql(reading, scope, format), format) %}
    {% for op in messages | map(attribute='op') | unique %}
        {% do dbt_ingest.add_finding(findings, 'op', op | replace('-', '_')) %}
    {% endfor %}

    {% set matched = dbt_ingest.match_feed_tables(reading, findings, tables, messages) %}
    {% do dbt_ingest.refuse_left_out_partitions(reading, tables, matched.others, survey.ignored) %}
    {% do return(dict(
        survey,
        findings=findings,
        tables=matched.tables,
        sample=matched.sample,
        scope=scope,
        is_final=model.config.materialized != 'view',
        state=state
    )) %}
{% endmacro %}


{% macro ignored_names(reading, ignore) %}
    {% if ignore is true %}
        {% do return([]) %}
    {% endif %}
    {% do return(dbt_ingest.listed_columns(reading.reader, 'ignore', ignore) | map('lower') | list) %}
{% endmacro %}


{# The reader's SQL, with the comments through which the load stores the findings. #}
{% macro surveyed_sql(survey, sql) -%}
    {% if survey.scope -%}
        {{ dbt_ingest.findings_notes(survey.findings) }}
    {% endif -%}
    {{ sql }}
{%- endmacro %}
