{#
    A variable is a constant to the planner. `in` a whole list would search it for each row, so each member is named.
    Naming one copies its list, so the lists are short. Where a connection lasts for one call, a later call finds the
    variables unset, and the condition then holds for every row.
#}
{% macro duckdb__ingest_listed_values_sql(relation, column, count) %}
    {% if not count %}
        {% do return('false') %}
    {% endif %}
    {% set name = '__ingest_values_' ~ local_md5(relation ~ column.id)[:8] %}
    {% set length = 50 %}
    {% set statements -%}
        set variable {{ name }} = (
            select list(distinct {{ column.quoted }}) from {{ relation }} where {{ column.quoted }} is not null
        )
        {%- for start in range(0, count, length) %};
        set variable {{ name }}_{{ loop.index0 }} = getvariable('{{ name }}')[{{ start + 1 }}:{{ start + length }}]
        {%- endfor %}
    {%- endset %}
    {% do dbt_ingest.run_sql(statements) %}
    {% set condition -%}
        (
            getvariable('{{ name }}_0') is null
            or __target.{{ column.quoted }} in (
                {%- for place in range(count) -%}
                getvariable('{{ name }}_{{ place // length }}')[{{ place % length + 1 }}]{{ ', ' if not loop.last }}
                {%- endfor -%}
            )
        )
    {%- endset %}
    {% do return(condition) %}
{% endmacro %}


{# `try` gives NULL for an error, and takes no subquery. `hash` gives a number even for NULL. #}
{% macro duckdb__ingest_can_evaluate(value, rows) %}
    {% if 'select' in dbt_ingest.mentioned_names(value) %}
        {% do return(false) %}
    {% endif %}
    {% set failing -%}
        {{ rows }} as __parent where try(hash({{ value }})) is null
    {%- endset %}
    {% do return(not dbt_ingest.has_rows(failing)) %}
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
