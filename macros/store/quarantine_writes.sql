{# The writes that bring the quarantine up to date, and add the scratch table `rejects` if there is one. #}
{% macro quarantine_writes(plan, quarantine, rejects) %}
    {% set writes, schema = [], quarantine.schema or {} %}
    {% if schema.conflicts and plan.facts.quarantined %}
        {% set archive = dbt_ingest.side_relation(plan.spec.target, '__quarantine_' ~ plan.id) %}
        {% do dbt_ingest.warn(plan.spec.name,
            'its quarantined rows no longer fit the types of its columns. They are now in %s.' % archive) %}
        {% do writes.append(dbt_ingest.write_step(dbt_ingest.replace_side_table, archive, 'select * from ' ~ quarantine.relation)) %}
    {% endif %}
    {% set rows -%}
        select
            {{ dbt_ingest.columns_sql(quarantine.data) }},
            __ingest_reasons as _ingest_reasons,
            cast({{ plan.id }} as {{ dbt_ingest.engine().bigint_type }}) as _ingest_load_id,
            {{ dbt_ingest.time_literal(plan.spec.started_at) }} as _ingest_quarantined_at
            {%- if quarantine.notes[3:] %},
            {{ dbt_ingest.cause_sql('__ingest_reasons') }} as _ingest_cause
            {%- endif %}
        from {{ rejects }}
        where not __ingest_outdated
    {%- endset %}
    {% set rejudged = rejects and plan.mode.reads == 'quarantine' and plan.watermark and not plan.key %}
    {# A table that can be queried is there from the start. #}
    {% set empty = '__quarantine' in plan.roles.needs and not quarantine.alive
        and 'select * from %s as no_rows' % dbt_ingest.no_rows_sql(quarantine.columns) %}
    {% do writes.extend(dbt_ingest.side_writes(plan, quarantine, rows if rejects and not rejudged else empty)) %}
    {% if rejudged %}
        {% do writes.append(dbt_ingest.rejudged_rejects_write(quarantine, rows)) %}
    {% endif %}
    {% if quarantine.held and quarantine.notes[3:] and not plan.routine %}
        {% if plan.facts.prior.upgraded or 'absences' not in plan.facts.prior %}
            {% do writes.append(dbt_ingest.write_step(dbt_ingest.run_sql, 'update %s set _ingest_cause = %s where _ingest_cause is null'
                % (quarantine.relation, dbt_ingest.cause_sql('_ingest_reasons')))) %}
        {% endif %}
    {% endif %}
    {% do return(writes) %}
{% endmacro %}


{# What follows a colon in the reasons is particular to the row, and so is the quoted value of a file's cell. #}
{% macro cause_sql(reasons) -%}
    {% set text -%}
        (replace({{ reasons }}, ' is "', ' is unreadable: ') || ': ')
    {%- endset -%}
    substr({{ text }}, 1, {{ dbt.position("': '", text) | trim }} - 1)
{%- endmacro %}


{# In one step: without a key, a retry would take a row under its old and its new reasons for two rows. #}
{% macro rejudged_rejects_write(quarantine, rows) %}
    {% set list = dbt_ingest.columns_sql(quarantine.columns) %}
    {% set changes -%}
        (
            select {{ list }}, 'insert' as __ingest_action from ({{ rows }}) as __added
            union all
            select {{ list }}, 'delete' from ({{ dbt_ingest.first_rows_sql(list, '(%s) as __rejects' % rows,
                dbt_ingest.terms(quarantine.compared, none, 'exact'), '_ingest_reasons') }}) as __replaced
        ) as __changes
    {%- endset %}
    {% do return(dbt_ingest.write_step(dbt_ingest.apply_changes, quarantine.relation, quarantine.columns, changes,
        dbt_ingest.match_sql(quarantine.compared, '__source', '__target', 'exact')
        ~ ' and __source._ingest_reasons <> __target._ingest_reasons', {'deleted': true})) %}
{% endmacro %}


{# Removes the rows that the batch has settled. It follows the table, so that a row is never in neither place. #}
{% macro settled_rejects_write(plan, batch, quarantine, settled) %}
    {% set condition = dbt_ingest.match_sql(quarantine.compared, '__source', '__target', 'exact') ~ ' and __source.__ingest_reasons is '
        ~ ('distinct from __target._ingest_reasons' if plan.mode.reads == 'quarantine' else 'null') %}
    {% if not settled %}
        {% do return(dbt_ingest.write_step(dbt_ingest.delete_matching, quarantine.relation, 'select * from ' ~ batch.relation, condition)) %}
    {% endif %}
    {% set same_key = dbt_ingest.match_sql(batch.key, '__source', '__target') %}
    {# A join, since Delta cannot read the table that it merges into from a subquery expression. #}
    {% set fresh -%}
        select
            __source.*,
            count(__ingest_reasons) over (partition by {{ dbt_ingest.key_list_sql(plan.key, '__source') }})
                as __ingest_key_rejects
        from {{ batch.relation }} as __source
        inner join ({{ dbt_ingest.distinct_keys_sql(plan.key, quarantine.relation) }}) as __target on {{ same_key }}
    {%- endset %}
    {% do return(dbt_ingest.write_step(dbt_ingest.delete_matching, quarantine.relation, fresh,
        '%s and (%s or __source.__ingest_reasons is null and %s)' % (same_key, condition, settled))) %}
{% endmacro %}


{#
    Where a load sees all that the source has (`scope`, a condition on `__target`), a row that it did not
    reject has been mended or removed, and a replay must not bring it back. `early`, before the
    table is written, a row that it accepted stays.
#}
{% macro vanished_rejects_write(batch, quarantine, scope, early=false) %}
    {% set same = dbt_ingest.match_sql(quarantine.compared, '__source', '__target', 'exact') %}
    {% set vanished -%}
        select * from {{ quarantine.relation }} as __target
        where {{ scope }}
        {%- if batch.relation %}
            and not exists (
                select 1 from {{ batch.relation }} as __source
                where {{ same }}{{ ' and __source.__ingest_reasons is not null' if not early }}
            )
        {%- endif %}
    {%- endset %}
    {% do return(dbt_ingest.write_step(dbt_ingest.delete_matching, quarantine.relation, vanished, same)) %}
{% endmacro %}
