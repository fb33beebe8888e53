{# Stops the load unless the rows that it would leave alone are those that a rebuild would give. #}
{% macro verify_follows(plan, scopes) %}
    {% set columns, outside = dbt_ingest.columns_sql(plan.compared), dbt_ingest.outside_scopes_sql(scopes) %}
    {% set rebuilt = dbt_ingest.accepted_sql('(%s)' % dbt_ingest.classified_sql(plan, plan.facts.sql, plan.facts.model_columns)) %}
    {% set select = 'select %s from %s as __target where %s' %}
    {% set sql -%}
        select
            {%- for column in plan.compared[:8] %}
            {{ dbt_ingest.text_sql(column.quoted, column) }} as value_{{ loop.index }},
            {%- endfor %}
            __ingest_new as fresh,
            sum(__ingest_new) over () as missing,
            sum(1 - __ingest_new) over () as stale
        from ({{ dbt_ingest.unmatched_rows_sql(columns, plan.compared,
            select % (columns, rebuilt, outside), select % (columns, plan.target_rows, outside)) }}) as __unmatched
        order by __ingest_new, 1
        limit 1
    {%- endset %}
    {% for row in dbt_ingest.fetch_rows(sql) %}
        {% set problem = 'it would differ from a rebuild, with ' ~ dbt_ingest.counted(row.stale | int, 'row')
            ~ ' too many and ' ~ row.missing | int ~ ' missing' %}
        {# A forced load succeeds, and writes the problem to the ledger, so it must hold no value of a row. #}
        {% if not plan.spec.forced %}
            {% set values = zip(plan.compared[:8] | map(attribute='name'), row.values()) | map('join', ' = ') %}
            {% set side = 'missing' if row.fresh else 'stored' %}
            {% set problem = problem ~ ', such as the ' ~ side ~ ' row (' ~ values | join(', ') ~ ')' %}
        {% endif %}
        {% do dbt_ingest.guard(plan.spec, 'UNNAMED', problem ~ '.',
            'Mend follows, so that it names every way in which a row of a parent reaches the model.') %}
    {% endfor %}
{% endmacro %}
