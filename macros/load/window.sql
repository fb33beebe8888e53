{#
    The window: the range of the watermark that a load reads. Without a watermark it has at most a point.

    column       the watermark column
    start        SQL for its lower edge, or none to read all
    end          SQL for a backfill's upper edge
    exclusive    the rows on the lower edge are left out
    stored       the watermark to go on from, as text
    initial      the initial_watermark that counts, as text
    point        SQL for the point of a rewind
#}
{% macro plan_window(plan) %}
    {% if plan.mode.reads == 'rewound' and not plan.watermark %}
        {# Extracts without a watermark are rewound by their own value. #}
        {% set point = dbt_ingest.bound_sql(plan.spec, plan.version[0], 'to', plan.facts.prior.rewind) %}
        {% do return({'point': point}) %}
    {% elif not (plan.watermark or plan.spec.backfill) %}
        {% do return({}) %}
    {% endif %}
    {% do dbt_ingest.check_watermark(plan.spec, plan.watermark) %}

    {% set prior = plan.facts.prior %}
    {% set stored = none if plan.rebuild else prior.get('watermark') %}
    {% set initial = plan.spec.settings.get('initial_watermark') %}
    {% if stored is not none %}
        {# Raising initial_watermark later must not skip rows, so the first load's value is kept. #}
        {% set initial = prior.get('initial_watermark') %}
    {% endif %}
    {% set window = {
        'column': plan.watermark,
        'start': dbt_ingest.window_start_sql(plan, stored, initial),
        'stored': stored,
        'initial': none if initial is none else initial | string
    } %}

    {% if plan.mode.reads == 'range' %}
        {% do window.update(dbt_ingest.backfill_range(plan.spec, plan.watermark)) %}
    {% elif plan.mode.reads == 'rewound' %}
        {% set point = dbt_ingest.bound_sql(plan.spec, plan.watermark, 'the time to rewind to', prior.rewind) %}
        {% do window.update({'stored': none, 'point': point}) %}
        {% if window.start %}
            {% do window.update({'start': dbt_ingest.least_sql(point, window.start)}) %}
        {% endif %}
    {% endif %}
    {% do return(window) %}
{% endmacro %}


{% macro check_watermark(spec, column) %}
    {% if not column %}
        {% set message -%}
            a backfill is a range of the watermark column, and this model has no watermark.
            Every run reads its whole feed already.
        {%- endset %}
        {% do dbt_ingest.fail(spec.name, 'bad_request', message) %}
    {% elif column.family not in ('integer', 'decimal', 'float', 'text') and not dbt_ingest.is_time(column) %}
        {% set message -%}
            watermark names "{{ column.name }}", which is {{ column.type }}.
            Choose a timestamp, date, number or text column.
        {%- endset %}
        {% do dbt_ingest.fail(spec.name, 'bad_watermark', message) %}
    {% endif %}
{% endmacro %}


{# Where a live load begins to read, or none to read all. #}
{% macro window_start_sql(plan, stored, initial) %}
    {% set spec = plan.spec %}
    {% set lookback = dbt_ingest.lookback_sql(spec, plan.watermark) %}
    {% set earliest = none %}
    {% if initial is not none %}
        {% set earliest = dbt_ingest.bound_sql(spec, plan.watermark, 'initial_watermark', initial) %}
    {% endif %}

    {% if spec.settings.detect_deletes or spec.refresh %}
        {% do return(dbt_ingest.widened_to_table_sql(plan, earliest)) %}
    {% elif stored is none %}
        {% do return(earliest) %}
    {% endif %}

    {% set watermark = dbt_ingest.stored_bound_sql(plan.watermark, stored) %}
    {% set start -%}
        {%- if lookback and earliest -%}
            greatest({{ watermark }} - {{ lookback }}, {{ earliest }})
        {%- elif lookback -%}
            {{ watermark }} - {{ lookback }}
        {%- else -%}
            {{ watermark }}
        {%- endif -%}
    {%- endset %}
    {% do return(start) %}
{% endmacro %}


{# Backfills and adoption bring rows from before initial_watermark, and a whole read must meet them too. #}
{% macro widened_to_table_sql(plan, start) %}
    {% if not start or (plan.spec.refresh and plan.spec.forced) %}
        {% do return(start) %}
    {% endif %}
    {% set column = dbt_ingest.find_column(plan.facts.stored.columns, plan.watermark.name) %}
    {% if not (column and dbt_ingest.holds_type(plan.watermark, column)) %}
        {% do return(start) %}
    {% endif %}
    {% set sql -%}
        select {{ dbt_ingest.text_sql('min(' ~ dbt_ingest.terms([column])[0] ~ ')', column) }} as oldest
        from {{ dbt_ingest.rows_of(plan.facts.stored) }} as __stored
    {%- endset %}
    {% set oldest = dbt_ingest.fetch_row(sql).oldest %}
    {% if oldest is none %}
        {% do return(start) %}
    {% endif %}
    {% do return(dbt_ingest.least_sql(start, dbt_ingest.stored_bound_sql(column, oldest))) %}
{% endmacro %}


{% macro least_sql(left, right) -%}
    least({{ left }}, {{ right }})
{%- endmacro %}
