{# Its history would be taken for repeated keys, or be dropped with an old version. #}
{% macro refuse_snapshot(plan, stored) %}
    {% set marks = dbt_ingest.ids_of(dbt_ingest.other_columns(stored, plan.facts.model_columns)) %}
    {% if 'dbt_scd_id' in marks or 'dbt_valid_from' in marks and 'dbt_valid_to' in marks %}
        {% do dbt_ingest.refuse_flattening(plan.spec) %}
    {% endif %}
{% endmacro %}


{% macro refuse_flattening(spec) %}
    {% do dbt_ingest.fail(spec.name, 'UNNAMED', '%s is the table of a dbt snapshot, and this load would flatten its history.'
        ' Nothing was changed. Take it over with a cdc_merge that has snapshot_by and scd_type: 2, give the model'
        ' another name, or drop that table first.' % spec.target) %}
{% endmacro %}


{#
    A table that we did not write may repeat keys or hold delete events. The rows of those `spoilt` keys are
    deleted, and pass through the rules with the batch.
#}
{% macro adopt_keyed(plan, batch) %}
    {% set spoilt = dbt_ingest.irregular_keys(plan) %}
    {% if not spoilt %}
        {% do return(batch) %}
    {% endif %}
    {% set listed = dbt_ingest.has_match_sql(plan.key, '__target', spoilt) %}
    {% set batch = dict(
        dbt_ingest.carry_over(plan, batch, plan.readable, '%s and not %s' % (listed, batch.void or 'false')),
        irregular_keys=spoilt,
        irregular_rows=dbt_ingest.count_rows('%s as __target where %s' % (plan.target_rows, listed))
    ) %}
    {% do return(dbt_ingest.with_kept_values(plan, batch) if plan.kept else batch) %}
{% endmacro %}


{# A scratch table of the keys whose stored rows cannot stay as they are, or none. Stops if rows would be lost. #}
{% macro irregular_keys(plan) %}
    {% for column in dbt_ingest.other_columns(plan.key, plan.facts.stored.columns) if plan.facts.stored.count %}
        {% do dbt_ingest.fail(plan.spec.name, 'UNNAMED', 'the existing table has no column "%s" for unique_key, so its rows cannot be'
            ' adopted. Rebuild it with --full-refresh.' % column.name) %}
    {% endfor %}
    {% set rows = dbt_ingest.stored_kinds_sql(plan, plan.readable) %}
    {% set keys = '(%s union all select %s from %s as __target where __ingest_kind >= 3) as __irregular'
        % (dbt_ingest.repeated_keys_sql(plan.key, rows ~ ' as __target'), dbt_ingest.columns_sql(plan.key), rows) %}
    {% set spoilt = dbt_ingest.create_scratch(plan.spec, 'spoilt', dbt_ingest.distinct_keys_sql(plan.key, keys)) %}
    {% set count = dbt_ingest.count_rows(spoilt) %}
    {% if not count %}
        {% do return(none) %}
    {% endif %}
    {% for column in dbt_ingest.other_columns(plan.version + plan.operation, plan.facts.stored.columns) %}
        {% do dbt_ingest.fail(plan.spec.name, 'UNNAMED', 'the existing table repeats or deletes %s and has no column "%s" to order them by.'
            ' If a key has several rows, remove unique_key and set replace_by. Otherwise rebuild it with --full-refresh.'
            % (dbt_ingest.counted(count, 'key'), column.name)) %}
    {% endfor %}
    {% do dbt_ingest.guard_new_defaults(plan, dbt_ingest.counted(count, 'key')) %}
    {% do dbt_ingest.guard_merged_rows(plan, dbt_ingest.classified_sql(plan, 'select %s from %s as __target where %s'
        % (dbt_ingest.columns_sql(plan.batch_columns), rows, dbt_ingest.has_match_sql(plan.key, '__target', spoilt)), plan.batch_columns)) %}
    {% do return(spoilt) %}
{% endmacro %}


{#
    Exact repeats and delete events may go, and so may a version that a later one supersedes, if the table is a
    change feed or our own. Any other row of a key, and any that would be rejected, is a loss.
#}
{% macro guard_merged_rows(plan, rows) %}
    {% set key = dbt_ingest.key_list_sql(plan.key) %}
    {% set rank = dbt_ingest.terms(plan.version) + ['__ingest_kind'] if plan.operation or not plan.facts.foreign else [] %}
    {% set ranked = dbt_ingest.terms(plan.version, none, 'keyed') if rank else [] %}
    {% set values = dbt_ingest.terms(dbt_ingest.other_columns(plan.columns, plan.key + plan.uncompared), none, 'exact') %}
    {% set places -%}
        (
            select
                __ingest_kind,
                __ingest_reasons,
                {{ 'rank() over (partition by %s order by %s)' % (key, dbt_ingest.descending_sql(rank))
                    if rank and not plan.roles.derived else 1 }} as __ingest_rank,
                row_number() over (partition by {{ ([key, '__ingest_kind'] + values) | join(', ') }} order by 1) as __ingest_copy,
                dense_rank() over (
                    partition by {{ ([key, '__ingest_kind', '__ingest_reasons'] + ranked) | unique | join(', ') }}
                    order by {{ values | join(', ') or 1 }}
                ) as __ingest_variant
            from ({{ rows }}) as __classified
        ) as __places
        where __ingest_reasons is not null
            or __ingest_kind < 3 and __ingest_rank = 1 and __ingest_copy = 1 and __ingest_variant > 1
    {%- endset %}
    {% do dbt_ingest.guard_lost_rows(plan, dbt_ingest.count_rows(places)) %}
{% endmacro %}


{# A refresh does not read the old rows as events, so every further row of a key counts. #}
{% macro guard_refreshed_keys(plan) %}
    {% set stored = dbt_ingest.other_columns(plan.facts.stored.columns, plan.uncompared) %}
    {% set key, rows = dbt_ingest.same_columns(stored, plan.key), dbt_ingest.rows_of(plan.facts.stored) ~ ' as __stored' %}
    {% if key | length == plan.key | length and not plan.operation and not dbt_ingest.other_columns(plan.version, stored) %}
        {% set groups = '(select 1 as one from %s group by %s) as groups_found' %}
        {% do dbt_ingest.guard_lost_rows(plan,
            dbt_ingest.count_rows(groups % (rows, dbt_ingest.terms(stored, none, 'exact') | join(', ')))
            - dbt_ingest.count_rows(groups % (rows, dbt_ingest.key_list_sql(key)))) %}
    {% endif %}
{% endmacro %}


{% macro guard_lost_rows(plan, count) %}
    {% if count %}
        {% do dbt_ingest.guard(plan.spec, 'UNNAMED',
            'the existing table has different rows for one %s, and keeping one for each key would drop %s.'
                % (dbt_ingest.column_names(plan.key), dbt_ingest.counted(count, 'row')),
            'If a key has several rows, such as the lines of an order, use an incremental_load with replace_by in place of'
                ' unique_key. If they differ only in a column such as a load time, list that in ignore_changes.') %}
    {% endif %}
{% endmacro %}


{% macro guard_new_defaults(plan, what) %}
    {% set filled = dbt_ingest.other_columns(plan.traits.managed, plan.unwritten) %}
    {% if filled %}
        {% do dbt_ingest.guard(plan.spec, 'UNNAMED', 'adopting the table writes the rows of %s anew, and the engine would give them another %s.'
            % (what, dbt_ingest.column_names(filled)), 'Drop that default or identity first, so that the values are kept.') %}
    {% endif %}
{% endmacro %}


{# The batch whose rows of spoilt keys have the `kept` values of their newest stored row. #}
{% macro with_kept_values(plan, batch) %}
    {% set stored = dbt_ingest.first_rows_sql(dbt_ingest.columns_sql(plan.key + plan.kept) ~ ', true as __ingest_found',
        '%s as __target where %s' % (plan.target_rows, dbt_ingest.has_match_sql(plan.key, '__target', batch.irregular_keys)),
        dbt_ingest.terms(plan.key, none, 'keyed'), dbt_ingest.descending_sql(dbt_ingest.terms(plan.version))) %}
    {% do return(dict(batch, accepted='(select %s, __ingest_kind, __ingest_carried from %s as __source left join (%s) as __target on %s)' % (
        dbt_ingest.merged_columns_sql(plan.batch_columns, plan.kept), batch.accepted, stored,
        dbt_ingest.match_sql(plan.key, '__source', '__target')))) %}
{% endmacro %}


{% macro regular_rows_sql(plan, batch) %}
    {% do return('(select * from %s as __target where not %s)' % (plan.target_rows, dbt_ingest.has_match_sql(plan.key, '__target', batch.irregular_keys))
        if batch.irregular_keys else plan.target_rows) %}
{% endmacro %}


{# A spoilt key's rows are all deleted and its winner inserted. The result counts only the rows that it loses. #}
{% macro net_of_adoption(batch, changes) %}
    {% set found = dbt_ingest.tally('%s as __source where %s' % (changes.relation, dbt_ingest.has_match_sql(changes.key, '__source', batch.irregular_keys)),
        {'inserted': "__ingest_action = 'insert'", 'deleted': "__ingest_action = 'delete'"}) %}
    {% do return(dict(changes, inserted=changes.inserted - found.inserted,
        deleted=changes.deleted - found.deleted + batch.irregular_rows - found.inserted)) %}
{% endmacro %}


{#
    Without a key, a stored row that the source now gives with other values would be there twice. Such pairs are
    the `unmatched` rows that agree without the columns on which no pair agrees, or without any one column.
#}
{% macro guard_doubled_rows(plan, unmatched) %}
    {% set sides = {} %}
    {% for name, side in [('held', 0), ('fresh', 1)] %}
        {% do sides.update({name: 'select * from %s where __ingest_new = %d' % (unmatched, side)}) %}
    {% endfor %}
    {% set compared = dbt_ingest.same_columns(plan.compared, plan.readable) %}
    {% set dated, others = dbt_ingest.same_columns(compared, plan.arrival), dbt_ingest.other_columns(compared, plan.arrival) %}
    {% set varying = [] %}
    {% for column in others if not dbt_ingest.has_rows('(%s) as __target where exists (select 1 from (%s) as __source where %s)'
        % (sides.held, sides.fresh, dbt_ingest.match_sql(dated + [column], '__source', '__target', 'exact'))) %}
        {% do varying.append(column) %}
    {% endfor %}
    {% for left_out in ([varying] if varying != others else []) | select | list + others | batch(1) | list %}
        {% set count = dbt_ingest.count_rows('(%s) as held' % sides.held) - dbt_ingest.count_rows('(%s) as __unpaired'
            % dbt_ingest.missing_rows_sql(dbt_ingest.columns_sql(compared), dbt_ingest.other_columns(compared, left_out), sides.held, sides.fresh)) %}
        {% if count %}
            {% do return(dbt_ingest.guard(plan.spec, 'UNNAMED',
                'the source now gives %s of the existing table with another %s, so they would be there twice.'
                    % (dbt_ingest.counted(count, 'row'), dbt_ingest.column_names(left_out)),
                'List a column that differs between reads, such as a load time, in ignore_changes. If rows change at the'
                    ' source, set unique_key or replace_by.')) %}
        {% endif %}
    {% endfor %}
{% endmacro %}
