{# `_unchanged` as ',a,b,', in which a name is found by its commas. NULL if it lists nothing. #}
{% macro unchanged_list_sql(plan) -%}
    {% set names = dbt_ingest.as_text_sql(plan.roles.steering.get('unchanged')) -%}
    {% set list -%}
        ',' || nullif(replace(replace(lower(trim({{ names }})), ', ', ','), ' ,', ','), '') || ','
    {%- endset -%}
    {{ dbt_ingest.with_present_names_sql(plan, list) }}
{%- endmacro %}


{% macro is_listed_sql(column, list) -%}
    coalesce({{ dbt.position(dbt_ingest.literal(',' ~ column.id ~ ','), '(' ~ list ~ ')') | trim }} > 0, false)
{%- endmacro %}


{# Whether an event leaves `column` as it was, or none if no event can. `list` is its unchanged list. #}
{% macro left_alone_sql(plan, column, list, kind, alias=none) %}
    {% set conditions = [] %}
    {% if plan.roles.steering.unchanged or plan.listed %}
        {% do conditions.append(dbt_ingest.is_listed_sql(column, list)) %}
    {% endif %}
    {% if column.id in plan.roles.null_keeps | map(attribute='id') | list %}
        {% set is_null_update -%}
            {{ kind }} = {{ dbt_ingest.event_kinds().change }} and {{ dbt_ingest.terms([column], alias)[0] }} is null
        {%- endset %}
        {% do conditions.append(is_null_update) %}
    {% endif %}
    {% if not conditions %}
        {% do return(none) %}
    {% endif %}
    {% do return('(' ~ conditions | join(' or ') ~ ')') %}
{% endmacro %}


{# A rule cannot be judged on an event that lacks a column which the rule mentions. #}
{% macro unjudgeable_sql(plan, predicate) -%}
    {% set values = dbt_ingest.other_columns(plan.facts.model_columns, plan.key + plan.version) -%}
    {% set mentioned = dbt_ingest.mentioned_names(predicate) -%}
    {% set list = dbt_ingest.unchanged_list_sql(plan) -%}
    (
        {%- for column in values if column.id in mentioned %}
        {{ dbt_ingest.left_alone_sql(plan, column, list, '__ingest_kind') or 'false' }} or
        {%- endfor %}
        false
    )
{%- endmacro %}


{# Either mistake would write NULL or a placeholder over a stored value. #}
{% macro check_partial_events(plan, batch) %}
    {% if not plan.roles.steering.unchanged %}
        {% set message -%}
            the feed has {{ dbt_ingest.counted(batch.patches, 'patch event') }}, and the model does not select
            _unchanged, which says what they leave alone. Add it to the select list.
        {%- endset %}
        {% do dbt_ingest.fail(plan.spec.name, 'patch_without_unchanged', message) %}
    {% endif %}

    {% set known = dbt_ingest.ids_of(plan.facts.model_columns + plan.absent) %}
    {% set unknown = dbt_ingest.unchanged_names(plan, batch) | reject('in', known) | list %}
    {% if unknown %}
        {% set problem -%}
            _unchanged lists {{ dbt_ingest.counted(unknown | length, 'column') }} that the model does not select, so a
            column that is renamed or computed from it would lose its value.
        {%- endset %}
        {% set fix = 'Select it under its own name, and use exclude_columns to leave it out of the table.' %}
        {% set values = {'_unchanged': unknown | join(',')} %}
        {% do dbt_ingest.guard(plan.spec, 'unknown_unchanged_column', problem, fix, values) %}
    {% endif %}
{% endmacro %}


{% macro unchanged_names(plan, batch) %}
    {% set sql -%}
        select distinct {{ dbt_ingest.unchanged_list_sql(plan) }} as names
        from {{ batch.relation }}
        where {{ plan.roles.steering.unchanged.quoted }} is not null
        limit 1000
    {%- endset %}
    {% set names = [] %}
    {% for row in dbt_ingest.fetch_rows(sql) if row.names %}
        {% do names.extend(row.names.split(',')) %}
    {% endfor %}
    {% do return(names | select | unique | list) %}
{% endmacro %}
