{# The writes that bring the quarantine up to date, and add the scratch table `rejects` if there is one. #}
{% macro quarantine_writes(plan, quarantine, rejects) %}
    {% set writes = [] %}
    {% if quarantine.schema.conflicts and plan.facts.quarantined %}
        {% do writes.append(dbt_ingest.archive_write(plan, quarantine)) %}
    {% endif %}

    {% set is_keyless_replay = plan.mode.reads == 'quarantine' and plan.watermark and not plan.key %}
    {% set rows = none %}
    {% if rejects and not is_keyless_replay %}
        {% set rows = dbt_ingest.quarantine_rows_sql(plan, quarantine, rejects) %}
    {% elif '__quarantine' in plan.roles.needs and not quarantine.alive %}
        {# A table that can be queried is there from the start. #}
        {% set rows -%}
            select * from {{ dbt_ingest.no_rows_sql(quarantine.columns) }} as no_rows
        {%- endset %}
    {% endif %}
    {% do writes.extend(dbt_ingest.side_writes(plan, quarantine, rows)) %}
    {% if rejects and is_keyless_replay %}
        {% set rows = dbt_ingest.quarantine_rows_sql(plan, quarantine, rejects) %}
        {% do writes.append(dbt_ingest.rejudged_rejects_write(quarantine, rows)) %}
    {% endif %}

    {% set may_lack_causes = plan.facts.prior.upgraded or 'absences' not in plan.facts.prior %}
    {% if may_lack_causes and quarantine.filled and dbt_ingest.has_cause(quarantine) %}
        {% set sql -%}
            update {{ quarantine.relation }}
            set _ingest_cause = {{ dbt_ingest.cause_sql('_ingest_reasons', plan.spec.settings.expect | list) }}
            where _ingest_cause is null
        {%- endset %}
        {% do writes.append(dbt_ingest.write_step(dbt_ingest.run_sql, sql)) %}
    {% endif %}
    {% do return(writes) %}
{% endmacro %}


{% macro archive_write(plan, quarantine) %}
    {% set archive = dbt_ingest.side_relation(plan.spec.target, '__quarantine_' ~ plan.id) %}
    {% set message -%}
        its quarantined rows no longer fit the types of its columns. They are now in {{ archive }}.
    {%- endset %}
    {% do dbt_ingest.warn(plan.spec.name, message) %}
    {% set rows = 'select * from ' ~ quarantine.relation %}
    {% do return(dbt_ingest.write_step(dbt_ingest.replace_side_table, archive, rows)) %}
{% endmacro %}


{% macro quarantine_rows_sql(plan, quarantine, rejects) -%}
    select
        {{ dbt_ingest.columns_sql(quarantine.data) }},
        __ingest_reasons as _ingest_reasons,
        cast({{ plan.id }} as {{ dbt_ingest.engine().bigint_type }}) as _ingest_load_id,
        {{ dbt_ingest.time_literal(plan.spec.started_at) }} as _ingest_quarantined_at
        {%- if dbt_ingest.has_cause(quarantine) %},
        {{ dbt_ingest.cause_sql('__ingest_reasons', plan.spec.settings.expect | list) }} as _ingest_cause
        {%- endif %}
    from {{ rejects }}
    where not __ingest_outdated
{%- endmacro %}


{% macro has_cause(quarantine) %}
    {% do return('_ingest_cause' in dbt_ingest.ids_of(quarantine.notes)) %}
{% endmacro %}


{#
    The reasons without the row's values. The names of `rules` are kept whole. In any other reason, what follows a
    colon is particular to the row, and so is the quoted value of a file's cell.
#}
{% macro cause_sql(reasons, rules) -%}
    {% set text -%}
        (replace({{ reasons }}, ' is "', ' is unreadable: ') || ': ')
    {%- endset -%}
    case
        when {{ dbt_ingest.names_only_rules_sql(reasons, rules) }} then {{ reasons }}
        else substr({{ text }}, 1, {{ dbt.position("': '", text) | trim }} - 1)
    end
{%- endmacro %}


{# Each name is taken out in turn, the last first, as a name may begin with an earlier one. #}
{% macro names_only_rules_sql(reasons, rules) -%}
    {% for _ in rules %}replace({% endfor %}', ' || {{ reasons }} || ', '
    {%- for name in rules | sort(reverse=true) %}, {{ dbt_ingest.literal(', ' ~ name ~ ', ') }}, ', ')
    {%- endfor %} = ', '
{%- endmacro %}


{# In one step: without a key, a retry would take a row under its old and its new reasons for two rows. #}
{% macro rejudged_rejects_write(quarantine, rows) %}
    {% set columns = dbt_ingest.columns_sql(quarantine.columns) %}
    {% set values = dbt_ingest.terms(quarantine.compared, none, 'exact') %}
    {% set replacements -%}
        (
            select {{ columns }}, 'insert' as __ingest_action from ({{ rows }}) as __added
            union all
            select {{ columns }}, 'delete' from (
                {{ dbt_ingest.first_rows_sql(columns, '(' ~ rows ~ ') as __rejects', values, '_ingest_reasons') }}
            ) as __replaced
        ) as __changes
    {%- endset %}
    {% set condition -%}
        {{ dbt_ingest.same_reject_sql(quarantine) }} and __source._ingest_reasons <> __target._ingest_reasons
    {%- endset %}
    {% do return(dbt_ingest.write_step(
        dbt_ingest.apply_changes, quarantine.relation, quarantine.columns, replacements, condition, {'deleted': true}
    )) %}
{% endmacro %}


{% macro same_reject_sql(quarantine) -%}
    {{ dbt_ingest.match_sql(quarantine.compared, '__source', '__target', 'exact') }}
{%- endmacro %}


{# Removes the rows that the batch has mended. It follows the table, so that a row is never in neither place. #}
{% macro mended_rejects_write(plan, batch, quarantine, versions) %}
    {% set judged_anew -%}
        {{ dbt_ingest.same_reject_sql(quarantine) }}
        {%- if plan.mode.reads == 'quarantine' %}
        and __source.__ingest_reasons is distinct from __target._ingest_reasons
        {%- else %}
        and __source.__ingest_reasons is null
        {%- endif %}
    {%- endset %}
    {% if not versions %}
        {% set rows = 'select * from ' ~ batch.relation %}
        {% do return(dbt_ingest.write_step(dbt_ingest.delete_matching, quarantine.relation, rows, judged_anew)) %}
    {% endif %}

    {% set same_key = dbt_ingest.match_sql(batch.key, '__source', '__target') %}
    {# A join, since Delta cannot read the table that it merges into from a subquery expression. #}
    {% set rows -%}
        select
            __source.*,
            count(__ingest_reasons) over (partition by {{ dbt_ingest.key_list_sql(plan.key, '__source') }})
                as __ingest_key_rejects
        from {{ batch.relation }} as __source
        inner join ({{ dbt_ingest.distinct_keys_sql(plan.key, quarantine.relation) }}) as __target on {{ same_key }}
    {%- endset %}
    {% set condition -%}
        {{ same_key }} and ({{ judged_anew }} or __source.__ingest_reasons is null and {{ versions.mends }})
    {%- endset %}
    {% do return(dbt_ingest.write_step(dbt_ingest.delete_matching, quarantine.relation, rows, condition)) %}
{% endmacro %}


{# The same for the late rows of an unfinished load, which no batch has again once they are in the table. #}
{% macro superseded_rejects_write(plan, quarantine, versions) %}
    {% set superseded -%}
        select * from {{ quarantine.rows }} as __target
        where {{ dbt_ingest.superseded_sql({'key': plan.key}, versions, versions.stored) }}
    {%- endset %}
    {% set rows = dbt_ingest.whole_table_sql(dbt_ingest.create_scratch(plan.spec, 'superseded', superseded)) %}
    {% set same = dbt_ingest.same_reject_sql(quarantine) %}
    {% do return(dbt_ingest.write_step(dbt_ingest.delete_matching, quarantine.relation, rows, same)) %}
{% endmacro %}


{#
    Where a load sees all that the source has (`scope`, a condition on `__target`), a row that it did not
    reject has been mended or removed, and a replay must not bring it back. `early`, before the
    table is written, a row that it accepted stays.
#}
{% macro vanished_rejects_write(batch, quarantine, scope, early=false) %}
    {% set same = dbt_ingest.same_reject_sql(quarantine) %}
    {% set vanished -%}
        select * from {{ quarantine.relation }} as __target
        where {{ scope }}
            {%- if batch.relation %}
            and not exists (
                select 1 from {{ batch.relation }} as __source
                where {{ same }}{% if not early %} and __source.__ingest_reasons is not null{% endif %}
            )
            {%- endif %}
    {%- endset %}
    {% do return(dbt_ingest.write_step(dbt_ingest.delete_matching, quarantine.relation, vanished, same)) %}
{% endmacro %}
