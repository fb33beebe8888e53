{#
    Readers count records, not lines. So the files with a bad record are read once more, line by line,
    to find where each record starts. `__ingest_position` counts the records that the reader returned,
    and `__ingest_line` numbers those that it set aside among all records, blank ones included.
#}
{% macro located_csv_lines_sql(reader, records) -%}
    {% set hooks = dbt_ingest.file_hooks() -%}
    {% set bad -%}
        (select * from {{ records }} as records where __ingest_error is not null)
    {%- endset -%}
    {% set survey -%}
        (select * from {{ reader.survey }} as survey where file in (select _ingest_file from {{ bad }} as bad))
    {%- endset -%}
    with starts as (
        {{ dbt_ingest.record_starts_sql(reader, records, hooks.lines_sql(reader, survey)) }}
    ),
    numbered as (
        select
            starts.file,
            starts.line,
            starts.record,
            case when aside.record is null then
                count(case when aside.record is null then 1 end) over (partition by starts.file order by starts.line)
            end as position
        from starts
        left join ({{ hooks.set_aside_sql(reader) }}) as aside
            on starts.file = aside.file and starts.record = aside.record
        where starts.is_data and {{ hooks.is_record_sql(reader, 'text', 'width') }}
    )
    select _ingest_file, numbered.line as _ingest_line, __ingest_text as _ingest_text, __ingest_error
    from {{ bad }} as bad
    left join numbered
        on bad._ingest_file = numbered.file
        and coalesce(bad.__ingest_position, -bad.__ingest_line) = coalesce(numbered.position, -numbered.record)
{%- endmacro %}


{# Those of the `lines` that start a record. A line continues one if the quotes before it leave a value open. #}
{% macro record_starts_sql(reader, records, lines) -%}
    {% set is_data -%}
        file_lines.line {% if reader.options.header is false %}>={% else %}>{% endif %} layouts.line
    {%- endset -%}
    {% set quotes -%}
        length(text) - length(replace(text, {{ dbt_ingest.literal(reader.options.quote) }}, ''))
    {%- endset -%}
    select *, row_number() over (partition by file order by line) as record
    from (
        select
            file_lines.*,
            layouts.width,
            {{ is_data }} as is_data,
            sum(case when {{ is_data }} and spanned.file is not null then {{ quotes }} end) over (
                partition by file_lines.file order by file_lines.line rows between unbounded preceding and 1 preceding
            ) as quotes_before
        from ({{ lines }}) as file_lines
        inner join {{ reader.layouts }} as layouts on file_lines.file = layouts.file
        left join (
            select distinct _ingest_file as file from {{ records }} as records where __ingest_spans
        ) as spanned on file_lines.file = spanned.file
    ) as counted
    where coalesce(quotes_before, 0) % 2 = 0
{%- endmacro %}
