{# The hooks of file_load that only an engine can give. #}

{# The folder and the version (`marker`) of each marker. `files_sql` has the `marker_folder`s that matter. #}
{% macro default__ingest_file_markers_sql(reader, files_sql) %}
    {% do dbt_ingest.missing_piece('ingest_file_markers_sql') %}
{% endmacro %}


{# The planned files as text, as from `new_decoded`. #}
{% macro default__ingest_decode_files(reader) %}
    {% do dbt_ingest.missing_piece('ingest_decode_files') %}
{% endmacro %}


{# For each schema among the Parquet or Avro files: one `file`, its `columns`, and `rows` with __ingest_file. #}
{% macro default__ingest_parquet_shapes(reader) %}
    {% do dbt_ingest.missing_piece('ingest_parquet_shapes') %}
{% endmacro %}


{# A relation of the workbooks' rows, as `table_part` takes them, and the number of its columns of cells. #}
{% macro default__ingest_sheet_cells(reader) %}
    {% do dbt_ingest.missing_piece('ingest_sheet_cells') %}
{% endmacro %}


{# A FROM item of all records in the layout's files: text columns c0, c1 and so on, file and position. #}
{% macro default__ingest_csv_table(reader, decoded, layout) %}
    {% do dbt_ingest.missing_piece('ingest_csv_table') %}
{% endmacro %}


{# The values in the files that are `documents`: file, line (the value's position), text and fault. #}
{% macro default__ingest_json_documents_sql(reader, decoded, documents) %}
    {% do dbt_ingest.missing_piece('ingest_json_documents_sql') %}
{% endmacro %}


{# The texts of the elements of the array at a `path` such as a.b, or at none. It is NULL if no array is there. #}
{% macro default__ingest_json_array_sql(text, path) %}
    {% do dbt_ingest.missing_piece('ingest_json_array_sql') %}
{% endmacro %}


{# A row of `arrays` for each `element` and `element_number` of its `elements`, or else one with its `text`. #}
{% macro default__ingest_json_exploded_sql(arrays) %}
    {% do dbt_ingest.missing_piece('ingest_json_exploded_sql') %}
{% endmacro %}


{# Each key in order of appearance: a dot and its `name`, a `file` with it, and whether one is ever `repeated`. #}
{% macro default__ingest_json_keys_sql(records) %}
    {% do dbt_ingest.missing_piece('ingest_json_keys_sql') %}
{% endmacro %}


{# Whether the text is one valid JSON value, and whether that object has a key twice. #}
{% macro default__ingest_json_is_valid_sql(text) %}
    {% do dbt_ingest.missing_piece('ingest_json_is_valid_sql') %}
{% endmacro %}

{% macro default__ingest_json_repeats_key_sql(text) %}
    {% do dbt_ingest.missing_piece('ingest_json_repeats_key_sql') %}
{% endmacro %}


{# One value that holds the `keys` of a JSON object from a single parse, or NULL; and the text of one key in it. #}
{% macro default__ingest_json_fields_sql(text, keys) %}
    {% do dbt_ingest.missing_piece('ingest_json_fields_sql') %}
{% endmacro %}

{% macro default__ingest_json_field_sql(fields, keys, key) %}
    {% do dbt_ingest.missing_piece('ingest_json_field_sql') %}
{% endmacro %}
