{# valid_from: a history that is dated by a column of its rows, where the extracts only say in which order they came. #}

{# The roles with that column as `dated`. #}
{% macro dated_roles(spec, facts, roles) %}
    {% set column = dbt_ingest.require_column(spec, facts.model_columns, 'valid_from', spec.settings.valid_from) %}
    {% set extract = roles.version[0] %}
    {% if column == extract %}
        {% do return(roles) %}
    {% endif %}
    {% set problem -%}
        {%- if not dbt_ingest.is_time(column) or not dbt_ingest.is_time(extract) -%}
        which is {{ column.type }}, and snapshot_by is {{ extract.type }}. Cast both to a timestamp or a date.
        {%- elif column in roles.excluded -%}
        which the history must store to be dated again. Remove it from exclude_columns.
        {%- endif -%}
    {%- endset %}
    {% if problem %}
        {% do dbt_ingest.fail(spec.name, 'bad_settings', 'valid_from names "' ~ column.name ~ '", ' ~ problem) %}
    {% endif %}

    {% set validity = dbt_ingest.validity_columns(column if extract.family == 'date' else extract) %}
    {% set outputs = dbt_ingest.other_columns(roles.outputs, validity) + validity %}
    {% do return(dict(roles, dated=[column], derived=validity, outputs=outputs)) %}
{% endmacro %}


{# The column that `own_dates_sql` adds. #}
{% macro own_date_column(plan) %}
    {% set valid_from = dbt_ingest.same_columns(plan.columns, plan.roles.derived)[0] %}
    {% do return(dict(dbt_ingest.column('__ingest_date', valid_from.type), quoted='__ingest_date')) %}
{% endmacro %}


{#
    The `states` of `extract_states_sql`, each with its `__ingest_date`. That is the row's own time if it has risen,
    and otherwise the extract, which is all that is known of a delete. A version that was taken over begins an era, and
    keeps its date. No version starts before an earlier one.
#}
{% macro own_dates_sql(plan, states) -%}
    {% set date = dbt_ingest.own_date_column(plan) -%}
    {% set own %}cast({{ plan.roles.dated[0].quoted }} as {{ date.type }}){% endset -%}
    {% set extract %}cast({{ plan.version[0].quoted }} as {{ date.type }}){% endset -%}
    {#- A wild time would push all later versions past it. An extract's date, in local time, may be two days behind. #}
    {% set limit %}cast({{ dbt_ingest.dateadd_sql('day', 2, extract) }} as {{ date.type }}){% endset -%}
    {% set in_order %}partition by {{ dbt_ingest.key_list_sql(plan.key) }} order by __ingest_step{% endset -%}
    {% set earlier %}over ({{ in_order }} rows between unbounded preceding and 1 preceding){% endset -%}
    {% set wanted -%}
        select
            *,
            case
                when __ingest_live and __ingest_era = coalesce(lag(__ingest_era) over ({{ in_order }}), 0)
                    and coalesce(__ingest_own > max(__ingest_own) {{ earlier }}, __ingest_own is not null)
                    then __ingest_own
                else {{ extract }}
            end as __ingest_wanted
        from (
            select *, case when {{ own }} <= {{ limit }} then {{ own }} end as __ingest_own
            from {{ states }} as __states
        ) as __states
    {%- endset -%}
    (
        select
            *,
            case when __ingest_spaced > __ingest_earliest then __ingest_spaced else __ingest_earliest end
                as __ingest_date
        from (
            select *, {{ dbt_ingest.spaced_start_sql(date, earlier) }} as __ingest_spaced
            from (
                select *, max(__ingest_wanted) over ({{ in_order }} rows unbounded preceding) as __ingest_earliest
                from ({{ wanted }}) as __wanted
            ) as __earliest
        ) as __spaced
    )
{%- endmacro %}
