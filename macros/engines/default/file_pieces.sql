{# The hooks of file_load that only an engine can give. #}

{# The folder and the version (`marker`) of each marker. `files_sql` has the `marker_folder`s that matter. #}
{% macro default__ingest_file_markers_sql(reader, files_sql) %}
    {% do dbt_ingest.missing_piece('ingest_file_markers_sql') %}
{% endmacro %}


{# Refuses planned files that cannot be read, and returns a relation of `file`, `encoding` and what the engine needs. #}
{% macro default__ingest_survey_files(reader) %}
    {% do dbt_ingest.missing_piece('ingest_survey_files') %}
{% endmacro %}


{# For each schema among the Parquet or Avro files: one `file`, and a select of `rows` that ends in __ingest_file. #}
{% macro default__ingest_parquet_shapes(reader) %}
    {% do dbt_ingest.missing_piece('ingest_parquet_shapes') %}
{% endmacro %}


{# The cells of the layout's header, as a list. #}
{% macro default__ingest_csv_headings(reader, layout) %}
    {% do dbt_ingest.missing_piece('ingest_csv_headings') %}
{% endmacro %}


{# The records below the header: text columns c0, c1..., file, position or line, error, and a bad one's text. #}
{% macro default__ingest_csv_records_sql(reader, layout) %}
    {% do dbt_ingest.missing_piece('ingest_csv_records_sql') %}
{% endmacro %}


{# Each JSON value: file, line (in a document, its position), text, and an error unless it is an object. #}
{% macro default__ingest_json_records_sql(reader, survey) %}
    {% do dbt_ingest.missing_piece('ingest_json_records_sql') %}
{% endmacro %}


{#
    Each key in order of appearance: a dot and its `name`, which dbt might else fetch as NULL, and a `file` with it.
    Where the records have a column `repeated` rather than an error for a key that comes twice, so do the keys.
#}
{% macro default__ingest_json_keys_sql(records) %}
    {% do dbt_ingest.missing_piece('ingest_json_keys_sql') %}
{% endmacro %}


{# One value that holds the `keys` of a JSON object from a single parse, or NULL; and the text of one key in it. #}
{% macro default__ingest_json_fields_sql(text, keys) %}
    {% do dbt_ingest.missing_piece('ingest_json_fields_sql') %}
{% endmacro %}

{% macro default__ingest_json_field_sql(fields, keys, key) %}
    {% do dbt_ingest.missing_piece('ingest_json_field_sql') %}
{% endmacro %}
