{# For each of a parent's routes, the model's `columns` and the `sql` of their values that its unread images reach. #}
{% macro reached_groups(plan, feed) %}
    {% set feed_columns = dbt_ingest.imaged_columns(feed.table) %}
    {% set reached = [] %}
    {% for route in feed.routes if route.columns %}
        {% for source in route.sources.values() if source.name %}
            {% do dbt_ingest.require_shared_column(plan.spec, feed.name, feed_columns, source.name) %}
        {% endfor %}
        {% set columns = dbt_ingest.as_named(dbt_ingest.same_columns(plan.columns, route.columns), route.columns) %}
        {% set sql -%}
            select
                {%- for column in columns %}
                {{ dbt_ingest.route_value_sql(route.sources[column.id], feed_columns, column) }}{{ column.collation }}
                    as {{ column.quoted }}{{ ',' if not loop.last }}
                {%- endfor %}
            from {{ feed.table }}
            where {{ feed.unread }}
        {%- endset %}
        {% do reached.append({'columns': columns, 'sql': sql}) %}
    {% endfor %}
    {% do return(reached) %}
{% endmacro %}


{# The value of the model's `column` that a parent's row reaches. #}
{% macro route_value_sql(source, parent_columns, column) -%}
    {% if source.expression -%}
        cast({{ dbt_ingest.bracketed(source.expression) }} as {{ column.type }})
    {%- else -%}
        {% set named = dbt_ingest.find_column(parent_columns, source.name) -%}
        {% if named.type == column.type -%}
            {{ named.quoted }}
        {%- else -%}
            {{ dbt_ingest.cast_sql(named.quoted, named.type, column.type) }}
        {%- endif %}
    {%- endif %}
{%- endmacro %}


{% macro require_shared_column(spec, parent_name, parent_columns, name) %}
    {% if not dbt_ingest.find_column(parent_columns, name) %}
        {% set example = '{' ~ parent_name ~ ': {' ~ name ~ ': expression}}' %}
        {% set listing, values = dbt_ingest.column_listing(parent_columns | map(attribute='name') | list) %}
        {% set message -%}
            follows names "{{ name }}", which {{ parent_name }} does not have.{{ listing }}
            Say how the one comes from the others, as in {{ example }}.
        {%- endset %}
        {% do dbt_ingest.fail(spec.name, 'unknown_column', message, values) %}
    {% endif %}
{% endmacro %}
