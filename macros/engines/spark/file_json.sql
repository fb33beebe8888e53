{# Spark has no limit on a line. #}
{% macro spark__ingest_json_documents_sql(reader, decoded, documents) -%}
    select
        file,
        1 as line,
        {{ dbt_ingest.spark__ingest_joined_lines_sql('text', 'line') }} as text,
        max(nullif(fault, 'long')) as fault
    from {{ decoded.lines }}
    where file in (select file from {{ documents }})
    group by file
{%- endmacro %}


{% macro spark__ingest_json_array_sql(text, path) -%}
    {% set found = text -%}
    {% if path -%}
        {% set steps = "$['" ~ path | replace('.', "']['") ~ "']" -%}
        {% set found = 'get_json_object(' ~ text ~ ', ' ~ dbt_ingest.literal(steps) ~ ')' -%}
    {% endif -%}
    case
        when {{ dbt_ingest.spark__ingest_json_is_valid_sql(text) }}
            and {{ dbt_ingest.has_pattern_sql(found, '^\\s*\\[') }}
            then from_json({{ found }}, 'array<string>')
    end
{%- endmacro %}


{% macro spark__ingest_json_exploded_sql(arrays) -%}
    select file, line, is_document, error, element, if(elements is null, null, number + 1) as element_number
    from ({{ arrays }}) lateral view posexplode(coalesce(elements, array(text))) exploded as number, element
{%- endmacro %}


{# In brackets, so that text after the value is an error too. #}
{% macro spark__ingest_json_is_valid_sql(text) -%}
    (coalesce(size(from_json(concat('[', {{ text }}, ']'), 'array<string>')), 0) = 1)
{%- endmacro %}


{% macro spark__ingest_json_repeats_key_sql(text) -%}
    size(json_object_keys({{ text }})) > size(array_distinct(json_object_keys({{ text }})))
{%- endmacro %}


{% macro spark__ingest_json_keys_sql(records) -%}
    select concat('.', found) as name, min(source) as file, bool_or(repeated) as repeated
    from (
        select
            file as source,
            line,
            {{ dbt_ingest.spark__ingest_json_repeats_key_sql('text') }} as repeated,
            posexplode(json_object_keys(text)) as (position, found)
        from {{ records }}
        where error is null
    )
    group by found
    order by min(struct(source, line, position))
{%- endmacro %}


{% macro spark__ingest_json_fields_sql(text, keys) -%}
    from_json({{ text }}, 'map<string, string>')
{%- endmacro %}


{% macro spark__ingest_json_field_sql(fields, keys, key) -%}
    try_element_at({{ fields }}, {{ dbt_ingest.literal(key) }})
{%- endmacro %}
