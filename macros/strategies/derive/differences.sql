{#
    How the rows outside the `scopes`, which a load leaves alone, differ from a rebuild. Returns none, or a `text`
    that counts them, and one of them as an `example` that `is_missing` or else is stored.
#}
{% macro differences_from_rebuild(plan, scopes) %}
    {% do return(dbt_ingest.differences_outside(plan, scopes, plan.facts.sql, plan.target_rows)) %}
{% endmacro %}


{# The same between the rows of `select`, which has the model's columns, and the FROM item `stored`. #}
{% macro differences_outside(plan, scopes, select, stored) %}
    {% set shown = plan.compared[:8] %}
    {% set sql -%}
        select
            *,
            sum(case when wanted > kept then wanted - kept when wanted = kept then wanted else 0 end) over ()
                as missing,
            sum(case when kept > wanted then kept - wanted when wanted = kept then kept else 0 end) over () as stale
        from ({{ dbt_ingest.unequal_groups_sql(plan, scopes, select, stored, shown) }}) as __unequal
        order by case when wanted > kept then 1 else 0 end, 1
        limit 1
    {%- endset %}
    {% set row = dbt_ingest.fetch_row(sql) %}
    {% if not row %}
        {% do return(none) %}
    {% endif %}
    {% do return({
        'text': dbt_ingest.counted(row.stale | int, 'row') ~ ' too many and ' ~ row.missing | int ~ ' missing',
        'is_missing': row.wanted | int > row.kept | int,
        'example': dict(zip(shown | map(attribute='name'), row.values()))
    }) %}
{% endmacro %}


{# The sets of equal rows of which another number is `wanted` than is `kept`, or whose floats are apart. #}
{% macro unequal_groups_sql(plan, scopes, select, stored, shown) -%}
    {% set floats = plan.compared | selectattr('family', 'eq', 'float') | list -%}
    {% set exact = dbt_ingest.other_columns(plan.compared, floats) -%}
    {% set columns = dbt_ingest.columns_sql(plan.columns) -%}
    {% set outside = dbt_ingest.outside_scopes_sql(scopes) -%}
    select
        {%- for column in shown %}
        min({{ dbt_ingest.text_sql('__sides.' ~ column.quoted, column) }}) as __ingest_value_{{ loop.index }},
        {%- endfor %}
        sum(__ingest_new) as wanted,
        sum(1 - __ingest_new) as kept
    from (
        select {{ columns }}, 1 as __ingest_new, 1 as __ingest_all
        from {{ dbt_ingest.rebuilt_rows_sql(plan, select) }} as __target
        where {{ outside }}
        union all
        select {{ columns }}, 0, 1 from {{ stored }} as __target where {{ outside }}
    ) as __sides
    group by {{ (['__ingest_all'] + dbt_ingest.terms(exact, '__sides', 'exact')) | join(', ') }}
    having sum(__ingest_new) <> sum(1 - __ingest_new)
        {%- for column in floats %}
        or {{ dbt_ingest.floats_are_apart_sql(column) }}
        {%- endfor %}
{%- endmacro %}


{% macro rebuilt_rows_sql(plan, select) %}
    {% set classified = dbt_ingest.classified_sql(plan, select, plan.facts.model_columns) %}
    {% do return(dbt_ingest.accepted_sql(dbt_ingest.bracketed(classified))) %}
{% endmacro %}


{# The last digits of a sum of floats depend on the order of its rows, so they are no difference. #}
{% macro floats_are_apart_sql(column) -%}
    {% set double = dbt_ingest.engine().double_type -%}
    {% set tolerance = '1e-9' if column.type | lower == double | lower else '1e-4' -%}
    {% set value %}cast(__sides.{{ column.quoted }} as {{ double }}){% endset -%}
    {% set wanted %}sum(case when __ingest_new = 1 then {{ value }} end){% endset -%}
    {% set kept %}sum(case when __ingest_new = 0 then {{ value }} end){% endset -%}
    case
        when {{ wanted }} is not distinct from {{ kept }} then false
        when abs({{ wanted }} - {{ kept }}) <= {{ tolerance }} * (1 + least(abs({{ wanted }}), abs({{ kept }})))
            then false
        else true
    end
{%- endmacro %}
