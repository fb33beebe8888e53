{#
    The events of the keys in `scope` (a subquery of keys, or none for all) and every truncate: the
    stored ones and the batch's, one per key, sequence and kind, chosen as `cdc_rules` would.
#}
{% macro events_in_scope_sql(load, log, scope) -%}
    {%- set columns = dbt_ingest.columns_sql(log.columns) %}
    {%- set arrival = dbt_ingest.other_columns([load.watermark] if load.watermark else [], log.identity) %}
    {%- set order = dbt_ingest.descending_sql(dbt_ingest.terms(load.payload + log.notes[1:] + [load.operation]))
        ~ (', ' ~ dbt_ingest.terms(arrival)[0] ~ ' nulls last' if arrival else '')
        ~ (', __ingest_from_batch desc' if load.refresh else ', __ingest_from_batch') %}
    {%- set candidates -%}
        (
            select {{ columns }}, 1 as __ingest_from_batch from {{ log.fresh }} as __fresh
            union all
            select {{ columns }}, 0 as __ingest_from_batch
                from {{ dbt_ingest.standing_events_sql(load, log, scope) }} as __held
        ) as candidates
    {%- endset -%}
    {{ dbt_ingest.first_rows_sql(columns ~ ', __ingest_from_batch', candidates,
        dbt_ingest.terms(log.identity), order) }}
{%- endmacro %}


{% macro known_events_sql(log, scope) %}
    {% if not scope %}
        {% do return(log.known) %}
    {% endif %}
    {% do return('(select * from ' ~ log.known
        ~ ' as __held where _ingest_kind < 4 and ' ~ dbt_ingest.in_scope_sql(scope)
        ~ '\nunion all\nselect * from ' ~ log.known ~ ' as __held where _ingest_kind = 4)') %}
{% endmacro %}


{% macro in_scope_sql(scope) %}
    {% do return(dbt_ingest.has_match_sql(scope.key, '__held', scope.sql) if scope else 'true') %}
{% endmacro %}


{# The stored events, less those that this load reads again on purpose and whose present values win. #}
{% macro standing_events_sql(load, log, scope) %}
    {% set restates = dbt_ingest.restates_sql(load) %}
    {% set rewound = dbt_ingest.rewound_sql(load) %}
    {% set conditions = ['not (' ~ rewound ~ ' and ' ~ dbt_ingest.arrived_event_sql(load) ~ ')'] if rewound else [] %}
    {% if load.refresh and not load.same_code %}
        {# Under new code, a rejected event is the stored one as it now reads. #}
        {% do conditions.append('not exists (select 1 from ' ~ load.batch.relation ~ ' as __fresh'
            ~ ' where __fresh.__ingest_reasons is not null and __fresh.__ingest_kind = __held._ingest_kind and '
            ~ dbt_ingest.match_sql(log.identity[:-1], '__fresh', '__held') ~ ')') %}
    {% endif %}
    {% if restates != 'false' %}
        {% do conditions.append('not exists (select 1 from ' ~ log.fresh
            ~ ' as __fresh where ' ~ dbt_ingest.match_sql(log.identity, '__fresh', '__held') ~ ' and ' ~ restates
            ~ ' and ' ~ dbt_ingest.differs_sql(dbt_ingest.terms(log.carried, '__fresh'),
            dbt_ingest.terms(log.carried, '__held')) ~ ')') %}
    {% endif %}
    {% do return('(select * from ' ~ dbt_ingest.known_events_sql(log, scope) ~ ' as __held where '
        ~ (conditions | join(' and ') or 'true') ~ ')') %}
{% endmacro %}


{# A delete that was taken over from a tombstone has no arrival, and so lies in no window. #}
{% macro arrived_event_sql(load) %}
    {% do return('(__held._ingest_kind < 3 or __held.' ~ load.watermark.quoted ~ ' is not null)') %}
{% endmacro %}


{# The keys and sequences at which the batch has an event that differs from another of its kind. #}
{% macro event_ties_sql(load, log, scope) -%}
    {%- set shown = log.identity[:-1] %}
    {%- set same = dbt_ingest.match_sql(log.identity, '__fresh', '__held') -%}
    (
        select {{ dbt_ingest.columns_sql(shown, '__fresh') }}
        from {{ log.fresh }} as __fresh
        inner join {{ log.fresh }} as __held on {{ same }}
        where {{ dbt_ingest.differs_sql(dbt_ingest.terms(load.payload, '__fresh'),
            dbt_ingest.terms(load.payload, '__held')) }}
        union
        select {{ dbt_ingest.columns_sql(shown, '__fresh') }}
        from {{ log.fresh }} as __fresh
        inner join {{ dbt_ingest.standing_events_sql(load, log, scope) }} as __held on {{ same }}
        where {{ dbt_ingest.payload_conflict_sql(load) }}
    ) as ties
{%- endmacro %}
