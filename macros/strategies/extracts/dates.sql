{# A time without a zone may be local, and so hours ahead of UTC. Text counts if it starts with an ISO date. #}
{% macro after_tomorrow_sql(spec, column) -%}
    {% set tomorrow = spec.started_at + modules.datetime.timedelta(days=1) -%}
    {% if dbt_ingest.is_time(column) -%}
        ({{ column.quoted }} > {{ dbt_ingest.time_literal(tomorrow, column) }})
    {%- elif column.family == 'text' -%}
        {% set first_ten %}substr({{ column.quoted }}, 1, 10){% endset -%}
        {% set day = dbt_ingest.comparable_sql(first_ten, column) -%}
        (
            {{ day }} like '____-__-__'
            and {{ day }} > {{ dbt_ingest.literal(tomorrow.strftime('%Y-%m-%d')) }}
            and {{ day }} <= '9999-12-31'
        )
    {%- else -%}
        false
    {%- endif %}
{%- endmacro %}


{# Whether a number is a past date, as 20240131 or in seconds or milliseconds since 1970, and the next a future one. #}
{% macro leaps_ahead_sql(plan, number, next_number) -%}
    {% set tomorrow = plan.spec.started_at + modules.datetime.timedelta(days=1) -%}
    {% set seconds = (tomorrow - modules.datetime.datetime(1970, 1, 1)).total_seconds() | int -%}
    {% set since_2000 = [
        (20000101, tomorrow.strftime('%Y%m%d')),
        (946684800, seconds),
        (946684800000, seconds * 1000)
    ] -%}
    {% if plan.version[0].family in ('integer', 'decimal', 'float') -%}
        {% for first, last in since_2000 -%}
        ({{ number }} between {{ first }} and {{ last }} and {{ next_number }} > {{ last }}) or
        {% endfor -%}
    {% endif -%}
    false
{%- endmacro %}


{% macro has_milliseconds(column) %}
    {% do return(column.family in ('timestamp', 'timestamptz') and column.precision >= 3) %}
{% endmacro %}


{# `value`, moved on by `steps` of the least unit that every engine has for its type. Text has none. #}
{% macro stepped_sql(column, value, steps) -%}
    {% if dbt_ingest.has_milliseconds(column) -%}
        cast({{ dbt_ingest.dateadd_sql('millisecond', steps, value) }} as {{ column.type }})
    {%- elif column.family == 'date' -%}
        cast({{ dbt_ingest.dateadd_sql('day', steps, value) }} as {{ column.type }})
    {%- elif dbt_ingest.is_time(column) -%}
        cast({{ dbt_ingest.dateadd_sql('second', steps, value) }} as {{ column.type }})
    {%- elif column.family == 'text' -%}
        {{ value }}
    {%- else -%}
        cast({{ value }} + {{ steps }} as {{ column.type }})
    {%- endif %}
{%- endmacro %}


{#
    History that was taken over in local time may end hours ahead of the clock. An extract that is dated by this
    run is newer all the same, so its rows follow the last that the log has. Clocks may differ by some minutes.
#}
{% macro redated_rows_sql(plan, batch, extracts) -%}
    {% set extract = plan.version[0] -%}
    {% set now = dbt_ingest.time_literal(plan.spec.started_at - modules.datetime.timedelta(minutes=5), extract) -%}
    (
        select
            {{ dbt_ingest.columns_sql(dbt_ingest.other_columns(plan.batch_columns, plan.version)) }},
            case
                when {{ extract.quoted }} = __ingest_newest
                    and __ingest_newest between {{ now }} and __ingest_covered
                    then {{ dbt_ingest.stepped_sql(extract, '__ingest_last', '1') }}
                else {{ extract.quoted }}
            end as {{ extract.quoted }},
            __ingest_reasons
        from {{ batch.rows }} as __batch
        cross join (
            select
                max(case when __ingest_rows > 0 and __ingest_rejected = 0 then {{ extract.quoted }} end)
                    as __ingest_newest,
                max(case when __ingest_passed = 1 then {{ extract.quoted }} end) as __ingest_covered,
                max(case when __ingest_known = 1 and __ingest_withdrawn = 0 then {{ extract.quoted }} end)
                    as __ingest_last
            from {{ extracts.relation }}
        ) as __edges
    )
{%- endmacro %}
