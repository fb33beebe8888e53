{# What file_load needs of an engine. Which files are read, and what their text means, is decided elsewhere. #}
{% macro file_hooks() %}
    {% do return({
        'all_sql': adapter.dispatch('ingest_all_files_sql', 'dbt_ingest'),
        'listing_sql': adapter.dispatch('ingest_listed_files_sql', 'dbt_ingest'),
        'markers_sql': adapter.dispatch('ingest_file_markers_sql', 'dbt_ingest'),
        'decode': adapter.dispatch('ingest_decode_files', 'dbt_ingest'),
        'exact_lines': adapter.dispatch('ingest_exact_lines', 'dbt_ingest'),
        'shapes': adapter.dispatch('ingest_parquet_shapes', 'dbt_ingest'),
        'sheet_cells': adapter.dispatch('ingest_sheet_cells', 'dbt_ingest'),
        'csv_table': adapter.dispatch('ingest_csv_table', 'dbt_ingest'),
        'csv_gap_pattern': adapter.dispatch('ingest_csv_gap_pattern', 'dbt_ingest'),
        'share_a_value_sql': adapter.dispatch('ingest_share_a_value_sql', 'dbt_ingest'),
        'joined_lines_sql': adapter.dispatch('ingest_joined_lines_sql', 'dbt_ingest'),
        'json_documents_sql': adapter.dispatch('ingest_json_documents_sql', 'dbt_ingest'),
        'json_array_sql': adapter.dispatch('ingest_json_array_sql', 'dbt_ingest'),
        'json_exploded_sql': adapter.dispatch('ingest_json_exploded_sql', 'dbt_ingest'),
        'json_is_valid_sql': adapter.dispatch('ingest_json_is_valid_sql', 'dbt_ingest'),
        'json_repeats_key_sql': adapter.dispatch('ingest_json_repeats_key_sql', 'dbt_ingest'),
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


{# The lines of these `files` that have no fault, letter for letter. Their numbers need only be in order. #}
{% macro default__ingest_exact_lines(reader, decoded, files) -%}
    (select * from {{ decoded.lines }} as lines where fault is null)
{%- endmacro %}


{# What the CSV reader allows between a delimiter and an opening quote. #}
{% macro default__ingest_csv_gap_pattern() %}
    {% do return('') %}
{% endmacro %}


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
