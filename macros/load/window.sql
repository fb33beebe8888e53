{#
    The range of the watermark `column` that a load reads, as SQL `start` and `end`. `stored` is the watermark to
    go on from, and `initial` the initial_watermark that counts, both as text.
#}
{% macro plan_window(plan) %}
    {% set column, stored = plan.watermark, plan.facts.prior.watermark %}
    {% if plan.mode.reads == 'window' and stored is string and not (plan.schema or plan.spec.settings.detect_deletes
        or plan.facts.prior.initial_watermark) %}
        {% do return({'column': column, 'stored': stored, 'start': dbt_ingest.stored_bound_sql(column, stored)
            ~ (' - ' ~ dbt_ingest.lookback_sql(plan) if plan.spec.settings.lookback is not none)}) %}
    {% endif %}
    {% do return(dbt_ingest.special_window(plan) if column or plan.spec.backfill else {}) %}
{% endmacro %}


{#
    Whether `value`, by default the watermark of `alias`, lies in the window. Only a backfill leaves out rows without
    a watermark. DuckDB does not push `or ... is null` down to an attached PostgreSQL, hence `null_test`.
#}
{% macro window_sql(window, alias, value=none) -%}
    {% if window.start -%}
        {% set value = value or alias ~ '.' ~ window.column.quoted -%}
        {% set term = window.column.ordered[0] | replace('<v>', value) -%}
        ({{ term }} {{ '>' if window.exclusive else '>=' }} {{ window.start }}
            {% if window.end %}and {{ term }} < {{ window.end }}{% else %}or {{ value }} {{ dbt_ingest.engine().null_test }}{% endif %})
    {%- else -%}
        true
    {%- endif %}
{%- endmacro %}


{# The model may spell the column otherwise than the table. #}
{% macro model_window_sql(plan, window) -%}
    {{ dbt_ingest.window_sql(dict(window, column=dbt_ingest.same_columns(plan.facts.model_columns, plan.arrival) | first), 'model_rows') }}
{%- endmacro %}


{# The comments between which `in_window` leaves its expression in the compiled model. #}
{% macro window_marks() %}
    {% do return(('/*in_window*/ (true or (', ') is null) /*end in_window*/')) %}
{% endmacro %}


{# The model's SQL with each `in_window` replaced by the window. #}
{% macro windowed_model_sql(sql, window) -%}
    {% set opening, closing = dbt_ingest.window_marks() -%}
    {% for part in sql.split(opening) -%}
        {% set value, _, rest = part.rpartition(closing) -%}
        {{ dbt_ingest.window_sql(window, none, '(' ~ value ~ ')') if not loop.first }}{{ rest }}
    {%- endfor %}
{%- endmacro %}


{# The watermark after a batch. A rejected row, or one dated after the load's start, could hide good rows below it. #}
{% macro newest_watermark_sql(plan) -%}
    {% set column, stored = plan.watermark, plan.window.stored -%}
    {% set term = dbt_ingest.terms([column])[0] -%}
    {% set newest -%}
        max(case when __ingest_reasons is null
            {%- if column.family in ('date', 'timestamp', 'timestamptz') %}
            and {{ term }} between {{ dbt_ingest.time_literal('1700-01-01 00:00:00', column) }}
                and {{ dbt_ingest.time_literal(plan.spec.started_at, column) }}
            {%- elif column.family == 'float' %}
            and {{ term }} < cast('Infinity' as {{ column.type }})
            {%- endif %}
            {%- if stored %} and {{ term }} > {{ dbt_ingest.stored_bound_sql(column, stored) }}{% endif %}
            then {{ term }} end)
    {%- endset -%}
    {{ 'coalesce(%s, %s)' % (newest, dbt_ingest.stored_bound_sql(column, stored)) if stored else newest }}
{%- endmacro %}
