{# Whether anything `differs`, a `summary` without values, and a `text` with the totals or the first differences. #}
{% macro reconciliation_report(comparison) %}
    {% set rows = dbt_ingest.fetch_rows(dbt_ingest.first_differences_sql(comparison)) %}
    {% set differences = rows | rejectattr('difference', 'eq', 'total') | list %}
    {% if not differences %}
        {% do return({'differs': false, 'text': dbt_ingest.agreement_text(comparison, rows)}) %}
    {% endif %}

    {% set counts = [] %}
    {% for row in differences if row.place == 1 %}
        {% do counts.append(row.difference ~ ': ' ~ row.alike | int) %}
    {% endfor %}
    {% set summary -%}
        it does not reconcile with {{ comparison.source_name }} ({{ counts | join(', ') }}).
    {%- endset %}
    {% set table = dbt_ingest.differences_table(comparison, differences) %}
    {% do return({'differs': true, 'summary': summary, 'text': summary ~ '\n' ~ table}) %}
{% endmacro %}


{% macro first_differences_sql(comparison) -%}
    select * from (
        select
            *,
            row_number() over (partition by difference order by partition_key, item) as place,
            count(*) over (partition by difference) as alike
        from ({{ dbt_ingest.differences_sql(comparison, with_totals=true) }}) as differences
    ) as ranked
    where place <= {{ comparison.options.show }} or difference = 'total'
    order by case when difference in ('row count', 'sum') then 0 else 1 end, difference, place
{%- endmacro %}


{% macro agreement_text(comparison, totals) %}
    {% set figures = [] %}
    {% for row in totals %}
        {% do figures.append(row.item ~ ' ' ~ row.model_value) %}
    {% endfor %}
    {% set text -%}
        it reconciles with {{ comparison.source_name }} ({{ figures | join(', ') }}).
        {% if comparison.compared %}
            Compared: {{ dbt_ingest.column_names(comparison.compared) }}.
        {% endif %}
        {% if comparison.unpaired and 'content' in comparison.options.checks %}
            Not in the source, so not compared: {{ dbt_ingest.column_names(comparison.unpaired) }}.
        {% endif %}
    {%- endset %}
    {% do return(dbt_ingest.one_line(text)) %}
{% endmacro %}


{% macro differences_table(comparison, differences) %}
    {% set lines = [] %}
    {% if comparison.partition %}
        {% for row in differences %}
            {% do lines.append([row.difference, row.partition_key, row.item, row.model_value, row.source_value]) %}
        {% endfor %}
        {% do return(dbt_ingest.text_table(['difference', 'partition', 'item', 'model', 'source'], lines)) %}
    {% endif %}
    {% for row in differences %}
        {% do lines.append([row.difference, row.item, row.model_value, row.source_value]) %}
    {% endfor %}
    {% do return(dbt_ingest.text_table(['difference', 'item', 'model', 'source'], lines)) %}
{% endmacro %}
