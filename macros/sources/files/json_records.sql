{# Stages each JSON record: its file, its line (in a document, its position), its text, and any error. #}
{% macro stage_json_records(reader) %}
    {% set options = reader.options %}
    {% set hooks = dbt_ingest.file_hooks() %}
    {% set decoded = dbt_ingest.decode_files(reader) %}
    {% set documents = dbt_ingest.stage_file_sql(reader, dbt_ingest.json_documents_sql(options, decoded)) %}
    {% do dbt_ingest.refuse_open_arrays(reader, decoded, documents) %}
    {% set values -%}
        select file, line, {{ dbt_ingest.shielded_json_sql('text') }} as text, is_document,
            {{ dbt_ingest.line_error_sql(options) }} as error
        from (
            select file, line, text, fault, false as is_document
            from {{ decoded.lines }} as lines
            where file not in (select file from {{ documents }}) and {{ dbt_ingest.has_pattern_sql('text', '\\S') }}
            union all
            select file, line, text, fault, true
            from ({{ hooks.json_documents_sql(reader, decoded, documents) }}) as documents
        ) as texts
    {%- endset %}

    {% set records = dbt_ingest.json_elements_sql(values, dbt_ingest.json_list_sql(), none) %}
    {% if options.records %}
        {% set records = dbt_ingest.json_elements_sql(records, 'text', options.records) %}
    {% endif %}
    {% set sql -%}
        select
            file,
            line,
            text,
            case
                when error is not null then error
                when not {{ hooks.json_is_valid_sql('text') }} then 'it is not valid JSON'
                when not {{ dbt_ingest.has_pattern_sql('text', '^\\s*\\{') }} then 'it is not a JSON object'
            end as error
        from ({{ records }}) as records
    {%- endset %}
    {% do return(dbt_ingest.stage_file_sql(reader, sql)) %}
{% endmacro %}


{# The files that are not JSON Lines, but an array, a value that is spread over lines, or one very long line. #}
{% macro json_documents_sql(options, decoded) -%}
    select file
    from (
        select
            file,
            count(*) as lines,
            min_by(text, line) as first_text,
            bool_or(fault = 'long') as is_long,
            bool_or({{ dbt_ingest.has_pattern_sql('text', '^\\s*["},\\]]') }}) as goes_on
        from {{ decoded.lines }} as lines
        where line <= {{ options.head_lines }} and {{ dbt_ingest.has_pattern_sql('text', '\\S') }}
        group by file
    ) as heads
    where case
        when is_long then true
        when {{ dbt_ingest.file_hooks().json_is_valid_sql('first_text') }}
            then lines = 1 and ltrim(first_text) like '[%'
        when ltrim(first_text) like '[%' then true
        else ltrim(first_text) like '{{ '{' }}%'
            and (goes_on or {{ dbt_ingest.has_pattern_sql('first_text', '[{\\[]\\s*$') }})
    end
{%- endmacro %}


{# DuckDB reads an array that is cut after an element as if it were whole. #}
{% macro refuse_open_arrays(reader, decoded, documents) %}
    {% set sql -%}
        select file, min_by(text, line) as first_text, max_by(text, line) as last_text
        from {{ decoded.lines }} as lines
        where file in (select file from {{ documents }}) and {{ dbt_ingest.has_pattern_sql('text', '\\S') }}
        group by file
        having count(fault) = 0
    {%- endset %}
    {% set is_open -%}
        ltrim(first_text) like '[%' and not {{ dbt_ingest.has_pattern_sql('last_text', '\\]\\s*$') }}
    {%- endset %}
    {% set found = dbt_ingest.first_file(sql, is_open) %}
    {% if found %}
        {% set problem = 'is cut short, as its JSON array has no end.' %}
        {% do dbt_ingest.refuse_file(reader, found.file, problem, 'Fetch it again') %}
    {% endif %}
{% endmacro %}


{# An array of the records in a `text` that holds several: a document's own, or objects with nothing between them. #}
{% macro json_list_sql() -%}
    {% set parted = dbt_ingest.outside_json_strings_sql('text', '\\}\\s*\\{') -%}
    case
        when is_document and {{ dbt_ingest.has_pattern_sql('text', '^\\s*\\[') }} then text
        when {{ dbt_ingest.has_pattern_sql('text', '\\}\\s*\\{') }}
            then concat('[', {{ dbt_ingest.replace_pattern_sql(parted, '\\x01[^\\x02]*\\x02', '},{') }}, ']')
    end
{%- endmacro %}


{# The `values`, where each gives way to the elements of the array in `json`. At a `path`, one has to be there. #}
{% macro json_elements_sql(values, json, path) -%}
    {% set hooks = dbt_ingest.file_hooks() -%}
    {% set arrays -%}
        select *, {{ hooks.json_array_sql('listed', path) }} as elements
        from (select *, {{ json }} as listed from ({{ values }}) as json_values) as json_values
    {%- endset -%}
    select
        file,
        case when is_document and element_number is not null then element_number else line end as line,
        coalesce(element, 'null') as text,
        is_document,
        {%- if path %}
        {%- set reason = 'it is not valid JSON with an array at "' ~ path ~ '" (the option records)' %}
        coalesce(error, case when element_number is null then {{ dbt_ingest.literal(reason) }} end) as error
        {%- else %}
        error
        {%- endif %}
    from ({{ hooks.json_exploded_sql(arrays) }}) as exploded
{%- endmacro %}


{# The text with chr(1) before and chr(2) after each match that is outside a string. Valid JSON holds neither. #}
{% macro outside_json_strings_sql(text, pattern) -%}
    {% set string_or_match = '("[^"\\\\]*(?:\\\\.[^"\\\\]*)*")|(' ~ pattern ~ ')' -%}
    {% set marked = dbt_ingest.replace_pattern_sql(text, string_or_match, '\\1\u0001\\2\u0002') -%}
    replace({{ marked }}, concat(chr(1), chr(2)), '')
{%- endmacro %}


{# Engines round a long number to a double as they parse it. So it passes through as a string, between two shields. #}
{% macro number_shield() %}
    {% do return('__ingest_number__') %}
{% endmacro %}


{% macro shielded_json_sql(text) -%}
    {% set shield = dbt_ingest.number_shield() -%}
    {% set long = '-?\\d(?:[\\d.]{16,}(?:[eE][-+]?\\d+)?|[\\d.]*[eE][-+]?\\d{3,})' -%}
    case
        when {{ dbt_ingest.has_pattern_sql(text, '[:,\\[]\\s*' ~ long) }} then replace(
            replace({{ dbt_ingest.outside_json_strings_sql(text, long) }}, chr(1), '"{{ shield }}'),
            chr(2),
            '{{ shield }}"'
        )
        else {{ text }}
    end
{%- endmacro %}


{% macro unshielded_json_sql(text) -%}
    {% set shield = dbt_ingest.number_shield() -%}
    {{ dbt_ingest.replace_pattern_sql(text, '"?' ~ shield ~ '([^_]*)' ~ shield ~ '"?', '\\1') }}
{%- endmacro %}
