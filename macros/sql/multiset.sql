{#
    The rows of `source_sql` and `target_sql` that the other lacks, as multisets: two copies against one leave one.
    Both select `select_list`, and `__ingest_new` is 1 in the source's rows. Rows match on `compared`.

    `absences` lists the sets of columns that the model has at some time lacked. A row stored then holds
    NULL there, so what is left is matched again without those columns. Likewise without the fields that a
    struct lacked while it had the (name, type) in `narrower`.
#}
{% macro unmatched_rows_sql(select_list, compared, source_sql, target_sql, absences=[], narrower=[]) -%}
    {% set passes = dbt_ingest.matching_passes(compared, absences, narrower) -%}
    with unmatched_0 as (
        select {{ select_list }}, 1 as __ingest_new from ({{ source_sql }}) as __source
        union all
        select {{ select_list }}, 0 as __ingest_new from ({{ target_sql }}) as __target
    )
    {%- for pass in passes %},
    unmatched_{{ loop.index }} as (
        {{ dbt_ingest.matching_pass_sql(select_list, pass, 'unmatched_' ~ loop.index0) }}
    )
    {%- endfor %}
    select * from unmatched_{{ passes | length }}
{%- endmacro %}


{# Only the rows that the target lacks. #}
{% macro missing_rows_sql(select_list, compared, source_sql, target_sql, absences=[], narrower=[]) -%}
    select {{ select_list }}
    from (
        {{ dbt_ingest.unmatched_rows_sql(select_list, compared, source_sql, target_sql, absences, narrower) }}
    ) as __unmatched
    where __ingest_new = 1
{%- endmacro %}


{# Each pass has the `columns` that it matches on, and the condition under which a target's row is `eligible`. #}
{% macro matching_passes(compared, absences, narrower) %}
    {% set passes = [{'columns': compared, 'eligible': 'true'}] %}
    {% for names in dbt_ingest.shortest_first(absences) %}
        {% set absent = compared | selectattr('id', 'in', names) | list %}
        {% if absent %}
            {% set all_null -%}
                {% for column in absent %}{{ dbt_ingest.terms([column])[0] }} is null and {% endfor %}true
            {%- endset %}
            {% do passes.append({'columns': dbt_ingest.other_columns(compared, absent), 'eligible': all_null}) %}
        {% endif %}
    {% endfor %}
    {% for name, type in narrower %}
        {% for column in compared if column.id == name %}
            {% do passes.append(dbt_ingest.narrowed_pass(compared, column, type)) %}
        {% endfor %}
    {% endfor %}
    {% do return(passes) %}
{% endmacro %}


{# Lists of names by their length, and then by their names. #}
{% macro shortest_first(lists) %}
    {% set keyed = [] %}
    {% for names in lists %}
        {% do keyed.append({'names': names, 'size': names | length, 'text': ' '.join(names)}) %}
    {% endfor %}
    {% do return(keyed | sort(attribute='text') | sort(attribute='size') | map(attribute='names') | list) %}
{% endmacro %}


{# The pass in which a struct `column` has only the fields of `type`. A row is eligible if that loses it nothing. #}
{% macro narrowed_pass(compared, column, type) %}
    {% set narrow_type = dbt_ingest.shared_fields_type(column.type, type) %}
    {% set narrow_value = dbt_ingest.cast_sql(column.quoted, column.type, narrow_type) %}
    {% set narrowed = dict(dbt_ingest.column(column.name, narrow_type), quoted=narrow_value) %}
    {% set restored = dict(column, quoted=dbt_ingest.cast_sql(narrow_value, narrow_type, column.type)) %}
    {% set before = dbt_ingest.terms([column], none, 'exact') %}
    {% set after = dbt_ingest.terms([restored], none, 'exact') %}
    {% set eligible -%}
        not {{ dbt_ingest.differs_sql(before, after) }}
    {%- endset %}
    {% do return({'columns': dbt_ingest.other_columns(compared, [column]) + [narrowed], 'eligible': eligible}) %}
{% endmacro %}


{# Among equal rows the target's eligible ones are numbered first, so a source's is left past twice their number. #}
{% macro matching_pass_sql(select_list, pass, rows) -%}
    {% set equal_rows -%}
        {% if pass.columns %}partition by {{ dbt_ingest.terms(pass.columns, none, 'exact') | join(', ') }}{% endif %}
    {%- endset -%}
    {% set eligible -%}
        case when __ingest_new = 0 and {{ pass.eligible }} then 1 else 0 end
    {%- endset -%}
    select {{ select_list }}, __ingest_new
    from (
        select
            *,
            {{ eligible }} as __ingest_eligible,
            row_number() over ({{ equal_rows }} order by {{ eligible }} desc, __ingest_new desc) as __ingest_position,
            sum(__ingest_new) over ({{ equal_rows }}) as __ingest_source_copies,
            sum({{ eligible }}) over ({{ equal_rows }}) as __ingest_target_copies
        from {{ rows }}
    ) as __numbered
    where __ingest_position > case
        when __ingest_new = 1 then 2 * __ingest_target_copies
        else __ingest_eligible * __ingest_source_copies
    end
{%- endmacro %}
