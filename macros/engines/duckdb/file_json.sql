{# DuckDB's JSON reader streams a document, but takes only UTF-8. Any other is put together from its lines. #}
{% macro duckdb__ingest_json_documents_sql(reader, decoded, documents) -%}
    {% set files -%}
        (from {{ decoded.files }} semi join {{ documents }} using (file))
    {%- endset -%}
    select file, 1 as line, string_agg(text, chr(10) order by line) as text, max(fault) as fault
    from {{ decoded.lines }}
    where file in (select file from {{ files }} where encoding <> 'utf-8')
    group by file
    {%- for files_sql, how in dbt_ingest.duckdb_file_groups(files) if how.encoding == 'utf-8' %}
    {%- set limit = dbt_ingest.duckdb_json_object_limit(reader.options, files_sql, how.compression) %}
    {%- set options = {'compression': how.compression, 'maximum_object_size': limit} %}
    union all
    select file, row_number() over (partition by file order by ordinality), json::varchar, null
    from ({{ dbt_ingest.duckdb_rows_sql('read_json_objects', files_sql, options, counted=true) }})
    {%- endfor %}
{%- endmacro %}


{# An envelope is one object, as large as its file. #}
{% macro duckdb_json_object_limit(options, files, compression) %}
    {% if not options.records %}
        {% do return(options.max_line_size) %}
    {% endif %}
    {% set sql -%}
        select least(max(size){% if compression %} * 50{% endif %}, 2000000000) as bytes from ({{ files }})
    {%- endset %}
    {% do return([options.max_line_size, dbt_ingest.fetch_row(sql).bytes | int] | max) %}
{% endmacro %}


{% macro duckdb__ingest_json_array_sql(text, path) -%}
    {% set start = '$' -%}
    {% if path -%}
        {% set start = '$."' ~ path | replace('.', '"."') ~ '"' -%}
    {% endif -%}
    case
        when not coalesce(json_valid({{ text }}), false) then null
        when json_type({{ text }}, {{ dbt_ingest.literal(start) }}) = 'ARRAY'
            then json_extract({{ text }}, {{ dbt_ingest.literal(start ~ '[*]') }})::varchar[]
    end
{%- endmacro %}


{% macro duckdb__ingest_json_exploded_sql(arrays) -%}
    select
        file, line, is_document, error,
        unnest(coalesce(elements, [text])) as element,
        unnest(range(1, len(elements) + 1)) as element_number
    from ({{ arrays }})
{%- endmacro %}


{% macro duckdb__ingest_json_is_valid_sql(text) -%}
    json_valid({{ text }})
{%- endmacro %}


{# DuckDB 1.5 evaluates a repeated call ahead of any `try` around it, so each call has its own. #}
{% macro duckdb__ingest_json_repeats_key_sql(text) -%}
    len(try(json_keys({{ text }}))) > list_unique(try(json_keys({{ text }})))
{%- endmacro %}


{% macro duckdb__ingest_json_keys_sql(records) -%}
    select '.' || name as name, min(file) as file, bool_or(len(names) > list_unique(names)) as repeated
    from (
        select json_keys(text) as names, min(file) as file, arg_min(line, (file, line)) as line
        from {{ records }}
        where error is null
        group by all
    ) as shapes, unnest(names) with ordinality as keys (name, position)
    group by keys.name
    order by min((shapes.file, line, position))
{%- endmacro %}


{# A JSON pointer, unlike a path, can name any key. #}
{% macro duckdb__ingest_json_fields_sql(text, keys) -%}
    try(json_extract_string({{ text }}, [
        {%- for key in keys or [''] %}
        {{ dbt_ingest.literal('/' ~ key | replace('~', '~0') | replace('/', '~1')) }}{% if not loop.last %},{% endif %}
        {%- endfor %}
    ]))
{%- endmacro %}


{% macro duckdb__ingest_json_field_sql(fields, keys, key) -%}
    {{ fields }}[{{ keys.index(key) + 1 }}]
{%- endmacro %}
