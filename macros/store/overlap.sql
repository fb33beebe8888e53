{#
    Without a transaction there is no lock, and a load that is still writing looks like one that was killed. So the
    later load takes over, and the earlier one stops if it is alive:

    1. A load that finds an unfinished one records it as `superseded`, and only then reads the tables.
    2. It writes `started`, and stops if the state that it planned from is no longer the newest.
    3. Each of its writes fails once it is superseded itself.
    4. A write may have been under way by then. So after `committed` it looks once more, and if a later load has
       begun to write, it leaves a state from which the next one checks the whole table.
#}

{# The survey of a load, which must not rest on what a rival may still change. #}
{% macro survey_for_load(spec, relations, query) %}
    {% set found = dbt_ingest.survey(relations, query) %}
    {% set cursor = dbt_ingest.ledger_cursor(spec.name, spec.target, found.newest) %}
    {% if cursor.newest.status != 'started' or cursor.newest.invocation_id == invocation_id %}
        {% do return(found) %}
    {% elif spec.trial and not cursor.state.provisional and '' in found.tables %}
        {% do return(found) %}
    {% elif var('ingest_lease', none) is not none %}
        {% do dbt_ingest.refuse_live_load(cursor, var('ingest_lease')) %}
    {% endif %}
    {% if dbt_ingest.engine().transactions %}
        {% do return(found) %}
    {% endif %}
    {% do dbt_ingest.append_entry(cursor, {
        'status': 'superseded', 'load_id': cursor.newest.load_id | int, 'finished_at': dbt_ingest.utc_now()
    }) %}
    {% do return(dbt_ingest.survey(relations, query)) %}
{% endmacro %}


{% macro rival_entries_sql(cursor) -%}
    {{ cursor.ledger }}
    where relation_name = {{ dbt_ingest.literal(cursor.relation_name) }}
        and invocation_id <> {{ dbt_ingest.literal(invocation_id) }}
{%- endmacro %}


{# Of two loads that planned from one state, the later to write stops. #}
{% macro assert_sole_writer(cursor) %}
    {% set newer -%}
        {{ dbt_ingest.rival_entries_sql(cursor) }}
            and state is not null and entry_id > {{ cursor.newest.get('entry_id') | int }}
    {%- endset %}
    {% if dbt_ingest.count_rows(newer) %}
        {% do dbt_ingest.fail(cursor.dataset, dbt_ingest.overlap_text()) %}
    {% endif %}
{% endmacro %}


{% macro overlap_text() -%}
    another dbt process is loading this model. Run again once it has ended.
{%- endmacro %}


{# The entries that say that a later load or operation has taken over from this one. #}
{% macro takeovers_sql(plan) -%}
    {{ dbt_ingest.rival_entries_sql(plan.cursor) }}
        and (status = 'superseded' and load_id >= {{ plan.id }} or status = 'started' and load_id > {{ plan.id }})
{%- endmacro %}


{# For a write that cannot be fenced, such as one that replaces or alters a table. #}
{% macro assert_not_superseded(plan) %}
    {% if not dbt_ingest.engine().transactions and dbt_ingest.count_rows(dbt_ingest.takeovers_sql(plan)) %}
        {% do dbt_ingest.fail(plan.name, dbt_ingest.overlap_text()) %}
    {% endif %}
{% endmacro %}


{#
    Whether writes must ask the ledger. Where a load drops the scratch tables of the one before it, that one's
    writes fail anyway.
#}
{% macro needs_fence() %}
    {% do return(not (dbt_ingest.engine().transactions or dbt_ingest.engine().shared_scratch)) %}
{% endmacro %}


{# The select `sql`, which fails once the load is superseded. Every engine can raise an error by a cast. #}
{% macro fenced_sql(plan, sql) -%}
    {% if not (sql and dbt_ingest.needs_fence()) -%}
        {% do return(sql) -%}
    {% endif -%}
    select * from ({{ sql }}) as __fenced
    where cast((
        select max({{ dbt_ingest.literal(plan.name ~ ': ' ~ dbt_ingest.overlap_text() ~ ' It is ') }} || invocation_id)
        from {{ dbt_ingest.takeovers_sql(plan) }}
    ) as {{ dbt_ingest.engine().integer_type }}) is null
{%- endmacro %}


{# The same for a change set's `relation`. #}
{% macro fenced_changes(plan, relation) %}
    {% if not (relation and dbt_ingest.needs_fence()) %}
        {% do return(relation) %}
    {% endif %}
    {% do return('(%s) as __changes' % dbt_ingest.fenced_sql(plan, 'select * from ' ~ relation)) %}
{% endmacro %}


{# After `committed`. A rival that commits later finds this entry in the same way, and repeats it. #}
{% macro assert_no_overlap(plan) %}
    {% set later = dbt_ingest.rival_entries_sql(plan.cursor) ~ " and status = 'started' and load_id > " ~ plan.id %}
    {% if dbt_ingest.engine().transactions or not dbt_ingest.count_rows(later) %}
        {% do return(none) %}
    {% endif %}
    {% set cursor = dbt_ingest.open_ledger(plan.name, plan.target) %}
    {% set entry = {
        'load_id': cursor.load_id + 1, 'materialization': plan.materialization, 'mode': plan.policy.mode,
        'status': 'started', 'started_at': plan.started_at,
        'is_ready': false, 'not_ready_reason': 'two loads wrote to it at the same time'
    } %}
    {% do dbt_ingest.append_entry(cursor, entry,
        dict(cursor.state, overlapped=true, adopting=true, watermark=none, row_count=none, quarantine_empty=false)) %}
    {% do dbt_ingest.fail(plan.name, 'another dbt process wrote to this model at the same time. Run again once it has'
        ' ended, and that load checks the whole table. To make the later run wait, set the var ingest_lease.') %}
{% endmacro %}
