{#
    A row for each difference: `row count` and `sum` for a partition, and `missing`, `extra` or `changed`
    for a key. Both sides are stacked and grouped, so NULLs and repeated rows need no join.
#}
{% macro differences_sql(comparison, with_totals=false) %}
    {%- set paired = {} %}
    {%- for role in ['partition', 'compared'] %}
        {%- do paired.update({role: []}) %}
        {%- for column in comparison[role] %}
            {%- do paired[role].append(
                dict(dbt_ingest.paired_column(column, role ~ '_' ~ loop.index), label=column.name)) %}
        {%- endfor %}
    {%- endfor %}
    {%- set selects = dbt_ingest.total_selects(comparison, with_totals)
        + ([dbt_ingest.row_differences_sql(paired.compared, comparison.key | length)] if comparison.compared else []) -%}
    with stacked as (
        {%- for rows in comparison.sides %}
        {%- set side = loop.index0 %}
        select
            {{ 1 - side }} as in_model,
            {{ side }} as in_source,
            {{ dbt_ingest.partition_key_sql(paired.partition, side) }} as partition_key
            {%- for column in paired.compared %},
            {{ dbt_ingest.comparable_sql(column.sides[side], column) }} as {{ column.quoted }}
            {%- endfor %}
            {%- for column in comparison.sums %},
            {{ dbt_ingest.amount_sql(column.theirs if side else column) }} as amount_{{ loop.index }}
            {%- endfor %}
        from {{ dbt_ingest.bracketed(rows) }} as __side
        {{ 'union all' if loop.first }}
        {%- endfor %}
    ),

    totals as (
        select
            partition_key,
            sum(in_model) as model_0,
            sum(in_source) as source_0
            {%- for column in comparison.sums %},
            coalesce(sum(case when in_model = 1 then amount_{{ loop.index }} end), 0) as model_{{ loop.index }},
            coalesce(sum(case when in_source = 1 then amount_{{ loop.index }} end), 0) as source_{{ loop.index }}
            {%- endfor %}
        from stacked
        group by partition_key
    )

    {{ selects | join('\nunion all\n') }}
{%- endmacro %}


{% macro total_selects(comparison, with_totals) %}
    {% set selects = [] %}
    {% for name in ['rows'] + comparison.sums | map(attribute='name') | list %}
        {% set ours, theirs = 'model_' ~ loop.index0, 'source_' ~ loop.index0 %}
        {% if not loop.first or 'count' in comparison.checks %}
            {% set allowed = 0 if loop.first else '%.12f' % comparison.tolerance if comparison.tolerance else 0 %}
            {% do selects.append(dbt_ingest.difference_sql(
                "'row count'" if loop.first else "'sum'", 'partition_key', dbt_ingest.literal(name), ours, theirs
            ) ~ ' from totals where abs(' ~ ours ~ ' - ' ~ theirs ~ ') > ' ~ allowed) %}
        {% endif %}
        {% if with_totals %}
            {% do selects.append(dbt_ingest.difference_sql(
                "'total'", 'null', dbt_ingest.literal(name), 'coalesce(sum(' ~ ours ~ '), 0)', 'null')
                    ~ ' from totals') %}
        {% endif %}
    {% endfor %}
    {% do return(selects) %}
{% endmacro %}


{# The first `key_length` columns are the key. Without one, the whole row is. #}
{% macro row_differences_sql(columns, key_length) %}
    {%- set key = columns[:key_length] or columns %}
    {%- set values = columns[key | length:] %}
    {%- set shown = {'item': [], 'model': [], 'source': []} %}
    {%- for column in key %}
        {%- do shown.item.append(dbt_ingest.labelled_sql(column, dbt_ingest.text_sql(column.quoted, column))) %}
    {%- endfor %}
    {%- for side in ['model', 'source'] %}
        {%- set changes = [] %}
        {%- for column in values %}
            {%- do changes.append('case when model_%s is distinct from source_%s then %s end'
                % (column.name, column.name, dbt_ingest.labelled_sql(column, side ~ '_' ~ column.name))) %}
        {%- endfor %}
        {%- set count = 'cast(' ~ side ~ '_rows as ' ~ dbt_ingest.engine().text_type ~ ')' %}
        {%- do shown.update({side: "case when model_rows = 1 and source_rows = 1 then coalesce("
            ~ dbt_ingest.listed_sql(changes) ~ ", '') else 'rows: ' || " ~ count ~ ' end'}) %}
    {%- endfor -%}
    {{ dbt_ingest.difference_sql(
        "case when model_rows = 0 then 'missing' when source_rows = 0 then 'extra' else 'changed' end",
        'partition_key', shown.item | join(" || ', ' || "), shown.model, shown.source
    ) }}
    from (
        select
            partition_key,
            {{ dbt_ingest.columns_sql(key) }},
            {%- for column in values %}
            min(case when surplus > 0 then {{ dbt_ingest.text_sql(column.quoted, column) }} end)
                as model_{{ column.name }},
            min(case when surplus < 0 then {{ dbt_ingest.text_sql(column.quoted, column) }} end)
                as source_{{ column.name }},
            {%- endfor %}
            sum(greatest(surplus, 0)) as model_rows,
            sum(greatest(-surplus, 0)) as source_rows
        from (
            select partition_key, {{ dbt_ingest.columns_sql(columns) }}, sum(in_model - in_source) as surplus
            from stacked
            group by partition_key, {{ dbt_ingest.columns_sql(columns) }}
        ) as counted
        where surplus <> 0
        group by partition_key, {{ dbt_ingest.columns_sql(key) }}
    ) as unmatched
{%- endmacro %}


{% macro difference_sql(difference, partition, item, ours, theirs) %}
    {% set items = [] %}
    {% for value, name in zip([difference, partition, item, ours, theirs],
        ['difference', 'partition_key', 'item', 'model_value', 'source_value']) %}
        {% do items.append('cast(' ~ value ~ ' as ' ~ dbt_ingest.engine().text_type ~ ') as ' ~ name) %}
    {% endfor %}
    {% do return('select ' ~ items | join(',\n')) %}
{% endmacro %}
