{# The text reader hands over the bytes of each line unchecked. #}
{% macro spark__ingest_decode_files(reader) %}
    {% set encoding = dbt_ingest.spark_encoding(reader) %}
    {% set view = dbt_ingest.spark_files_view(reader, 'text', dbt_ingest.spark_file_names(reader.files.to_read)) %}
    {% if encoding == 'UTF-8' %}
        {% set text = 'make_valid_utf8(value)' %}
        {% set is_undecoded = 'not is_valid_utf8(value)' %}
    {% else %}
        {% set text = 'decode(cast(value as binary), ' ~ dbt_ingest.literal(encoding) ~ ')' %}
        {% set is_undecoded = 'contains(' ~ text ~ ", '\uFFFD')" %}
    {% endif %}
    {% set sql -%}
        select
            file,
            line,
            {{ text }} as text,
            case
                when {{ is_undecoded }} then 'encoding'
                when octet_length(value) > {{ reader.options.max_line_size }} then 'long'
            end as fault
        from (
            select file, value, cast(row_number() over (partition by file order by start, id) as bigint) as line
            from (
                select
                    {{ dbt_ingest.spark_file_sql() }} as file,
                    input_file_block_start() as start,
                    monotonically_increasing_id() as id,
                    value
                from {{ view }}
            )
        )
        where value <> ''
    {%- endset %}
    {% do return(dbt_ingest.new_decoded(dbt_ingest.stage_file_sql(reader, sql), reader.files.to_read)) %}
{% endmacro %}


{% macro spark__ingest_csv_table(reader, decoded, layout) %}
    {% set options = {
        'sep': layout.delim,
        'quote': reader.options.quote,
        'escape': reader.options.quote,
        'encoding': dbt_ingest.spark_encoding(reader)
    } %}
    {% do options.update(reader.options.passed) %}
    {% do options.update(multiLine=true) %}
    {% set columns -%}
        {% for index in range(layout.width) %}c{{ index }} string, {% endfor %}malformed string
    {%- endset %}
    {% do options.update(columnNameOfCorruptRecord='malformed') %}
    {% set names = dbt_ingest.spark_file_names(layout.files) %}
    {% set view = dbt_ingest.spark_files_view(reader, 'csv', names, options, columns) %}

    {% set last = 'c' ~ (layout.width - 1) %}
    {% set sql -%}
        (
            select
                {% for index in range(layout.width - 1) %}c{{ index }}, {% endfor %}
                {#- If the first line ends in LF, a later CRLF leaves its CR here.
                    A lone quote shows that it may be data. #}
                if(
                    lone_quotes is null and endswith({{ last }}, '\r'),
                    nullif(trim(trailing '\r' from {{ last }}), ''),
                    {{ last }}
                ) as {{ last }},
                file,
                row_number() over (partition by file order by id) as position
            from (
                select *, {{ dbt_ingest.spark_file_sql() }} as file, monotonically_increasing_id() as id
                from {{ view }}
            )
            left join (
                select file, count(*) as lone_quotes from {{ decoded.lines }}
                where text = {{ dbt_ingest.literal(reader.options.quote) }}
                group by file
            ) using (file)
            where not (c0 <=> '\r' and ({{ layout.width }} = 1 or malformed is not null))
        )
    {%- endset %}
    {% do return(sql) %}
{% endmacro %}


{# By default Spark knows few of Java's encodings, and fails on a stray byte without naming its file. #}
{% macro spark_encoding(reader) %}
    {% set bare = modules.re.sub('[-_]', '', (reader.options.encoding or 'utf-8') | lower) %}
    {% set known = {'utf8': 'UTF-8', 'utf8sig': 'UTF-8', 'latin1': 'ISO-8859-1', 'iso88591': 'ISO-8859-1'}.get(bare) %}
    {% set needed = ['spark.sql.legacy.javaCharsets', 'spark.sql.legacy.codingErrorAction'] %}
    {% for setting in needed if not known and dbt_ingest.fetch_row('set ' ~ setting).value | lower != 'true' %}
        {% set message -%}
            the encoding {{ reader.options.encoding }} needs {{ needed | join(' and ') }}.
            Set both to "true" under server_side_parameters in profiles.yml.
        {%- endset %}
        {% do dbt_ingest.fail(reader.spec.name, 'engine_setting', message) %}
    {% endfor %}
    {% do return(known or reader.options.encoding) %}
{% endmacro %}
