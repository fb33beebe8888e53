{# Stops the load unless the rows that it would leave alone are those that a rebuild would give. #}
{% macro verify_follows(plan, scopes) %}
    {% set shown = plan.compared[:8] %}
    {% set sql -%}
        select
            {%- for column in shown %}
            {{ dbt_ingest.text_sql(column.quoted, column) }} as value_{{ loop.index }},
            {%- endfor %}
            __ingest_new as is_missing,
            sum(__ingest_new) over () as missing,
            sum(1 - __ingest_new) over () as stale
        from ({{ dbt_ingest.differences_from_rebuild_sql(plan, scopes) }}) as __unmatched
        order by __ingest_new, 1
        limit 1
    {%- endset %}
    {% set row = dbt_ingest.fetch_row(sql) %}
    {% if not row %}
        {% do return(none) %}
    {% endif %}
    {% set problem -%}
        it would differ from a rebuild, with {{ dbt_ingest.counted(row.stale | int, 'row') }} too many and
        {{ row.missing | int }} missing, such as a {{ 'missing' if row.is_missing else 'stored' }} row.
    {%- endset %}
    {% set fix = 'Mend follows, so that it names every way in which a row of a parent reaches the model.' %}
    {% set example = dict(zip(shown | map(attribute='name'), row.values())) %}
    {% do dbt_ingest.guard(plan.spec, 'wrong_follows', problem, fix, example) %}
{% endmacro %}


{% macro differences_from_rebuild_sql(plan, scopes) %}
    {% set columns = dbt_ingest.columns_sql(plan.compared) %}
    {% set outside = dbt_ingest.outside_scopes_sql(scopes) %}
    {% set classified = dbt_ingest.classified_sql(plan, plan.facts.sql, plan.facts.model_columns) %}
    {% set rebuilt -%}
        select {{ columns }}
        from {{ dbt_ingest.accepted_sql(dbt_ingest.bracketed(classified)) }} as __target
        where {{ outside }}
    {%- endset %}
    {% set stored -%}
        select {{ columns }} from {{ plan.target_rows }} as __target where {{ outside }}
    {%- endset %}
    {% do return(dbt_ingest.unmatched_rows_sql(columns, plan.compared, rebuilt, stored)) %}
{% endmacro %}
