{# For what reads a dataset's state without opening its ledger: in a newer format it may mean something else. #}
{% macro require_known_format(node) %}
    {% do dbt_ingest.open_ledger(dbt_ingest.dataset_name(node), dbt_ingest.mark_home(node), lock=false) %}
{% endmacro %}


{#
    One relation's entries, or none without a ledger. They include that of a load with nothing new, which waits for
    the end of this run. Unlike `open_ledger` this does not wait for a running load.
#}
{% macro own_entries_sql(relation) -%}
    {% set ledger = dbt_ingest.ledger_relation(relation) -%}
    {% if not dbt_ingest.find_relation(ledger) -%}
        {% do return(none) -%}
    {% endif -%}
    {% set deferred = dbt_ingest.deferred_entry_sql(relation) -%}
    select *, '' as schema_name
    from (
        select {{ dbt_ingest.ledger_columns() | join(', ') }} from {{ ledger }}
        {%- if deferred %}
        union all
        {{ deferred }}
        {%- endif %}
    ) as entries
    where relation_name = {{ dbt_ingest.literal(relation.identifier | lower) }}
{%- endmacro %}


{# A fetched entry with whole numbers, booleans and naive UTC times, whatever the driver made of them. #}
{% macro plain_entry(row) %}
    {% set types = dbt_ingest.ledger_columns() %}
    {% set entry = dict(row) %}
    {% for name, value in row.items() if value is not none %}
        {% if types.get(name) == 'bigint' %}
            {% do entry.update({name: value | int}) %}
        {% elif types.get(name) == 'boolean' %}
            {% do entry.update({name: value is true or value == 1}) %}
        {% elif types.get(name) == 'timestamp' %}
            {% do entry.update({name: dbt_ingest.parse_time(value)}) %}
        {% endif %}
    {% endfor %}
    {% do return(entry) %}
{% endmacro %}


{# The newest state of a relation, read without a lock. #}
{% macro stored_state(relation) %}
    {% set entries = dbt_ingest.own_entries_sql(relation) %}
    {% if not entries %}
        {% do return({}) %}
    {% endif %}
    {% set sql -%}
        select state from ({{ entries }}) as entries where state is not null order by entry_id desc limit 1
    {%- endset %}
    {% set row = dbt_ingest.fetch_row(sql) or {} %}
    {% do return(dbt_ingest.read_state(row.get('state'))) %}
{% endmacro %}


{#
    The time through which the loads have made the relation complete, or none. A load with nothing new moves it on
    and leaves no state, so its entry counts until a later load has read the source again.
#}
{% macro loaded_through(relation) %}
    {% set stored = dbt_ingest.parse_time(dbt_ingest.stored_state(relation).get('complete_through')) %}
    {% if not stored %}
        {% do return(none) %}
    {% endif %}
    {% set sql -%}
        select case when state is null then complete_through end as complete_through
        from ({{ dbt_ingest.own_entries_sql(relation) }}) as entries
        where status = 'committed' and mode not in ('backfill', 'replay', 'erase')
        order by entry_id desc
        limit 1
    {%- endset %}
    {% set idle = dbt_ingest.fetch_row(sql) or {} %}
    {% do return(dbt_ingest.parse_time(idle.get('complete_through')) or stored) %}
{% endmacro %}


{#
    How a relation's loads went:

    last             the last load
    committed        the last that succeeded
    failed           the last that failed
    failures         how many have failed since the last live one
    skipped          why dbt did not run it since then, or none
    failing_tests    the names of the tests that failed when they last ran
#}
{% macro load_history(relation) %}
    {% set history = {'last': {}, 'committed': {}, 'failed': {}, 'failures': 0, 'skipped': none, 'failing_tests': []} %}
    {% set entries = dbt_ingest.own_entries_sql(relation) %}
    {% if not entries %}
        {% do return(history) %}
    {% endif %}
    {% set newest -%}
        select * from (
            select
                *,
                row_number() over (partition by status order by load_id desc) as place,
                count(case when status = 'failed' and load_id > last_live then 1 end) over () as failures
            from (
                select
                    *,
                    max(case when {{ dbt_ingest.is_live_load_sql() }} then load_id else 0 end) over () as last_live
                from ({{ dbt_ingest.loads_sql(entries) }}) as loads
            ) as loads
            {#- An erasure does not make a model fresh. #}
            where not (status = 'committed' and mode = 'erase')
        ) as ranked
        where place = 1
        order by load_id
    {%- endset %}
    {% for row in dbt_ingest.fetch_rows(newest) %}
        {% set entry = dbt_ingest.plain_entry(row) %}
        {% do history.update({'last': entry, entry.status: entry, 'failures': row.failures | int}) %}
    {% endfor %}
    {% do return(dict(history, **dbt_ingest.last_outcomes(entries))) %}
{% endmacro %}


{# Only a load that reads what is new shows that the next one will work. #}
{% macro is_live_load_sql() -%}
    (status = 'committed' and mode not in ('backfill', 'replay', 'erase', 'rollback', 'empty', 'sample'))
{%- endmacro %}


{# The `skipped` and `failing_tests` of `load_history`. A later load, even one that failed, was not skipped. #}
{% macro last_outcomes(entries) %}
    {% set sql -%}
        select mode, message
        from (
            select
                mode, message, entry_id,
                max(case when mode = 'tested' then entry_id end) over () as last_tested,
                max(case
                    when mode = 'skipped' or status = 'failed' or {{ dbt_ingest.is_live_load_sql() }} then entry_id
                end) over () as last_tried
            from ({{ entries }}) as entries
        ) as outcomes
        where (mode = 'tested' and entry_id = last_tested) or (mode = 'skipped' and entry_id = last_tried)
    {%- endset %}
    {% set outcomes = {} %}
    {% for row in dbt_ingest.fetch_rows(sql) if row.message %}
        {% if row.mode == 'skipped' %}
            {% do outcomes.update({'skipped': row.message | string}) %}
        {% else %}
            {% do outcomes.update({'failing_tests': (row.message | string).split('\n')}) %}
        {% endif %}
    {% endfor %}
    {% do return(outcomes) %}
{% endmacro %}
