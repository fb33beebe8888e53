{# Only an account's administrator sees what a table was cloned from. A clone is younger than what it lacks. #}
{% macro snowflake__ingest_possible_clone_sources(table) %}
    {% set name = dbt_ingest.snowflake_name(table, 'identifier') %}
    {% set show_tables -%}
        show terse tables like {{ dbt_ingest.literal(name ~ '%') }} in account
    {%- endset %}
    {% set listed = dbt_ingest.fetch_rows(show_tables) %}
    {% set own = listed
        | selectattr('database_name', 'eq', dbt_ingest.snowflake_name(table, 'database'))
        | selectattr('schema_name', 'eq', dbt_ingest.snowflake_name(table, 'schema'))
        | selectattr('name', 'eq', name)
        | list %}
    {% if not own %}
        {% do return([]) %}
    {% endif %}

    {% set sides = [name ~ '__tombstones', name ~ '__events', name ~ '__erased'] | map('lower') | list %}
    {% set sources = [] %}
    {% for side in listed if side.name | lower in sides and side.created_on <= own[0].created_on %}
        {% do sources.append(table.incorporate(path={'database': side.database_name, 'schema': side.schema_name})) %}
    {% endfor %}
    {% do return(sources) %}
{% endmacro %}
