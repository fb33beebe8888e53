{# Without a key: appends what the table lacks, or replaces the touched partitions or the rewound range. #}
{% macro replace_rows(plan, batch) %}
    {% if batch.idle %}
        {% do return(dbt_ingest.no_changes(batch)) %}
    {% endif %}
    {% if dbt_ingest.takes_back(plan) %}
        {% set batch = dict(batch, scope='true') %}
    {% elif plan.mode.reads == 'rewound' %}
        {% set batch = dict(batch, scope=dbt_ingest.window_sql(plan.window, '__target')) %}
    {% endif %}
    {% if plan.mode.resets %}
        {% do dbt_ingest.guard_retention(plan, batch, plan.facts.stored) %}
    {% endif %}
    {% set rejects = dbt_ingest.quarantine_changes(plan, batch) %}
    {% set changes = dict(dbt_ingest.keyless_changes(plan, batch), in_place=batch.in_place, **rejects) %}
    {% if dbt_ingest.mends_overlap(plan) %}
        {% do changes.state.update({'overlapped': not plan.mode.live}) %}
    {% endif %}
    {% set changes = dict(changes, table=dbt_ingest.table_writes(plan, changes)) %}
    {% if plan.revision and not batch.touched %}
        {% do return(dbt_ingest.with_updates_counted(plan, changes)) %}
    {% endif %}
    {% do return(changes) %}
{% endmacro %}


{% macro keyless_changes(plan, batch) %}
    {% set traits = plan.traits %}
    {% set rows_have_more = plan.absent or traits.managed or traits.cascades or traits.referrer %}
    {% if dbt_ingest.takes_back(plan) and not plan.rebuild %}
        {% do return(dbt_ingest.mirrored_changes(plan, batch)) %}
    {% elif plan.revision %}
        {% do return(dbt_ingest.revised_row_changes(plan, batch)) %}
    {% elif dbt_ingest.mends_overlap(plan) %}
        {# Two loads may both have added a row. It keeps as many copies as the source has. #}
        {% set scope -%}
            {%- if batch.scope %}({{ batch.scope }} or {% endif -%}
            {{ dbt_ingest.has_match_sql(plan.compared, '__target', batch.accepted) }}
            {%- if batch.scope %}){% endif %}
        {%- endset %}
        {% do return(dbt_ingest.sparing_replacement(plan, batch.accepted, scope)) %}
    {% elif batch.scope and rows_have_more %}
        {% do return(dbt_ingest.sparing_replacement(plan, dbt_ingest.replacing_rows_sql(batch), batch.scope)) %}
    {% elif plan.rebuild or plan.mode.reads == 'rewound' %}
        {% set inserted = batch.read - batch.rejected %}
        {% do return(dbt_ingest.replacement(plan, batch.accepted, inserted, '(select 1 as one)', [], batch.scope)) %}
    {% elif batch.touched %}
        {% set rows = dbt_ingest.replacing_rows_sql(batch) %}
        {% set inserted = dbt_ingest.count_rows(rows ~ ' as __replacements') %}
        {% set same_partition = dbt_ingest.match_sql(batch.partition, '__source', '__target') %}
        {% do return(dbt_ingest.replacement(plan, rows, inserted, batch.touched, batch.partition, same_partition)) %}
    {% endif %}
    {% do return(dbt_ingest.appended_changes(plan, batch)) %}
{% endmacro %}


{% macro mends_overlap(plan) %}
    {% do return(plan.facts.prior.overlapped and not plan.rebuild and plan.mode.reads != 'rewound') %}
{% endmacro %}


{# The batch's accepted rows, and under replace_by only those of the touched partitions. #}
{% macro replacing_rows_sql(batch) -%}
    {% if batch.touched -%}
        (select * from {{ batch.accepted }} as __target where {{ batch.scope }})
    {%- else -%}
        {{ batch.accepted }}
    {%- endif %}
{%- endmacro %}


{#
    The changes that insert `rows`. With `ranges`, a subquery of the table's `columns`, they first delete the stored
    rows (alias `__target`) that meet `condition` with one of its rows (`__source`).
#}
{% macro replacement(plan, rows, inserted, ranges=none, columns=[], condition=none) %}
    {% set deleted = 0 %}
    {% if ranges and not plan.rebuild %}
        {% set replaced -%}
            {{ plan.target_rows }} as __target
            where exists (select 1 from {{ ranges }} as __source where {{ condition }})
        {%- endset %}
        {% set deleted = dbt_ingest.count_rows(replaced) %}
    {% endif %}
    {% set relation -%}
        (
            select {{ dbt_ingest.columns_sql(plan.columns) }}, 'insert' as __ingest_action
            from {{ rows }} as __replacements
            {%- if deleted %}
            union all
            select {{ dbt_ingest.converted_sql(columns, plan.columns) }}, 'delete' from {{ ranges }} as __ranges
            {%- endif %}
        ) as __changes
    {%- endset %}
    {% do return(dbt_ingest.new_changes({
        'relation': relation,
        'condition': condition or 'false',
        'applied': inserted,
        'inserted': inserted,
        'deleted': deleted
    })) %}
{% endmacro %}


{# Where stored rows have more to them than the model gives, those in `scope` that it gives unchanged stay in place. #}
{% macro sparing_replacement(plan, rows, scope) %}
    {% set columns = dbt_ingest.columns_sql(plan.columns) %}
    {% set incoming -%}
        select {{ columns }} from {{ rows }} as __source
    {%- endset %}
    {% set stored -%}
        select {{ columns }} from {{ plan.target_rows }} as __target where {{ scope }}
    {%- endset %}
    {% set sql = dbt_ingest.unmatched_rows_sql(columns, plan.compared, incoming, stored) %}
    {% set unmatched = dbt_ingest.create_scratch(plan.spec, 'unmatched', sql) %}

    {% set same = dbt_ingest.match_sql(plan.compared, '__source', '__target', 'exact') %}
    {% set values = dbt_ingest.terms(plan.compared, none, 'exact') %}
    {% set gone -%}
        ({{ dbt_ingest.first_rows_sql(columns, unmatched ~ ' where __ingest_new = 0', values, '__ingest_new') }})
    {%- endset %}
    {# Equal rows cannot be deleted singly, so all go, and those that stay come again. #}
    {% set added -%}
        (
            select {{ columns }} from {{ unmatched }} where __ingest_new = 1
            union all
            select * from ({{ incoming }}) as __source
            where exists (select 1 from {{ gone }} as __target where {{ same }})
        )
    {%- endset %}
    {% set inserted = dbt_ingest.count_rows(added ~ ' as __replacements') %}
    {% do return(dbt_ingest.replacement(plan, added, inserted, gone, plan.columns, same)) %}
{% endmacro %}
