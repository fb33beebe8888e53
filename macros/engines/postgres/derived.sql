{#
    The planner calls an immutable function once and plans with its result. An array from a subquery would be
    searched for each row instead. The function depends on the scratch table, and is dropped with it.
#}
{% macro postgres__ingest_listed_values_sql(relation, column, count) %}
    {% set name = 'pg_temp.__ingest_values_' ~ local_md5(relation ~ column.id)[:8] %}
    {% set sql -%}
        create or replace function {{ name }}() returns {{ column.type }}[] immutable parallel safe
        return array(select distinct {{ column.quoted }} from {{ relation }} where {{ column.quoted }} is not null)
    {%- endset %}
    {% do dbt_ingest.run_sql(sql) %}
    {% do return('__target.' ~ column.quoted ~ ' = any(' ~ name ~ '())') %}
{% endmacro %}


{# Only a block can catch an error. It leaves its answer in a setting that ends with the transaction. #}
{% macro postgres__ingest_can_evaluate(value, rows) %}
    {% set block -%}
        begin
            perform count({{ value }}) from {{ rows }} as __parent;
            perform set_config('ingest.evaluated', 'yes', true);
        exception when others then
            perform set_config('ingest.evaluated', 'no', true);
        end
    {%- endset %}
    {% set sql -%}
        do {{ dbt_ingest.literal(block) }};
        select current_setting('ingest.evaluated') as answer
    {%- endset %}
    {% do return(dbt_ingest.fetch_row(sql).answer == 'yes') %}
{% endmacro %}


{% macro postgres__ingest_function_definition(node) %}
    {% set sql -%}
        select string_agg(pg_get_functiondef(pg_proc.oid), ';' order by cast(proargtypes as text)) as code
        from pg_proc
        inner join pg_namespace on pg_namespace.oid = pronamespace
        where prokind = 'f'
            and lower(nspname) = {{ dbt_ingest.literal(node.schema | lower) }}
            and lower(proname) = {{ dbt_ingest.literal(node.alias | lower) }}
    {%- endset %}
    {% do return(dbt_ingest.fetch_row(sql).code) %}
{% endmacro %}


{# The database's encoding may have no accents. Each nondeterministic collation passes over a control character. #}
{% macro postgres__ingest_look_alike_texts() %}
    {% do return(['a', 'A', 'a ', 'a\u0001']) %}
{% endmacro %}
