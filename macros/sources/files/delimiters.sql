{#
    The records at the head of each file that hold a value, split at the delimiter that gives most of them one width.

    position, line, text    the record's number, its first line, and its marked text
    width, filled, used     the number of its cells, of those with a value, and of the last of these
    table_width, fullest    that one width, and the most cells that a record of that width fills
    has_number              1 if a cell holds a number or a date
    over_number             1 if the next record has one
    over_numbers_only       1 if each later record of the table's width has one
    is_prose                it reads like a sentence or a label
    follows_text            it is not the first record
    follows_blank           a blank line parts it from the record before
#}
{% macro head_records_sql(options, lines) -%}
    {% set in_order = 'over (partition by records.file order by position)' -%}
    {% set best_first -%}
        width > 1 and (records > 1 or from_top = 1) desc, lines desc, from_top desc, width desc,
        instr(concat(chr(9), ';,|'), delim)
    {%- endset -%}
    with records as (
        {{ dbt_ingest.split_records_sql(options, lines) }}
    ),
    votes as (
        select
            file, delim, width, count(*) as records, max(filled) as fullest, max(is_first) as from_top,
            {#- Every line of a quoted value counts, as those lines may pass for rows under another delimiter. #}
            sum(case when is_broken = 0 then last_line - line + 1 else 1 end) as lines
        from (
            select *, case when line = min(line) over (partition by file) then 1 else 0 end as is_first from records
        ) as placed
        group by file, delim, width
    ),
    chosen as (
        {{ dbt_ingest.first_rows_sql('file, delim, width, fullest', 'votes', ['file'], best_first) }}
    )
    select
        records.*,
        chosen.width as table_width,
        fullest,
        coalesce(lead(has_number) {{ in_order }}, 0) as over_number,
        min(case when records.width = chosen.width then has_number end) over (
            partition by records.file order by position rows between 1 following and unbounded following
        ) as over_numbers_only,
        lag(line) {{ in_order }} is not null as follows_text,
        coalesce(line > 1 + lag(last_line) {{ in_order }}, false) as follows_blank
    from records
    inner join chosen on records.file = chosen.file and records.delim = chosen.delim
{%- endmacro %}


{# Those records, once for each delimiter that the file may have. #}
{% macro split_records_sql(options, lines) -%}
    {% set quote = dbt_ingest.csv_quote(options) -%}
    {% set figure = '([-+($€£]*\\d[-+\\d.,:/ TZ%)€]*|n/?a|nan|null|[-?])' -%}
    {% set number = '(?i)(^|\\r)[ "]*' ~ figure ~ '[ "]*(\\r|\\z)' -%}
    {% set without_empty = 'replace(marked, ' ~ dbt_ingest.literal(quote * 2) ~ ", '')" -%}
    {% set bare = dbt_ingest.replace_pattern_sql(without_empty, dbt_ingest.csv_patterns(options).quoted, '\\1x') -%}
    {% set outline = dbt_ingest.replace_pattern_sql(bare, '[^\\r]*\\S[^\\r]*', 'x') -%}
    select
        file, delim, position,
        min(line) as line,
        max(line) as last_line,
        max(is_broken) as is_broken,
        {#- Headers that take several lines may differ in the later ones. #}
        concat(min_by(marked, line), case when count(*) > 1 then file else '' end) as text,
        {#- A value that goes on from the line before has been counted there. #}
        sum(width - continues) as width,
        sum(greatest(filled - continues, 0)) as filled,
        sum(width - continues) - max_by(width - used, line) as used,
        max(case when {{ dbt_ingest.has_pattern_sql('marked', number) }} then 1 else 0 end) as has_number,
        bool_or({{ dbt_ingest.has_pattern_sql('marked', '\\r |:\\r') }}) as is_prose
    from (
        select
            *,
            {{ dbt_ingest.csv_width_sql('outline') }} as width,
            {{ dbt_ingest.csv_used_sql('outline') }} as used,
            length(outline) - length(replace(outline, 'x', '')) as filled
        from (
            select *, {{ outline }} as outline
            from ({{ dbt_ingest.csv_lines_sql(options, dbt_ingest.head_lines_sql(options, lines)) }}) as lines
        ) as outlined
    ) as measured
    group by file, delim, position
    having sum(measured.filled) > 0 and min(measured.line) > {{ options.skip or 0 }}
{%- endmacro %}


{# The first lines of each file, with each delimiter that they hold. The first stands for all that they lack. #}
{% macro head_lines_sql(options, lines) -%}
    {% set delims = ['\t', ';', ',', '|'] -%}
    {% if options.delim -%}
        {% set delims = [options.delim] -%}
    {% endif -%}
    {% set heads -%}
        (select file, line, text from {{ lines }} as lines where line <= {{ options.head_lines }})
    {%- endset -%}
    (
        select heads.file, delim, line, text
        from {{ heads }} as heads
        inner join (
            select distinct file, delim
            from {{ heads }} as heads
            inner join (
                {%- for delim in delims %}
                {% if not loop.first %}union all {% endif %}select {{ dbt_ingest.literal(delim) }} as delim
                {%- endfor %}
            ) as delimiters on delim = {{ dbt_ingest.literal(delims[0]) }} or instr(text, delim) > 0
        ) as present on heads.file = present.file
    )
{%- endmacro %}
