{# A file is JSON Lines, unless it is a document: an array, or objects that are spread over several lines. #}
{% macro duckdb__ingest_json_records_sql(reader, survey) %}
    {% set is_document = dbt_ingest.duckdb_json_document_sql(reader.options) %}
    {% set line_files -%}
        (from {{ survey }} where not {{ is_document }})
    {%- endset %}
    {% set documents -%}
        (from {{ survey }} where {{ is_document }})
    {%- endset %}
    {% set values -%}
        (
            from (
                {{ dbt_ingest.file_hooks().lines_sql(reader, line_files) }}
                {%- for files, how in dbt_ingest.duckdb_file_groups(documents) %}
                union all
                {#- The reader hands over an array whole if a byte-order mark hides its first bracket. #}
                from {{ dbt_ingest.duckdb_json_items(reader, dbt_ingest.duckdb_json_values_sql(reader, files, how)) }}
                {%- endfor %}
            )
            where regexp_matches(text, '\S')
        )
    {%- endset %}
    {% if reader.options.records %}
        {% set values = dbt_ingest.duckdb_json_items(reader, values, reader.options.records) %}
    {% endif %}
    {% set sql -%}
        select
            file,
            line,
            text,
            if(json_valid(text), len(json_keys(text)) > list_unique(json_keys(text)), false) as repeated,
            case
                when error is not null then error
                when not json_valid(text) then 'it is not valid JSON'
                when not regexp_matches(text, '^\s*\{') then 'it is not a JSON object'
            end as error
        from {{ values }}
    {%- endset %}
    {% do return(sql) %}
{% endmacro %}


{# This and the next are conditions on a row of the survey. #}
{% macro duckdb_json_document_sql(options) -%}
    (
        {{ dbt_ingest.duckdb_json_whole_sql(options) }}
        or coalesce(
            starts_with(ltrim(first_text), '{')
                and not list_bool_or([starts_with(line, '{') and json_valid(line) for line in head])
                and list_bool_or([regexp_matches(line, '^\s*["}]') for line in head]),
            false
        )
    )
{%- endmacro %}


{# The file is one array or envelope, whose single line may be far beyond the limit. #}
{% macro duckdb_json_whole_sql(options) -%}
    {% set openers = '[' -%}
    {% if options.records -%}
        {% set openers = '[{' -%}
    {% endif -%}
    coalesce(
        (head is null and first_reject is null and size > 3 and compression is null)
        or (long_line = 1 and regexp_matches(first_text, '^\x{feff}?\s*[\{{ openers }}]'))
        or (
            starts_with(ltrim(first_text), '[')
            and (len([line for line in head if trim(line) <> '']) = 1 or not json_valid(first_text))
        ),
        false
    )
{%- endmacro %}


{# The values in some documents. DuckDB's JSON reader takes only UTF-8, so any other is put together from its lines. #}
{% macro duckdb_json_values_sql(reader, files, how) -%}
    {% if how.encoding == 'utf-8' -%}
        {% set limit = dbt_ingest.duckdb_json_object_limit(reader.options, files, how.compression) -%}
        {% set options = {'compression': how.compression, 'maximum_object_size': limit} -%}
        select file, ordinality as line, json::varchar as text, null as error
        from ({{ dbt_ingest.duckdb_rows_sql('read_json_objects', files, options, counted=true) }})
    {%- else -%}
        select file, 1 as line, string_agg(text, chr(10) order by line) as text, max(error) as error
        from ({{ dbt_ingest.file_hooks().lines_sql(reader, '(' ~ files ~ ')') }})
        group by file
    {%- endif %}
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


{# Stages the items of each value's array at the path `records`, or else of a file's first value if it is an array. #}
{% macro duckdb_json_items(reader, values, records=none) %}
    {% set path = '$' %}
    {% if records %}
        {% set path = '$."' ~ records | replace('.', '"."') ~ '"' %}
    {% endif %}
    {% set sql -%}
        select file, row_number() over (partition by file order by source, item) as line, text, error
        from (
            select
                file,
                line as source,
                unnest(items) as text,
                unnest(range(len(items))) as item,
                {%- if records %}
                coalesce(error, if(found, null, {{ dbt_ingest.recordless_sql(reader.options) }})) as error
                {%- else %}
                error::varchar as error
                {%- endif %}
            from (
                select
                    *,
                    if(json_valid(text), json_type(text, {{ dbt_ingest.literal(path) }}), null) = 'ARRAY'
                        {%- if not records %} and line = min(line) over (partition by file){% endif %} as found,
                    if(found, json_extract(text, {{ dbt_ingest.literal(path ~ '[*]') }})::varchar[], [text]) as items
                from ({{ values }})
            )
        )
    {%- endset %}
    {% do return(dbt_ingest.stage_file_sql(reader, sql)) %}
{% endmacro %}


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
