{#
    Whether `value`, by default the watermark of `alias`, lies in the window. Only a window with an end leaves out
    rows without a watermark. DuckDB does not push `or ... is null` down to an attached PostgreSQL, hence `null_test`.
#}
{% macro window_sql(window, alias, value=none) -%}
    {% if window.start or window.end -%}
        {% set value = value or alias ~ '.' ~ window.column.quoted -%}
        {% set term = window.column.ordered[0] | replace('<v>', value) -%}
        (
            {%- if window.start and window.end %}
            {{ term }} >= {{ window.start }} and {{ term }} < {{ window.end }}
            {%- elif window.end %}
            {{ term }} < {{ window.end }}
            {%- else %}
            {{ term }} {{ '>' if window.exclusive else '>=' }} {{ window.start }}
            or {{ value }} {{ dbt_ingest.engine().null_test }}
            {%- endif %}
        )
    {%- else -%}
        true
    {%- endif %}
{%- endmacro %}


{# The same for the model's rows. The model may spell the column otherwise than the table. #}
{% macro model_window_sql(plan, window) -%}
    {% set column = dbt_ingest.same_columns(plan.facts.model_columns, plan.arrival) | first -%}
    {{ dbt_ingest.window_sql(dict(window, column=column), 'model_rows') }}
{%- endmacro %}


{# The comments between which `in_window` leaves its expression in the compiled model. #}
{% macro window_marks() %}
    {% do return(('/*in_window*/ (true or (', ') is null) /*end in_window*/')) %}
{% endmacro %}


{# The model's SQL with each `in_window` replaced by the window. #}
{% macro windowed_model_sql(sql, window) -%}
    {% set opening, closing = dbt_ingest.window_marks() -%}
    {% set parts = sql.split(opening) -%}
    {{ parts[0] }}
    {%- for part in parts[1:] -%}
        {% set value, _, rest = part.partition(closing) -%}
        {{ dbt_ingest.window_sql(window, none, '(' ~ value ~ ')') }}{{ rest }}
    {%- endfor %}
{%- endmacro %}


{# The watermark after a batch. A rejected row, or one dated after the load's start, could hide good rows below it. #}
{% macro newest_watermark_sql(plan) -%}
    {% set column = plan.watermark -%}
    {% set term = dbt_ingest.terms([column])[0] -%}
    {% set stored = dbt_ingest.stored_bound_sql(column, plan.window.stored) if plan.window.stored else none -%}
    {% set newest -%}
        max(case
            when __ingest_reasons is null
                {%- if dbt_ingest.is_time(column) %}
                and {{ term }} between {{ dbt_ingest.time_literal('1700-01-01 00:00:00', column) }}
                    and {{ dbt_ingest.time_literal(plan.spec.started_at, column) }}
                {%- elif column.family == 'float' %}
                and {{ term }} < cast('Infinity' as {{ column.type }})
                {%- endif %}
                {%- if stored %}
                and {{ term }} > {{ stored }}
                {%- endif %}
            then {{ term }}
        end)
    {%- endset -%}
    {% if stored %}coalesce({{ newest }}, {{ stored }}){% else %}{{ newest }}{% endif %}
{%- endmacro %}
