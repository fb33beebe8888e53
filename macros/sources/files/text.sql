{# Decodes the planned files, and refuses one that is not the text that it should be. #}
{% macro decode_files(reader) %}
    {% set options = reader.options %}
    {% set decoded = dbt_ingest.file_hooks().decode(reader) %}
    {% set page = '(?i)^\\s*<(!doctype|!--|\\?xml|(html|head|body|title|h1|br)( [^<>]*)?/?>(\\s*$|[^,;|\\t]))' %}
    {% set sql -%}
        select
            file,
            coalesce(long_line, undecoded_line) as line,
            case
                when substr(first_text, 1, 3) = concat('PK', chr(3)) then 'zip'
                when instr(first_text, chr(0)) > 0 then 'binary'
                {%- if options.format != 'lines' %}
                when {{ dbt_ingest.has_pattern_sql('first_text', page) }} then 'page'
                {%- endif %}
                {#- A JSON document may be one line of any length. #}
                when long_line > {% if options.format == 'json' %}1{% else %}0{% endif %} then 'long'
                {%- if options.format == 'csv' %}
                when undecoded_line is not null then 'encoding'
                {%- endif %}
            end as verdict
        from (
            select
                file,
                min_by(text, case when trim(text) <> '' then line end) as first_text,
                min(case when fault = 'long' then line end) as long_line,
                min(case when fault = 'encoding' then line end) as undecoded_line
            from {{ decoded.lines }} as lines
            where line <= {{ options.head_lines }} or fault is not null
            group by file
        ) as files
    {%- endset %}
    {% set found = dbt_ingest.first_file(sql, 'verdict is not null') %}
    {% if found %}
        {% set problem, fix = dbt_ingest.text_refusals(options, found.line)[found.verdict] %}
        {% do dbt_ingest.refuse_file(reader, found.file, problem, fix) %}
    {% endif %}
    {% do return(decoded) %}
{% endmacro %}


{# By verdict, the problem and its fix. #}
{% macro text_refusals(options, line) %}
    {% set resave = "Set the option encoding, such as 'windows-1252', save it as UTF-8" %}
    {% do return({
        'zip': ('is not text but a zip archive.', "Unpack it, give a workbook format='xlsx'"),
        'binary': ('is not text, or is in an encoding such as big-endian UTF-16.', resave),
        'page': ('is an HTML or XML page, such as a failed download leaves.', 'Fetch it again'),
        'encoding': ('is not valid ' ~ (options.encoding or 'UTF-8') ~ ' (line ' ~ line ~ ').', resave),
        'long': (
            'is cut short, or has a line of more than ' ~ options.max_line_size ~ ' bytes (line ' ~ line ~ ').',
            'Mend it, raise the option max_line_size'
        )
    }) %}
{% endmacro %}


{# Why a line with a `fault` is quarantined. #}
{% macro line_error_sql(options) -%}
    {% set undecoded -%}
        it is not valid {{ options.encoding or 'UTF-8' }} (save the file as UTF-8, or set the option encoding)
    {%- endset -%}
    case fault
        when 'encoding' then {{ dbt_ingest.literal(undecoded) }}
        when 'long' then 'it is longer than the option max_line_size'
    end
{%- endmacro %}


{# The format `lines`: each line that is not blank is a row, with one column. #}
{% macro line_parts(reader) %}
    {% set decoded = dbt_ingest.decode_files(reader) %}
    {% set rows -%}
        select file, line, text, null as error
        from {{ dbt_ingest.file_hooks().exact_lines(reader, decoded, reader.files.to_read) }} as lines
        where {{ dbt_ingest.has_pattern_sql('text', '\\S') }}
        union all
        select file, line, text, {{ dbt_ingest.line_error_sql(reader.options) }}
        from {{ decoded.lines }} as lines
        where fault is not null
    {%- endset %}
    {% set fields = [dbt_ingest.file_field('message', 'text')] %}
    {% set part = {'rows': rows, 'fields': fields, 'place': 'line', 'text': 'text', 'error': 'error'} %}
    {% do return([dbt_ingest.new_part(part)]) %}
{% endmacro %}
