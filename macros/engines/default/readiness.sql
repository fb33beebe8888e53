{#
    A query that a view can hold, of the `schema_name` (database.schema) and `relation_name` of every
    table and view, in lower case. None where the engine has no catalog to query.
#}
{% macro relation_listing_sql() %}
    {% do return(dbt_ingest.engine().relation_listing) %}
{% endmacro %}


{# The statement that writes an empty file, or none where the engine cannot. #}
{% macro empty_file_sql(path) %}
    {% set template = dbt_ingest.engine().empty_file %}
    {% if not template %}
        {% do return(none) %}
    {% endif %}
    {% do return(dbt_ingest.from_template(template, {'path': dbt_ingest.literal(path)})) %}
{% endmacro %}
