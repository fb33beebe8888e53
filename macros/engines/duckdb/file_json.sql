{# On a row of the survey: the file is one array or envelope, whose single line may be far beyond the limit. #}
{% macro duckdb_json_whole_sql(spec) -%}
    coalesce(head is null and first_reject is null and size > 3 and compression is null
        or long_line = 1 and regexp_matches(first_text, '^\x{feff}?\s*[\[{{ '{' if spec.records }}]')
        or starts_with(ltrim(first_text), '[')
        and (len([line for line in head if trim(line) <> '']) = 1 or not json_valid(first_text)), false)
{%- endmacro %}


{# A file is JSON Lines, unless it is an array or its objects are spread over several lines. #}
{% macro duckdb__ingest_json_records_sql(reader, survey) %}
    {%- set spec = reader.spec %}
    {%- set is_document -%}
        ({{ dbt_ingest.duckdb_json_whole_sql(spec) }} or coalesce(starts_with(ltrim(first_text), '{')
            and not list_bool_or([starts_with(line, '{') and json_valid(line) for line in head])
            and list_bool_or([regexp_matches(line, '^\s*["}]') for line in head]), false))
    {%- endset %}
    {%- set selects = [dbt_ingest.file_reader().lines_sql(reader, '(from %s where not %s)' % (survey, is_document))] %}
    {%- for files_sql, how in dbt_ingest.duckdb_file_groups('(from %s where %s)' % (survey, is_document)) %}
        {#- An envelope is one object, as large as its file. #}
        {%- set largest = dbt_ingest.fetch_row('select least(max(size) * %d, 2e9) as n from (%s)'
            % (50 if how.compression else 1, files_sql)).n | int if spec.records else 0 %}
        {%- set values -%}
            {%- if how.encoding == 'utf-8' %}
            select file, ordinality as line, json::varchar as text, null as error
            from ({{ dbt_ingest.duckdb_rows_sql('read_json_objects', files_sql, {'compression': how.compression,
                'maximum_object_size': [spec.max_line_size, largest] | max}, counted=true) }})
            {%- else %}
            select file, 1 as line, string_agg(text, chr(10) order by line) as text, max(error) as error
            from ({{ dbt_ingest.file_reader().lines_sql(reader, '(' ~ files_sql ~ ')') }})
            group by file
            {%- endif %}
        {%- endset %}
        {#- The reader hands over an array whole if a byte-order mark hides its first bracket. #}
        {%- do selects.append('from ' ~ dbt_ingest.duckdb_json_items(reader, values)) %}
    {%- endfor %}
    {%- set values = "from (%s) where regexp_matches(text, '\\S')" % selects | join(' union all ') -%}
    select
        file, line, text,
        if(json_valid(text), len(json_keys(text)) > list_unique(json_keys(text)), false) as repeated,
        case when error is not null then error when not json_valid(text) then 'it is not valid JSON'
            when not regexp_matches(text, '^\s*\{') then 'it is not a JSON object' end as error
    from {{ dbt_ingest.duckdb_json_items(reader, values, spec.records) if spec.records else '(' ~ values ~ ')' }}
{%- endmacro %}


{# Stages the items of each value's array at the path `records`, or else of a file's first value if it is an array. #}
{% macro duckdb_json_items(reader, values_sql, records=none) %}
    {% set path = dbt_ingest.literal('$."%s"' % records | replace('.', '"."') if records else '$') %}
    {% set sql -%}
        select file, row_number() over (partition by file order by source, item) as line, text, error
        from (
            select
                file, line as source, unnest(items) as text, unnest(range(len(items))) as item,
                coalesce(error, if(found or {{ not records }}, null, {{ dbt_ingest.literal(reader.spec.recordless) }}))
                    as error
            from (
                select *, if(json_valid(text), json_type(text, {{ path }}), null) = 'ARRAY'
                    {{- ' and line = min(line) over (partition by file)' if not records }} as found,
                    if(found, json_extract(text, {{ path }} || '[*]')::varchar[], [text]) as items
                from ({{ values_sql }})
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
    try(json_extract_string({{ text }}, [{% for key in keys or [''] %}{{ ', ' if not loop.first }}
        {{- dbt_ingest.literal('/' ~ key | replace('~', '~0') | replace('/', '~1')) }}{% endfor %}]))
{%- endmacro %}


{% macro duckdb__ingest_json_field_sql(fields, keys, key) %}{{ fields }}[{{ keys.index(key) + 1 }}]{% endmacro %}
