{#
    Compiles to a plain read of the glob between two marks, which a load replaces with the files that
    it has not seen. `dbt show` and unit tests get the first files, read as a load would read them.
#}
{% macro new_files(glob=none, format=none, options=none, exclude=none, require_marker=none) %}
    {% if not execute %}
        {% do return('new_files') %}
    {% endif %}
    {% set arguments = {
        'glob': glob, 'format': format, 'options': options, 'exclude': exclude, 'require_marker': require_marker
    } %}
    {% set name = dbt_ingest.dataset_name(model) %}
    {% set spec = dbt_ingest.file_spec(name, arguments) %}
    {% if model.resource_type == 'model' and model.config.materialized != 'file_load' %}
        {% do dbt_ingest.fail(name, 'UNNAMED', 'new_files needs a record of the files that are loaded, and '
            ~ model.config.materialized ~ " keeps none. Set materialized='file_load'.") %}
    {% endif %}
    {% if flags.WHICH == 'show' or model.resource_type == 'unit_test' %}
        {% do return(dbt_ingest.previewed_files_sql(name, spec)) %}
    {% endif %}
    {% do return(dbt_ingest.marked_files_sql(arguments, spec)) %}
{% endmacro %}
