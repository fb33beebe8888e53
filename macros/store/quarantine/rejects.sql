{#
    `<model>__quarantine` holds each rejected row once. This gives it as a `side_table`, with:

    data        the model's columns
    notes       our own
    compared    those by which two rejected rows are the same
    filled      it has rows
    stored      its columns as it will have them
#}
{% macro open_quarantine(plan) %}
    {% set data = dbt_ingest.same_columns(plan.batch_columns, plan.facts.model_columns) %}
    {% set notes = dbt_ingest.own_columns({
        '_ingest_reasons': 'text',
        '_ingest_load_id': 'bigint',
        '_ingest_quarantined_at': 'timestamp'
    }) %}
    {# A model that had a column of that name before the quarantine did keeps it. #}
    {% set notes = notes + dbt_ingest.other_columns(dbt_ingest.own_columns({'_ingest_cause': 'text'}), data) %}
    {% set trusted = {} if plan.facts.cursor.state.provisional else dbt_ingest.inherited_sides(plan.facts) %}
    {% set side = dbt_ingest.side_table(plan, '__quarantine', data + notes, trusted) %}

    {% set stored = side.columns %}
    {% if side.any and side.schema %}
        {% set stored = dbt_ingest.as_named(side.schema.columns, side.columns) %}
    {% endif %}
    {% do return(dict(
        side,
        data=data,
        notes=notes,
        compared=dbt_ingest.other_columns(data, plan.uncompared),
        filled=side.any and plan.facts.quarantined,
        stored=stored
    )) %}
{% endmacro %}


{#
    What a load does to its quarantine, as a part of its changes. A keyed load passes `versions`:

    stored        selects of the keys and versions that the table and its history have
    arrived       a select of those that the batch has
    supersedes    the condition on which one of those (`__source`) ends a rejected row (`__target`)
    mends         the condition on which an accepted row of the batch does
#}
{% macro quarantine_changes(plan, batch, versions=none) %}
    {% set quarantine = dbt_ingest.open_quarantine(plan) %}
    {% set rejects = dbt_ingest.new_rejects(plan, batch, quarantine, versions) %}
    {% if quarantine.filled and batch.read %}
        {% do rejects.release.append(dbt_ingest.mended_rejects_write(plan, batch, quarantine, versions)) %}
    {% endif %}
    {% if quarantine.filled and versions and plan.facts.prior.late_since %}
        {% do rejects.release.append(dbt_ingest.superseded_rejects_write(plan, quarantine, versions)) %}
    {% endif %}
    {% if quarantine.filled and plan.revision.purpose in ('compare', 'restate') %}
        {# A row that the source still has is judged as the new code gives it. #}
        {% set is_read = dbt_ingest.has_match_sql(plan.key + plan.version, '__target', batch.relation) %}
        {% do rejects.release.append(dbt_ingest.vanished_rejects_write(batch, quarantine, is_read)) %}
    {% endif %}
    {% if quarantine.filled and batch.scope and batch.touched %}
        {# Once its rows are written, a partition is no longer touched, so a retry would not do this. #}
        {% set removal = dbt_ingest.vanished_rejects_write(batch, quarantine, batch.scope, early=true) %}
        {% do rejects.quarantine.append(removal) %}
    {% elif quarantine.filled and batch.scope %}
        {% do rejects.release.append(dbt_ingest.vanished_rejects_write(batch, quarantine, batch.scope)) %}
    {% endif %}
    {% do return(rejects) %}
{% endmacro %}


{# The changes that keep the batch's rejected rows which the quarantine lacks. Applies the guards on them. #}
{% macro new_rejects(plan, batch, quarantine, versions=none) %}
    {% if batch.broken and plan.spec.settings.on_violation == 'warn' %}
        {% set violations = dbt_ingest.describe_violations(batch.relation) %}
        {% do dbt_ingest.warn(plan.spec.name, violations ~ ' They were loaded, as on_violation is warn.') %}
    {% endif %}
    {% set is_replay = plan.mode.reads == 'quarantine' %}
    {% set found = {'kept': 0} %}
    {% if batch.rejected %}
        {% set found = dbt_ingest.stage_rejects(plan, batch, quarantine, versions) %}
    {% endif %}
    {% if batch.rejected and not is_replay %}
        {% do dbt_ingest.guard_rejects(plan, batch, found, versions) %}
    {% endif %}
    {% do return({
        'quarantined': batch.rejected if is_replay else found.kept,
        'quarantine': dbt_ingest.quarantine_writes(plan, quarantine, found.relation if found.kept else none),
        'release': [],
        'state': {'quarantine_empty': not (found.kept or quarantine.filled)}
    }) %}
{% endmacro %}


{# The new rejected rows in a scratch `relation`. Those that no later version has outdated are `kept`. #}
{% macro stage_rejects(plan, batch, quarantine, versions) %}
    {# In a select list, PostgreSQL would run the subquery of `outdated` once for each row. #}
    {% set sql -%}
        with new_rejects as ({{ dbt_ingest.new_rejects_sql(plan, batch, quarantine) }})
        select *, false as __ingest_outdated from new_rejects as __target
        {%- if versions %}
        {%- set outdated = dbt_ingest.superseded_sql(batch, versions, versions.stored + [versions.arrived]) %}
        where not {{ outdated }}
        union all
        select *, true as __ingest_outdated from new_rejects as __target
        where {{ outdated }}
        {%- endif %}
    {%- endset %}
    {% set relation = dbt_ingest.create_scratch(plan.spec, 'rejects', sql) %}
    {% set conditions = {'kept': 'not __ingest_outdated', 'broken': '__ingest_broken is not null'} %}
    {% do return(dict(dbt_ingest.tally(relation, conditions), relation=relation)) %}
{% endmacro %}


{% macro superseded_sql(batch, versions, selects) -%}
    exists (
        select 1 from ({{ selects | join(' union all ') }}) as __source
        where {{ dbt_ingest.match_sql(batch.key, '__target', '__source') }} and {{ versions.supersedes }}
    )
{%- endmacro %}


{# The batch's rejected rows that the quarantine lacks. #}
{% macro new_rejects_sql(plan, batch, quarantine) %}
    {% set reasons = dbt_ingest.own_columns({'__ingest_reasons': 'text'}) %}
    {% set columns = dbt_ingest.columns_sql(quarantine.data) ~ ', __ingest_reasons, __ingest_broken' %}
    {% set rejected = batch.relation ~ ' where __ingest_reasons is not null' %}
    {% set incoming -%}
        {%- if plan.key %}
        {%- set values = dbt_ingest.terms(quarantine.compared, none, 'exact') %}
        {{ dbt_ingest.first_rows_sql(columns, rejected, values, dbt_ingest.terms(plan.arrival or reasons)[0]) }}
        {%- else %}
        {#- Without a key, true duplicates are rows of their own, and a replay must bring back each. #}
        select {{ columns }} from {{ rejected }}
        {%- endif %}
    {%- endset %}
    {% set stored -%}
        select
            {{ dbt_ingest.columns_sql(quarantine.data) }},
            _ingest_reasons as __ingest_reasons,
            _ingest_reasons as __ingest_broken
        from {{ quarantine.rows }} as __rejected
    {%- endset %}

    {% set compared = quarantine.compared %}
    {% if plan.mode.reads == 'quarantine' %}
        {# In a replay, a row whose reasons changed is stored anew. #}
        {% set compared = compared + reasons %}
    {% endif %}
    {% set added = dbt_ingest.ids_of(quarantine.schema.added or []) %}
    {% set absences = plan.absences + dbt_ingest.absences_after({'absences': plan.absences}, added, []) %}
    {% do return(dbt_ingest.missing_rows_sql(columns, compared, incoming, stored, absences)) %}
{% endmacro %}
