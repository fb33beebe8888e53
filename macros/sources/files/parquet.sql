{# One part for each schema. The columns are called c0, c1 and so on, so that none meets a name of ours. #}
{% macro parquet_parts(reader) %}
    {% set parts = [] %}
    {% for shape in dbt_ingest.file_hooks().shapes(reader) %}
        {% set names = dbt_ingest.field_names(reader, shape.file, shape.columns | map(attribute='name') | list) %}
        {% set fields = [] %}
        {% for name, column in zip(names, shape.columns) %}
            {% set is_typed = column.family not in ('text', 'label') %}
            {% set field = dbt_ingest.file_field(name, 'c' ~ loop.index0, column.type, is_typed | lower) %}
            {% set type = dbt_ingest.without_null_fields(column.type) %}
            {% if column.family == 'null' or not type %}
                {% do fields.append(dict(field, family='null')) %}
            {% else %}
                {% do fields.append(dict(field, type=type)) %}
            {% endif %}
        {% endfor %}
        {% set rows -%}
            select
                {%- for column in shape.columns %}
                {{ column.quoted }} as c{{ loop.index0 }},
                {%- endfor %}
                __ingest_file as file
            from ({{ shape.rows }}) as shape
        {%- endset %}
        {% do parts.append(dbt_ingest.new_part({'file': shape.file, 'fields': fields, 'rows': rows})) %}
    {% endfor %}
    {% do return(parts) %}
{% endmacro %}


{# A field that holds only NULLs may have no type. It is left out until a file gives it one, as a column is. #}
{% macro without_null_fields(type) %}
    {% set nested = dbt_ingest.nested_type(type) %}
    {% if not nested and dbt_ingest.type_facts(type).family == 'null' %}
        {% do return(none) %}
    {% elif not nested %}
        {% do return(type) %}
    {% endif %}

    {% set members = [] %}
    {% for name, member_type in nested.members %}
        {% set known = dbt_ingest.without_null_fields(member_type) %}
        {% if known %}
            {% do members.append([name, known]) %}
        {% elif not name %}
            {% do return(none) %}
        {% endif %}
    {% endfor %}
    {% if not members %}
        {% do return(none) %}
    {% endif %}
    {% do return(dbt_ingest.spelled_type(nested, members)) %}
{% endmacro %}
