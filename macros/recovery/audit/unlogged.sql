{# With an event log: the events among `rows` that it lacks, unless it would drop them again. #}
{% macro unlogged_events_sql(plan, rows) %}
    {% set plan = dbt_ingest.folding_plan(plan) %}
    {% set log = dbt_ingest.event_log_table(plan) %}
    {% set has_key_changes = plan.facts.prior.has_key_changes %}
    {% set keeps_all_rejects = plan.roles.derived or plan.roles.null_keeps or has_key_changes %}
    {% set unlogged -%}
        select * from {{ rows }} as __source
        where {{ dbt_ingest.not_quarantined_sql(plan) }}
            and not {{ dbt_ingest.is_among_events_sql(plan, log.known) }}
            {#- The log keeps a truncate without its key. #}
            and not exists (
                select 1 from {{ log.known }} as __target
                where {{ dbt_ingest.is_truncate_sql('__target._ingest_kind') }}
                    and __source.__ingest_kind = __target._ingest_kind
                    and {{ dbt_ingest.match_sql(plan.version, '__source', '__target') }}
            )
            {%- if not keeps_all_rejects %}
            and not exists (
                select 1 from ({{ dbt_ingest.whole_row_events_sql(log, log.known) }}) as __target
                where {{ dbt_ingest.same_key_sql(plan) }}
                    and __source.__ingest_reasons is not null
                    and {{ dbt_ingest.after_sql(plan.version, '__target', '__source') }}
            )
            {%- endif %}
    {%- endset %}
    {% if plan.whole_log or has_key_changes %}
        {% do return(unlogged) %}
    {% endif %}

    {% set candidates = dbt_ingest.create_scratch(plan.spec, 'unlogged', unlogged) %}
    {% set needed = dbt_ingest.events_to_keep_sql(plan, log, candidates) %}
    {% set sql -%}
        select * from {{ candidates }} as __source
        where __ingest_reasons is not null or {{ dbt_ingest.is_truncate_sql() }}
        union all
        select * from {{ dbt_ingest.accepted_sql(candidates) }} as __source
        where {{ dbt_ingest.is_keyed_sql() }} and {{ dbt_ingest.is_among_events_sql(plan, needed) }}
    {%- endset %}
    {% do return(sql) %}
{% endmacro %}


{# Whether the batch row `__source` is one of `events`, which have the log's columns. #}
{% macro is_among_events_sql(plan, events) -%}
    exists (
        select 1 from {{ events }} as __target
        where {{ dbt_ingest.same_key_sql(plan) }}
            and {{ dbt_ingest.match_sql(plan.version, '__source', '__target') }}
            and (
                __source.__ingest_kind = __target._ingest_kind
                {#- An event that has expired is logged as a delete. #}
                {%- if plan.expiry %} or {{ dbt_ingest.is_delete_sql('__target._ingest_kind') }}{% endif %}
            )
    )
{%- endmacro %}


{# What a log without history would hold for the keys of `candidates`, if it were given them. #}
{% macro events_to_keep_sql(plan, log, candidates) %}
    {% set accepted = dbt_ingest.accepted_sql(candidates) %}
    {% set batch = dbt_ingest.new_batch({'relation': candidates, 'accepted': accepted, 'key': plan.key}) %}
    {% set log = dict(log, fresh=dbt_ingest.fresh_events_sql(plan, batch, log)) %}
    {% set sql = dbt_ingest.events_in_scope_sql(plan, batch, log, {'key': plan.key, 'sql': accepted}) %}
    {% set events = dbt_ingest.create_scratch(plan.spec, 'audited_events', sql) %}
    {% do return(dbt_ingest.needed_events_sql(log, events, dbt_ingest.folded_sql(plan, log, events))) %}
{% endmacro %}
