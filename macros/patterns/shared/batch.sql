{#
    The batch is the rows that a load reads, evaluated once. Each has:

    __ingest_kind        1 insert, 2 update, 3 delete, 4 truncate; the greater wins a tie
    __ingest_broken      the `expect` rules that it fails, or NULL
    __ingest_reasons     why it is rejected, or NULL
    __ingest_carried     1 if it came from the table rather than the source

    A pattern sets `load.kind_sql`, and `load.malformed` as (reason SQL, condition SQL) pairs. It
    may set `load.exempt`, a macro that gives the condition on which a row is exempt from a rule.
#}
{% macro classified_sql(load, rows_sql, columns, filter='true', carried=0) %}
    {%- set rules = [] %}
    {%- for name, predicate in load.settings.expect | dictsort(true) %}
        {%- set judged = '__ingest_kind < 3' ~ (' and not ' ~ load.exempt(load, predicate) if load.exempt else '') %}
        {%- do rules.append((dbt_ingest.literal(name),
            judged ~ ' and ' ~ dbt_ingest.bracketed(predicate) ~ ' is not true')) %}
    {%- endfor %}
    {%- set rejecting = load.malformed + ([] if load.settings.on_violation == 'warn' else rules) -%}
    select
        {{ dbt_ingest.aligned_sql(columns, load.batch_columns) }},
        __ingest_kind,
        {{ dbt_ingest.reasons_sql(rules) }} as __ingest_broken,
        {{ dbt_ingest.reasons_sql(rejecting) }} as __ingest_reasons,
        {{ carried }} as __ingest_carried
    from (
        select *, {{ load.kind_sql }} as __ingest_kind
        from {{ dbt_ingest.bracketed(rows_sql) }} as model_rows
        where {{ filter }}
    ) as model_rows
{%- endmacro %}


{% macro reasons_sql(checks) %}
    {% if not checks %}
        {% do return(dbt_ingest.typed_literal(none, dbt_ingest.engine().text_type)) %}
    {% endif %}
    {% set reasons = [] %}
    {% for reason, condition in checks %}
        {% do reasons.append('case when ' ~ condition ~ ' then ' ~ reason ~ ' end') %}
    {% endfor %}
    {# The outer test spares good rows the cost of building text. #}
    {% do return('case when (' ~ checks | map('last') | join(') or (')
        ~ ") then concat_ws(', ', " ~ reasons | join(', ') ~ ') end') %}
{% endmacro %}


{# Makes `sql` the load's batch, counts it, and returns the values of any further `aggregates`. #}
{% macro stage_batch(load, name, sql, aggregates={}) %}
    {% do return(dbt_ingest.count_batch(load, dbt_ingest.create_scratch(load, name, sql), aggregates)) %}
{% endmacro %}


{% macro count_batch(load, relation, aggregates) %}
    {% set conditions = dict(
        load.get('counted', {}),
        read='true',
        rejected='__ingest_reasons is not null',
        broken='__ingest_broken is not null'
    ) %}
    {% do conditions.update(dbt_ingest.null_conditions(load.key)) %}
    {% set found = dbt_ingest.tally(relation ~ ' as __fresh', conditions, aggregates) %}
    {% do load.update(batch=dict(found, relation=relation, key=dbt_ingest.filled_columns(load.key, found))) %}
    {% do return(found) %}
{% endmacro %}


{# These two find the key columns without NULLs, on which a join needs only plain equality. #}
{% macro null_conditions(columns) %}
    {% set conditions = {} %}
    {% for column in columns %}
        {% do conditions.update({'null_' ~ loop.index: column.quoted ~ ' is null'}) %}
    {% endfor %}
    {% do return(conditions) %}
{% endmacro %}

{% macro filled_columns(columns, counts) %}
    {% set marked = [] %}
    {% for column in columns %}
        {% do marked.append(dict(column, filled=not counts['null_' ~ loop.index])) %}
    {% endfor %}
    {% do return(marked) %}
{% endmacro %}


{# The model's rows in the window, and with `also` those that meet that condition as well. #}
{% macro source_rows_sql(load, pushdown, also=none) %}
    {% set watermark = dbt_ingest.find_column(load.model_columns, load.watermark.name) if load.watermark else none %}
    {% set filter = dbt_ingest.window_sql(load, watermark.quoted) if watermark else 'true' %}
    {% do return(dbt_ingest.classified_sql(
        load, dbt_ingest.windowed_model_sql(load, pushdown), load.model_columns,
            filter ~ (' or ' ~ also if also else '')
    )) %}
{% endmacro %}


{# Reads the window, or in a replay the quarantine, and moves the watermark in the load's state. #}
{% macro read_batch(load, quarantine, pushdown=true) %}
    {% set pushdown = pushdown and not load.refresh %}
    {% set replayed = 'select * from ' ~ quarantine.rows ~ ' as rejected' if load.mode == 'replay' else none %}
    {% if config.get('contract').enforced %}
        {% do dbt_ingest.assert_values_fit(load, load.declared,
            replayed or dbt_ingest.windowed_model_sql(load, pushdown)) %}
    {% endif %}
    {% set aggregates = dbt_ingest.watermark_aggregates(load) %}
    {% do load.window.update(exclusive=dbt_ingest.can_skip_boundary(load)) %}
    {% set rows = dbt_ingest.classified_sql(load, replayed, quarantine.stored)
        if replayed else dbt_ingest.source_rows_sql(load, pushdown) %}
    {% set in_place = load.mode == 'initial' and dbt_ingest.suits_in_place(load, quarantine, rows) %}
    {% set found = dbt_ingest.stage_in_place(load, rows, aggregates)
        if in_place else dbt_ingest.stage_batch(load, 'batch', rows, aggregates) %}
    {% if load.window.exclusive and not dbt_ingest.boundary_is_unchanged(load) %}
        {% do load.window.update(exclusive=false) %}
        {% set found = dbt_ingest.stage_batch(load, 'whole_batch',
            dbt_ingest.source_rows_sql(load, pushdown), aggregates) %}
    {% endif %}
    {% do dbt_ingest.advance_watermark(load, found) %}
    {% do dbt_ingest.record_boundary(load) %}
{% endmacro %}


{# From this size on, a further query that may spare a sort pays for itself. Tests lower it. #}
{% macro is_large(rows) %}
    {% do return(rows >= var('ingest_large_batch', 20000)) %}
{% endmacro %}


{# A snapshot usually comes in key order, which proves that no key repeats. A row out of place ends the scan. #}
{% macro keys_ascend(load) %}
    {% set terms, previous = dbt_ingest.terms(load.key), [] %}
    {% for term in terms %}
        {% do previous.append('lag(' ~ term ~ ') over ()') %}
    {% endfor %}
    {% do return(not dbt_ingest.fetch_row('select 1 as found from (select ' ~ dbt_ingest.greater_sql(terms, previous)
        ~ ' as ascends from ' ~ load.batch.relation ~ ' as __fresh) as steps where not ascends limit 1')) %}
{% endmacro %}


{# Adds stored rows (alias `__held`) that meet `condition` to the batch, so that a rebuild keeps them. #}
{% macro carry_over(load, condition='true') %}
    {% set rows = 'select * from (select ' ~ dbt_ingest.aligned_sql(load.stored_columns, load.batch_columns)
        ~ ' from ' ~ load.target ~ ') as __held where ' ~ condition %}
    {% do dbt_ingest.stage_batch(load, 'carried', 'select * from ' ~ load.batch.relation ~ '\nunion all\n'
        ~ dbt_ingest.classified_sql(load, rows, load.batch_columns, carried=1)) %}
{% endmacro %}


{% macro accepted_sql(load) %}
    {% do return('(select * from ' ~ load.batch.relation ~ ' where __ingest_reasons is null)') %}
{% endmacro %}
