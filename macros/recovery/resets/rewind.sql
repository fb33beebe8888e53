{#
    A rewind reads the source from its point on. A change stored since then that is no longer there may have been
    withdrawn, so the keys of such changes are read whole. `stored` selects the key and version of those changes.

    Returns the batch with the `returning` keys, which go back to what the source has: by force all, and otherwise
    those that it still has from before the point, since a purge would have taken those rows first. `void` is the
    condition on which a stored row or event (alias `__target`) no longer counts.
#}
{% macro rewound_batch(plan, batch, stored) %}
    {% set identity = plan.key + dbt_ingest.other_columns(plan.version, plan.key) %}
    {% set missing -%}
        ({{ stored }}) as __target
        where not {{ dbt_ingest.has_match_sql(identity, '__target', batch.relation) }}
    {%- endset %}
    {% set lost = dbt_ingest.create_scratch(plan.spec, 'lost', dbt_ingest.distinct_keys_sql(plan.key, missing)) %}
    {% set lost_count = dbt_ingest.count_rows(lost) %}
    {% if not lost_count %}
        {% do return(dict(batch, void=dbt_ingest.void_sql(plan, none))) %}
    {% endif %}

    {% set batch = dbt_ingest.restage_with(plan, batch, 'rewound', [(plan.key, lost)]) %}
    {% set evidence = batch.accepted %}
    {% if not plan.spec.forced %}
        {% set evidence = dbt_ingest.unpurged_sql(plan, batch) %}
    {% endif %}
    {% set sql -%}
        select * from {{ lost }} as __target
        where {{ dbt_ingest.has_match_sql(plan.key, '__target', evidence) }}
    {%- endset %}
    {% set returning = dbt_ingest.create_scratch(plan.spec, 'returning', sql) %}
    {% set count = dbt_ingest.count_rows(returning) %}
    {% if not plan.spec.forced %}
        {% do dbt_ingest.warn_of_lost_changes(plan, count, lost_count - count) %}
    {% endif %}
    {% if not count %}
        {% set returning = none %}
    {% endif %}
    {% do return(dict(batch, returning=returning, void=dbt_ingest.void_sql(plan, returning))) %}
{% endmacro %}


{# The batch's `void`, or none if the rewind takes nothing back. #}
{% macro void_sql(plan, returning) %}
    {% set in_range = dbt_ingest.window_sql(plan.window, '__target') %}
    {% if plan.spec.forced %}
        {% do return(in_range) %}
    {% elif not returning %}
        {% do return(none) %}
    {% endif %}
    {% set sql -%}
        ({{ in_range }} and {{ dbt_ingest.is_matched_sql(plan.key, '__target', returning) }})
    {%- endset %}
    {% do return(sql) %}
{% endmacro %}


{# `returning` and `staying` are numbers of keys. #}
{% macro warn_of_lost_changes(plan, returning, staying) %}
    {% set point = plan.facts.prior.rewind %}
    {% if returning %}
        {% set message -%}
            the source no longer has the changes that {{ dbt_ingest.counted(returning, 'key') }} had since {{ point }},
            so the rewind returns them to their last version there.
        {%- endset %}
        {% do dbt_ingest.warn(plan.spec.name, message) %}
    {% endif %}
    {% if staying and plan.operation %}
        {% set message -%}
            the source no longer has changes that {{ dbt_ingest.counted(staying, 'key') }} had since {{ point }}, and
            may have purged them, so they stay. To take them back, rewind with ingest_force.
        {%- endset %}
        {% do dbt_ingest.warn(plan.spec.name, message) %}
    {% endif %}
{% endmacro %}


{#
    The rows from before the point. A snapshot may outlive the feed's purge, so it counts only beside events that old.
    That of `bootstrap_changes` looks like any insert, so then nothing counts.
#}
{% macro unpurged_sql(plan, batch) %}
    {% set is_old -%}
        {{ dbt_ingest.terms(plan.arrival)[0] }} <= {{ plan.window.point }}
    {%- endset %}
    {% set counts = is_old %}
    {% if 'bootstrapped from' in plan.facts.notes | join(' ') %}
        {% set counts = 'false' %}
    {% elif plan.operation %}
        {% set old_events -%}
            ({{ dbt_ingest.source_rows_sql(plan, {}) }}) as __events
            where {{ is_old }} and {{ dbt_ingest.operation_sql(plan.operation[0].quoted) }} <> 'R'
        {%- endset %}
        {% if not dbt_ingest.has_rows(old_events) %}
            {% set counts -%}
                {{ is_old }} and {{ dbt_ingest.operation_sql(plan.operation[0].quoted) }} <> 'R'
            {%- endset %}
        {% endif %}
    {% endif %}
    {% set sql -%}
        (select * from {{ batch.accepted }} as __batch where {{ counts }})
    {%- endset %}
    {% do return(sql) %}
{% endmacro %}


{# A withdrawn truncate ended every key, so by force the whole source is read. `stored` selects those in range. #}
{% macro without_truncates(plan, batch, stored) %}
    {% set truncates -%}
        (select * from {{ batch.relation }} as __batch where {{ dbt_ingest.is_truncate_sql() }})
    {%- endset %}
    {% set lost -%}
        ({{ stored }}) as __target
        where not {{ dbt_ingest.has_match_sql(plan.version, '__target', truncates) }}
    {%- endset %}
    {% if not dbt_ingest.has_rows(lost) %}
        {% do return(batch) %}
    {% elif not plan.spec.forced %}
        {% set message -%}
            the source no longer has a truncate that was applied since {{ plan.facts.prior.rewind }}.
            It stays in force; rewind again with ingest_force to take it back.
        {%- endset %}
        {% do dbt_ingest.warn(plan.spec.name, message) %}
        {% do return(batch) %}
    {% endif %}
    {% set whole = dbt_ingest.restage(plan, batch, 'untruncated', dbt_ingest.source_rows_sql(plan, {})) %}
    {% do return(dict(whole, window=dict(batch.window, start=none), untruncated=true)) %}
{% endmacro %}
