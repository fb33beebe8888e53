{% macro postgres__ingest_engine() %}
    {% do return(dict(
        dbt_ingest.default__ingest_engine(),
        adapter='postgres',
        transactions=true,
        scripts=true,
        distinct_on=true,
        indexes=true,
        cache_cascades=true,
        checksums=true,
        ordered_scans=true,
        row_text='(cast(row(%s) as text) collate "C")',
        text_type='text',
        timestamp_type='timestamp without time zone',
        max_precision=1000,
        max_name_length=63
    )) %}
{% endmacro %}


{% macro postgres__ingest_check_connection(name) %}
    {% do dbt_ingest.postgres_refuse_autocommit(name) %}
    {% set sql -%}
        select current_setting('default_transaction_isolation') = 'read committed'
            and cast(current_setting('server_version_num') as integer) >= 150000 as plain
    {%- endset %}
    {% do dbt_ingest.run_memory('postgres').update(dbt_ingest.fetch_row(sql)) %}
{% endmacro %}


{% macro postgres_refuse_autocommit(name) %}
    {% if target.get('autocommit') %}
        {% do dbt_ingest.fail(name, 'UNNAMED', 'the profile sets autocommit, and on PostgreSQL a load needs a transaction.'
            ~ ' Remove autocommit, or run this model with another target.') %}
    {% endif %}
{% endmacro %}


{#
    dbt-postgres leaves BEGIN to its driver, which sends it once for each connection. Whatever follows a
    commit, as in an operation or after a hook with `transaction: false`, would run without a transaction.

    At a stricter isolation level the snapshot would date from before the lock, so the transaction starts
    again, unless it holds the writes of a model that is not ours. JIT costs our wide queries more than it saves.
#}
{% macro postgres__ingest_lock_relation(relation) %}
    {% do dbt_ingest.postgres_refuse_autocommit(relation.identifier) %}
    {% set lock -%}
        select
            pg_advisory_xact_lock(hashtextextended({{ dbt_ingest.literal(
                'dbt_ingest ' ~ relation.schema | lower ~ '.' ~ relation.identifier | lower) }}, 0)) is null as locked,
            set_config('jit', 'off', true) as jit,
            current_setting('transaction_isolation') <> 'read committed' as stale,
            txid_current_if_assigned() is not null as wrote,
            current_setting('server_version_num') as version
    {%- endset %}
    {# A hook may have changed the isolation level. Otherwise the lock need not wait for an answer. #}
    {% if dbt_ingest.run_memory('postgres').get('plain') and not (pre_hooks or post_hooks) %}
        {% do return(dbt_ingest.run_sql('begin; ' ~ lock)) %}
    {% endif %}
    {% set found = dbt_ingest.fetch_row('begin; ' ~ lock) %}
    {% if found.version | int < 150000 %}
        {% do dbt_ingest.fail(relation.identifier, 'UNNAMED', 'the server is PostgreSQL ' ~ (found.version | int // 10000)
            ~ ', which has no MERGE. Upgrade it to 15 or later.') %}
    {% endif %}
    {% if found.stale and (not found.wrote or dbt_ingest.is_ingest_node(model)) %}
        {% do dbt_ingest.run_sql('commit; begin isolation level read committed; ' ~ lock) %}
    {% endif %}
{% endmacro %}


{% macro postgres__ingest_source_snapshot(spec) %}
    {% do return(dbt_ingest.fetch_row('select cast(pg_current_snapshot() as text) as snapshot').snapshot) %}
{% endmacro %}
