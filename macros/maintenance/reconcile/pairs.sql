{#
    For each of a comparison's `columns`, one named `<prefix>_<n>` in a type that serves both sides. `in_model` and
    `in_source` are its SQL on each side, and `label` is the name that the user knows.
#}
{% macro paired_columns(columns, prefix) %}
    {% set pairs = [] %}
    {% for column in columns %}
        {% set type = dbt_ingest.comparison_type(column, column.counterpart) %}
        {% do pairs.append(dict(
            dbt_ingest.column(prefix ~ '_' ~ loop.index, type or dbt_ingest.engine().text_type),
            label=column.name,
            in_model=dbt_ingest.in_comparison_type_sql(column, type),
            in_source=dbt_ingest.in_comparison_type_sql(column.counterpart, type)
        )) %}
    {% endfor %}
    {% do return(pairs) %}
{% endmacro %}


{# A type to which neither column is rounded, or none if they must be compared as text. #}
{% macro comparison_type(column, other) %}
    {% set engine = dbt_ingest.engine() %}
    {% set common = dbt_ingest.common_type(column, other) %}
    {% if common %}
        {% do return(common) %}
    {% elif dbt_ingest.is_time(column) and dbt_ingest.is_time(other) %}
        {% do return(engine.timestamptz_type) %}
    {% elif not dbt_ingest.both_are_numeric(column, other) %}
        {% do return(none) %}
    {% elif 'float' in (column.family, other.family) %}
        {% do return(engine.double_type) %}
    {% endif %}
    {% do return(dbt_ingest.decimal_type(engine.max_precision, [column.scale, other.scale] | max)) %}
{% endmacro %}


{% macro both_are_numeric(column, other) %}
    {% set numeric = ['integer', 'decimal', 'float'] %}
    {% do return(column.family in numeric and other.family in numeric) %}
{% endmacro %}


{% macro in_comparison_type_sql(column, type) -%}
    {% if not type -%}
        {{ dbt_ingest.text_sql(column.quoted, column) }}
    {%- elif column.type == type and column.family != 'null' -%}
        {{ column.quoted }}
    {%- else -%}
        cast({{ column.quoted }} as {{ type }})
    {%- endif %}
{%- endmacro %}


{# A sum of floats depends on their order, so they are added as decimals. NaN and infinity are left to `content`. #}
{% macro amount_sql(column) -%}
    {% if column.family == 'float' -%}
        case
            when abs({{ column.quoted }}) < 1e28 then cast({{ column.quoted }} as {{ dbt_ingest.decimal_type(38, 9) }})
        end
    {%- else -%}
        {{ column.quoted }}
    {%- endif %}
{%- endmacro %}


{# Text such as `day=2024-01-02, id=7`, or NULL without `pairs`. `value` is the key under which each has its SQL. #}
{% macro labelled_values_sql(pairs, value) -%}
    {% for pair in pairs -%}
        {{ dbt_ingest.labelled_text_sql(pair, dbt_ingest.text_sql(pair[value], pair)) }}
        {%- if not loop.last %} || ', ' || {% endif %}
    {%- else -%}
        {{ dbt_ingest.typed_literal(none, dbt_ingest.engine().text_type) }}
    {%- endfor %}
{%- endmacro %}


{% macro labelled_text_sql(pair, text) -%}
    {{ dbt_ingest.literal(pair.label ~ '=') }} || coalesce({{ text }}, 'NULL')
{%- endmacro %}
