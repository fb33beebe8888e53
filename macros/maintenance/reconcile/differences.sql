{#
    A row for each difference: `row count` and `sum` for a partition, and `missing`, `extra` or `changed`
    for a key. Both sides are stacked and grouped, so NULLs and repeated rows need no join.
#}
{% macro differences_sql(comparison, with_totals=false) -%}
    {% set partition = dbt_ingest.paired_columns(comparison.partition, 'partition') -%}
    {% set compared = dbt_ingest.paired_columns(comparison.compared, 'compared') -%}
    {% set counterparts = comparison.sums | map(attribute='counterpart') | list -%}
    with stacked as (
        select 1 as in_model, 0 as in_source,
            {{ dbt_ingest.stacked_values_sql('in_model', partition, compared, comparison.sums) }}
        from {{ dbt_ingest.bracketed(comparison.model_sql) }} as __side
        union all
        select 0 as in_model, 1 as in_source,
            {{ dbt_ingest.stacked_values_sql('in_source', partition, compared, counterparts) }}
        from {{ dbt_ingest.bracketed(comparison.source_sql) }} as __side
    ),

    totals as (
        select
            partition_key,
            sum(in_model) as model_rows,
            sum(in_source) as source_rows
            {%- for column in comparison.sums %},
            coalesce(sum(case when in_model = 1 then amount_{{ loop.index }} end), 0) as model_{{ loop.index }},
            coalesce(sum(case when in_source = 1 then amount_{{ loop.index }} end), 0) as source_{{ loop.index }}
            {%- endfor %}
        from stacked
        group by partition_key
    )

    {{ dbt_ingest.difference_sql("'row count'", 'partition_key', "'rows'", 'model_rows', 'source_rows') }}
    from totals
    where {% if 'count' in comparison.options.checks %}model_rows <> source_rows{% else %}false{% endif %}

    {%- for column in comparison.sums %}
    {%- set in_model = 'model_' ~ loop.index %}
    {%- set in_source = 'source_' ~ loop.index %}
    union all
    {{ dbt_ingest.difference_sql("'sum'", 'partition_key', dbt_ingest.literal(column.name), in_model, in_source) }}
    from totals
    where abs({{ in_model }} - {{ in_source }}) > {{ dbt_ingest.tolerance_sql(comparison.options.tolerance) }}
    {%- endfor %}

    {%- if compared %}
    union all
    {{ dbt_ingest.row_differences_sql(compared, comparison.key | length) }}
    {%- endif %}

    {%- if with_totals %}
    union all
    {{ dbt_ingest.total_sql('rows', 'model_rows') }}
    {%- for column in comparison.sums %}
    union all
    {{ dbt_ingest.total_sql(column.name, 'model_' ~ loop.index) }}
    {%- endfor %}
    {%- endif %}
{%- endmacro %}


{# `side` is `in_model` or `in_source`, and `amounts` are that side's columns to add up. #}
{% macro stacked_values_sql(side, partition, compared, amounts) -%}
    {{ dbt_ingest.labelled_values_sql(partition, side) }} as partition_key
    {%- for pair in compared %},
    {{ dbt_ingest.comparable_sql(pair[side], pair) }} as {{ pair.quoted }}
    {%- endfor %}
    {%- for column in amounts %},
    {{ dbt_ingest.amount_sql(column) }} as amount_{{ loop.index }}
    {%- endfor %}
{%- endmacro %}


{# Without an exponent, which would make the engine compare floats. #}
{% macro tolerance_sql(tolerance) %}
    {% if not tolerance %}
        {% do return('0') %}
    {% endif %}
    {% do return('%.12f' % (tolerance | float)) %}
{% endmacro %}


{% macro total_sql(name, figure) -%}
    {% set total -%}
        coalesce(sum({{ figure }}), 0)
    {%- endset -%}
    {{ dbt_ingest.difference_sql("'total'", 'null', dbt_ingest.literal(name), total, 'null') }}
    from totals
{%- endmacro %}


{# The first `key_length` of the `pairs` are the key. Without one, the whole row is. #}
{% macro row_differences_sql(pairs, key_length) -%}
    {% set key = pairs[:key_length] or pairs -%}
    {% set others = pairs[key | length:] -%}
    {{ dbt_ingest.difference_sql(
        "case when model_rows = 0 then 'missing' when source_rows = 0 then 'extra' else 'changed' end",
        'partition_key',
        dbt_ingest.labelled_values_sql(key, 'quoted'),
        dbt_ingest.differing_values_sql(others, 'model'),
        dbt_ingest.differing_values_sql(others, 'source')
    ) }}
    from (
        select
            partition_key,
            {{ dbt_ingest.columns_sql(key) }},
            {%- for pair in others %}
            min(case when surplus > 0 then {{ dbt_ingest.text_sql(pair.quoted, pair) }} end) as model_{{ pair.name }},
            min(case when surplus < 0 then {{ dbt_ingest.text_sql(pair.quoted, pair) }} end) as source_{{ pair.name }},
            {%- endfor %}
            sum(greatest(surplus, 0)) as model_rows,
            sum(greatest(-surplus, 0)) as source_rows
        from (
            select partition_key, {{ dbt_ingest.columns_sql(pairs) }}, sum(in_model - in_source) as surplus
            from stacked
            group by partition_key, {{ dbt_ingest.columns_sql(pairs) }}
        ) as counted
        where surplus <> 0
        group by partition_key, {{ dbt_ingest.columns_sql(key) }}
    ) as unmatched
{%- endmacro %}


{# What the `model` or `source` side has under a key: the values that differ, or else how many rows. #}
{% macro differing_values_sql(pairs, side) -%}
    {% set texts = [] -%}
    {% for pair in pairs -%}
        {% set text -%}
            case
                when model_{{ pair.name }} is distinct from source_{{ pair.name }}
                then {{ dbt_ingest.labelled_text_sql(pair, side ~ '_' ~ pair.name) }}
            end
        {%- endset -%}
        {% do texts.append(text) -%}
    {% endfor -%}
    case
        when model_rows = 1 and source_rows = 1 then coalesce({{ dbt_ingest.listed_sql(texts) }}, '')
        else 'rows: ' || cast({{ side }}_rows as {{ dbt_ingest.engine().text_type }})
    end
{%- endmacro %}


{% macro difference_sql(difference, partition_key, item, model_value, source_value) -%}
    {% set text = dbt_ingest.engine().text_type -%}
    select
        cast({{ difference }} as {{ text }}) as difference,
        cast({{ partition_key }} as {{ text }}) as partition_key,
        cast({{ item }} as {{ text }}) as item,
        cast({{ model_value }} as {{ text }}) as model_value,
        cast({{ source_value }} as {{ text }}) as source_value
{%- endmacro %}


{# The columns of `differences_sql`, for a test whose sides are already known to be equal. #}
{% macro no_differences_sql() -%}
    select * from ({{ dbt_ingest.difference_sql('null', 'null', 'null', 'null', 'null') }}) as differences where false
{%- endmacro %}
