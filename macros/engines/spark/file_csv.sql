{% macro spark_csv_options(reader, layout) %}
    {% set options = {'sep': layout.delim, 'quote': reader.options.quote, 'escape': reader.options.quote} %}
    {% do return(dict(options, **reader.options.passed)) %}
{% endmacro %}


{% macro spark_csv_columns_sql(width) -%}
    {% for index in range(width) %}c{{ index }} string{% if not loop.last %}, {% endif %}{% endfor %}
{%- endmacro %}


{% macro spark__ingest_csv_headings(reader, layout) %}
    {% set sql -%}
        select to_json(array(cells.*)) as headings
        from (
            select from_csv(header, '{{ dbt_ingest.spark_csv_columns_sql(layout.width) }}', map(
                {%- for name, value in dbt_ingest.spark_csv_options(reader, layout).items() %}
                {{ dbt_ingest.literal(name) }}, {{ dbt_ingest.literal(value) }}{% if not loop.last %},{% endif %}
                {%- endfor %}
            )) as cells
            from {{ reader.layouts }}
            where file = {{ dbt_ingest.literal(layout.file) }}
        )
    {%- endset %}
    {% do return(fromjson(dbt_ingest.fetch_row(sql).headings)) %}
{% endmacro %}


{# The reader cannot skip lines, so the header and what is above it are read as records and then left out. #}
{% macro spark__ingest_csv_records_sql(reader, layout) -%}
    {% set view = dbt_ingest.spark_csv_view(reader, layout) -%}
    {% set quote = dbt_ingest.literal(reader.options.quote) -%}
    {% set last = 'c' ~ (layout.width - 1) -%}
    select
        {% for index in range(layout.width - 1) %}c{{ index }}, {% endfor %}
        {#- If the first line ends in LF, a later CRLF leaves its CR here. A lone quote shows that it may be data. #}
        if(lone_quotes = 0 and endswith({{ last }}, '\r'), nullif(trim(trailing '\r' from {{ last }}), ''), {{ last }})
            as {{ last }},
        file,
        cast(null as bigint) as line,
        number - above as position,
        trim(both '\r\n' from text) as text,
        {{ dbt_ingest.spark_csv_error_sql(reader.options, layout) }} as error
    from (
        select *, row_number() over (partition by file order by id) as number
        from (select *, {{ dbt_ingest.spark_file_sql() }} as file, monotonically_increasing_id() as id from {{ view }})
        where not (c0 <=> '\r' and ({{ layout.width }} = 1 or text is not null))
    )
    inner join (
        select
            file,
            count_if(text = {{ quote }} and text <> '') as lone_quotes,
            count_if(line <= {{ layout.skip }} and {{ dbt_ingest.file_hooks().is_record_sql(reader, 'text', 0) }})
                as above,
            sum(length(text) - length(replace(text, {{ quote }}, ''))) as quotes
        from {{ reader.survey }}
        group by file
    ) using (file)
    where number > above
{%- endmacro %}


{# The layout's records. Only one that the reader finds fault with has its `text`. #}
{% macro spark_csv_view(reader, layout) %}
    {% set files = dbt_ingest.spark_file_names('(' ~ layout.files ~ ')') %}
    {% set options = dict(
        dbt_ingest.spark_csv_options(reader, layout),
        multiLine=true,
        encoding=layout.encoding,
        columnNameOfCorruptRecord='text'
    ) %}
    {% set columns -%}
        {{ dbt_ingest.spark_csv_columns_sql(layout.width) }}, text string
    {%- endset %}
    {% do return(dbt_ingest.spark_files_view(reader, 'csv', files, options, columns)) %}
{% endmacro %}


{% macro spark_csv_error_sql(options, layout) %}
    {% set delim = dbt_ingest.pattern_literal(layout.delim) %}
    {% set unquoted = 'text' %}
    {% if options.quote %}
        {% set quote = dbt_ingest.pattern_literal(options.quote) %}
        {% set unquoted = dbt_ingest.replace_pattern_sql('text', quote ~ '[^' ~ quote ~ ']*' ~ quote, 'x') %}
    {% endif %}
    {% set trimmed = dbt_ingest.replace_pattern_sql(unquoted, '(' ~ delim ~ '|\\s)+$', '') %}
    {% set sql -%}
        case
            {#- The reader takes the rest of the file for the value. #}
            when quotes % 2 = 1
                and contains(concat_ws(''{% for index in range(layout.width) %}, c{{ index }}{% endfor %}), chr(10))
                then 'a quote is not closed'
            when size(split({{ unquoted }}, {{ dbt_ingest.literal(delim) }})) between 1 and {{ layout.width - 1 }}
                then 'it has fewer than {{ layout.width }} values'
            when size(split({{ trimmed }}, {{ dbt_ingest.literal(delim) }})) > {{ layout.width }}
                then 'it has more than {{ layout.width }} values'
        end
    {%- endset %}
    {% do return(sql) %}
{% endmacro %}
