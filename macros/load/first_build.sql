{#
    A first build would write every row twice: into the batch, and from there into the table. Where a
    transaction hides the table and no row is likely to need a decision, the model is evaluated straight
    into it, and checked there. A wrong guess costs time only: the rows then move into the batch.
#}
{% macro suits_in_place(plan, rows) %}
    {% set facts = plan.facts %}
    {% if facts.existing or facts.quarantined or '__tombstones' in facts.sides or '__events' in facts.sides %}
        {% do return(false) %}
    {% elif plan.spec.backfill or plan.spec.settings.expect or plan.spec.settings.deleted_when or plan.expiry %}
        {% do return(false) %}
    {% elif plan.roles.logged or plan.batch_columns != plan.columns or not dbt_ingest.takes_unchecked_rows(plan.spec) %}
        {% do return(false) %}
    {% elif not (plan.operation and dbt_ingest.engine().cheap_scans) %}
        {% do return(true) %}
    {% endif %}
    {# A feed with anything but inserts is sure to repeat keys. #}
    {% set others -%}
        ({{ rows }}) as __source where __ingest_kind is distinct from {{ dbt_ingest.event_kinds().insert }}
    {%- endset %}
    {% do return(not dbt_ingest.has_rows(others)) %}
{% endmacro %}


{# The batch, which is `in_place` if the table is complete as it stands. #}
{% macro stage_in_place(plan, rows) %}
    {% set table = plan.spec.target %}
    {% set sql -%}
        select {{ dbt_ingest.columns_sql(plan.columns) }} from ({{ rows }}) as __source
    {%- endset %}
    {% do dbt_ingest.build_table(dict(plan, unchecked=true), table, none, plan.columns, sql) %}

    {% if plan.key and not dbt_ingest.holds_plain_inserts(plan) %}
        {% set moved = dbt_ingest.classified_sql(plan, 'select * from ' ~ table, plan.columns) %}
        {% set relation = dbt_ingest.create_scratch(plan.spec, 'batch', moved) %}
        {# Not deleted where they are: DuckDB would write the whole table again as it commits. #}
        {% do dbt_ingest.drop_table(table) %}
        {% do return(dbt_ingest.count_batch(plan, relation, plan.window)) %}
    {% endif %}

    {% set checked = dbt_ingest.with_roles(plan, {'kind_sql': dbt_ingest.event_kinds().insert, 'malformed': []}) %}
    {% set placed = dbt_ingest.bracketed(dbt_ingest.classified_sql(checked, 'select * from ' ~ table, plan.columns)) %}
    {% do return(dict(dbt_ingest.count_batch(dict(checked, key=[]), placed, plan.window), in_place=true)) %}
{% endmacro %}


{# Whether every row is a well-formed insert of a key of its own. Each distinct operation is classified only once. #}
{% macro holds_plain_inserts(plan) %}
    {% set required = plan.key + plan.version if plan.operation else plan.key %}
    {% set others -%}
        (
            select
                {{ plan.roles.kind_sql }} as __ingest_kind,
                max(case when {{ dbt_ingest.any_null_sql(required) }} then 1 end) as nulls
            from {{ plan.spec.target }}
            {%- if plan.operation %}
            group by {{ dbt_ingest.columns_sql(plan.operation) }}
            {%- endif %}
        ) as __kinds
        where __ingest_kind is distinct from {{ dbt_ingest.event_kinds().insert }} or nulls = 1
    {%- endset %}
    {% set repeats -%}
        {{ plan.spec.target }} group by {{ dbt_ingest.key_list_sql(plan.key) }} having count(*) > 1
    {%- endset %}
    {% if dbt_ingest.has_rows(others) %}
        {% do return(false) %}
    {% endif %}
    {% do return(dbt_ingest.keys_ascend(plan.key, plan.spec.target) or not dbt_ingest.has_rows(repeats)) %}
{% endmacro %}


{# A snapshot usually comes in key order, which proves that no key repeats. A row out of place ends the scan. #}
{% macro keys_ascend(key, relation) %}
    {% if not dbt_ingest.engine().ordered_scans %}
        {% do return(false) %}
    {% endif %}
    {% set terms = dbt_ingest.terms(key, none, 'keyed') %}
    {% set previous = [] %}
    {% for term in terms %}
        {% do previous.append('lag(' ~ term ~ ') over ()') %}
    {% endfor %}
    {% set out_of_place -%}
        (select {{ dbt_ingest.greater_sql(terms, previous) }} as ascends from {{ relation }} as __source) as steps
        where not ascends
    {%- endset %}
    {% do return(not dbt_ingest.has_rows(out_of_place)) %}
{% endmacro %}
