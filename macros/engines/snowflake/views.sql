{#
    A rollback has no `config` and applies no grants, so the view always keeps its own, and stays secure. A view that
    copies grants takes no future ones, so those are given here, unless the model's config decides who reads it.
#}
{% macro snowflake__ingest_publish_view(name, relation, existing, sql, keep_as) %}
    {% set configured = dbt_ingest.config_of_relation(relation) %}
    {% set replaces_view = existing and existing.is_view %}
    {% set readers = [] %}
    {% if existing and existing.is_table %}
        {% set readers = dbt_ingest.snowflake_readers(existing) %}
        {# An unqualified new name would move the table to the session's schema. #}
        {% do dbt_ingest.run_sql(dbt_ingest.rename_table_sql(existing, keep_as)) %}
    {% elif existing and not replaces_view %}
        {% do dbt_ingest.run_sql(dbt_ingest.drop_sql(existing)) %}
    {% elif replaces_view and not (configured.get('grants') or configured.get('copy_grants')) %}
        {% set readers = dbt_ingest.snowflake_future_readers(relation) %}
    {% endif %}

    {% set create -%}
        create or replace {% if configured.get('secure') %}secure {% endif %}view {{ relation }}
        {% if replaces_view %}{{ dbt_ingest.snowflake_view_tags_sql(existing) }}copy grants {% endif %}as
        {{ sql }}
    {%- endset %}
    {% do dbt_ingest.run_sql(create) %}
    {% if readers %}
        {% do dbt_ingest.snowflake_grant_view(relation, readers) %}
    {% endif %}
{% endmacro %}


{% macro snowflake_grant_view(view, readers) %}
    {% set granted = dbt_ingest.snowflake_readers(view) %}
    {% for reader in readers if reader not in granted %}
        {% set sql -%}
            grant select on view {{ view }} to {{ reader }}
        {%- endset %}
        {% do dbt_ingest.run_sql(sql) %}
    {% endfor %}
{% endmacro %}
