{# What a row does. Among events of one sequence the greater kind wins. The event log stores these numbers. #}
{% macro event_kinds() %}
    {% do return({'insert': 1, 'change': 2, 'delete': 3, 'truncate': 4}) %}
{% endmacro %}


{# These test a column of kinds: the batch's by default, or another such as `__source._ingest_kind`. #}
{% macro is_upsert_sql(kind='__ingest_kind') -%}
    {{ kind }} < {{ dbt_ingest.event_kinds().delete }}
{%- endmacro %}


{% macro is_delete_sql(kind='__ingest_kind') -%}
    {{ kind }} = {{ dbt_ingest.event_kinds().delete }}
{%- endmacro %}


{% macro is_truncate_sql(kind='__ingest_kind') -%}
    {{ kind }} = {{ dbt_ingest.event_kinds().truncate }}
{%- endmacro %}


{% macro is_keyed_sql(kind='__ingest_kind') -%}
    {{ kind }} < {{ dbt_ingest.event_kinds().truncate }}
{%- endmacro %}
