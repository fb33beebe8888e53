{#
    The change set that inserts `rows`. With `ranges`, a subquery of some of the table's columns, it first deletes
    the stored rows (alias `__held`) that meet `condition` with one of its rows (`__fresh`).
#}
{% macro replacement(plan, rows, inserted, ranges=none, columns=[], condition=none) %}
    {% set deleted = dbt_ingest.count_rows('%s as __held where exists (select 1 from %s as __fresh where %s)'
        % (plan.held, ranges, condition)) if ranges and not plan.rebuild else 0 %}
    {% set relation -%}
        (
            select {{ dbt_ingest.columns_sql(plan.columns) }}, 'insert' as __ingest_action from {{ rows }} as __replacements
            {%- if deleted %}
            union all
            select {{ dbt_ingest.converted_sql(columns, plan.columns) }}, 'delete' from {{ ranges }} as __ranges
            {%- endif %}
        ) as __changes
    {%- endset %}
    {% do return({
        'relation': relation, 'condition': condition or 'false',
        'applied': inserted, 'inserted': inserted, 'updated': 0, 'deleted': deleted
    }) %}
{% endmacro %}


{# Without a key: appends what the table lacks, or replaces the touched partitions or the rewound range. #}
{% macro replace_rows(plan, batch) %}
    {% set rewound = plan.policy.reads == 'rewound' and dbt_ingest.window_sql(plan.window, '__held') %}
    {% set batch = dict(batch, scope=rewound) if rewound else batch %}
    {% do dbt_ingest.guard_retention(plan, batch, plan.stored) if plan.policy.resets %}
    {% set rejects = dbt_ingest.quarantine_changes(plan, batch) %}

    {% set traits = plan.traits or {} %}
    {% if plan.prior.overlapped and not (plan.rebuild or rewound) %}
        {# Two loads may both have added a row. It keeps as many copies as the source has. #}
        {% set in_source = dbt_ingest.has_match_sql(plan.compared, '__held', batch.accepted) %}
        {% set scope = '(%s or %s)' % (batch.scope, in_source) if batch.scope else in_source %}
        {% set changes = dbt_ingest.sparing_replacement(plan, dict(batch, scope=scope), 'true') %}
        {% do rejects.state.update(overlapped=not plan.policy.live) %}
    {% elif batch.scope and (plan.absent or traits.managed or traits.cascades or traits.referrer) %}
        {% set changes = dbt_ingest.sparing_replacement(plan, batch, batch.scope if batch.touched else 'true') %}
    {% elif plan.rebuild or rewound %}
        {% set changes = dbt_ingest.replacement(plan, batch.accepted, batch.read - batch.rejected, '(select 1 as one)', [], rewound) %}
    {% elif batch.touched %}
        {% set rows = '(select * from %s as __held where %s)' % (batch.accepted, batch.scope) %}
        {% set changes = dbt_ingest.replacement(plan, rows, dbt_ingest.count_rows(rows ~ ' as __replacements'), batch.touched,
            batch.partition, dbt_ingest.match_sql(batch.partition, '__fresh', '__held')) %}
    {% else %}
        {% set unmatched = dbt_ingest.create_scratch(plan, 'unmatched', dbt_ingest.unmatched_batch_sql(plan, batch)) %}
        {% set found = dbt_ingest.tally(unmatched, {'fresh': '__ingest_fresh = 1', 'held': '__ingest_fresh = 0'}) %}
        {% do dbt_ingest.guard_doubled_rows(plan, unmatched) if plan.adopting and found.fresh and found.held %}
        {% set changes = dbt_ingest.replacement(plan, '(select * from %s where __ingest_fresh = 1)' % unmatched, found.fresh) %}
    {% endif %}
    {% do return(dict(changes, table=dbt_ingest.table_writes(plan, dict(changes, in_place=batch.in_place)), **rejects)) %}
{% endmacro %}


{# Where stored rows have more to them than the model gives, those in scope that it gives unchanged are left in place. #}
{% macro sparing_replacement(plan, batch, read) %}
    {% set columns = dbt_ingest.columns_sql(plan.columns) %}
    {% set fresh = 'select %s from %s as __held where %s' % (columns, batch.accepted, read) %}
    {% set unmatched = dbt_ingest.create_scratch(plan, 'unmatched', dbt_ingest.unmatched_rows_sql(
        columns, plan.compared, fresh, 'select %s from %s as __held where %s' % (columns, plan.held, batch.scope))) %}
    {% set same = dbt_ingest.match_sql(plan.compared, '__fresh', '__held', 'exact') %}
    {% set gone = '(%s)' % dbt_ingest.first_rows_sql(columns, unmatched ~ ' where __ingest_fresh = 0',
        dbt_ingest.terms(plan.compared, none, 'exact'), '__ingest_fresh') %}
    {# Equal rows cannot be deleted singly, so all go, and those that stay come again. #}
    {% set rows -%}
        (
            select {{ columns }} from {{ unmatched }} where __ingest_fresh = 1
            union all
            select * from ({{ fresh }}) as __fresh where exists (select 1 from {{ gone }} as __held where {{ same }})
        )
    {%- endset %}
    {% do return(dbt_ingest.replacement(plan, rows, dbt_ingest.count_rows(rows ~ ' as __replacements'), gone, plan.columns, same)) %}
{% endmacro %}


{# The batch's accepted rows that the table does not hold, and the reverse, within the window. #}
{% macro unmatched_batch_sql(plan, batch) %}
    {% set columns = dbt_ingest.columns_sql(plan.columns) %}
    {# An adopted table may only now gain the watermark column, and replayed rows come from any time. #}
    {% set window = {} if plan.adopting or plan.policy.reads == 'quarantine' else batch.window %}
    {% do return(dbt_ingest.unmatched_rows_sql(
        columns,
        plan.compared,
        'select %s from %s as __fresh' % (columns, batch.accepted),
        'select %s from %s as __held where %s' % (columns, plan.held, dbt_ingest.window_sql(window, '__held')),
        plan.absences,
        plan.state.narrower or []
    )) %}
{% endmacro %}
