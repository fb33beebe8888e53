{# The plan of a revision without a key, with the rows that the table is to have. #}
{% macro revise_keyless(plan) %}
    {% set revision = plan.revision %}
    {% set found = dbt_ingest.pair_keyless(plan, revision.source, plan.target_rows, plan.arrival) %}
    {% if revision.purpose == 'fill' %}
        {% set revision = dict(revision, staying=found.unmatched_stored) %}
        {% set taken = dbt_ingest.taken_while_filling_sql(plan, found) %}
    {% else %}
        {% set plan = dbt_ingest.compare_keyless(plan, found) %}
        {% set revision = plan.revision %}
        {% set taken = 'true' %}
    {% endif %}

    {# A stored row stays even if a rule now rejects it, as in any load. #}
    {% set columns = dbt_ingest.columns_sql(plan.columns) %}
    {% set source_sql = dbt_ingest.whole_table_sql(revision.source) %}
    {% set unwanted_sql -%}
        select * from {{ found.unmatched_source }} as __source where not (__ingest_reasons is null and {{ taken }})
    {%- endset %}
    {% set values = dbt_ingest.other_columns(plan.columns, plan.absent) %}
    {% set wanted = dbt_ingest.bracketed(dbt_ingest.missing_rows_sql(columns, values, source_sql, unwanted_sql)) %}
    {% set wanted = dbt_ingest.with_retained_values_sql(plan, wanted, plan.target_rows, found.identity) %}
    {% set plan = dict(plan, revision=dict(revision, wanted=dbt_ingest.create_scratch(plan.spec, 'wanted', wanted))) %}
    {% do return(dbt_ingest.with_model_rows(plan, revision.source)) %}
{% endmacro %}


{#
    Pairs the classified `source` with the `stored` rows. Equal rows match. Any other has its counterpart in the same
    `place`, a watermark or a file, where the columns that did not change tell which it is.

    identity            the place and those columns
    unmatched_source    a FROM item of the source's rows that match no stored one
    unmatched_stored    the reverse
    gained              those of `unmatched_source` without a counterpart
    changed             those of `unmatched_stored` that have one, or that may be one of the gained
    absent              a select of the others
#}
{% macro pair_keyless(plan, source, stored, place) %}
    {% set columns = plan.columns + dbt_ingest.own_columns({'__ingest_kind': 'integer', '__ingest_reasons': 'text'}) %}
    {% set compared = place + dbt_ingest.other_columns(plan.revision.compared, place) %}
    {% set stored_sql -%}
        select {{ dbt_ingest.converted_sql(plan.columns, columns) }} from {{ stored }} as __target
    {%- endset %}
    {% set source_sql -%}
        select * from {{ source }} as __source
    {%- endset %}
    {% set sql = dbt_ingest.unmatched_rows_sql(
        dbt_ingest.columns_sql(columns), compared, source_sql, stored_sql, plan.absences, plan.state.narrower or []
    ) %}
    {% set unmatched = dbt_ingest.create_scratch(plan.spec, 'unpaired', sql) %}
    {% set old_rows, new_rows = dbt_ingest.unmatched_sides(unmatched) %}

    {# A row that was stored without a column matches any value there. #}
    {% set lacked = dbt_ingest.flattened(plan.absences) %}
    {% set steady = dbt_ingest.steady_columns(unmatched, place, compared) %}
    {% set identity = place + dbt_ingest.other_columns(steady, place) | rejectattr('id', 'in', lacked) | list %}
    {% set gained -%}
        (
            select * from {{ new_rows }} as __source
            where not {{ dbt_ingest.has_match_sql(identity, '__source', old_rows) }}
        )
    {%- endset %}
    {% set is_paired = dbt_ingest.has_match_sql(identity, '__target', new_rows) %}
    {% set is_contested = dbt_ingest.has_match_sql(place, '__target', gained) %}
    {% set changed -%}
        (
            select * from {{ old_rows }} as __target where {{ is_paired }}
            union all
            select * from {{ old_rows }} as __target where not {{ is_paired }} and {{ is_contested }}
        )
    {%- endset %}
    {% set absent -%}
        select {{ dbt_ingest.columns_sql(plan.columns) }}, {{ dbt_ingest.event_kinds().insert }} as __ingest_kind
        from {{ old_rows }} as __target
        where not {{ is_paired }} and not {{ is_contested }}
    {%- endset %}
    {% do return({
        'identity': identity,
        'unmatched_source': new_rows,
        'unmatched_stored': old_rows,
        'gained': gained,
        'changed': changed,
        'absent': absent
    }) %}
{% endmacro %}


{% macro compare_keyless(plan, found) %}
    {% set stored = {
        'rows': plan.target_rows,
        'source': plan.revision.source,
        'identity': found.identity,
        'order': plan.watermark,
        'logged': false,
        'gained': found.gained
    } %}
    {% if found.identity == plan.arrival and plan.revision.compared | length > 1 %}
        {# Rows that share nothing but a watermark may be others that have moved there. #}
        {% do stored.update({'gained': found.unmatched_source}) %}
    {% endif %}
    {% set absent = dbt_ingest.create_scratch(plan.spec, 'absent', found.absent) %}
    {% set judged = dbt_ingest.judge_absent_rows(plan, absent, stored) %}
    {% set revision = dict(
        plan.revision,
        changed=dbt_ingest.count_rows(found.changed ~ ' as __changed'),
        left_out=dbt_ingest.count_rows(judged.left_out ~ ' as __left_out'),
        purged=dbt_ingest.count_rows(judged.purged ~ ' as __purged'),
        staying=judged.purged
    ) %}
    {% set plan = dict(plan, revision=revision) %}
    {% do return(dbt_ingest.decided_revision(plan, found.changed, found.unmatched_source, found.identity)) %}
{% endmacro %}


{# Which of the source's unmatched rows (`__source`) an ordinary load and its audit would append. #}
{% macro taken_while_filling_sql(plan, found) -%}
    {% set in_window = dbt_ingest.window_sql(plan.revision.window, '__source') -%}
    {% set is_gained = 'not ' ~ dbt_ingest.is_matched_sql(found.identity, '__source', found.unmatched_stored) -%}
    case
        when not {{ in_window }} then {{ is_gained if dbt_ingest.takes_late_rows(plan) else 'false' }}
        {%- if plan.state.kept %}
        when {{ dbt_ingest.is_from_older_code_sql(plan, '__source') }} then {{ is_gained }}
        {%- endif %}
        else true
    end
{%- endmacro %}


{# A select of `rows`, with what only their `stored` counterparts have: a column that left, or their own load time. #}
{% macro with_retained_values_sql(plan, rows, stored, identity) -%}
    {% set retained = dbt_ingest.same_columns(plan.columns, plan.absent + plan.revision.volatile) -%}
    {% set retained = dbt_ingest.other_columns(retained, plan.revision.new_columns + identity) -%}
    {% set copy -%}
        row_number() over (
            partition by {{ dbt_ingest.key_list_sql(identity) }}
            order by {{ dbt_ingest.terms(plan.revision.compared or identity, none, 'exact') | join(', ') }}
        ) as __ingest_copy
    {%- endset -%}
    select {{ dbt_ingest.merged_columns_sql(plan.columns, retained) }}
    {%- if retained %}
    from (select *, {{ copy }} from {{ rows }} as __source) as __source
    left join (select *, {{ copy }}, true as __ingest_found from {{ stored }} as __target) as __target
        on {{ dbt_ingest.match_sql(identity, '__source', '__target') }}
        and __source.__ingest_copy = __target.__ingest_copy
    {%- else %}
    from {{ rows }} as __source
    {%- endif %}
{%- endmacro %}


{# The changes that give the table its revised rows. A partition that is replaced keeps none of its own. #}
{% macro revised_row_changes(plan, batch) %}
    {% set columns = dbt_ingest.columns_sql(plan.columns) %}
    {% set rows -%}
        (
            select {{ columns }} from {{ plan.revision.wanted }} as __wanted
            union all
            select {{ columns }} from {{ plan.revision.staying }} as __target where not {{ batch.scope or 'false' }}
        )
    {%- endset %}
    {% set changes = dbt_ingest.sparing_replacement(plan, rows, 'true') %}
    {% set traits = plan.traits %}
    {% if changes.deleted and (traits.managed or traits.cascades or traits.referrer) %}
        {% set problem -%}
            without a key, {{ dbt_ingest.counted(changes.deleted, 'row') }} can only get new values by being written
            anew, which loses what the engine filled in and what refers to them.
        {%- endset %}
        {% do dbt_ingest.guard(plan.spec, 'loses_defaults', problem, 'To leave them, set on_logic_change: keep.') %}
    {% endif %}
    {% do return(changes) %}
{% endmacro %}


{# Without a key a row gets new values by a delete and an insert, which count as one update where nothing else goes. #}
{% macro with_updates_counted(plan, changes) %}
    {% if plan.revision.left_out or changes.deleted > changes.inserted %}
        {% do return(changes) %}
    {% endif %}
    {% do return(dict(changes, inserted=changes.inserted - changes.deleted, updated=changes.deleted, deleted=0)) %}
{% endmacro %}
