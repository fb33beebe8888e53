{# The survey is the lines themselves. The text reader hands over their bytes unchecked. #}
{% macro spark__ingest_survey_files(reader) %}
    {% set options = reader.options %}
    {% set given = none %}
    {% if options.encoding %}
        {% set given = dbt_ingest.spark_encoding(reader) %}
    {% endif %}
    {% set view = dbt_ingest.spark_files_view(reader, 'text', dbt_ingest.spark_file_names(reader.files.to_read)) %}
    {% set decoded -%}
        decode(cast(value as binary), {{ dbt_ingest.literal(given or 'ISO-8859-1') }})
    {%- endset %}
    {% set sql -%}
        select
            file, encoding, line, octet_length(value) as bytes,
            case when encoding = 'UTF-8' then make_valid_utf8(value) else {{ decoded }} end as text,
            case when if(encoding = 'UTF-8', not is_valid_utf8(value), contains({{ decoded }}, '\uFFFD'))
                then {{ dbt_ingest.undecodable_sql(reader.options) }} end as error
        from (
            select
                file, value,
                cast(row_number() over (partition by file order by start, position) as bigint) as line,
                {%- if given %} {{ dbt_ingest.literal(given) }}{% else %}
                {#- Latin-1 has no bytes from 80 to 9F, and a file with valid UTF-8 as well has some bad lines. #}
                case min(case when not is_valid_utf8(value)
                    and not {{ dbt_ingest.has_pattern_sql(decoded, '[\\x80-\\x9f]') }} then 1
                    when not is_valid_utf8(value) or octet_length(value) > length(value) then 0 end)
                        over (partition by file)
                    when 1 then 'ISO-8859-1' else 'UTF-8' end
                {%- endif %} as encoding
            from (
                select
                    {{ dbt_ingest.spark_file_sql() }} as file, input_file_block_start() as start,
                    monotonically_increasing_id() as position, value
                from {{ view }}
            )
        )
    {%- endset %}
    {% set survey = dbt_ingest.stage_file_sql(reader, sql) %}
    {% set sql -%}
        select
            file, max(encoding) as encoding, min_by(text, if(trim(text) = '', null, line)) as first_text,
            min(if(problem is null, null, line)) as line, min_by(problem, if(problem is null, null, line)) as problem
        from (
            select *, case
                when bytes > {{ options.max_line_size }} and not ({{ options.format == 'json' }} and line = 1
                    and (ltrim(text) like '[%' or {{ 'true' if options.records else 'false' }})) then 'long'
                when {{ options.format == 'csv' }} and error is not null then 'encoding'
            end as problem
            from {{ survey }}
        )
        group by file
    {%- endset %}
    {% do dbt_ingest.judge_survey(reader, sql) %}
    {% do return(survey) %}
{% endmacro %}


{# By default Spark knows few of Java's encodings, and fails on a stray byte without naming its file. #}
{% macro spark_encoding(reader) %}
    {% set bare = modules.re.sub('[-_]', '', reader.options.encoding | lower) %}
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
