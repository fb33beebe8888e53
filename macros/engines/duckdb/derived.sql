{#
    A variable is a constant to the planner. `in` a whole list would search it for each row, so each member is named.
    Naming one copies its list, so the lists are short.
#}
{% macro duckdb__ingest_listed_values_sql(relation, column) %}
    {% set name = '__ingest_values_' ~ local_md5(relation ~ column.id)[:8] %}
    {% set length = 50 %}
    {% set sql -%}
        set variable {{ name }} = (
            select list(distinct {{ column.quoted }}) from {{ relation }} where {{ column.quoted }} is not null
        );
        select coalesce(len(getvariable('{{ name }}')), 0) as n
    {%- endset %}
    {% set count = dbt_ingest.fetch_row(sql).n | int %}
    {% if not count %}
        {% do return('false') %}
    {% endif %}

    {% set statements -%}
        {%- for start in range(0, count, length) %}
        set variable {{ name }}_{{ loop.index0 }} = getvariable('{{ name }}')[{{ start + 1 }}:{{ start + length }}];
        {%- endfor %}
    {%- endset %}
    {% do dbt_ingest.run_sql(statements) %}
    {% set condition -%}
        __target.{{ column.quoted }} in (
            {%- for place in range(count) -%}
            getvariable('{{ name }}_{{ place // length }}')[{{ place % length + 1 }}]{{ ', ' if not loop.last }}
            {%- endfor -%}
        )
    {%- endset %}
    {% do return(condition) %}
{% endmacro %}


{# `try` gives NULL for an error, and takes no subquery. `hash` gives a number even for NULL. #}
{% macro duckdb__ingest_can_evaluate(value, rows) %}
    {% if 'select' in dbt_ingest.mentioned_names(value) %}
        {% do return(false) %}
    {% endif %}
    {% do return(not dbt_ingest.has_rows(rows ~ ' as __parent where try(hash(' ~ value ~ ')) is null')) %}
{% endmacro %}


{% macro duckdb__ingest_function_definition(node) %}
    {% set sql -%}
        select string_agg(
            concat(cast(parameters || parameter_types as varchar), ' ', macro_definition), ';' order by parameters
        ) as code
        from duckdb_functions()
        where lower(database_name) = {{ dbt_ingest.literal(node.database | lower) }}
            and lower(schema_name) = {{ dbt_ingest.literal(node.schema | lower) }}
            and lower(function_name) = {{ dbt_ingest.literal(node.alias | lower) }}
    {%- endset %}
    {% do return(dbt_ingest.fetch_row(sql).code) %}
{% endmacro %}
