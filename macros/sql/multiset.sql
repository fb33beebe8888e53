{#
    The rows of `fresh_sql` and `held_sql` that the other lacks, as multisets: two copies against one leave
    one. Both select `select_list`, and `__ingest_new` tells them apart. Rows match on `compared`.

    `absences` lists the sets of columns that the model has at some time lacked. A row stored then holds
    NULL there, so what is left is matched again without those columns. Likewise without the fields that a
    struct lacked while it had the (name, type) in `narrower`.
#}
{% macro unmatched_rows_sql(select_list, compared, fresh_sql, held_sql, absences=[], narrower=[]) %}
    {%- set passes = [(compared, 'true')] %}
    {%- for _, names in zip(absences | map('length'), absences) | sort %}
        {%- set absent = compared | selectattr('id', 'in', names) | list %}
        {%- set blank %}{% for column in absent %}{{ dbt_ingest.terms([column])[0] }} is null and {% endfor %}true{% endset %}
        {%- if absent %}
            {%- do passes.append((dbt_ingest.other_columns(compared, absent), blank)) %}
        {%- endif %}
    {%- endfor %}
    {%- for name, type in narrower %}
        {%- for column in compared if column.id == name %}
            {%- do passes.append(dbt_ingest.narrowed_pass(compared, column, type)) %}
        {%- endfor %}
    {%- endfor -%}
    with unmatched_0 as (
        select {{ select_list }}, 1 as __ingest_new from ({{ fresh_sql }}) as __source
        union all
        select {{ select_list }}, 0 as __ingest_new from ({{ held_sql }}) as __target
    )
    {%- for columns, stored_then in passes %}
    {%- set alike = 'partition by ' ~ dbt_ingest.terms(columns, none, 'exact') | join(', ') if columns else '' %}
    {%- set counts = 'case when __ingest_new = 0 and %s then 1 else 0 end' % stored_then %},
    unmatched_{{ loop.index }} as (
        select {{ select_list }}, __ingest_new
        from (
            select
                *,
                {{ counts }} as __ingest_counts,
                row_number() over ({{ alike }} order by {{ counts }} desc, __ingest_new desc) as __ingest_position,
                sum(__ingest_new) over ({{ alike }}) as __ingest_fresh_copies,
                sum({{ counts }}) over ({{ alike }}) as __ingest_held_copies
            from unmatched_{{ loop.index0 }}
        ) as __numbered
        {#- The held copies that count are numbered first, so a fresh one is spare past twice their number. #}
        where __ingest_position > case when __ingest_new = 1 then 2 * __ingest_held_copies
            else __ingest_counts * __ingest_fresh_copies end
    )
    {%- endfor %}
    select * from unmatched_{{ passes | length }}
{%- endmacro %}


{% macro missing_rows_sql(select_list) -%}
    select {{ select_list }}
    from ({{ dbt_ingest.unmatched_rows_sql(select_list, *varargs) }}) as __unmatched
    where __ingest_new = 1
{%- endmacro %}


{% macro narrowed_pass(compared, column, type) %}
    {% set cast, narrow = adapter.dispatch('ingest_cast_sql', 'dbt_ingest'), dbt_ingest.shared_fields_type(column.type, type) %}
    {% set value = cast(column.quoted, column.type, narrow) %}
    {% do return((
        dbt_ingest.other_columns(compared, [column]) + [dict(dbt_ingest.column(column.name, narrow), quoted=value)],
        'not ' ~ dbt_ingest.differs_sql(dbt_ingest.terms([column], none, 'exact'),
            dbt_ingest.terms([dict(column, quoted=cast(value, narrow, column.type))], none, 'exact'))
    )) %}
{% endmacro %}
