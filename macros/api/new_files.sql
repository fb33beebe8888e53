{#
    Compiles to a plain read of the glob between two marks, which a load replaces with the files that
    it has not seen. `dbt show` and unit tests get the first files, read as a load would read them.
#}
{% macro new_files(glob=none, format=none, options=none, exclude=none, require_marker=none) %}
    {% if not execute %}
        {% do return('new_files') %}
    {% endif %}
    {% set name = dbt_ingest.dataset_name(model) %}
    {% set options = dbt_ingest.checked_file_options(name, glob, format, options, exclude, require_marker) %}
    {% if model.resource_type == 'model' and model.config.materialized != 'file_load' %}
        {% set message -%}
            new_files needs a record of the files that are loaded, and {{ model.config.materialized }} keeps none.
            Set materialized='file_load'.
        {%- endset %}
        {% do dbt_ingest.fail(name, 'wrong_materialization', message) %}
    {% endif %}
    {% if flags.WHICH == 'show' or model.resource_type == 'unit_test' %}
        {% do return(dbt_ingest.previewed_files_sql(name, options)) %}
    {% endif %}
    {% do return(dbt_ingest.marked_files_sql(options)) %}
{% endmacro %}
