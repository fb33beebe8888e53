{# The reader's options and its columns. #}
{% macro spark_csv_reader(reader, layout) %}
    {% do return((dict({'sep': layout.delim, 'quote': reader.spec.quote, 'escape': reader.spec.quote}, **reader.spec.passed),
        'c' ~ range(layout.width) | join(' string, c') ~ ' string')) %}
{% endmacro %}


{% macro spark__ingest_csv_headings(reader, layout) %}
    {% set options, columns = dbt_ingest.spark_csv_reader(reader, layout) %}
    {% set sql -%}
        select to_json(array(cells.*)) as headings
        from (select from_csv(header, '{{ columns }}', map({% for item in options.items() | sum(start=()) -%}
            {{ ', ' if not loop.first }}{{ dbt_ingest.literal(item) }}{% endfor %})) as cells
        from {{ reader.layouts }} where file = {{ dbt_ingest.literal(layout.file) }})
    {%- endset %}
    {% do return(fromjson(dbt_ingest.fetch_row(sql).headings)) %}
{% endmacro %}


{# The reader cannot skip lines, so the header and what is above it are read as records and then left out. #}
{% macro spark__ingest_csv_records_sql(reader, layout) %}
    {%- set options, columns = dbt_ingest.spark_csv_reader(reader, layout) %}
    {%- set view = dbt_ingest.spark_files_view(reader, 'csv', dbt_ingest.spark_file_names(layout.files), dict(options,
        multiLine=true, encoding=layout.encoding, columnNameOfCorruptRecord='text'), columns ~ ', text string') %}
    {%- set quote, delim = modules.re.escape(reader.spec.quote), modules.re.escape(layout.delim) %}
    {%- set bare = dbt_ingest.replace_pattern_sql('text', '%s[^%s]*%s' % (quote, quote, quote), 'x') if quote
        else 'text' %}
    {%- set cells, last = 'c' ~ range(layout.width) | join(', c'), 'c' ~ (layout.width - 1) -%}
    select
        {% for index in range(layout.width - 1) %}c{{ index }}, {% endfor %}
        {#- If the first line ends in LF, a later CRLF leaves its CR here. A lone quote shows that it may be data. #}
        if(lone_quotes = 0 and endswith({{ last }}, '\r'), nullif(trim(trailing '\r' from {{ last }}), ''), {{ last }})
            as {{ last }},
        file, cast(null as bigint) as line, number - above as position, trim(both '\r\n' from text) as text,
        case
            {#- The reader takes the rest of the file for the value. #}
            when quotes % 2 = 1 and contains(concat_ws('', {{ cells }}), chr(10)) then 'a quote is not closed'
            when size(split({{ bare }}, {{ dbt_ingest.literal(delim) }})) between 1 and {{ layout.width - 1 }}
                then 'it has fewer than {{ layout.width }} values'
            when size(split({{ dbt_ingest.replace_pattern_sql(bare, '(' ~ delim ~ '|\\s)+$', '') }},
                {{ dbt_ingest.literal(delim) }}))
                > {{ layout.width }} then 'it has more than {{ layout.width }} values'
        end as error
    from (
        select *, row_number() over (partition by file order by id) as number
        from (select *, {{ dbt_ingest.spark_file_sql() }} as file, monotonically_increasing_id() as id from {{ view }})
        where not (c0 <=> '\r' and ({{ layout.width }} = 1 or text is not null))
    )
    inner join (
        select
            file, count_if(text = {{ dbt_ingest.literal(reader.spec.quote) }} and text <> '') as lone_quotes,
            count_if(line <= {{ layout.skip }} and {{ dbt_ingest.file_reader().is_record_sql(reader, 'text', 0) }})
                as above,
            sum(length(text) - length(replace(text, {{ dbt_ingest.literal(reader.spec.quote) }}, ''))) as quotes
        from {{ reader.survey }}
        group by file
    ) using (file)
    where number > above
{%- endmacro %}
