{#
    Points the view `relation` at `sql` in one atomic step. `existing` is what has that name now, or
    none; a table is kept as `keep_as`. Operations call this too, so it cannot rely on `config`.
#}
{% macro publish_view(name, relation, existing, sql, keep_as=none) %}
    {% do adapter.dispatch('ingest_publish_view', 'dbt_ingest')(name, relation, existing, sql, keep_as) %}
    {% if existing and existing.is_table %}
        {% do dbt_ingest.uncache(existing) %}
        {% do dbt_ingest.cache(keep_as) %}
    {% endif %}
    {% do dbt_ingest.cache(relation.incorporate(type='view')) %}
{% endmacro %}

{% macro default__ingest_publish_view(name, relation, existing, sql, keep_as) %}
    {% do dbt_ingest.run_together(dbt_ingest.publish_statements(relation, existing, sql, keep_as)) %}
{% endmacro %}


{% macro publish_statements(relation, existing, sql, keep_as) %}
    {% set create = dbt_ingest.create_as_sql('or replace view', relation, sql) %}
    {% if existing and existing.is_table %}
        {% do return([dbt_ingest.rename_table_sql(existing, keep_as.include(database=false, schema=false)), create]) %}
    {% endif %}
    {% do return([create]) %}
{% endmacro %}


{% macro rename_table_sql(table, new_name) -%}
    alter table {{ table }} rename to {{ new_name }}
{%- endmacro %}


{# The config of the model that has this relation, for an operation, which has no `config`. #}
{% macro config_of_relation(relation) %}
    {% for node in graph.nodes.values() if node.relation_name == relation | string %}
        {% do return(node.config) %}
    {% endfor %}
    {% do return({}) %}
{% endmacro %}


{# The SQL behind a view, or none. #}
{% macro view_definition(relation) %}
    {% do return(adapter.dispatch('ingest_view_definition', 'dbt_ingest')(relation)) %}
{% endmacro %}

{% macro default__ingest_view_definition(relation) %}
    {% set sql -%}
        select view_definition
        from information_schema.views
        where lower(table_catalog) = {{ dbt_ingest.literal(relation.database | lower) }}
            and lower(table_schema) = {{ dbt_ingest.literal(relation.schema | lower) }}
            and lower(table_name) = {{ dbt_ingest.literal(relation.identifier | lower) }}
    {%- endset %}
    {% set view = dbt_ingest.fetch_row(sql) %}
    {% if not view %}
        {% do return(none) %}
    {% endif %}
    {% do return(view.view_definition) %}
{% endmacro %}


{# The access policies that would go if the planned load replaced this table or view. Without a plan, all of them. #}
{% macro default__ingest_policies(relation, plan) %}
    {% do return([]) %}
{% endmacro %}
