{# The plan of a keyed revision, with a model that gives the rows to load. #}
{% macro revise_keyed(plan) %}
    {% set source = plan.revision.source %}
    {% set stored = dbt_ingest.stored_versions(plan, source) %}
    {% if plan.revision.purpose == 'fill' %}
        {% do return(dbt_ingest.with_model_rows(plan, dbt_ingest.filled_versions_sql(plan, stored))) %}
    {% endif %}

    {% set plan = dbt_ingest.compare_versions(plan, stored) %}
    {% if plan.mode.name != 'restate' and plan.revision.volatile %}
        {% set source = dbt_ingest.with_stored_values_sql(plan, source, stored, plan.revision.volatile) %}
    {% endif %}
    {% do return(dbt_ingest.with_model_rows(plan, source)) %}
{% endmacro %}


{# The code is the same, so a stored value that differs now is not rewritten, unless an ordinary load would do that. #}
{% macro filled_versions_sql(plan, stored) %}
    {% set revision = plan.revision %}
    {% set in_window = dbt_ingest.window_sql(revision.window, '__source') %}
    {% set is_settled -%}
        (not {{ in_window }} or {{ dbt_ingest.is_from_older_code_sql(plan, '__source') or 'false' }})
    {%- endset %}
    {% set is_wanted -%}
        {%- if plan.spec.settings.snapshot_by %}
        true
        {%- else %}
        __target.__ingest_found or {{ in_window }}
        {%- if dbt_ingest.takes_late_rows(plan) %} or __source.__ingest_reasons is null{% endif %}
        {%- endif %}
    {%- endset %}
    {% set columns = revision.compared + revision.volatile %}
    {% do return(dbt_ingest.with_stored_values_sql(plan, revision.source, stored, columns, is_settled, is_wanted)) %}
{% endmacro %}


{% macro compare_versions(plan, stored) %}
    {% set changed = dbt_ingest.create_scratch(plan.spec, 'changed', dbt_ingest.changed_versions_sql(plan, stored)) %}
    {% set absent = dbt_ingest.create_scratch(plan.spec, 'absent', dbt_ingest.absent_versions_sql(plan, stored)) %}
    {% set gained -%}
        (
            select * from {{ stored.source }} as __source
            where not {{ dbt_ingest.has_match_sql(stored.identity, '__source', stored.rows) }}
        )
    {%- endset %}
    {% set judged = dbt_ingest.judge_absent_rows(plan, absent, dict(stored, gained=gained)) %}

    {# A tombstone that gives way only lets in a row that the old code left out. #}
    {% set counts = 'true' if stored.logged else dbt_ingest.is_upsert_sql() %}
    {% set found = dbt_ingest.fetch_judgement({
        'changed': dbt_ingest.new_tally(changed, {'all': 'true', 'rows': counts}),
        'left_out': dbt_ingest.new_tally(judged.left_out ~ ' as __target', {'all': 'true', 'rows': counts}),
        'purged': dbt_ingest.new_tally(judged.purged ~ ' as __target', {'rows': counts})
    }) %}
    {% set revision = dict(
        plan.revision, changed=found.changed.rows, left_out=found.left_out.rows, purged=found.purged.rows
    ) %}
    {% if stored.unread %}
        {% do revision.update({'purged': revision.purged + dbt_ingest.count_rows(stored.unread ~ ' as __unread')}) %}
    {% endif %}
    {% if found.changed.all or found.left_out.all %}
        {% set columns = dbt_ingest.columns_sql(stored.identity) %}
        {% set sql -%}
            select {{ columns }}, __ingest_kind from {{ changed }} as __changed
            union all
            select {{ columns }}, __ingest_kind from {{ judged.left_out }} as __left_out
        {%- endset %}
        {% do revision.update({'void': dbt_ingest.create_scratch(plan.spec, 'void', sql)}) %}
    {% endif %}

    {% set rows -%}
        (select * from {{ changed }} as __changed where {{ dbt_ingest.is_upsert_sql() }})
    {%- endset %}
    {% do return(dbt_ingest.decided_revision(dict(plan, revision=revision), rows, stored.source, stored.identity)) %}
{% endmacro %}


{# The stored versions that the source gives otherwise. A row that began a log is an insert, whatever its event was. #}
{% macro changed_versions_sql(plan, stored) -%}
    {% set is_upsert = dbt_ingest.is_upsert_sql('__source.__ingest_kind') -%}
    select * from {{ stored.rows }} as __target
    where {{ dbt_ingest.has_match_sql(stored.identity, '__target', stored.source) }}
        and not exists (
            select 1 from {{ stored.source }} as __source
            where {{ dbt_ingest.match_sql(stored.identity, '__source', '__target') }}
                and case
                    when {{ dbt_ingest.is_delete_sql('__target.__ingest_kind') }} then not {{ is_upsert }}
                    when __source.__ingest_kind <> __target.__ingest_kind then {{ is_upsert }}
                    else not {{ dbt_ingest.values_conflict_sql(plan, plan.revision.compared) }}
                end
        )
{%- endmacro %}


{# The stored versions that the source does not give, nor a later one where that takes their place. #}
{% macro absent_versions_sql(plan, stored) -%}
    select * from {{ stored.rows }} as __target
    {%- if stored.logged %}
    where not {{ dbt_ingest.has_match_sql(stored.identity, '__target', stored.source) }}
    {%- else %}
    where not exists (
        select 1 from {{ stored.source }} as __source
        where {{ dbt_ingest.same_key_sql(plan) }}
            and not {{ dbt_ingest.after_sql(plan.version, '__target', '__source') }}
    )
    {%- endif %}
{%- endmacro %}


{# Whether a stored row or event (`__target`) is one of the revision's `void`. #}
{% macro is_void_sql(plan, kind) %}
    {% set identity = plan.key + dbt_ingest.other_columns(plan.version, plan.key) %}
    {% set of_kind -%}
        (select * from {{ plan.revision.void }} as __void where __ingest_kind = {{ kind }})
    {%- endset %}
    {% do return(dbt_ingest.is_matched_sql(identity, '__target', of_kind)) %}
{% endmacro %}


{# The batch and the tombstones of a model without a log, once its `void` versions no longer count. #}
{% macro without_void_versions(plan, batch, tombstones) %}
    {% set kinds = dbt_ingest.event_kinds() %}
    {% if tombstones.any %}
        {% set withdrawn -%}
            select * from {{ dbt_ingest.marked_sql(tombstones, 'delete') }} as __target
            where {{ dbt_ingest.is_void_sql(plan, kinds.delete) }}
        {%- endset %}
        {% set tombstones = dbt_ingest.without_tombstones(plan, tombstones, withdrawn) %}
    {% endif %}
    {% do return((dict(batch, void=dbt_ingest.is_void_sql(plan, kinds.insert)), tombstones)) %}
{% endmacro %}
