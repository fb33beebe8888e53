{% macro columns_sql(columns, alias=none) -%}
    {% for column in columns -%}
        {% if alias %}{{ alias }}.{% endif %}{{ column.quoted }}{% if not loop.last %}, {% endif %}
    {%- endfor %}
{%- endmacro %}


{# A select list that presents the columns `have` under the names and types of `want`. #}
{% macro aligned_sql(have, want) %}
    {% if have == want %}
        {% do return(dbt_ingest.columns_sql(want)) %}
    {% endif %}
    {% do return(dbt_ingest.converted_sql(have, want)) %}
{% endmacro %}


{# The same with an alias for every column. One that `have` lacks is NULL. #}
{% macro converted_sql(have, want) -%}
    {% set by_id = dbt_ingest.columns_by_id(have) -%}
    {% for column in want -%}
        {% set source = by_id.get(column.id) -%}
        {% if not source or source.family == 'null' -%}
            {{ dbt_ingest.null_sql(column.type) }}
        {%- elif source.type == column.type -%}
            {{ source.quoted }}
        {%- else -%}
            {{ dbt_ingest.cast_sql(source.quoted, source.type, column.type) }}
        {%- endif -%}
        {{ column.get('collation') or '' }} as {{ column.quoted }}{% if not loop.last %}, {% endif %}
    {%- endfor %}
{%- endmacro %}


{% macro null_sql(type) -%}
    {% set nulls = dbt_ingest.engine().nulls -%}
    {% if type in nulls -%}
        {{ nulls[type] }}
    {%- else -%}
        cast(null as {{ type }})
    {%- endif %}
{%- endmacro %}


{# The select for a new table. CASE, UNION and window functions lose a type's length or precision on the way. #}
{% macro sized_rows_sql(columns, sql) -%}
    select
        {%- for column in columns %}
        {% if '(' in column.type %}cast({{ column.quoted }} as {{ column.type }}) as {% endif %}{{ column.quoted }}
        {%- if not loop.last %},{% endif %}
        {%- endfor %}
    from ({{ sql }}) as __sized
{%- endmacro %}


{# The select list of a row that keeps some of its stored values. #}
{% macro merged_columns_sql(columns, kept) -%}
    {% for column in columns -%}
        {% if column in kept -%}
            case when __target.__ingest_found then __target.{{ column.quoted }} else __source.{{ column.quoted }} end
        {%- else -%}
            __source.{{ column.quoted }}
        {%- endif %} as {{ column.quoted }}{% if not loop.last %}, {% endif %}
    {%- endfor %}
{%- endmacro %}


{# Users' SQL may end in a comment, so the bracket closes on a line of its own. #}
{% macro bracketed(sql) -%}
(
{{ sql }}
)
{%- endmacro %}


{% macro no_rows_sql(columns) -%}
    (select {{ dbt_ingest.converted_sql([], columns) }} from (select 1 as one) as no_rows where false)
{%- endmacro %}


{# NULL is a value inside a composite key, but rows with no key at all would collapse into one. #}
{% macro all_null_sql(columns) -%}
    {{ columns | map(attribute='quoted') | join(' is null and ') }} is null
{%- endmacro %}


{% macro any_null_sql(columns) -%}
    {{ columns | map(attribute='quoted') | join(' is null or ') }} is null
{%- endmacro %}


{# Joins the texts that are not NULL, and is NULL if all are. Snowflake's concat_ws skips none. #}
{% macro listed_sql(texts, separator=', ') -%}
    nullif(substr(
        {%- for text in texts %}coalesce('{{ separator }}' || {{ text }}, '') || {% endfor -%}
        '', {{ separator | length + 1 -}}
    ), '')
{%- endmacro %}


{% macro whole_table_sql(relation) -%}
    select * from {{ relation }}
{%- endmacro %}
