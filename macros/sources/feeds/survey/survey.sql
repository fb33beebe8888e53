{#
    Looks at the new messages for what no single one shows: which tables they come from, and which fields they have.
    Decoding them all twice would double the load's time, so only a sample is read. The feed's `format` gives:

    kinds        the members whose values tell one kind of message from another
    time         the member that dates a message
    row_first    whether the row comes before those members in a message
    describe     a macro that gives a message's `op`, `table`, `fields` and `may_be_partition`, or none
    learn        none, or a macro of (sample, columns) that gives words to store for later loads

    The result has:

    note         a comment for the model's SQL, through which the load stores the findings
    tables       the wanted tables, now `exact` where the feed has shown that spelling
    mixed        whether several tables are read
    operations   those that the model has ever met, or none if that is not known
    learnt       the words that `learn` has ever given
    sample       the described messages that the model reads
    scope        which rows they came from; see `survey_scope`
#}
{% macro survey_messages(reading, tables, ignore, format) %}
    {% set ignored = [] %}
    {% if ignore is not true %}
        {% set ignored = dbt_ingest.listed_columns(reading.reader, 'ignore', ignore) | map('lower') | list %}
    {% endif %}
    {% if reading.available is none or not dbt_ingest.caller_is_loading() %}
        {% do return({
            'note': '',
            'tables': tables,
            'mixed': tables | length > 1,
            'operations': none,
            'learnt': [],
            'sample': [],
            'scope': none
        }) %}
    {% endif %}

    {% set state = dbt_ingest.caller_state(reading.prior) if model.config.materialized == 'cdc_merge' else {} %}
    {% set findings = dbt_ingest.open_findings(reading.relation, tables, state) %}
    {% set scope = dbt_ingest.survey_scope(reading, state, findings.has_earlier) %}
    {% set messages = dbt_ingest.described_messages(dbt_ingest.feed_sample_sql(reading, scope, format), format) %}
    {% for op in messages | map(attribute='op') | unique %}
        {% do dbt_ingest.add_finding(findings, 'op', op | replace('-', '_')) %}
    {% endfor %}

    {% set matched = dbt_ingest.match_feed_tables(findings, tables, messages, scope.complete) %}
    {% do dbt_ingest.warn_of_partitions(reading.columns, tables, matched.others, ignored) %}
    {% if ignore is not true %}
        {% do dbt_ingest.warn_of_extra_fields(reading.columns, matched.sample, ignored) %}
        {% do dbt_ingest.warn_of_missing_fields(reading.columns, matched.sample, ignored) %}
    {% endif %}
    {% if format.learn %}
        {% for word in format.learn(matched.sample, reading.columns) %}
            {% do dbt_ingest.add_finding(findings, 'is', word) %}
        {% endfor %}
    {% endif %}
    {% do return({
        'note': dbt_ingest.feed_ids_note(findings.ids) ~ '\n',
        'tables': matched.tables,
        'mixed': matched.mixed or tables | length > 1,
        'operations': dbt_ingest.findings_of(findings, 'op') if scope.complete else none,
        'learnt': dbt_ingest.findings_of(findings, 'is'),
        'sample': matched.sample,
        'scope': scope
    }) %}
{% endmacro %}
