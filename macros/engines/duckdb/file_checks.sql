{#
    Each file that `function` cannot open, and the `error`. Jinja cannot catch an error, and many name no file, but
    json_serialize_plan returns that of binding a query. The CSV reader's sniffer decodes a whole file by then.
#}
{% macro duckdb_unopened_sql(reader, files_sql, function, options) -%}
    {%- if function == 'read_csv' %}
        {%- set lines = dbt_ingest.duckdb_line_options(reader) %}
        {%- set options = dict(dict(lines, auto_detect=true, sample_size=-1, ignore_errors=true), **options) %}
    {%- endif -%}
    select file, json_serialize_plan(concat(
        'select __ingest_opened from {{ function }}(''',
        replace({{ dbt_ingest.duckdb_path_sql() }}, '''', ''''''),
        '''', {{ dbt_ingest.literal(dbt_ingest.duckdb_options_sql(options)) }}, ')'
    )) ->> 'error_message' as error
    from ({{ files_sql }})
    {#- Faults of single lines are left to the read itself. #}
    where not regexp_matches(error, '__ingest_opened|^CSV Error|^Error when sniffing')
{%- endmacro %}


{% macro duckdb_refuse_unopened(reader, files_sql, function, options) %}
    {% set extension = {'read_xlsx': 'excel', 'read_avro': 'avro'}.get(function, 'encodings') %}
    {% call dbt_ingest.report_file(reader, 'cannot be read: <detail>.', 'Mend the cause') %}
        select file, case
            when regexp_matches(error, '(?i)install.*\b{{ extension }}|extension\W+{{ extension }}\b')
                then 'DuckDB lacks an extension. Add `extensions: [{{ extension }}]` to the target in profiles.yml.'
                    || ' If the driver of dbt 2 cannot load it, run this model with dbt 1'
            else split_part(error, chr(10), 1)
        end as detail
        from ({{ dbt_ingest.duckdb_unopened_sql(reader, files_sql, function, options) }})
    {% endcall %}
{% endmacro %}


{# Refuses the surveyed files that the readers would get wrong, or fail on without saying why. #}
{% macro duckdb_refuse_files(reader, survey) %}
    {% set options = reader.options %}
    {% set by_line -%}
        {% if options.format == 'json' %}not {{ dbt_ingest.duckdb_json_whole_sql(options) }}{% else %}true{% endif %}
    {%- endset %}
    {% set sql -%}
        select file, encoding, first_text, long_line as line, case
            when starts_with(first_text, chr(65534)) then 'big-endian'
            {#- A last line that fills the reader's whole buffer is dropped without a word. #}
            when {{ by_line }} and (long_line is not null or compression is null and size > most_bytes) then 'long'
            when {{ options.format == 'csv' }} and first_reject = 1 then 'encoding'
        end as problem
        from {{ survey }}
    {%- endset %}
    {% do dbt_ingest.judge_survey(reader, sql) %}
    {# Before 2.0, DuckDB reads a cut gzip file as far as it goes. A whole one ends in the length of its text. #}
    {% set files -%}
        {{ survey }} where compression = 'gzip' and size between 1 and 500000000 and {{ by_line }}
    {%- endset %}
    {% if dbt_ingest.count_rows(files) %}
        {% set problem = 'is cut short, or ends in a line far beyond max_line_size.' %}
        {% call dbt_ingest.report_file(reader, problem, 'Mend it') %}
            select file, hex(content[-4:]) as tail
            from ({{ dbt_ingest.duckdb_contents_sql(files) }}) inner join {{ survey }} using (file)
            where cast('0x' || tail[7:8] || tail[5:6] || tail[3:4] || tail[1:2] as bigint) > most_bytes
        {% endcall %}
    {% endif %}
{% endmacro %}


{# Damage inside a Parquet or Avro file shows only when its rows are read. #}
{% macro duckdb__ingest_try_each_file(reader) %}
    {% set options = reader.options %}
    {% if options.format not in ('parquet', 'avro') %}
        {% do return(none) %}
    {% endif %}
    {# This refuses, by name, the files that cannot even be opened. #}
    {% do dbt_ingest.duckdb__ingest_parquet_shapes(reader) %}
    {% for row in dbt_ingest.fetch_rows('from ' ~ reader.files.to_read ~ ' order by file') %}
        {% do log(reader.spec.name ~ ': the last load failed, so checking ' ~ row.file, info=true) %}
        {% set file = 'select ' ~ dbt_ingest.literal(row.file) ~ ' as file' %}
        {% set sql -%}
            select max(hash(file_rows))::varchar
            from ({{ dbt_ingest.duckdb_rows_sql('read_' ~ options.format, file, options.passed) }}) as file_rows
        {%- endset %}
        {% do dbt_ingest.fetch_row(sql) %}
    {% endfor %}
{% endmacro %}
