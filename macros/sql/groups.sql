{# The key as GROUP BY and PARTITION BY take it. #}
{% macro key_list_sql(columns, alias=none) -%}
    {{ dbt_ingest.terms(columns, alias, 'keyed') | join(', ') }}
{%- endmacro %}


{# The first row of each group. `from_sql` may end in a WHERE clause. #}
{% macro first_rows_sql(select_list, from_sql, group_terms, order_sql) -%}
    {% set engine = dbt_ingest.engine() -%}
    {% set group = group_terms | join(', ') -%}
    {% if engine.qualify -%}
        {% set position %}row_number() over (partition by {{ group }} order by {{ order_sql }}){% endset -%}
        select {{ select_list }} from {{ from_sql }}
        qualify {{ dbt_ingest.is_first_sql(position, group_terms | length) }}
    {%- elif engine.distinct_on -%}
        select * from (
            select distinct on ({{ group }}) {{ select_list }} from {{ from_sql }} order by {{ group }}, {{ order_sql }}
        ) as __firsts
    {%- else -%}
        select {{ select_list }}
        from (
            select
                {{ select_list }},
                row_number() over (partition by {{ group }} order by {{ order_sql }}) as __ingest_position
            from {{ from_sql }}
        ) as __numbered
        where __ingest_position = 1
    {%- endif %}
{%- endmacro %}


{# One row for each key, in any of its spellings. DISTINCT would need the type to have an equality of its own. #}
{% macro distinct_keys_sql(columns, from_sql) -%}
    {% set select_list = dbt_ingest.columns_sql(columns) -%}
    {% if columns | selectattr('keyed', 'ne', ['<v>']) | list -%}
        {% set terms = dbt_ingest.terms(columns, none, 'keyed') -%}
        {{ dbt_ingest.first_rows_sql(select_list, from_sql, terms, terms | join(', ')) }}
    {%- else -%}
        select distinct {{ select_list }} from {{ from_sql }}
    {%- endif %}
{%- endmacro %}


{# The key of each group of several rows. Where keys are grouped by their text, every spelling of it. #}
{% macro repeated_keys_sql(key, from_sql) -%}
    {% set columns = dbt_ingest.columns_sql(key) -%}
    {% set terms = dbt_ingest.key_list_sql(key) -%}
    {% if columns == terms -%}
        select {{ columns }} from {{ from_sql }} group by {{ columns }} having count(*) > 1
    {%- else -%}
        select {{ columns }}
        from (
            select {{ columns }}, count(*) over (partition by {{ terms }}) as __ingest_copies from {{ from_sql }}
        ) as __copies
        where __ingest_copies > 1
    {%- endif %}
{%- endmacro %}


{#
    Whether a row's `position` in its group is the first. DuckDB 1.5.1 rewrites that filter as an aggregate, and may
    then swap the values of the columns that make the group. It leaves a CASE alone.
#}
{% macro is_first_sql(position, group_width) -%}
    {% if group_width > 1 and dbt_ingest.engine().adapter == 'duckdb' -%}
        case when {{ position }} = 1 then true else false end
    {%- else -%}
        {{ position }} = 1
    {%- endif %}
{%- endmacro %}
