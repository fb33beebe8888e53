{# The batch's accepted events in the log's form. Values that an event does not supply are NULL. #}
{% macro fresh_events_sql(plan, batch, log) %}
    {% set is_upsert = dbt_ingest.is_upsert_sql() %}
    {% set sql -%}
        (
            select
                {%- for column in log.data %}
                {%- if column in log.carried %}
                {%- set left_alone = dbt_ingest.left_alone_sql(plan, column, '__ingest_list', '__ingest_kind') %}
                case when {{ is_upsert }} and not {{ left_alone or 'false' }} then {{ column.quoted }} end
                    as {{ column.quoted }},
                {%- elif column in plan.key and column not in plan.version %}
                case when {{ dbt_ingest.is_keyed_sql() }} then {{ column.quoted }} end as {{ column.quoted }},
                {%- else %}
                {{ column.quoted }},
                {%- endif %}
                {%- endfor %}
                __ingest_kind as _ingest_kind,
                case when {{ is_upsert }} then __ingest_list end as _ingest_unchanged,
                case when {{ is_upsert }} and __ingest_list is not null then {{ dbt_ingest.previous_key_sql(plan) }} end
                    as _ingest_previous_key
            from (
                select *, {{ dbt_ingest.unchanged_list_sql(plan) }} as __ingest_list
                from {{ batch.accepted }} as __accepted
            ) as __accepted
        )
    {%- endset %}
    {% if plan.absent %}
        {% do return(dbt_ingest.with_absent_values_sql(plan, log, sql)) %}
    {% endif %}
    {% do return(sql) %}
{% endmacro %}


{# Keys are matched as text, so the number 1 must be spelled as the key spells it. #}
{% macro previous_key_sql(plan) -%}
    {% set column = plan.roles.steering.get('previous_key') -%}
    {% if column and plan.key | length == 1 and column.family not in ('text', 'null') -%}
        cast(cast({{ column.quoted }} as {{ plan.key[0].type }}) as {{ dbt_ingest.engine().text_type }})
    {%- else -%}
        {{ dbt_ingest.as_text_sql(column) }}
    {%- endif %}
{%- endmacro %}


{# An event leaves alone the columns that the model has lost, unless it is stored already with their values. #}
{% macro with_absent_values_sql(plan, log, events) -%}
    (
        select
            {%- for column in log.data %}
            {{ '__target' if column in plan.absent else '__source' }}.{{ column.quoted }},
            {%- endfor %}
            __source._ingest_kind,
            case
                when {{ dbt_ingest.is_upsert_sql('__source._ingest_kind') }}
                    then {{ dbt_ingest.list_with_absent_sql(plan) }}
            end as _ingest_unchanged,
            __source._ingest_previous_key
        from {{ events }} as __source
        left join {{ log.known }} as __target on {{ dbt_ingest.match_sql(log.identity, '__source', '__target') }}
    )
{%- endmacro %}


{# The event's unchanged list with those columns. A `*` in it says that the event is otherwise a whole row. #}
{% macro list_with_absent_sql(plan) -%}
    nullif(
        coalesce(__source._ingest_unchanged, ',')
        {%- for column in plan.absent %}
        || case
            when {{ dbt_ingest.is_listed_sql(column, '__source._ingest_unchanged') }} then ''
            when __target._ingest_kind is null or {{ dbt_ingest.is_listed_sql(column, '__target._ingest_unchanged') }}
                then {{ dbt_ingest.literal(column.id ~ ',') }}
            else ''
        end
        {%- endfor %},
        ','
    )
    {%- if not (plan.roles.steering.unchanged or plan.roles.null_keeps) %} || '*,'{% endif %}
{%- endmacro %}
