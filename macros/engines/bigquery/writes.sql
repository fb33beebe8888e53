{% macro bigquery__ingest_apply_changes(relation, columns, changes, condition, counts) %}
    {% set condition = dbt_ingest.bigquery_with_required_filter(relation, condition) %}
    {% if '__fresh.' in condition %}
        {% do dbt_ingest.run_sql(dbt_ingest.merge_sql(relation, columns, changes, condition)) %}
    {% else %}
        {% do dbt_ingest.run_sql(dbt_ingest.bigquery_replace_range_sql(relation, columns, changes, condition)) %}
    {% endif %}
{% endmacro %}


{# A MERGE cannot join without an equality, so a range of rows is replaced by one that pairs none. #}
{% macro bigquery_replace_range_sql(relation, columns, changes, condition) -%}
    merge into {{ relation }} as __held
    using ({{ dbt_ingest.upserts_sql(columns, changes) }}) as __fresh
    on false
    when not matched by source and {{ condition }} then delete
    when not matched then
        insert ({{ dbt_ingest.columns_sql(columns) }}) values ({{ dbt_ingest.columns_sql(columns, '__fresh') }})
{%- endmacro %}


{% macro bigquery__ingest_delete_matching_sql(relation, sql, condition) %}
    {% set delete = dbt_ingest.default__ingest_delete_matching_sql(relation, sql, condition) %}
    {% do return(dbt_ingest.bigquery_with_required_filter(relation, delete)) %}
{% endmacro %}


{# Extends SQL that ends in a condition by the filter on its partitions that the table may require. #}
{% macro bigquery_with_required_filter(relation, sql) -%}
    {% set filter = dbt_ingest.bigquery_filter(adapter.get_bq_table(relation), '__held') -%}
    {{ sql }}{% if filter %} and {{ filter }}{% endif %}
{%- endmacro %}
