{# Stops the publish unless the candidate, with the rows that `expect` rejected, equals the upstream relation. #}
{% macro verify_replica(plan, batch) %}
    {% set copy = dbt_ingest.copied_rows_sql(plan, batch) %}
    {% if plan.facts.erasures %}
        {% set plan, copy = dbt_ingest.unscreened_replica(plan, copy) %}
    {% endif %}
    {% set found = dbt_ingest.compare_copy(plan, copy, [plan.copied]) %}
    {% if not found.equal %}
        {% set mismatch = dbt_ingest.explain_mismatch(plan, copy, found) %}
        {% set problem = 'it is no copy of ' ~ plan.upstream.name ~ ': ' ~ mismatch.problem %}
        {% do dbt_ingest.guard(plan.spec, 'replica_rows_differ', problem, mismatch.fix) %}
    {% endif %}
{% endmacro %}


{% macro copied_rows_sql(plan, batch) -%}
    {% if batch.rejected -%}
        (
            select {{ dbt_ingest.columns_sql(plan.columns) }} from {{ dbt_ingest.all_rows(plan.candidate) }}
            union all
            select {{ dbt_ingest.columns_sql(plan.columns) }} from {{ batch.relation }}
            where __ingest_reasons is not null
        )
    {%- else -%}
        {{ dbt_ingest.all_rows(plan.candidate) }}
    {%- endif %}
{%- endmacro %}


{#
    Counts the upstream relation and `copy`, and checksums each of `groups` (lists of members of
    `plan.copied`), in one statement. `differing` lists the groups whose checksums disagree.
#}
{% macro compare_copy(plan, copy, groups) %}
    {% set groups = groups | select | list %}
    {% set sql -%}
        {{ dbt_ingest.replica_side_sql('source', plan.upstream.rows, groups) }}
        union all
        {{ dbt_ingest.replica_side_sql('copy', copy, groups) }}
    {%- endset %}
    {% set copied, original = dbt_ingest.fetch_rows(sql) | sort(attribute='side') %}
    {% set differing = [] %}
    {% for group in groups %}
        {% if copied['sum_' ~ loop.index] != original['sum_' ~ loop.index] %}
            {% do differing.append(group) %}
        {% endif %}
    {% endfor %}
    {% do return({
        'source_rows': original.n | int,
        'copy_rows': copied.n | int,
        'differing': differing,
        'equal': original.n == copied.n and not differing
    }) %}
{% endmacro %}


{% macro replica_side_sql(side, rows, groups) -%}
    select
        {{ dbt_ingest.literal(side) }} as side,
        {%- for group in groups %}
        {{ dbt_ingest.checksum_sql(group | map(attribute=side) | list) }} as sum_{{ loop.index }},
        {%- endfor %}
        count(*) as n
    from {{ rows }} as __compared
{%- endmacro %}
