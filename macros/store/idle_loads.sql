{#
    A load with nothing new writes nothing. Its entry waits in the run's memory, where readiness checks find it, and
    on-run-end records all such entries together. They have no state, so a late one cannot undo another run's load.
#}
{% macro defer_record(spec, cursor, committed) %}
    {% set entry = dbt_ingest.recorded_entry(spec, 'committed', committed.entry) %}
    {% set row = dbt_ingest.ledger_row(dict(cursor, entry_id=cursor.entry_id + 1), entry) %}
    {% set place = dbt_ingest.idle_load_key(cursor.ledger, cursor.relation_name) %}
    {% do dbt_ingest.run_memory('idle loads').update({place: {'ledger': cursor.ledger, 'row': row}}) %}
{% endmacro %}


{% macro idle_load_key(ledger, relation_name) %}
    {% do return([ledger.database or '', ledger.schema, relation_name] | join('.') | lower) %}
{% endmacro %}


{# A select of the entry that waits for this relation, with all of the ledger's columns, or none. #}
{% macro deferred_entry_sql(relation) %}
    {% set place = dbt_ingest.idle_load_key(relation, relation.identifier) %}
    {% set waiting = dbt_ingest.run_memory('idle loads').get(place) %}
    {% if not waiting %}
        {% do return(none) %}
    {% endif %}
    {% do return(dbt_ingest.unrecorded_entries_sql(waiting.ledger, [waiting.row])) %}
{% endmacro %}


{# on-run-end. One statement for each ledger. #}
{% macro record_idle_loads() %}
    {% set waiting = dbt_ingest.run_memory('idle loads') %}
    {% set ledgers = {} %}
    {% for place in waiting | list %}
        {% set idle = waiting.pop(place) %}
        {% set group = ledgers.setdefault(idle.ledger | string, {'ledger': idle.ledger, 'rows': []}) %}
        {% do group.rows.append(idle.row) %}
    {% endfor %}
    {% for group in ledgers.values() %}
        {% set sql -%}
            insert into {{ group.ledger }} ({{ dbt_ingest.ledger_columns() | join(', ') }})
            {{ dbt_ingest.unrecorded_entries_sql(group.ledger, group.rows) }}
        {%- endset %}
        {% do dbt_ingest.run_sql(sql) %}
        {% do adapter.commit() %}
    {% endfor %}
{% endmacro %}


{# Those of `rows` that no later load has overtaken. A mark may share an entry's number, and then overrides it. #}
{% macro unrecorded_entries_sql(ledger, rows) -%}
    {% set engine = dbt_ingest.engine() -%}
    {% set columns = dbt_ingest.ledger_columns() -%}
    select * from (
        {%- for row in rows %}
        {%- set literals = dbt_ingest.entry_literals(row) %}
        {% if not loop.first %}union all {% endif %}select
            {%- for name, type in columns.items() %}
            cast({{ literals.get(name, 'null') }} as {{ engine[type ~ '_type'] }}) as {{ name }}
            {%- if not loop.last %},{% endif %}
            {%- endfor %}
        {%- endfor %}
    ) as idle
    where not exists (
        select 1 from {{ ledger }} as later
        where later.relation_name = idle.relation_name and later.entry_id >= idle.entry_id and later.status <> 'marked'
    )
{%- endmacro %}
