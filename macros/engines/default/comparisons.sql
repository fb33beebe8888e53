{# An equality in which NULL equals NULL, and by which a join can hash. A `term` other than the bare value is text. #}
{% macro null_safe_sql(left, right, column, term) %}
    {% if term != '<v>' %}
        {% set column = dbt_ingest.column(column.name, dbt_ingest.engine().text_type) %}
    {% endif %}
    {% do return(adapter.dispatch('ingest_null_safe_equal_sql', 'dbt_ingest')(left, right, column)) %}
{% endmacro %}

{% macro default__ingest_null_safe_equal_sql(left, right, column) -%}
    ({{ left }} is not distinct from {{ right }})
{%- endmacro %}


{# As `has_match_sql`, but fit to stand in a select list or under an OR. #}
{% macro is_matched_sql(columns, alias, rows) %}
    {% do return(adapter.dispatch('ingest_is_matched_sql', 'dbt_ingest')(columns, alias, rows)) %}
{% endmacro %}

{% macro default__ingest_is_matched_sql(columns, alias, rows) -%}
    {{ dbt_ingest.has_match_sql(columns, alias, rows) }}
{%- endmacro %}


{# The value `distance` rows back in `window`. The distance varies by row, and is 0 on the row that it points to. #}
{% macro earlier_value_sql(value, distance, window) %}
    {% set template = dbt_ingest.engine().earlier_value %}
    {% do return(dbt_ingest.from_template(template, {'value': value, 'distance': distance, 'window': window})) %}
{% endmacro %}
