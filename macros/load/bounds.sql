{# The window of a load that does not simply go on from its stored watermark. #}
{% macro special_window(plan) %}
    {% set column, prior, reads = plan.watermark, plan.facts.prior, plan.mode.reads %}
    {% if not column %}
        {% do dbt_ingest.fail(plan.spec.name, 'UNNAMED', 'a backfill is a range of the watermark column, and this model has no watermark.'
            ' Every run reads its whole feed already.') %}
    {% elif column.family not in ('integer', 'decimal', 'float', 'text') and not dbt_ingest.is_time(column) %}
        {% do dbt_ingest.fail(plan.spec.name, 'UNNAMED', 'watermark names "%s", which is %s. Choose a timestamp, date, number or text'
            ' column.' % (column.name, column.type)) %}
    {% endif %}

    {% set lookback = none if plan.spec.settings.lookback is none else dbt_ingest.lookback_sql(plan) %}
    {% set stored = none if plan.rebuild else prior.get('watermark') %}
    {# Raising initial_watermark later must not skip rows, so the first load's value is kept. #}
    {% set initial = plan.spec.settings.get('initial_watermark') if stored is none else prior.get('initial_watermark') %}
    {% set start = none if initial is none else dbt_ingest.bound_sql(plan, 'initial_watermark', initial) %}
    {% set window = {'column': column, 'stored': stored, 'initial': none if initial is none else initial | string} %}

    {% if reads == 'range' %}
        {% do return(dict(window, **dbt_ingest.backfill_range(plan))) %}
    {% elif plan.spec.settings.detect_deletes or plan.spec.refresh %}
        {% set start = dbt_ingest.widened_to_table_sql(plan, start) %}
    {% elif stored is not none %}
        {% set resume = dbt_ingest.stored_bound_sql(column, stored) ~ (' - ' ~ lookback if lookback) %}
        {% set start = 'greatest(%s, %s)' % (resume, start) if start and lookback else resume %}
    {% endif %}
    {% if reads == 'rewound' %}
        {% set point = dbt_ingest.bound_sql(plan, 'the time to rewind to', prior.rewind) %}
        {% do return(dict(window, stored=none, point=point, start=start and 'least(%s, %s)' % (point, start))) %}
    {% endif %}
    {% do return(dict(window, start=start)) %}
{% endmacro %}


{% macro backfill_range(plan) %}
    {% set start, end = plan.spec.backfill['from'], plan.spec.backfill['to'] %}
    {% if dbt_ingest.parse_bound(plan, 'ingest_backfill.from', start)
        >= dbt_ingest.parse_bound(plan, 'ingest_backfill.to', end) %}
        {% do dbt_ingest.fail(plan.spec.name, 'UNNAMED', 'ingest_backfill from %s to %s is empty. `from` is included and `to` is not, so'
            ' `to` must be the greater.' % (start, end)) %}
    {% endif %}
    {% do return({
        'start': dbt_ingest.bound_sql(plan, 'ingest_backfill.from', start),
        'end': dbt_ingest.bound_sql(plan, 'ingest_backfill.to', end)
    }) %}
{% endmacro %}


{# Backfills and adoption bring rows from before initial_watermark, and a whole read must meet them too. #}
{% macro widened_to_table_sql(plan, start) %}
    {% set stored = dbt_ingest.find_column(plan.facts.stored.columns, plan.watermark.name) %}
    {% if not start or not stored or not dbt_ingest.holds_type(plan.watermark, stored) or plan.spec.refresh and plan.spec.forced %}
        {% do return(start) %}
    {% endif %}
    {% set oldest = dbt_ingest.fetch_row('select %s as oldest from %s as __stored' % (
        dbt_ingest.text_sql('min(%s)' % dbt_ingest.terms([stored])[0], stored), dbt_ingest.rows_of(plan.facts.stored))).oldest %}
    {% do return(start if oldest is none else 'least(%s, %s)' % (start, dbt_ingest.stored_bound_sql(stored, oldest))) %}
{% endmacro %}


{# A user's value for the watermark column as a datetime, a number or text, or an error that names `setting`. #}
{% macro parse_bound(plan, setting, value) %}
    {% set column = plan.watermark %}
    {% if column.family == 'text' %}
        {% do return(value | string) %}
    {% elif dbt_ingest.is_time(column) %}
        {% set bound, wanted = dbt_ingest.parse_time(value), "a date or time such as '2024-01-31 08:00:00'" %}
    {% else %}
        {% set bound = (value | float if '.' in value | string else value | int)
            if dbt_ingest.is_number_text(value) else none %}
        {% set wanted = 'a number' %}
    {% endif %}
    {% if bound is none %}
        {% do dbt_ingest.fail(plan.spec.name, 'UNNAMED', setting ~ ' is "' ~ value ~ '", but the watermark "' ~ column.name ~ '" is '
            ~ column.type ~ '. Give ' ~ wanted ~ '.') %}
    {% endif %}
    {% do return(bound) %}
{% endmacro %}


{% macro bound_sql(plan, setting, value) %}
    {% set bound = dbt_ingest.parse_bound(plan, setting, value) %}
    {% if bound is string %}
        {% do return(dbt_ingest.literal(bound)) %}
    {% elif bound is number %}
        {% do return('(' ~ value ~ ')') %}
    {% elif plan.watermark.family == 'date' and bound.time() == modules.datetime.time() %}
        {% do return(dbt_ingest.typed_literal(bound.date(), 'date')) %}
    {% endif %}
    {% do return(dbt_ingest.time_literal(bound, plan.watermark)) %}
{% endmacro %}


{# What to subtract from the watermark. #}
{% macro lookback_sql(plan) %}
    {% set column, lookback = plan.watermark, plan.spec.settings.lookback %}
    {% set seconds = dbt_ingest.duration_seconds(lookback) %}
    {% if column.family == 'text' or dbt_ingest.is_time(column) == (seconds is none) %}
        {% do dbt_ingest.fail(plan.spec.name, 'UNNAMED',
            'lookback is ' ~ lookback | pprint ~ ', but the watermark "' ~ column.name ~ '" is ' ~ column.type
            ~ '. ' ~ ('Remove lookback, or cast the column to a time or a number.' if column.family == 'text'
            else "Give a time with its unit, such as '3 hours'." if seconds is none else 'Give a plain number.')) %}
    {% endif %}
    {% if column.family == 'date' %}
        {% do return(dbt_ingest.engine().get('days', '%d') % (seconds / 86400) | round(0, 'ceil')) %}
    {% endif %}
    {% do return(lookback | string if seconds is none else dbt_ingest.seconds_sql(seconds)) %}
{% endmacro %}
