{#
    Without a transaction there is no lock, and a load that is still writing looks like one that was killed. So the
    later load takes over, and the earlier one stops if it is alive:

    1. A load that finds an unfinished one records it as `superseded`, and only then reads the tables.
    2. It writes `started`, and stops if the state that it planned from is no longer the newest.
    3. Each of its writes fails once it is superseded itself.
    4. A write may have been under way by then. So after `committed` it looks once more, and if a later load has
       begun to write, it leaves a state from which the next one checks the whole table.

    An atomic script needs only the check of step 2, which is its first statement.
#}

{# The survey of a load, with its `cursor`. It must not rest on what a rival may still change. #}
{% macro survey_for_load(spec, relations, query) %}
    {% set found = dbt_ingest.survey(relations, query) %}
    {% set cursor = dbt_ingest.ledger_cursor(spec.name, spec.target, found.newest) %}
    {% if dbt_ingest.supersede_unfinished_load(spec, cursor, '' in found.tables) %}
        {% set found = dbt_ingest.survey(relations, query) %}
        {% set cursor = dbt_ingest.ledger_cursor(spec.name, spec.target, found.newest) %}
    {% endif %}
    {% do return(dict(found, cursor=cursor)) %}
{% endmacro %}


{# Step 1. Returns whether there was such a load. #}
{% macro supersede_unfinished_load(spec, cursor, table_exists) %}
    {% set newest = cursor.newest %}
    {% if newest.get('status') != 'started' or newest.invocation_id == invocation_id %}
        {% do return(false) %}
    {% endif %}
    {% if spec.trial and table_exists and not cursor.state.provisional %}
        {# This trial will leave the model as it is. #}
        {% do return(false) %}
    {% endif %}
    {% if var('ingest_lease', none) is not none %}
        {% do dbt_ingest.refuse_live_load(cursor, var('ingest_lease')) %}
    {% endif %}
    {% if dbt_ingest.engine().transactions %}
        {% do return(false) %}
    {% endif %}
    {% set entry = {'status': 'superseded', 'load_id': newest.load_id | int, 'finished_at': dbt_ingest.utc_now()} %}
    {% do dbt_ingest.append_entry(cursor, entry) %}
    {% do return(true) %}
{% endmacro %}


{# Step 2. Of two loads that planned from one state, the later to write stops. #}
{% macro assert_sole_writer(cursor) %}
    {% if dbt_ingest.count_rows(dbt_ingest.newer_states_sql(cursor)) %}
        {% do dbt_ingest.fail(cursor.dataset, 'overlapping_load', dbt_ingest.overlap_text()) %}
    {% endif %}
{% endmacro %}


{# The same as a statement of a script. #}
{% macro refusing_rivals_sql(cursor) -%}
    select {{ dbt_ingest.raising_sql(cursor, dbt_ingest.newer_states_sql(cursor)) }} as rival
{%- endmacro %}


{# Step 3, for a write that cannot be fenced, such as one that replaces or alters a table. #}
{% macro assert_not_superseded(plan) %}
    {% if dbt_ingest.writes_one_by_one() and dbt_ingest.count_rows(dbt_ingest.takeovers_sql(plan)) %}
        {% do dbt_ingest.fail(plan.spec.name, 'overlapping_load', dbt_ingest.overlap_text()) %}
    {% endif %}
{% endmacro %}


{# Step 3: the select `sql`, which fails once the load is superseded. #}
{% macro fenced_sql(plan, sql) -%}
    {% if sql and dbt_ingest.needs_fence() -%}
        select * from ({{ sql }}) as __fenced
        where {{ dbt_ingest.raising_sql(plan.facts.cursor, dbt_ingest.takeovers_sql(plan)) }} is null
    {%- elif sql -%}
        {{ sql }}
    {%- endif %}
{%- endmacro %}


{# The same for a change set's `relation`. #}
{% macro fenced_changes(plan, relation) -%}
    {% if relation and dbt_ingest.needs_fence() -%}
        ({{ dbt_ingest.fenced_sql(plan, 'select * from ' ~ relation) }}) as __changes
    {%- elif relation -%}
        {{ relation }}
    {%- endif %}
{%- endmacro %}


{# Step 4, after the `committed` entry. A rival that commits later finds the new entry in the same way. #}
{% macro assert_no_overlap(spec, cursor, committed) %}
    {% set later -%}
        {{ dbt_ingest.rival_entries_sql(cursor) }} and status = 'started' and load_id > {{ committed.load_id }}
    {%- endset %}
    {% if not dbt_ingest.count_rows(later) %}
        {% do return(none) %}
    {% endif %}
    {% set cursor = dbt_ingest.open_ledger(spec.name, spec.target) %}
    {% set entry = {
        'load_id': cursor.load_id + 1,
        'mode': committed.mode,
        'is_ready': false,
        'not_ready_reason': 'two loads wrote to it at the same time'
    } %}
    {% set state = dict(dbt_ingest.without_caches(cursor.state), overlapped=true, adopting=true, watermark=none) %}
    {% do dbt_ingest.append_record(spec, cursor, 'started', {'entry': entry, 'state': state}) %}
    {% do dbt_ingest.send_queue() %}
    {% set message -%}
        another dbt process wrote to this model at the same time. Run again once it has ended, and that load checks
        the whole table. To make the later run wait, set the var ingest_lease.
    {%- endset %}
    {% do dbt_ingest.fail(spec.name, 'overlapping_load', message) %}
{% endmacro %}


{% macro writes_one_by_one() %}
    {% set engine = dbt_ingest.engine() %}
    {% do return(not (engine.transactions or engine.scripts)) %}
{% endmacro %}


{# Where a load drops the scratch tables of the one before it, that one's writes fail without asking the ledger. #}
{% macro needs_fence() %}
    {% do return(dbt_ingest.writes_one_by_one() and not dbt_ingest.engine().shared_scratch) %}
{% endmacro %}


{# An expression that is NULL, or raises an error if there are `entries`. Every engine can raise one by a cast. #}
{% macro raising_sql(cursor, entries) -%}
    {% set message = cursor.dataset ~ ': ' ~ dbt_ingest.overlap_text() ~ ' It is ' -%}
    cast((
        select max({{ dbt_ingest.literal(message) }} || invocation_id) from {{ entries }}
    ) as {{ dbt_ingest.engine().integer_type }})
{%- endmacro %}


{% macro overlap_text() -%}
    another dbt process is loading this model. Run again once it has ended.
{%- endmacro %}


{% macro rival_entries_sql(cursor) -%}
    {{ cursor.ledger }}
    where relation_name = {{ dbt_ingest.literal(cursor.relation_name) }}
        and invocation_id <> {{ dbt_ingest.literal(invocation_id) }}
{%- endmacro %}


{# The rivals' entries with a state that is newer than the cursor's. #}
{% macro newer_states_sql(cursor) -%}
    {{ dbt_ingest.rival_entries_sql(cursor) }}
        and state is not null and entry_id > {{ (cursor.newest.get('entry_id') or 0) | int }}
{%- endmacro %}


{# The entries that say that a later load or operation has taken over from this one. #}
{% macro takeovers_sql(plan) -%}
    {{ dbt_ingest.rival_entries_sql(plan.facts.cursor) }}
        and (status = 'superseded' and load_id >= {{ plan.id }} or status = 'started' and load_id > {{ plan.id }})
{%- endmacro %}
