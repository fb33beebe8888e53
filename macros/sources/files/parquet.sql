{# One part for each schema. The columns are called c0, c1 and so on, so that none meets a name of ours. #}
{% macro parquet_parts(reader) %}
    {% set parts = [] %}
    {% for shape in dbt_ingest.file_hooks().shapes(reader) %}
        {% set columns = dbt_ingest.query_columns(shape.rows)[:-1] %}
        {% set names = dbt_ingest.field_names(reader, shape.file, columns | map(attribute='name') | list) %}
        {% set fields = [] %}
        {% for name, column in zip(names, columns) %}
            {% do fields.append(dict(column, name=name, id=name, value='c' ~ loop.index0)) %}
        {% endfor %}
        {% set rows -%}
            select
                {%- for column in columns %}
                {{ column.quoted }} as c{{ loop.index0 }},
                {%- endfor %}
                __ingest_file as file
            from ({{ shape.rows }}) as shape
        {%- endset %}
        {% do parts.append({'file': shape.file, 'fields': fields, 'rows': rows}) %}
    {% endfor %}
    {% do return(parts) %}
{% endmacro %}
