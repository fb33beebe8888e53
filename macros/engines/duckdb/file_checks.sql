{#
    Each file that `reader` cannot open, and the `error`. Jinja cannot catch an error, and many name no file, but
    json_serialize_plan returns that of binding a query. The CSV reader's sniffer decodes a whole file by then.
#}
{% macro duckdb_unopened_sql(reader, files_sql, reader, options) -%}
    {%- set whole = dict(dbt_ingest.duckdb_line_options(reader), auto_detect=true, sample_size=-1, ignore_errors=true) %}
    {%- set rest = dbt_ingest.duckdb_options_sql(dict(whole, **options) if reader == 'read_csv' else options) -%}
    select file, json_serialize_plan(concat('select __ingest_opened from {{ reader }}(''',
        replace({{ dbt_ingest.duckdb_path_sql() }}, '''', ''''''), '''', {{ dbt_ingest.literal(rest) }}, ')'
    )) ->> 'error_message' as error
    from ({{ files_sql }})
    {#- Faults of single lines are left to the read itself. #}
    where not regexp_matches(error, '__ingest_opened|^CSV Error|^Error when sniffing')
{%- endmacro %}


{% macro duckdb_refuse_unopened(reader, files_sql, reader, options) %}
    {% set extension = {'read_xlsx': 'excel', 'read_avro': 'avro'}.get(reader, 'encodings') %}
    {% call dbt_ingest.report_file(reader, 'cannot be read: {cause}.', 'Mend the cause') %}
        select file, if(regexp_matches(error, '(?i)install.*\b{{ extension }}'),
            'DuckDB lacks an extension. Add `extensions: [{{ extension }}]` to the target in profiles.yml',
            split_part(error, chr(10), 1)) as cause
        from ({{ dbt_ingest.duckdb_unopened_sql(reader, files_sql, reader, options) }})
    {% endcall %}
{% endmacro %}


{# Refuses the surveyed files that the readers would get wrong, or fail on without saying why. #}
{% macro duckdb_refuse_files(reader, survey) %}
    {% set spec = reader.spec %}
    {% set by_line = 'not ' ~ dbt_ingest.duckdb_json_whole_sql(spec) if spec.format == 'json' else 'true' %}
    {% set sql -%}
        select file, encoding, first_text, long_line as line, case
            when starts_with(first_text, chr(65534)) then 'big-endian'
            {#- A last line that fills the reader's whole buffer is dropped without a word. #}
            when {{ by_line }} and (long_line is not null or compression is null and size > most_bytes) then 'long'
            when {{ spec.format == 'csv' }} and first_reject = 1 then 'encoding'
        end as problem
        from {{ survey }}
    {%- endset %}
    {% do dbt_ingest.judge_survey(reader, sql) %}
    {# Before 2.0, DuckDB reads a cut gzip file as far as it goes. A whole one ends in the length of its text. #}
    {% set files = survey ~ " where compression = 'gzip' and size between 1 and 500000000 and " ~ by_line %}
    {% if dbt_ingest.count_rows(files) %}
        {% call dbt_ingest.report_file(reader, 'is cut short, or ends in a line far beyond max_line_size.', 'Mend it') %}
            select file, hex(content[-4:]) as tail
            from ({{ dbt_ingest.duckdb_contents_sql(files) }}) inner join {{ survey }} using (file)
            where cast('0x' || tail[7:8] || tail[5:6] || tail[3:4] || tail[1:2] as bigint) > most_bytes
        {% endcall %}
    {% endif %}
{% endmacro %}


{# Damage inside a Parquet or Avro file shows only when its rows are read. #}
{% macro duckdb__ingest_try_each_file(reader) %}
    {% for row in (dbt_ingest.fetch_rows('from ' ~ reader.files.to_read ~ ' order by file')
        if reader.spec.format in ('parquet', 'avro') and dbt_ingest.duckdb__ingest_parquet_shapes(reader) else []) %}
        {% do log(reader.name ~ ': the last load failed, so checking ' ~ row.file, info=true) %}
        {% do dbt_ingest.fetch_row('select max(hash(file_rows)) from (%s) as file_rows' % dbt_ingest.duckdb_rows_sql(
            'read_' ~ reader.spec.format, 'select %s as file' % dbt_ingest.literal(row.file), reader.spec.passed)) %}
    {% endfor %}
{% endmacro %}
