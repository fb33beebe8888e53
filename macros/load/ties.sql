{# Applies on_tie if `from_sql`, which has the key and sequence columns, gives any row. #}
{% macro report_ties(plan, from_sql) %}
    {% set columns = plan.key + dbt_ingest.other_columns(plan.version, plan.key) %}
    {% set sql -%}
        select
            {%- for column in columns %}
            {{ dbt_ingest.text_sql(column.quoted, column) }} as value_{{ loop.index }},
            {%- endfor %}
            count(*) over () as ties
        from {{ from_sql }}
        order by 1
        limit 1
    {%- endset %}
    {% set row = dbt_ingest.fetch_row(sql) %}
    {% if not row %}
        {% do return(none) %}
    {% endif %}

    {% set problem -%}
        different events share a key and a sequence ({{ dbt_ingest.counted(row.ties | int, 'tie') }}).
    {%- endset %}
    {% set fix = dbt_ingest.advice_on_ties(plan.spec.settings) %}
    {% if dbt_ingest.stops_at_ties(plan.spec.settings) %}
        {% set example = dict(zip(columns | map(attribute='name'), row.values())) %}
        {% do dbt_ingest.guard(plan.spec, 'tied_events', problem, fix, example) %}
    {% else %}
        {% set message -%}
            {{ problem }} Their values decided. {{ fix }} To stop and see such a key, set on_tie: fail.
        {%- endset %}
        {% do dbt_ingest.warn(plan.spec.name, message) %}
        {% if plan.spec.settings.on_tie is none %}
            {% do dbt_ingest.note_finding('tied_events', problem[:1] | upper ~ problem[1:]) %}
        {% endif %}
    {% endif %}
{% endmacro %}


{% macro advice_on_ties(settings) -%}
    {% if settings.snapshot_by -%}
        Make unique_key finer, or list columns that vary between reads in ignore_changes.
        If a later delivery should win, set watermark.
    {%- else -%}
        Make sequence_by finer, or list columns that vary between reads in ignore_changes.
        If the model itself changed, run with --full-refresh.
    {%- endif %}
{%- endmacro %}


{# Tied events are versions of one row, but two rows of one extract both exist, and keeping one loses the other. #}
{% macro stops_at_ties(settings) %}
    {% if settings.on_tie is none %}
        {% do return(settings.snapshot_by is not none) %}
    {% endif %}
    {% do return(settings.on_tie == 'fail') %}
{% endmacro %}
