{% macro bigquery__ingest_clone_source(table, unchanged) %}
    {% set metadata = adapter.get_bq_table(table) %}
    {% if not metadata.clone_definition %}
        {% do return(none) %}
    {% elif unchanged and metadata.modified > metadata.created %}
        {% do return(none) %}
    {% endif %}
    {% set base = metadata.clone_definition.base_table_reference %}
    {% set path = {'database': base.project, 'schema': base.dataset_id, 'identifier': base.table_id} %}
    {% do return(table.incorporate(path=path)) %}
{% endmacro %}
