{% macro postgres__ingest_engine() %}
    {# information_schema would hide the tables that the view's reader may not select from. #}
    {% set relation_listing -%}
        select lower(current_database() || '.' || n.nspname) as schema_name, lower(c.relname) as relation_name
        from pg_catalog.pg_class as c
        inner join pg_catalog.pg_namespace as n on n.oid = c.relnamespace
        where c.relkind in ('r', 'p', 'v', 'm', 'f')
    {%- endset %}
    {% do return(dbt_ingest.new_engine({
        'adapter': 'postgres',
        'transactions': true,
        'scripts': true,
        'distinct_on': true,
        'checksums': true,
        'indexes': true,
        'ordered_scans': true,
        'cache_cascades': true,
        'max_name_length': 63,
        'max_precision': 1000,
        'text_type': 'text',
        'timestamp_type': 'timestamp without time zone',
        'row_text': '(cast(row({values}) as text) collate "C")',
        'relation_listing': relation_listing
    })) %}
{% endmacro %}


{% macro postgres__ingest_check_connection(name) %}
    {% do dbt_ingest.postgres_refuse_autocommit(name) %}
    {% set sql -%}
        select current_setting('default_transaction_isolation') = 'read committed'
            and cast(current_setting('server_version_num') as integer) >= 150000 as has_fit_defaults
    {%- endset %}
    {% do dbt_ingest.run_memory('postgres').update(dbt_ingest.fetch_row(sql)) %}
{% endmacro %}


{% macro postgres_refuse_autocommit(name) %}
    {% if target.get('autocommit') %}
        {% set message -%}
            the profile sets autocommit, and on PostgreSQL a load needs a transaction. Remove autocommit, or run this
            model with another target.
        {%- endset %}
        {% do dbt_ingest.fail(name, 'autocommit', message) %}
    {% endif %}
{% endmacro %}


{#
    dbt-postgres leaves BEGIN to its driver, which sends it once for each connection. Whatever follows a
    commit, as in an operation or after a hook with `transaction: false`, would run without a transaction.
#}
{% macro postgres__ingest_lock_relation(relation) %}
    {% do dbt_ingest.postgres_refuse_autocommit(relation.identifier) %}
    {% set lock -%}
        begin; {{ dbt_ingest.postgres_lock_sql(relation) }}
    {%- endset %}
    {# A hook may have changed the isolation level. Otherwise the lock need not wait for an answer. #}
    {% if dbt_ingest.run_memory('postgres').get('has_fit_defaults') and not (pre_hooks or post_hooks) %}
        {% do dbt_ingest.run_sql(lock) %}
        {% do return(none) %}
    {% endif %}

    {% set found = dbt_ingest.fetch_row(lock) %}
    {% if found.version | int < 150000 %}
        {% set message -%}
            the server is PostgreSQL {{ found.version | int // 10000 }}, which has no MERGE. Upgrade it to 15 or later.
        {%- endset %}
        {% do dbt_ingest.fail(relation.identifier, 'old_server', message) %}
    {% endif %}

    {#
        At a stricter isolation level the snapshot would date from before the lock. So the transaction starts again,
        unless it holds the writes of a model that is not ours.
    #}
    {% if found.stale and (not found.wrote or dbt_ingest.is_ingest_node(model)) %}
        {% set restart -%}
            commit; begin isolation level read committed; {{ dbt_ingest.postgres_lock_sql(relation) }}
        {%- endset %}
        {% do dbt_ingest.run_sql(restart) %}
    {% endif %}
{% endmacro %}


{# It also turns JIT off, which costs our wide queries more than it saves. #}
{% macro postgres_lock_sql(relation) -%}
    {% set name = 'dbt_ingest ' ~ relation.schema | lower ~ '.' ~ relation.identifier | lower -%}
    select
        pg_advisory_xact_lock(hashtextextended({{ dbt_ingest.literal(name) }}, 0)) is null as locked,
        set_config('jit', 'off', true) as jit,
        current_setting('transaction_isolation') <> 'read committed' as stale,
        txid_current_if_assigned() is not null as wrote,
        current_setting('server_version_num') as version
{%- endmacro %}


{% macro postgres__ingest_source_snapshot(spec) %}
    {% do return(dbt_ingest.fetch_row('select cast(pg_current_snapshot() as text) as snapshot').snapshot) %}
{% endmacro %}
