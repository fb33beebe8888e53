{% macro snowflake__ingest_literal(text) -%}
    '{{ text | replace('\\', '\\\\') | replace("'", "''") }}'
{%- endmacro %}


{# A cast follows the session's output formats, which by default stop at milliseconds. #}
{% macro snowflake__ingest_text_sql(value, column) -%}
    {% if column.family == 'timestamptz' -%}
        {% set in_utc -%}
            convert_timezone('UTC', {{ value }})
        {%- endset -%}
        {{ dbt_ingest.snowflake_time_text_sql(in_utc) }} || '+00:00'
    {%- elif column.family == 'timestamp' -%}
        {{ dbt_ingest.snowflake_time_text_sql(value) }}
    {%- elif column.family == 'date' -%}
        to_char({{ value }}, 'YYYY-MM-DD')
    {%- elif column.family == 'float' -%}
        {{ dbt_ingest.snowflake_float_text_sql(value) }}
    {%- elif column.type.startswith('TIME') -%}
        to_char({{ value }}, 'HH24:MI:SS.FF9')
    {%- elif column.type == 'VARIANT' -%}
        cast({{ value }} as varchar)
    {%- else -%}
        cast({{ dbt_ingest.comparable_sql(value, column) }} as varchar)
    {%- endif %}
{%- endmacro %}


{% macro snowflake_time_text_sql(value) -%}
    rtrim(rtrim(to_char({{ value }}, 'YYYY-MM-DD HH24:MI:SS.FF9'), '0'), '.')
{%- endmacro %}


{# A cast may round, and 17 digits never do. #}
{% macro snowflake_float_text_sql(value) -%}
    case when try_cast(cast({{ value }} as varchar) as float) = {{ value }} then cast({{ value }} as varchar)
    else trim(to_char({{ value }}, '9.9999999999999999EE')) end
{%- endmacro %}


{% macro snowflake__ingest_row_hash_sql(columns) -%}
    hash({{ dbt_ingest.terms(columns, none, 'exact') | join(', ') }})
{%- endmacro %}


{# A correlated subquery may only be a term of a WHERE clause, so this one is not correlated. #}
{% macro snowflake__ingest_is_matched_sql(columns, alias, rows) -%}
    (({{ dbt_ingest.snowflake_filled_key_sql(columns, alias) }}) in (
        select {{ dbt_ingest.snowflake_filled_key_sql(columns, '__matching') }} from {{ rows }} as __matching
    ))
{%- endmacro %}


{# IN matches no NULL, so each part of the key becomes a value and a flag. #}
{% macro snowflake_filled_key_sql(columns, alias) -%}
    {% for column in columns -%}
        {% set value = alias ~ '.' ~ column.quoted -%}
        {% if column.family in ('integer', 'decimal', 'float') -%}
            coalesce({{ value }}, 0)
        {%- elif column.family == 'text' -%}
            coalesce({{ value }}, '')
        {%- else -%}
            coalesce({{ dbt_ingest.text_sql(value, column) }}, '')
        {%- endif %}, {{ value }} is null{% if not loop.last %}, {% endif %}
    {%- endfor %}
{%- endmacro %}
