{# A refresh or a rewind rebuilds the rows of `table` from the source, so the source must still have them. #}
{% macro guard_retention(plan, batch, table) %}
    {% if not plan.facts.stored.count or plan.spec.settings.detect_deletes %}
        {% do return(none) %}
    {% endif %}
    {% set action = 'a full refresh' if plan.spec.refresh else 'the rewind' %}
    {% set fix = 'Restore them in the source, or ' ~ ('run without --full-refresh.' if plan.spec.refresh
        else "cancel it with dbt run-operation dbt_ingest.rewind --args '{model: %s, cancel: true}'." % plan.spec.name)
        ~ (' Forcing it gives up the stored events too.' if plan.facts.prior.logged) %}
    {% set rows = '%s as __target where %s' % (dbt_ingest.rows_of(table), dbt_ingest.window_sql({} if plan.spec.refresh else plan.window, '__target')) %}
    {% set shared = {} %}
    {% for role in ['unique_key', 'watermark'] %}
        {% do shared.update({role: dbt_ingest.shared_columns(plan, table.columns, (plan.facts.prior.identity or {}).get(role))
            or dbt_ingest.shared_columns(plan, table.columns, plan.roles.identity[role])}) %}
    {% endfor %}
    {% set watermark = shared.watermark %}

    {% if shared.unique_key %}
        {% set absent = dbt_ingest.count_unmatched(plan, batch, rows, table.columns, shared.unique_key) %}
        {% if absent %}
            {% do dbt_ingest.guard(plan.spec, 'UNNAMED', '%s would lose %s whose key the source no longer has.'
                % (action, dbt_ingest.counted(absent, 'row')), fix) %}
        {% endif %}
    {% elif watermark and watermark[0].family == dbt_ingest.find_column(plan.batch_columns, watermark[0].name).family %}
        {% set earlier -%}
            (select {{ dbt_ingest.converted_sql(table.columns, watermark) }} from {{ rows }}) as __target
            cross join (
                select count(*) as __ingest_rows, min({{ dbt_ingest.terms(watermark)[0] }}) as __ingest_oldest
                from {{ batch.relation }} as __batch
            ) as __source
            where __ingest_rows = 0 or {{ dbt_ingest.terms(watermark, '__target')[0] }} < __ingest_oldest
        {%- endset %}
        {% set count = dbt_ingest.count_rows(earlier) %}
        {% if count %}
            {% do dbt_ingest.guard(plan.spec, 'UNNAMED', '%s would lose %s from before the start of the source.'
                % (action, dbt_ingest.counted(count, 'row')), fix) %}
        {% endif %}
        {% if not count %}
            {% do dbt_ingest.guard_vanished_rows(plan, batch, table, rows, watermark, action, fix) %}
        {% endif %}
    {% else %}
        {% do dbt_ingest.guard(plan.spec, 'UNNAMED', 'the table and the model share no key or watermark by which to check that the source'
            ' still has its %s.' % dbt_ingest.counted(plan.facts.stored.count, 'row'), 'Check that it does.') %}
    {% endif %}
{% endmacro %}


{#
    Without a key, a row that was purged looks like one that was changed or withdrawn. New code may change any
    value, and a rewind is asked for to take in corrections, so only the watermark counts then.
#}
{% macro guard_vanished_rows(plan, batch, table, rows, watermark, action, fix) %}
    {% set reshaped = plan.facts.prior.absences or plan.facts.prior.missing_columns %}
    {% set columns = watermark %}
    {% if plan.spec.refresh and plan.same_code and not reshaped %}
        {% set columns = dbt_ingest.shared_columns(plan, table.columns, dbt_ingest.ids_of(plan.compared)) or watermark %}
    {% endif %}
    {% if columns != watermark %}
        {% set fix = fix ~ ' A column that differs at each read, such as a load time, belongs in ignore_changes.' %}
    {% endif %}
    {% set partition = dbt_ingest.shared_columns(plan, table.columns, dbt_ingest.ids_of(plan.roles.partition or [])) %}
    {% set stored -%}
        select {{ dbt_ingest.columns_sql(columns) }}
        from (
            select {{ dbt_ingest.converted_sql(table.columns, columns + dbt_ingest.other_columns(partition, columns)) }}
            from {{ rows }}
        ) as __target
        {%- if partition %}
        where not {{ dbt_ingest.has_match_sql(
            partition, '__target', dbt_ingest.redelivered_partitions_sql(plan, batch, table, partition, watermark)) }}
        {%- endif %}
    {%- endset %}
    {% set source = 'select %s from %s' % (dbt_ingest.converted_sql(plan.batch_columns, columns), batch.relation) %}
    {% set vanished = dbt_ingest.missing_rows_sql(dbt_ingest.columns_sql(columns), columns, stored, source) %}
    {% set count = dbt_ingest.count_rows('(%s) as __vanished' % vanished) %}
    {% if count %}
        {% do dbt_ingest.guard(plan.spec, 'UNNAMED', '%s would lose %s that the source no longer has as they were stored.'
            % (action, dbt_ingest.counted(count, 'row')), fix) %}
    {% endif %}
{% endmacro %}


{# The partitions that any load would replace: the source has newer rows in them, and not too few. #}
{% macro redelivered_partitions_sql(plan, batch, table, partition, watermark) -%}
    {% set columns = partition + dbt_ingest.other_columns(watermark, partition) -%}
    {% set arrival = dbt_ingest.terms(watermark)[0] -%}
    (
        select {{ dbt_ingest.columns_sql(partition) }}
        from (
            select {{ dbt_ingest.converted_sql(table.columns, columns) }}, 1 as __ingest_was, 0 as __ingest_is
            from {{ dbt_ingest.rows_of(table) }} as __stored
            union all
            select {{ dbt_ingest.converted_sql(plan.batch_columns, columns) }}, 0, 1
            from {{ batch.accepted }} as __accepted
        ) as __sides
        group by {{ dbt_ingest.columns_sql(partition) }}
        having max(case when __ingest_is = 1 then {{ arrival }} end)
                > max(case when __ingest_was = 1 then {{ arrival }} end)
            and sum(__ingest_is) >= sum(__ingest_was) * (1 - {{ dbt_ingest.shrink_limit(plan.spec) }})
    )
{%- endmacro %}


{# How many rows of `from_sql`, which has the columns `have`, match no batch row on `columns`. #}
{% macro count_unmatched(plan, batch, from_sql, have, columns) %}
    {% set fresh = '(select %s from %s as __batch)' % (dbt_ingest.converted_sql(plan.batch_columns, columns), batch.relation) %}
    {% do return(dbt_ingest.count_rows('(select %s from %s) as __target where not %s'
        % (dbt_ingest.converted_sql(have, columns), from_sql, dbt_ingest.has_match_sql(columns, '__target', fresh)))) %}
{% endmacro %}


{# The named columns in a type that holds the `stored` and the batch's values, or [] if a side lacks one. #}
{% macro shared_columns(plan, stored, names) %}
    {% set columns = [] %}
    {% for name in names or [] %}
        {% set old, new = dbt_ingest.find_column(stored, name), dbt_ingest.find_column(plan.batch_columns, name) %}
        {% if not (old and new) %}
            {% do return([]) %}
        {% endif %}
        {% do columns.append(dbt_ingest.column(new.name, dbt_ingest.common_type(new, old) or dbt_ingest.engine().text_type)) %}
    {% endfor %}
    {% do return(columns) %}
{% endmacro %}


{# A purged source may have only an older or a rejected version of a key. A reset must not go back to it. #}
{% macro keep_newer_rows(plan, batch, rules) %}
    {% set stored, needed = plan.facts.stored.columns, plan.key + plan.version + plan.operation + (plan.roles.partition or []) %}
    {% if plan.spec.forced or not plan.facts.stored.count %}
        {% do return(batch) %}
    {% elif plan.rekeyed or dbt_ingest.other_columns(needed, stored) %}
        {% do dbt_ingest.guard_rekeyed_rows(plan, batch) %}
        {% do return(batch) %}
    {% endif %}
    {% set misfits = [] %}
    {% for old in dbt_ingest.same_columns(stored, plan.columns) %}
        {% set new = dbt_ingest.find_column(plan.columns, old.name) %}
        {% if not dbt_ingest.holds_type(new, old) %}
            {% do misfits.append(old) %}
        {% endif %}
        {% if new in needed and not dbt_ingest.common_type(old, new) %}
            {% do dbt_ingest.guard_rekeyed_rows(plan, batch) %}
            {% do return(batch) %}
        {% endif %}
    {% endfor %}

    {# PostgreSQL compares uuid with text only once both have one type. #}
    {% set common = dbt_ingest.shared_columns(plan, stored, dbt_ingest.ids_of(needed) | unique) %}
    {% set same_key -%}
        select 1
        from (
            select
                {{ dbt_ingest.converted_sql(plan.batch_columns, common + dbt_ingest.other_columns(plan.batch_columns, common)) }},
                __ingest_kind, __ingest_reasons
            from {{ batch.relation }}
        ) as __source
        where {{ dbt_ingest.match_sql(dbt_ingest.same_columns(common, plan.key), '__source', '__target') }}
    {%- endset %}
    {# A stored event that beat another delivery of its version stays. Under new code, a rejected one is that event. #}
    {% set won_tie = plan.operation and plan.same_code and stored == plan.columns and 'not %s and not %s and %s' % (
        dbt_ingest.unequal_sql(plan.version + dbt_ingest.own_columns({'__ingest_kind': 'integer'}), '__source', '__target', 'ordered'),
        dbt_ingest.restates_sql(plan), dbt_ingest.after_sql(plan.payload + plan.operation, '__target', '__source', 'exact')) %}
    {# A row that a rewind takes back is not kept. That test stands apart, as warehouses refuse it in the subquery. #}
    {% set newer -%}
        not {{ batch.void or 'false' }} and exists ({{ same_key }}) and not exists ({{ same_key }} and case
            when __source.__ingest_reasons is null then not ({{ rules.outranks }} or {{ won_tie or 'false' }})
            else {{ 'false' if plan.same_code
                else dbt_ingest.match_sql(dbt_ingest.same_columns(common, plan.version), '__source', '__target') }}
        end)
    {%- endset %}
    {% set count = dbt_ingest.count_rows('(select *, %s as __ingest_kind from (select %s from %s as __stored) as __stored) as __target where %s' % (
        rules.target_kind, dbt_ingest.converted_sql(stored, common + dbt_ingest.other_columns(stored, common)),
        dbt_ingest.rows_of(plan.facts.stored), newer)) %}
    {% if not count %}
        {% do return(batch) %}
    {% endif %}
    {% set problem = 'the source has only an older or a rejected version of ' ~ dbt_ingest.counted(count, 'stored row') %}
    {% if misfits %}
        {% do dbt_ingest.guard(plan.spec, 'UNNAMED', '%s, and the new type of "%s" cannot hold what is stored.' % (problem, misfits[0].name),
            'Restore them in the source, or keep the old type.') %}
    {% endif %}
    {% do dbt_ingest.warn(plan.spec.name, '%s, which the %s keeps as stored. ingest_force would take the source as it is.'
        % (problem, plan.mode.name)) %}
    {% do return(dbt_ingest.carry_over(plan, batch, stored, newer) if plan.rebuild else batch) %}
{% endmacro %}
