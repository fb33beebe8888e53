{#
    incremental_load. The greatest watermark wins, and on an equal one the source's present row.
    Undated rows rank last.
#}
{% macro row_rules(plan, batch, tombstones) %}
    {% set dated = dbt_ingest.dated_sql(plan, '__source') %}
    {% set order -%}
        {{ dbt_ingest.descending_sql([dated] + dbt_ingest.terms(plan.version, '__source')) }},
        __ingest_carried,
        {{ dbt_ingest.descending_sql(['__ingest_kind'] + dbt_ingest.terms(plan.payload, none, 'exact')) }}
    {%- endset %}
    {% set buries -%}
        {{ dated }} and {{ dbt_ingest.after_sql(plan.version, '__source', '__tombstone') }}
    {%- endset %}
    {% set rules = dbt_ingest.new_rules({
        'order': order,
        'outranks': dbt_ingest.unless_void_sql(dbt_ingest.is_newer_row_sql(plan, '__target'), batch),
        'replaces': dbt_ingest.unequal_sql(dbt_ingest.other_columns(plan.compared, plan.kept), '__source', '__target'),
        'revives': 'not ' ~ dbt_ingest.is_newer_row_sql(plan, '__tombstone'),
        'buries': buries,
        'removes': batch.scope,
        'stays': batch.relation
    }) %}
    {% if plan.revision.void %}
        {% do rules.update(dbt_ingest.void_row_rules(plan, batch)) %}
    {% endif %}
    {% if batch.future or 'outdated' in tombstones.markers %}
        {% do rules.update(dbt_ingest.outdated_rules(plan, batch, tombstones)) %}
    {% endif %}
    {% do return(rules) %}
{% endmacro %}


{# A row that new code no longer gives as it is stored goes, unless an accepted one takes its place. #}
{% macro void_row_rules(plan, batch) %}
    {% set removes -%}
        ({{ batch.scope or 'false' }} or {{ batch.void }})
    {%- endset %}
    {% set stays -%}
        (
            select * from {{ batch.accepted }} as __source
            union all
            select * from {{ batch.relation }} as __source
            where not {{ dbt_ingest.has_match_sql(plan.key, '__source', plan.revision.void) }}
        )
    {%- endset %}
    {% do return({'removes': removes, 'stays': stays}) %}
{% endmacro %}


{# In a live load an undated batch row is the best that the source has: see `with_dated_versions`. #}
{% macro is_newer_row_sql(plan, alias) -%}
    (
        {{ dbt_ingest.dated_sql(plan, alias) }} and case
            when {{ dbt_ingest.dated_sql(plan, '__source') }}
                then {{ dbt_ingest.terms(plan.version, alias)[0] }}
                    > {{ dbt_ingest.terms(plan.version, '__source')[0] }}
            else {% if plan.mode.live %}false{% else %}true{% endif %}
        end
    )
{%- endmacro %}


{# A corrected far-future row stays in every window. Its tombstone keeps it out once the correction is purged. #}
{% macro outdated_rules(plan, batch, tombstones) %}
    {% set unmarked -%}
        not {{ dbt_ingest.has_match_sql(tombstones.data, '__source', dbt_ingest.marked_sql(tombstones, 'outdated')) }}
    {%- endset %}
    {% set corrected -%}
        (
            select * from {{ batch.accepted }} as __source
            where {{ dbt_ingest.far_future_sql(plan, '__source') }} and {{ unmarked }} and exists (
                select 1 from {{ batch.accepted }} as other
                where {{ dbt_ingest.match_sql(batch.key, '__source', 'other') }}
                    and {{ dbt_ingest.dated_sql(plan, 'other') }}
            )
        )
    {%- endset %}
    {% set rules = {} %}
    {% if 'outdated' in tombstones.markers %}
        {% do rules.update({'eligible': unmarked}) %}
    {% endif %}
    {% if batch.future %}
        {% do rules.update({'marks': {'marker': 'outdated', 'rows': corrected, 'is_event': 'false'}}) %}
    {% endif %}
    {% do return(rules) %}
{% endmacro %}
