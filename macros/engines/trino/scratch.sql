{#
    Trino has no temporary tables, so scratch rows go into a table beside the model. A load first drops those that
    its survey found: that cleans up after a killed load, and stops a live one.
#}
{% macro trino__ingest_create_scratch(spec, name, sql) %}
    {% do dbt_ingest.trino_drop_left_scratch(spec) %}
    {% set scratch = dbt_ingest.table_beside(spec.target, dbt_ingest.trino_run_prefix(spec.target) ~ name) %}
    {% do dbt_ingest.run_sql(dbt_ingest.create_as_sql('table', scratch, sql)) %}
    {% do return(scratch | string) %}
{% endmacro %}


{# After a failure there is no load, only its target, and so no list of what it made. #}
{% macro trino__ingest_drop_scratch(spec) %}
    {% if spec.name %}
        {% do dbt_ingest.trino_drop_left_scratch(spec) %}
    {% else %}
        {% set names = dbt_ingest.trino__ingest_table_names(spec.target, dbt_ingest.trino_run_prefix(spec.target)) %}
        {% do dbt_ingest.trino_drop_tables(spec.target, names) %}
    {% endif %}
    {% for scratch in spec.scratch %}
        {% do dbt_ingest.default__ingest_drop_table(scratch) %}
    {% endfor %}
{% endmacro %}


{% macro trino_run_prefix(target) -%}
    {{ dbt_ingest.scratch_prefix(target) }}{{ dbt_ingest.run_tag() }}_
{%- endmacro %}


{% macro trino_drop_left_scratch(spec) %}
    {% if spec.clears_scratch %}
        {% do dbt_ingest.trino_drop_tables(spec.target, dbt_ingest.node_memory().pop('left scratch', [])) %}
    {% endif %}
{% endmacro %}


{% macro trino_drop_tables(neighbour, names) %}
    {% for name in names %}
        {% do dbt_ingest.default__ingest_drop_table(dbt_ingest.table_beside(neighbour, name)) %}
    {% endfor %}
{% endmacro %}
