{# on_violation: fail, and max_quarantine_ratio. `found` is as from `stage_rejects`. #}
{% macro guard_rejects(plan, batch, found, versions) %}
    {% set settings = plan.spec.settings %}
    {% if found.broken and settings.on_violation == 'fail' %}
        {% do dbt_ingest.guard_violations(plan.spec, batch, found.relation, versions) %}
    {% endif %}

    {% set limit = settings.max_quarantine_ratio %}
    {% set read = batch.read + batch.skipped %}
    {% if limit is none or found.kept / read <= limit %}
        {% do return(none) %}
    {% endif %}
    {# A guard judges the source, so erased rows count too. #}
    {% if found.kept / (read + dbt_ingest.count_erased(plan)) > limit %}
        {% set problem -%}
            {{ found.kept }} of the {{ read }} rows read are newly rejected, more than max_quarantine_ratio
            ({{ limit }}) allows.
        {%- endset %}
        {% set fix = 'Check the source and the rules, or raise the ratio.' %}
        {% do dbt_ingest.guard(plan.spec, 'too_many_rejects', problem, fix) %}
    {% endif %}
{% endmacro %}


{# A row that the table has moved past does not count. It would otherwise stop every load that reads it again. #}
{% macro guard_violations(spec, batch, rejects, versions) %}
    {% set standing -%}
        (
            select * from {{ rejects }} as __target
            where __ingest_broken is not null
                {%- if versions %} and not {{ dbt_ingest.superseded_sql(batch, versions, versions.stored) }}{% endif %}
        ) as rejects
    {%- endset %}
    {% if dbt_ingest.has_rows(standing) %}
        {% set fix = 'Mend the rows or the rule, or set on_violation: quarantine.' %}
        {% do dbt_ingest.guard(spec, 'broken_rules', dbt_ingest.describe_violations(standing), fix) %}
    {% endif %}
{% endmacro %}


{# For example: rows fail expect: positive (3 rows); known (1 row). #}
{% macro describe_violations(from_sql) %}
    {% set sql -%}
        select __ingest_broken as broken, count(*) as n
        from {{ from_sql }}
        where __ingest_broken is not null
        group by __ingest_broken
        order by 2 desc, 1
        limit 10
    {%- endset %}
    {% set parts = [] %}
    {% for row in dbt_ingest.fetch_rows(sql) %}
        {% do parts.append(row.broken ~ ' (' ~ dbt_ingest.counted(row.n | int, 'row') ~ ')') %}
    {% endfor %}
    {% do return('rows fail expect: ' ~ parts | join('; ') ~ '.') %}
{% endmacro %}
