{# Left to choose its range, the reader takes a title for the header and stops at an empty row. #}
{% macro duckdb_sheet_sql(reader, file, first, last, width, typed=false) -%}
    {%- set letters, index = [''] + 'ABCDEFGHIJKLMNOPQRSTUVWXYZ' | list, [width, 702] | min - 1 -%}
    read_xlsx({{ dbt_ingest.duckdb_path_sql(dbt_ingest.literal(file)) }}, header=false, all_varchar={{ not typed }},
        empty_as_varchar=true, range='A{{ first }}:{{ letters[index // 26] }}{{ letters[index % 26 + 1] }}{{ last }}'
        {{- dbt_ingest.duckdb_options_sql({'sheet': reader.options.sheet}) }})
{%- endmacro %}


{# Each sheet's first rows as lines with tabs, so that its header is found as in a CSV file. #}
{% macro duckdb_survey_sheets(reader) %}
    {# The reader never returns from a workbook that lacks the record with which a zip archive ends. #}
    {% call dbt_ingest.report_file(reader, 'is cut short.', 'Wait until it is complete') %}
        select file from ({{ dbt_ingest.duckdb_contents_sql(reader.files.to_read) }})
        where content[:2] = 'PK'::blob and not regexp_matches(hex(content[-66000:]), '504B0506.{36}')
    {% endcall %}
    {% do dbt_ingest.duckdb_refuse_unopened(reader, 'from ' ~ reader.files.to_read, 'read_xlsx',
        {'sheet': reader.options.sheet, 'range': 'A1:A1', 'header': false}) %}
    {% set sql -%}
        select file, '' as encoding, list(text || repeat(chr(9), widest - width) order by line) as head
        from (
            select file, line, rtrim(array_to_string([regexp_replace(coalesce(cell, ''), '\s', ' ', 'g')
                for cell in cells], chr(9)), chr(9)) as text,
                len(string_split(text, chr(9))) as width, max(width) over (partition by file) as widest
            from ({% for row in dbt_ingest.fetch_rows('from ' ~ reader.files.to_read) %}
                {{ 'union all' if not loop.first }}
                select {{ dbt_ingest.literal(row.file) }}, ordinality, [*columns(* exclude ordinality)]
                from {{ dbt_ingest.duckdb_sheet_sql(reader, row.file, 1, reader.options.head_lines, 702) }}
                    with ordinality
            {% endfor %}) as sheets (file, line, cells)
        )
        group by file
        having max(text) <> ''
    {%- endset %}
    {% set survey = dbt_ingest.stage_file_sql(reader, sql) %}
    {% set problem = 'gives no rows, as its sheet starts blank. See the options sheet and skip.' %}
    {% call dbt_ingest.report_file(reader, problem) %}
        from {{ reader.files.to_read }} anti join {{ survey }} using (file)
    {% endcall %}
    {% do return(survey) %}
{% endmacro %}


{# A sheet holds a date as a count of days, and 1234.56 as 1234.5599999999999. Its fullest row shows the dates. #}
{% macro duckdb_sheet_records_sql(reader, layout) %}
    {% set fullest -%}
        select file, arg_max(line, (line > {{ layout.skip }}, len(regexp_extract_all(text, '[^\t]+')), -line)) as line
        from ({{ dbt_ingest.duckdb__ingest_file_heads_sql(reader, reader.survey) }})
        where file in ({{ layout.files }})
        group by file
    {%- endset %}
    {% set sql %}{% for row in dbt_ingest.fetch_rows(fullest) %}{{ 'union all' if not loop.first }}
        select
            {%- for column in dbt_ingest.query_columns('from '
                ~ dbt_ingest.duckdb_sheet_sql(reader, row.file, row.line, row.line, layout.width, true)) %}
            {%- set declared = dbt_ingest.find_column(reader.file_types, layout.names[loop.index0]) or column %}
            coalesce({% if column.type == 'TIME' or dbt_ingest.is_time(column) or dbt_ingest.is_time(declared) -%}
                regexp_replace(try(timestamp '1899-12-30' + to_milliseconds(round(cells[{{ loop.index }}]::double
                    * 864e5)))::varchar, '{{ '^1899-12-30 ' if column.type == 'TIME' else ' 00:00:00$' }}', ''),
            {%- endif %} cells[{{ loop.index }}]) as c{{ loop.index0 }},
            {%- endfor %}
            {{ dbt_ingest.literal(row.file) }} as file, ordinality + {{ layout.skip }} as line, line as position,
            if(list_count(cells[{{ layout.width + 1 }}:]) > 0, 'it has more than {{ layout.width }} values', null)
                as error, if(error is null, null, array_to_string(cells, chr(9))) as text
        from (
            select ordinality, [if(regexp_full_match(cell, '-?\d+\.\d*(00000|99999)\d{1,3}(E-?\d+)?')
                and length(cell) between 17 and 24, printf('%.15g', cell::double), cell)
                for cell in [*columns(* exclude ordinality)]] as cells
            from {{ dbt_ingest.duckdb_sheet_sql(reader, row.file, layout.skip + 1, 1048576, layout.width + 10) }}
                with ordinality
            where concat(*columns(* exclude ordinality)) <> ''
        )
    {% endfor %}{% endset %}
    {% do return('from ' ~ dbt_ingest.stage_file_sql(reader, sql)) %}
{% endmacro %}
