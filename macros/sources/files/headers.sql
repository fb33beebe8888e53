{#
    The header is the first line that fills most of the table's columns, and the shorter lines above it are titles.
    The load stops if that line holds a number, or if another line reads like the header too.

    Each file is judged by its own first lines, so that no file's reading depends on another's. Engines' sniffers
    would take a title for the header, or a bad line for a sign of another delimiter.
#}

{# Stages a row for each file that has a table, from its `lines`. `first_file` is the first with the same layout. #}
{% macro stage_layouts(reader, lines) %}
    {% set options = reader.options %}
    {% set heads = dbt_ingest.stage_file_sql(reader, dbt_ingest.head_records_sql(options, lines)) %}
    {% set layouts = dbt_ingest.stage_file_sql(reader, dbt_ingest.layouts_sql(options, heads)) %}
    {% set late -%}
        line > {{ options.head_lines }} and file not in (select file from {{ layouts }})
        and {{ dbt_ingest.has_pattern_sql('text', '[^\\s,;|]') }}
    {%- endset %}
    {% set found = dbt_ingest.first_file('select * from ' ~ lines ~ ' as lines', late) %}
    {% if found %}
        {% set problem = 'has no header in its first ' ~ options.head_lines ~ ' lines.' %}
        {% do dbt_ingest.refuse_file(reader, found.file, problem, 'Set the option skip') %}
    {% endif %}
    {% do return(layouts) %}
{% endmacro %}


{% macro distinct_layouts(staged) %}
    {% set layouts = [] %}
    {% for row in dbt_ingest.fetch_rows('select * from ' ~ staged ~ ' where file = first_file order by file') %}
        {% set files -%}
            (select file from {{ staged }} where first_file = {{ dbt_ingest.literal(row.file) }})
        {%- endset %}
        {% do layouts.append(dbt_ingest.new_layout(row, files)) %}
    {% endfor %}
    {% do return(layouts) %}
{% endmacro %}


{% macro layouts_sql(options, heads) -%}
    {% set searches = options.skip is none and options.header is not false -%}
    with candidates as (
        select * from {{ heads }} as heads
        {%- if searches %}
        {#- An export may leave the heading of its index blank. #}
        where filled >= fullest or filled > greatest(2, fullest / 2) or (filled = fullest - 1 and used = fullest)
        {%- endif %}
    ),
    headers as (
        select * from (
            select *, min(position) over (partition by file) as first_position from candidates
        ) as candidates
        where position = first_position
    ),
    layouts as (
        select
            header.file, header.delim, header.line, header.position, header.text,
            {%- if options.names %}
            {{ options.names | length }} as width,
            {%- elif options.header is false %}
            max(header.table_width) as width,
            {%- else %}
            {#- A column without a heading counts if the header has a cell for it, and a row has a value there. #}
            max(case when other.position >= header.position and other.width = header.width then other.used end)
                as width,
            {%- endif %}
            count(case when other.position < header.position then 1 end) as titles,
            min(case when {{ searches }} and ({{ dbt_ingest.is_rival_sql() }}) then other.line end) as rival
        from headers as header
        inner join {{ heads }} as other on header.file = other.file
        left join ({{ dbt_ingest.echoes_sql(heads) }}) as echoes
            on other.file = echoes.file and other.position = echoes.position
        group by header.file, header.delim, header.line, header.position, header.text
    )
    select
        file, delim, line, position, width, titles, rival,
        min(file) over (
            partition by delim, line, position, width, titles, rival
                {%- if options.header is not false %}, text{% endif %}
        ) as first_file
    from layouts
{%- endmacro %}


{# Whether the `other` line reads like the header too. #}
{% macro is_rival_sql() -%}
    other.has_number = 0 and case
        {#- Just above: a header that lacks some headings, rather than a title. #}
        when other.position = header.position - 1 and not header.follows_blank then case
            {#- Or the heading of a single column, whose values hold commas. #}
            when other.width = 1 then header.is_prose and header.over_number = 0
            when other.filled = 1 or other.is_prose then false
            else 2 * other.filled >= header.filled or header.over_number = 0
        end
        when other.position <= header.position then false
        {#- Below: the real header, under a block of details. #}
        when other.filled > header.filled then other.follows_blank or other.position = header.position + 1
        {#- Just below, as the last line without a number: the real header, under a title with a delimiter in it. #}
        when other.position = header.position + 1 and not other.follows_blank then
            other.filled = header.filled and other.over_numbers_only = 1 and other.text <> header.text
            and not {{ dbt_ingest.has_pattern_sql('other.text', '\\d') }}
        else other.filled = header.filled and other.follows_blank and other.over_number = 1 and echoes.file is null
    end
{%- endmacro %}


{# The lines after a blank one that have a value of an earlier line, as rows do and a header does not. #}
{% macro echoes_sql(heads) -%}
    select distinct later.file, later.position
    from {{ heads }} as later
    inner join {{ heads }} as earlier on later.file = earlier.file and earlier.position < later.position
    where later.follows_blank
        and later.has_number = 0
        and (earlier.text = later.text or earlier.follows_text)
        and {{ dbt_ingest.file_hooks().share_a_value_sql('earlier.text', 'later.text') }}
{%- endmacro %}


{% macro check_header(reader, layout, headings) %}
    {% set options = reader.options %}
    {% set place = layout.file ~ ', line ' ~ layout.line %}
    {% set numbers = [] %}
    {% for heading in headings if modules.re.search('^[-+($€£]*\\d[-+\\d.,:/ TZ%)€]*$', heading | trim) %}
        {% do numbers.append(heading) %}
    {% endfor %}
    {% set values = {'line': (headings | select | join(', '))[:200]} %}

    {% if layout.rival %}
        {% set lines = [layout.line, layout.rival | int] | sort %}
        {% set message -%}
            in {{ layout.file }}, either line {{ lines[0] }} or line {{ lines[1] }} may be the header. Set the option
            skip to the number of lines above it, which is {{ lines[0] - 1 }} or {{ lines[1] - 1 }}, and names if it
            lacks headings. If it has one column, set delim to a sign that it lacks. Or mend or exclude the file.
        {%- endset %}
        {% do dbt_ingest.fail(reader.spec.name, 'doubtful_header', message, values) %}
    {% elif numbers and options.skip is none and options.header is none %}
        {% set message -%}
            {{ place }} would be the header, but it looks like data. If it is the header, set the option header: true.
            Otherwise set skip to the number of lines above the header, or for files without one set header: false
            and names. Or mend or exclude the file.
        {%- endset %}
        {% do dbt_ingest.fail(reader.spec.name, 'doubtful_header', message, values) %}
    {% elif layout.titles %}
        {% set titles = dbt_ingest.counted(layout.titles, 'line') %}
        {% do log(reader.spec.name ~ ': ' ~ place ~ ' is the header, under a title of ' ~ titles ~ '.', info=true) %}
    {% endif %}
{% endmacro %}
