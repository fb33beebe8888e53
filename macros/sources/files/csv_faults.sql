{#
    Checks the CSV files' lines against their `layouts`. Returns three selects:

    errors     the file, position and error of each malformed record
    counts     each file's number of records
    origins    the `origins` of a part

    In most files each line is one whole record. Only the others are followed from line to line.
#}
{% macro check_csv_lines(reader, decoded, layouts) %}
    {% set options = reader.options %}
    {% set files = dbt_ingest.stage_file_sql(reader, dbt_ingest.csv_files_sql(options, decoded, layouts)) %}
    {% set uneven -%}
        (select file from {{ files }} where uneven_lines > 0)
    {%- endset %}
    {% set followed = "(select '' as file, 0 as position, 0 as line, '' as text, '' as error where false)" %}
    {% if dbt_ingest.has_rows(uneven ~ ' as uneven') %}
        {% set followed = dbt_ingest.follow_csv_lines(reader, decoded, layouts, uneven) %}
    {% endif %}

    {% set errors -%}
        select distinct file, position, error from {{ followed }} as followed where error is not null
    {%- endset %}
    {% set counts -%}
        select file, lines as records from {{ files }} where uneven_lines = 0
        union all
        select file, max(position) from {{ followed }} as followed group by file
    {%- endset %}
    {% set origins -%}
        select file, row_number() over (partition by file order by line) as place, line, text
        from {{ decoded.lines }} as lines
        where {{ dbt_ingest.is_csv_line_sql(options) }} and file not in {{ uneven }}
        union all
        select file, position, line, text from {{ followed }} as followed
    {%- endset %}
    {% do return({'errors': errors, 'counts': counts, 'origins': origins}) %}
{% endmacro %}


{# Each file, with the number of its `lines` and of those that are not one whole record. #}
{% macro csv_files_sql(options, decoded, layouts) -%}
    {% set patterns = dbt_ingest.csv_patterns(options) -%}
    {% set bare = dbt_ingest.replace_pattern_sql('marked', patterns.quoted, '\\1x') -%}
    select
        file,
        count(*) as lines,
        sum(case
            when {{ dbt_ingest.csv_width_sql('marked') }} = width and (
                instr(marked, {{ dbt_ingest.literal(dbt_ingest.csv_quote(options)) }}) = 0
                or {{ dbt_ingest.has_pattern_sql('marked', patterns.simple) }}
            ) then 0
            when not {{ dbt_ingest.has_pattern_sql('marked', patterns.well_formed) }} then 1
            when is_title then 0
            when {{ dbt_ingest.csv_width_sql(bare) }} < width or {{ dbt_ingest.csv_used_sql(bare) }} > width then 1
            else 0
        end) as uneven_lines
    from (
        select
            lines.file,
            width,
            lines.line < layouts.line as is_title,
            {{ dbt_ingest.marked_line_sql(options) }} as marked
        from {{ decoded.lines }} as lines
        inner join {{ layouts }} as layouts on lines.file = layouts.file
        where {{ dbt_ingest.is_csv_line_sql(options) }}
    ) as marked_lines
    group by file
{%- endmacro %}


{# Stages the lines of these `files`, each with the `position` and the `error` of its record. #}
{% macro follow_csv_lines(reader, decoded, layouts, files) %}
    {% set options = reader.options %}
    {% set lines -%}
        (
            select exact.file, delim, exact.text, coalesce(numbered.line, exact.line) as line
            from ({{ dbt_ingest.ranked_lines_sql(dbt_ingest.file_hooks().exact_lines(reader, decoded, files), files) }})
                as exact
            left join ({{ dbt_ingest.ranked_lines_sql(decoded.lines, files) }}) as numbered
                on exact.file = numbered.file and exact.place = numbered.place
            inner join {{ layouts }} as layouts on exact.file = layouts.file
        )
    {%- endset %}
    {% set record = 'over (partition by lines.file, lines.position)' %}
    {% set sql -%}
        select
            file, position, line, text, is_broken, is_data, bytes, spans,
            case
                when is_broken = 1 then 'a quote is not closed, or text follows it'
                when is_filled = 0 then null
                when found < width then concat('it has fewer than ', width, ' values')
                when found - trailing_blanks > width then concat('it has more than ', width, ' values')
            end as error
        from (
            select
                lines.file, lines.position, lines.line, text, width,
                lines.position {% if options.header is false %}>={% else %}>{% endif %} layouts.position as is_data,
                max(is_broken) {{ record }} as is_broken,
                max(continues) {{ record }} as spans,
                sum(length(text)) {{ record }} as bytes,
                max(case when {{ dbt_ingest.has_pattern_sql('bare', '\\S') }} then 1 else 0 end)
                    {{ record }} as is_filled,
                sum({{ dbt_ingest.csv_width_sql('bare') }} - continues) {{ record }} as found,
                max_by({{ dbt_ingest.csv_width_sql('bare') }} - {{ dbt_ingest.csv_used_sql('bare') }}, lines.line)
                    {{ record }} as trailing_blanks
            from ({{ dbt_ingest.csv_lines_sql(options, lines) }}) as lines
            inner join {{ layouts }} as layouts on lines.file = layouts.file
        ) as measured
    {%- endset %}
    {% set followed = dbt_ingest.stage_file_sql(reader, sql) %}

    {# Such a record cannot be set aside: it hides the header, or is too long for the engine's reader. #}
    {% set runaway = 'spans = 1 and (bytes > ' ~ options.max_line_size ~ ' or is_broken = 1 and not is_data)' %}
    {% set found = dbt_ingest.first_file('select * from ' ~ followed, runaway, 'line') %}
    {% if found %}
        {% set problem = 'has a quote on line ' ~ found.line ~ ' that is not closed where its value ends.' %}
        {% do dbt_ingest.refuse_file(reader, found.file, problem, "Mend it, set the option quote to ''") %}
    {% endif %}
    {% do return(followed) %}
{% endmacro %}


{% macro ranked_lines_sql(lines, files) -%}
    select file, line, text, row_number() over (partition by file order by line) as place
    from {{ lines }} as lines
    where file in {{ files }}
{%- endmacro %}


{# Errors are given to records by their position, so the reader must have found the records that the lines show. #}
{% macro assert_csv_counts(reader, counts, tables) %}
    {% set sql -%}
        select counts.file, records, coalesce(found, 0) as found
        from ({{ counts }}) as counts
        left join (
            {%- for table in tables %}
            {% if not loop.first %}union all {% endif -%}
            select file, count(*) as found from {{ table }} as records group by file
            {%- endfor %}
        ) as tables on counts.file = tables.file
    {%- endset %}
    {% set found = dbt_ingest.first_file(sql, 'records <> found') %}
    {% if found %}
        {% set problem = 'has stray quotes or line ends, which leave it unclear where its rows end.' %}
        {% do dbt_ingest.refuse_file(reader, found.file, problem, "Mend it, set the option quote to ''") %}
    {% endif %}
{% endmacro %}
