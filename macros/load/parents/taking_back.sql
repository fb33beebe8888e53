{#
    Whether the batch is the whole truth, so that a stored version, event or tombstone which it lacks no longer counts.
    On a source, a keyed incremental_load only removes keys: an older version there may be what a purge has left.
#}
{% macro takes_back(plan) %}
    {% if not (plan.spec.settings.detect_deletes and plan.mode.live) %}
        {% do return(false) %}
    {% endif %}
    {% do return(plan.spec.materialization == 'cdc_merge' or plan.facts.parents.followed is true) %}
{% endmacro %}


{# The batch and the tombstones of such a load with one row for each key. #}
{% macro take_back_keyed(plan, batch, tombstones) %}
    {% if not plan.rebuild %}
        {% set deletes = dbt_ingest.marked_sql(tombstones, 'delete') %}
        {% do dbt_ingest.guard_taken_back(plan, batch, [plan.target_rows, deletes], dbt_ingest.is_outdated_sql) %}
    {% endif %}
    {% set batch = dict(batch, scope='true', void='true') %}
    {% if not tombstones.any %}
        {% do return((batch, tombstones)) %}
    {% endif %}

    {% set kinds = dbt_ingest.event_kinds() %}
    {% set sql -%}
        {%- for marker, columns in [('delete', tombstones.data), ('truncate', plan.version)] %}
        {%- set events -%}
            (select * from {{ batch.accepted }} as __events where __ingest_kind = {{ kinds[marker] }})
        {%- endset %}
        {{ 'union all' if not loop.first }}
        select * from {{ dbt_ingest.marked_sql(tombstones, marker) }} as __target
        where not {{ dbt_ingest.has_match_sql(columns, '__target', events) }}
        {%- endfor %}
    {%- endset %}
    {% if not dbt_ingest.count_selected(sql) %}
        {% do return((batch, tombstones)) %}
    {% endif %}
    {% do return((batch, dbt_ingest.without_tombstones(plan, tombstones, sql))) %}
{% endmacro %}


{# The same check for a model with an event log, which is then folded from the batch alone. #}
{% macro take_back_logged(plan, batch, log) %}
    {% set events -%}
        (select * from {{ log.known }} as __events where {{ dbt_ingest.is_keyed_sql('_ingest_kind') }})
    {%- endset %}
    {% do dbt_ingest.guard_taken_back(plan, batch, [events], dbt_ingest.is_withdrawn_sql) %}
    {% do return(dict(batch, scope='true')) %}
{% endmacro %}


{# Without a key, the table is made equal to the batch. #}
{% macro mirrored_changes(plan, batch) %}
    {% set changes = dbt_ingest.sparing_replacement(plan, batch.accepted, 'true') %}
    {# Restating writes rows anew, and has counted those that the parent no longer has. #}
    {% set lost = plan.revision.purged if plan.mode.name == 'restate' else changes.deleted %}
    {% if plan.facts.parents.doubted and lost %}
        {% do dbt_ingest.guard_parent_deletes(plan.spec, plan.facts.parents.doubted) %}
    {% endif %}
    {% do dbt_ingest.guard_deletes(plan, changes) %}
    {% do return(changes) %}
{% endmacro %}


{#
    A load that only doubts its parent stops if one of the `stored` rows meets the condition that the macro `is_gone`
    gives. Otherwise max_shrink limits the keys that vanish. Those that an event deletes are no sign of a lost source.
#}
{% macro guard_taken_back(plan, batch, stored, is_gone) %}
    {% if plan.facts.parents.doubted %}
        {% set is_lost -%}
            {{ is_gone(plan, batch) }}
            {#- What the model's own code leaves out is not the parent's doing. #}
            {%- if plan.revision.void %}
            {%- set identity = plan.key + dbt_ingest.other_columns(plan.version, plan.key) %}
            and not {{ dbt_ingest.has_match_sql(identity, '__target', plan.revision.void) }}
            {%- endif %}
        {%- endset %}
        {% for rows in stored if dbt_ingest.has_rows(rows ~ ' as __target where ' ~ is_lost) %}
            {% do dbt_ingest.guard_parent_deletes(plan.spec, plan.facts.parents.doubted) %}
        {% endfor %}
    {% elif plan.operation and not plan.rebuild %}
        {% set before = plan.facts.stored.count %}
        {% set kept -%}
            {{ plan.target_rows }} as __target
            where {{ dbt_ingest.has_match_sql(plan.key, '__target', batch.relation) }}
        {%- endset %}
        {% do dbt_ingest.guard_shrink(plan, before, dbt_ingest.count_rows(kept), dbt_ingest.shrink_limit(plan.spec)) %}
    {% endif %}
{% endmacro %}


{# Whether the batch has neither the version of the row `__target` nor a later one. #}
{% macro is_outdated_sql(plan, batch) -%}
    not exists (
        select 1 from {{ batch.relation }} as __source
        where {{ dbt_ingest.match_sql(plan.key, '__source', '__target') }}
            and not {{ dbt_ingest.after_sql(plan.version, '__target', '__source') }}
    )
{%- endmacro %}


{% macro is_withdrawn_sql(plan, batch) -%}
    not {{ dbt_ingest.has_match_sql(plan.key + plan.version, '__target', batch.relation) }}
{%- endmacro %}
