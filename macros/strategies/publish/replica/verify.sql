{# Stops the publish unless the candidate, with the rows that `expect` rejected, equals the upstream relation. #}
{% macro verify_replica(plan, batch) %}
    {% set copy = dbt_ingest.all_rows(plan.candidate) %}
    {% if batch.rejected %}
        {% set select = 'select ' ~ dbt_ingest.columns_sql(plan.columns) ~ ' from ' %}
        {% set copy = '(' ~ select ~ copy ~ ' union all ' ~ select ~ batch.relation
            ~ ' where __ingest_reasons is not null)' %}
    {% endif %}
    {% set plan, copy = dbt_ingest.unscreened_replica(plan, copy) if plan.facts.erasures else (plan, copy) %}
    {% set found = dbt_ingest.compare_copy(plan, copy, [plan.copied]) %}
    {% if not found.equal %}
        {% set problem, fix = dbt_ingest.explain_mismatch(plan, copy, found) %}
        {% do dbt_ingest.guard(plan.spec, 'UNNAMED', 'it is no copy of ' ~ plan.upstream.name ~ ': ' ~ problem, fix) %}
    {% endif %}
{% endmacro %}


{#
    Counts the upstream relation and `copy`, and checksums each of `groups` (lists of members of
    `plan.copied`), in one statement. `differing` lists the groups whose checksums disagree.
#}
{% macro compare_copy(plan, copy, groups) %}
    {% set groups = groups | select | list %}
    {% set selects = [] %}
    {% for side, rows in [('source', plan.upstream.rows), ('copy', copy)] %}
        {% set items = [dbt_ingest.literal(side) ~ ' as side', 'count(*) as n'] %}
        {% for group in groups %}
            {% do items.append(dbt_ingest.checksum_sql(group | map(attribute=side) | list) ~ ' as sum_' ~ loop.index) %}
        {% endfor %}
        {% do selects.append('select ' ~ items | join(',\n') ~ '\nfrom ' ~ rows ~ ' as __compared') %}
    {% endfor %}
    {% set copied, original = dbt_ingest.fetch_rows(selects | join('\nunion all\n')) | sort(attribute='side') %}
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
