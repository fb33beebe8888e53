{#
    dbt-trino splits a script with a parser that takes \' for an escape, and skips a line with two dashes as a
    comment. So such text is spelled by code points.
#}
{% macro trino__ingest_literal(text) -%}
    {% set plain = dbt_ingest.default__ingest_literal(text) -%}
    {% if "\\'" in plain or '--' in plain -%}
        U&{{ plain | replace('\\', '\\005C') | replace('--', '-\\002D') }}
    {%- else -%}
        {{ plain }}
    {%- endif %}
{%- endmacro %}


{# The inner casts spell a time alike in a source and its copy, and keep a real from being rounded. #}
{% macro trino__ingest_text_sql(value, column) -%}
    {% set nested = dbt_ingest.nested_type(column.type) -%}
    {% if nested -%}
        {{ dbt_ingest.trino_nested_text_sql(value, nested, dbt_ingest.item_name(column.type)) }}
    {%- elif column.family == 'timestamptz' -%}
        (regexp_replace(
            cast(cast(({{ value }}) at time zone 'UTC' as timestamp({{ column.precision }})) as varchar), '[.]0+$'
        ) || '+00:00')
    {%- elif column.family == 'timestamp' or column.type == 'time(6)' -%}
        regexp_replace(cast(cast({{ value }} as {{ column.type }}) as varchar), '[.]0+$')
    {%- elif column.type == 'varbinary' -%}
        to_hex({{ value }})
    {%- elif column.type == 'json' -%}
        json_format({{ value }})
    {%- elif column.type == 'real' -%}
        cast(cast({{ value }} as double) as varchar)
    {%- else -%}
        cast({{ value }} as varchar)
    {%- endif %}
{%- endmacro %}


{# A cast to JSON takes few types, so each member becomes text first. `item` names an item or an entry. #}
{% macro trino_nested_text_sql(value, nested, item) -%}
    {% if nested.kind == 'row' -%}
        if({{ value }} is not null, {{ dbt_ingest.trino_row_text_sql(value, nested) }})
    {%- elif nested.kind == 'array' -%}
        {% set text = dbt_ingest.trino__ingest_text_sql(item, dbt_ingest.type_facts(nested.members[0][1])) -%}
        json_format(cast(transform({{ value }}, {{ item }} -> {{ text }}) as json))
    {%- else -%}
        json_format(cast(array_sort(
            transform(map_entries({{ value }}), {{ item }} -> {{ dbt_ingest.trino_row_text_sql(item, nested) }})
        ) as json))
    {%- endif %}
{%- endmacro %}


{% macro trino_row_text_sql(row, nested) %}
    {% set texts = [] %}
    {% for _, type in nested.members %}
        {% set field = dbt_ingest.trino_field_sql(row, loop.index) %}
        {% do texts.append(dbt_ingest.trino__ingest_text_sql(field, dbt_ingest.type_facts(type))) %}
    {% endfor %}
    {% do return(dbt_ingest.trino_joined_sql(texts)) %}
{% endmacro %}


{# One text that tells its parts and their NULLs apart. An array takes at most 254 values. #}
{% macro trino_joined_sql(texts) -%}
    json_format(cast(
        {%- for some in texts | batch(100) -%}
            array[{{ some | join(', ') }}]{% if not loop.last %} || {% endif %}
        {%- endfor %}
    as json))
{%- endmacro %}


{% macro trino__ingest_row_hash_sql(columns) -%}
    {% set texts = [] -%}
    {% for column in columns -%}
        {% do texts.append(dbt_ingest.trino__ingest_text_sql(column.quoted, column)) -%}
    {% endfor -%}
    from_big_endian_64(xxhash64(to_utf8({{ dbt_ingest.trino_joined_sql(texts) }})))
{%- endmacro %}


{# IS NOT DISTINCT FROM alone would pair every row with every other. The equality before it is what Trino hashes. #}
{% macro trino__ingest_null_safe_equal_sql(left, right, column) -%}
    {% set by_family = {
        'integer': '0',
        'decimal': '0',
        'text': "''",
        'date': "date '1970-01-01'",
        'timestamp': "date '1970-01-01'",
        'timestamptz': "date '1970-01-01'",
        'label': "uuid '00000000-0000-0000-0000-000000000000'"
    } -%}
    {% set by_type = {'boolean': 'false', 'varbinary': "x''"} -%}
    {% set filler = by_family.get(column.family) or by_type.get(column.type) -%}
    ({% if filler %}coalesce({{ left }}, {{ filler }}) = coalesce({{ right }}, {{ filler }}) and {% endif -%}
        {{ left }} is not distinct from {{ right }})
{%- endmacro %}
