{#
    A first build would write every row twice: into the batch, and from there into the table. Where a
    transaction hides the table and no row is likely to need a decision, the model is evaluated straight
    into it, and checked there. A wrong guess costs time only: the rows then move into the batch.
#}
{% macro suits_in_place(plan, rows) %}
    {% if plan.facts.existing or plan.spec.backfill or plan.facts.quarantined or plan.roles.logged or plan.batch_columns != plan.columns
        or '__tombstones' in plan.facts.sides or '__events' in plan.facts.sides
        or plan.spec.settings.expect or plan.spec.settings.deleted_when or not dbt_ingest.takes_unchecked_rows(plan.spec) %}
        {% do return(false) %}
    {% endif %}
    {# A feed with anything but inserts is sure to repeat keys. Where one column is costly to read, just try. #}
    {% do return(not (plan.operation and dbt_ingest.engine().cheap_scans)
        or not dbt_ingest.has_rows('(%s) as __source where __ingest_kind is distinct from 1' % rows)) %}
{% endmacro %}


{# The batch, which is `in_place` if the table is complete as it stands. #}
{% macro stage_in_place(plan, rows) %}
    {% set columns = dbt_ingest.columns_sql(plan.columns) %}
    {% do dbt_ingest.build_table(dict(plan, unchecked=true), plan.spec.target, none, plan.columns,
        'select %s from (%s) as __source' % (columns, rows)) %}
    {% if not plan.key or dbt_ingest.holds_plain_inserts(plan) %}
        {% set plain = dbt_ingest.with_roles(plan, {'kind_sql': '1', 'malformed': []}) %}
        {% set placed = '(%s)' % dbt_ingest.classified_sql(plain, 'select * from ' ~ plan.spec.target, plan.columns) %}
        {% do return(dict(dbt_ingest.count_batch(dict(plain, key=[]), placed, plan.window), in_place=true)) %}
    {% endif %}
    {# Not deleted where they are: DuckDB would write the whole table again as it commits. #}
    {% set relation = dbt_ingest.create_scratch(plan.spec, 'batch',
        dbt_ingest.classified_sql(plan, 'select * from ' ~ plan.spec.target, plan.columns)) %}
    {% do dbt_ingest.drop_table(plan.spec.target) %}
    {% do return(dbt_ingest.count_batch(plan, relation, plan.window)) %}
{% endmacro %}


{# Whether every row is a well-formed insert of a key of its own. Each distinct operation is classified only once. #}
{% macro holds_plain_inserts(plan) %}
    {% set control = (plan.key + plan.version) if plan.operation else plan.key %}
    {% set odd -%}
        (
            select
                {{ plan.roles.kind_sql }} as __ingest_kind,
                max(case when {{ control | map(attribute='quoted') | join(' is null or ') }} is null then 1 end) as nulls
            from {{ plan.spec.target }}
            {{ 'group by ' ~ dbt_ingest.columns_sql(plan.operation) if plan.operation }}
        ) as __kinds
        where __ingest_kind is distinct from 1 or nulls = 1
    {%- endset %}
    {% do return(not dbt_ingest.has_rows(odd) and (dbt_ingest.keys_ascend(plan, plan.spec.target) or not dbt_ingest.has_rows(
        '%s group by %s having count(*) > 1' % (plan.spec.target, dbt_ingest.key_list_sql(plan.key))))) %}
{% endmacro %}


{# A snapshot usually comes in key order, which proves that no key repeats. A row out of place ends the scan. #}
{% macro keys_ascend(plan, relation) %}
    {% set terms, previous = dbt_ingest.terms(plan.key, none, 'keyed'), [] %}
    {% for term in terms %}
        {% do previous.append('lag(%s) over ()' % term) %}
    {% endfor %}
    {% do return(dbt_ingest.engine().ordered_scans and not dbt_ingest.has_rows(
        '(select %s as ascends from %s as __source) as steps where not ascends'
        % (dbt_ingest.greater_sql(terms, previous), relation))) %}
{% endmacro %}
