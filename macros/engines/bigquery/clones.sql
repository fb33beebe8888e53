{% macro bigquery__ingest_clone_source(table, unchanged) %}
    {% set found = adapter.get_bq_table(table) %}
    {% set clone = found.clone_definition %}
    {% if not clone or unchanged and found.modified > found.created %}
        {% do return(none) %}
    {% endif %}
    {% set base = clone.base_table_reference %}
    {% do return(table.incorporate(
        path={'database': base.project, 'schema': base.dataset_id, 'identifier': base.table_id})) %}
{% endmacro %}
