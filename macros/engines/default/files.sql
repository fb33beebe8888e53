{# What file_load needs of an engine. Which files are read, and what their text means, is decided elsewhere. #}
{% macro file_hooks() %}
    {% do return({
        'all_sql': adapter.dispatch('ingest_all_files_sql', 'dbt_ingest'),
        'listing_sql': adapter.dispatch('ingest_listed_files_sql', 'dbt_ingest'),
        'markers_sql': adapter.dispatch('ingest_file_markers_sql', 'dbt_ingest'),
        'survey': adapter.dispatch('ingest_survey_files', 'dbt_ingest'),
        'heads_sql': adapter.dispatch('ingest_file_heads_sql', 'dbt_ingest'),
        'lines_sql': adapter.dispatch('ingest_file_lines_sql', 'dbt_ingest'),
        'shapes': adapter.dispatch('ingest_parquet_shapes', 'dbt_ingest'),
        'csv_headings': adapter.dispatch('ingest_csv_headings', 'dbt_ingest'),
        'csv_records_sql': adapter.dispatch('ingest_csv_records_sql', 'dbt_ingest'),
        'set_aside_sql': adapter.dispatch('ingest_set_aside_records_sql', 'dbt_ingest'),
        'is_record_sql': adapter.dispatch('ingest_is_record_sql', 'dbt_ingest'),
        'json_records_sql': adapter.dispatch('ingest_json_records_sql', 'dbt_ingest'),
        'json_keys_sql': adapter.dispatch('ingest_json_keys_sql', 'dbt_ingest'),
        'json_fields_sql': adapter.dispatch('ingest_json_fields_sql', 'dbt_ingest'),
        'json_field_sql': adapter.dispatch('ingest_json_field_sql', 'dbt_ingest'),
        'type': adapter.dispatch('ingest_file_type', 'dbt_ingest'),
        'formatted_time_sql': adapter.dispatch('ingest_formatted_time_sql', 'dbt_ingest'),
        'worded_time_sql': adapter.dispatch('ingest_worded_time_sql', 'dbt_ingest'),
        'utc_time_sql': adapter.dispatch('ingest_utc_time_sql', 'dbt_ingest'),
        'instant_sql': adapter.dispatch('ingest_instant_sql', 'dbt_ingest'),
        'url_decoded_sql': adapter.dispatch('ingest_url_decoded_sql', 'dbt_ingest')
    }) %}
{% endmacro %}


{# A select of every file's rows that reads no state, for compiled SQL. #}
{% macro default__ingest_all_files_sql(options) -%}
    select {{ dbt_ingest.literal(options.glob) }} as _ingest_file where false
{%- endmacro %}


{# The files that match the glob: file, its path `below_root`, size, and a `version` that changes when it does. #}
{% macro default__ingest_listed_files_sql(reader) %}
    {% set message -%}
        file_load needs an engine that lists and reads files, and {{ adapter.type() }} does not. Put their rows in a
        landing table, as COPY does, or in an external table, and read that with incremental_load and replace_by.
        docs/file_load.md in the package shows how.
    {%- endset %}
    {% do dbt_ingest.fail(reader.spec.name, 'unsupported_engine', message) %}
{% endmacro %}


{# The first lines of each file. This default and the next suit a survey that is the lines themselves. #}
{% macro default__ingest_file_heads_sql(reader, survey) -%}
    select file, encoding, line, text from {{ survey }} where line <= {{ reader.options.head_lines }}
{%- endmacro %}


{# Every line, blank ones too. #}
{% macro default__ingest_file_lines_sql(reader, survey) -%}
    select file, line, text, error from {{ survey }}
{%- endmacro %}


{# What the CSV reader has given a line rather than a position. #}
{% macro default__ingest_set_aside_records_sql(reader) -%}
    {{ reader.set_aside | join(' union all ') or "select '' as file, 0 as record where false" }}
{%- endmacro %}


{# Whether the CSV reader counts a line with this text as a record. #}
{% macro default__ingest_is_record_sql(reader, text, width) -%}
    {%- set comment = reader.options.passed.get('comment') -%}
    {{ text }} <> ''{% if comment %} and substr({{ text }}, 1, 1) <> {{ dbt_ingest.literal(comment) }}{% endif %}
{%- endmacro %}


{# Reads each planned file whose damage the engine would report without its name, and logs the name first. #}
{% macro try_each_file(reader) %}
    {% do adapter.dispatch('ingest_try_each_file', 'dbt_ingest')(reader) %}
{% endmacro %}

{% macro default__ingest_try_each_file(reader) %}{% endmacro %}


{% macro stage_file_sql(reader, sql) %}
    {% set name = 'read_' ~ reader.spec.scratch | length %}
    {% do return(adapter.dispatch('ingest_stage_file_sql', 'dbt_ingest')(reader, name, sql)) %}
{% endmacro %}

{% macro default__ingest_stage_file_sql(reader, name, sql) %}
    {% do return(dbt_ingest.create_scratch(reader.spec, name, sql)) %}
{% endmacro %}
