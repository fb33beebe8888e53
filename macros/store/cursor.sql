{#
    A cursor is a model's place in its ledger.

    ledger            the ledger's relation
    dataset           the model's name
    relation_name     the name under which its entries are filed
    entry_id          the last number used for an entry; `append_entry` moves it
    load_id           the last number used for a load
    format            the newest format among its entries
    state             its state, which is empty if it has none
    newest            the entry that holds the state, as from `newest_entry_sql`
    unfinished        its last load failed or was cut short
#}
{% macro new_cursor(name, relation, newest) %}
    {% set newest = newest or {} %}
    {% set load_id = (newest.get('last_load') or 0) | int %}
    {% do return({
        'ledger': dbt_ingest.ledger_relation(relation),
        'dataset': name,
        'relation_name': relation.identifier | lower,
        'entry_id': (newest.get('last_entry') or 0) | int,
        'load_id': load_id,
        'format': (newest.get('last_format') or 0) | int,
        'state': dbt_ingest.read_state(newest.get('state')),
        'newest': newest,
        'unfinished': load_id > (newest.get('last_committed') or 0) | int
    }) %}
{% endmacro %}


{# The same for whatever goes on to use the state, which in a newer format may mean something else. #}
{% macro ledger_cursor(name, relation, newest) %}
    {% set cursor = dbt_ingest.new_cursor(name, relation, newest) %}
    {% if cursor.format > dbt_ingest.ledger_format() %}
        {% set message -%}
            {{ cursor.ledger }} holds state in format {{ cursor.format }}, and this dbt_ingest reads up to format
            {{ dbt_ingest.ledger_format() }}. Upgrade the package.
        {%- endset %}
        {% do dbt_ingest.fail(name, 'newer_format', message) %}
    {% endif %}
    {% do return(cursor) %}
{% endmacro %}


{# Locks a relation's entries, and returns a cursor on them. #}
{% macro open_ledger(name, relation, lock=true) %}
    {% if lock %}
        {% do dbt_ingest.lock_relation(relation) %}
    {% endif %}
    {% do return(dbt_ingest.ledger_cursor(name, relation, dbt_ingest.newest_entry(relation))) %}
{% endmacro %}


{% macro newest_entry(relation) %}
    {% set sql = dbt_ingest.newest_entry_sql(relation) %}
    {% if not sql %}
        {% do return(none) %}
    {% endif %}
    {% do return(dbt_ingest.fetch_row(sql)) %}
{% endmacro %}


{# The relation's newest state and the last ids used. Empty without a ledger; `ledger` spares the search for it. #}
{% macro newest_entry_sql(relation, ledger=none) -%}
    {% set ledger = ledger or dbt_ingest.find_relation(dbt_ingest.ledger_relation(relation)) -%}
    {% if ledger -%}
        select
            state, status, invocation_id, dataset, entry_id, load_id,
            max(entry_id) over () as last_entry,
            max(load_id) over () as last_load,
            max(case when status = 'committed' then load_id end) over () as last_committed,
            max(format_version) over () as last_format,
            count(case
                when finished_at >= {{ dbt_ingest.time_literal(dbt_ingest.run_start()) }}
                    and invocation_id <> {{ dbt_ingest.literal(invocation_id) }} then 1
            end) over () as rival_entries
        from ({{ dbt_ingest.last_entries_sql(ledger, relation) }}) as entries
        {#- Overlapping runs may use one id. An unfinished entry then assumes less than a committed one. #}
        order by
            case when state is null then 1 else 0 end,
            entry_id desc,
            case when status = 'committed' then 1 else 0 end
        limit 1
    {%- endif %}
{%- endmacro %}


{#
    The few entries that a cursor is made from, however long the ledger is: the last ones, the last ones of loads, and
    the last ones with a state. A distributed engine reads the model's own partition, as one scan costs it less.
#}
{% macro last_entries_sql(ledger, relation) -%}
    {% set entries -%}
        select format_version, entry_id, dataset, load_id, invocation_id, status, finished_at, state
        from {{ ledger }}
        where relation_name = {{ dbt_ingest.literal(relation.identifier | lower) }}
    {%- endset -%}
    {% if dbt_ingest.engine().distributed -%}
        {{ entries }}
    {%- else -%}
        select * from ({{ entries }} order by entry_id desc limit 1) as last_entry
        union all
        select * from (
            {{ entries }} and status in ('started', 'committed', 'failed') order by entry_id desc limit 3
        ) as last_loads
        union all
        select * from ({{ entries }} and state is not null order by entry_id desc limit 3) as last_states
    {%- endif %}
{%- endmacro %}


{% macro run_start() %}
    {% do return(dbt_ingest.naive_utc(run_started_at)) %}
{% endmacro %}
