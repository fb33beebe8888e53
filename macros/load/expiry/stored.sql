{# By suffix, how many expired rows each table has. All are counted in one call. #}
{% macro count_expired(plan, expiry) %}
    {% set tallies = {} %}
    {% for suffix, table in dbt_ingest.expiring_tables(plan, expiry).items() %}
        {% set rows -%}
            {{ dbt_ingest.rows_of(table) }} as __stored
            where {{ dbt_ingest.has_expired_in_sql(expiry, suffix, table) }}
                {%- if suffix == '__events' and expiry.partial %}
                and not {{ dbt_ingest.has_match_sql(plan.key, '__stored', plan.target_rows) }}
                {%- endif %}
        {%- endset %}
        {% do tallies.update({suffix: dbt_ingest.new_tally(rows, {'expired': 'true'})}) %}
    {% endfor %}
    {% if not tallies %}
        {% do return({}) %}
    {% endif %}
    {% set counts = dbt_ingest.fetch_tallies(tallies.values() | list) | map(attribute='expired') | list %}
    {% do return(dict(zip(tallies | list, counts))) %}
{% endmacro %}


{# The surveyed tables that have the column. While it is being renamed or retyped, their rows wait for the next load. #}
{% macro expiring_tables(plan, expiry) %}
    {% set facts = plan.facts %}
    {% set tables = {
        '': facts.stored,
        '__events': facts.trusted_sides.get('__events'),
        '__tombstones': none if expiry.buries else facts.sides.get('__tombstones'),
        '__quarantine': facts.sides.get('__quarantine') if facts.quarantined else none,
        '__changes': facts.sides.get('__changes') if facts.prior.change_feed else none
    } %}
    {% set planned = dbt_ingest.find_column(plan.columns, expiry.column.name) %}
    {% set expiring = {} %}
    {% for suffix, table in tables.items() if table and not facts.renaming %}
        {% set column = dbt_ingest.find_column(table.columns, planned.name) %}
        {% if column and dbt_ingest.is_time(column) and (plan.rebuild or column.family == planned.family) %}
            {% do expiring.update({suffix: table}) %}
        {% endif %}
    {% endfor %}
    {% do return(expiring) %}
{% endmacro %}


{% macro has_expired_in_sql(expiry, suffix, table) -%}
    {{ dbt_ingest.is_expired_sql(expiry, table.columns) }}
    {%- if suffix == '__tombstones' %} and _ingest_marker = 'delete'
    {%- elif suffix == '__events' and (expiry.buries or expiry.partial) %}
    and {{ dbt_ingest.is_upsert_sql('_ingest_kind') }}
    {%- elif suffix == '__events' %} and {{ dbt_ingest.is_keyed_sql('_ingest_kind') }}
    {%- endif %}
{%- endmacro %}


{# The plan for the table as it will be once those rows are gone. #}
{% macro without_expired_rows(plan) %}
    {% set stored = plan.facts.stored %}
    {% set remaining -%}
        (
            select * from {{ dbt_ingest.rows_of(stored) }} as __stored
            where not {{ dbt_ingest.is_expired_sql(plan.expiry, stored.columns) }}
        )
    {%- endset %}
    {% set table = dict(stored, all_rows=remaining, count=stored.count - plan.expiry.counts['']) %}
    {% set plan = dbt_ingest.with_facts(plan, {'stored': table}) %}
    {% if plan.rebuild %}
        {% do return(plan) %}
    {% endif %}

    {% set is_expired = dbt_ingest.is_expired_sql(plan.expiry, plan.columns) %}
    {% set expired %}(select * from {{ plan.target_rows }} as __stored where {{ is_expired }}){% endset %}
    {% set others %}(select * from {{ plan.target_rows }} as __stored where not {{ is_expired }}){% endset %}
    {% do return(dict(plan, target_rows=others, expiry=dict(plan.expiry, rows=expired), routine=false)) %}
{% endmacro %}


{# A log that is read otherwise than it is stored, as under a rename, is written anew and folded again. #}
{% macro without_expired_log_events(plan) %}
    {% set facts = plan.facts %}
    {% set table = facts.trusted_sides['__events'] %}
    {% set expired = {'__events': dict(table, renamed_rows=dbt_ingest.unexpired_events_sql(plan, table))} %}
    {% set changed = {'trusted_sides': dict(facts.trusted_sides, **expired)} %}
    {% if facts.sides.get('__events') == table %}
        {% do changed.update({'sides': dict(facts.sides, **expired)}) %}
    {% endif %}
    {% do return(dict(dbt_ingest.with_facts(plan, changed), routine=false)) %}
{% endmacro %}


{# Whether an audit can rely on the log. One that only loses expired events can, or it might never have its turn. #}
{% macro log_is_known(plan) %}
    {% if plan.expiry and plan.expiry.counts.get('__events') and not plan.schema %}
        {% do return(true) %}
    {% endif %}
    {% do return(dbt_ingest.log_goes_on(plan, dbt_ingest.event_log_table(plan))) %}
{% endmacro %}


{# An expired event goes, or stays as a delete. In a log of extracts, that kind means no row. #}
{% macro unexpired_events_sql(plan, table) -%}
    {% set is_expired = dbt_ingest.has_expired_in_sql(plan.expiry, '__events', table) -%}
    (
        select {{ dbt_ingest.blanked_event_sql(plan, table.columns, is_expired) }}
        from {{ dbt_ingest.rows_of(table) }} as __stored
        {%- if plan.expiry.column.id in dbt_ingest.ids_of(plan.key + plan.version[:1]) %}
        where not ({{ is_expired }})
        {%- endif %}
    )
{%- endmacro %}


{# The select list of a logged event that, on this `condition`, is a delete without values. #}
{% macro blanked_event_sql(plan, columns, condition) -%}
    {% set placing = dbt_ingest.ids_of(plan.key + plan.version + plan.operation + plan.arrival) -%}
    {% for column in columns -%}
        {% if column.id == '_ingest_kind' -%}
            case when {{ condition }} then {{ dbt_ingest.event_kinds().delete }} else _ingest_kind end
        {%- elif column.id in placing -%}
            {{ column.quoted }}
        {%- else -%}
            case when not ({{ condition }}) then {{ column.quoted }} end
        {%- endif %} as {{ column.quoted }}{{ ', ' if not loop.last }}
    {%- endfor %}
{%- endmacro %}


{# A select of the tombstones for the stored rows that expire, or none. #}
{% macro expired_keys_sql(plan, data) -%}
    {% if not (plan.expiry.rows and plan.expiry.buries) -%}
        {% do return(none) -%}
    {% endif -%}
    select
        {{ dbt_ingest.columns_sql(data) }},
        {{ dbt_ingest.typed_literal('delete', dbt_ingest.engine().text_type) }} as _ingest_marker,
        {{ dbt_ingest.time_literal(plan.spec.started_at) }} as _ingest_buried_at
    from {{ plan.expiry.rows }} as __expired
{%- endmacro %}


{# The tombstones with those as `expired`, and among their `rows` already. #}
{% macro with_expired_keys(plan, tombstones) %}
    {% set expired = dbt_ingest.expired_keys_sql(plan, tombstones.data) %}
    {% if not expired %}
        {% do return(tombstones) %}
    {% endif %}
    {% set rows -%}
        (
            select {{ dbt_ingest.columns_sql(tombstones.columns) }} from {{ tombstones.rows }} as __tombstones
            union all
            {{ expired }}
        )
    {%- endset %}
    {% do return(dict(tombstones, rows=rows, expired=expired)) %}
{% endmacro %}
