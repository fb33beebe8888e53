{# One part for each layout. A sheet's first rows are joined by tabs, so that its header is found as in a CSV file. #}
{% macro sheet_parts(reader) %}
    {% set cells, widest = dbt_ingest.file_hooks().sheet_cells(reader) %}
    {% set lines -%}
        (
            select file, place as line, concat_ws(chr(9)
                {%- for index in range(widest) -%}
                , replace(coalesce(c{{ index }}, ''), chr(9), ' ')
                {%- endfor -%}
            ) as text
            from {{ cells }}
        )
    {%- endset %}
    {% set flattened -%}
        (select file, line, translate(text, concat(chr(10), chr(13)), '  ') as text from {{ lines }} as lines)
    {%- endset %}

    {% set parts = [] %}
    {% for layout in dbt_ingest.distinct_layouts(dbt_ingest.stage_layouts(reader, flattened)) %}
        {% set records = dbt_ingest.sheet_records_sql(cells, widest, layout) %}
        {% set part = dbt_ingest.table_part(reader, layout, records, layout.line) %}
        {% do parts.append(dict(part, text=dbt_ingest.joined_cells_sql([widest, layout.width] | max))) %}
    {% endfor %}
    {% do return(parts) %}
{% endmacro %}


{% macro sheet_records_sql(cells, widest, layout) -%}
    select
        file,
        place,
        {%- for index in range([widest, layout.width] | max) %}
        {%- if index < widest %}
        c{{ index }}, coalesce(t{{ index }}, false) as t{{ index }},
        {%- else %}
        cast(null as {{ dbt_ingest.engine().text_type }}) as c{{ index }}, false as t{{ index }},
        {%- endif %}
        {%- endfor %}
        case
            when error is not null then error
            {%- for index in range(layout.width, widest) %}
            when trim(c{{ index }}) <> '' then 'it has more than {{ layout.width }} values'
            {%- endfor %}
        end as error
    from {{ cells }}
    where file in {{ layout.files }}
{%- endmacro %}
