{% macro spark__ingest_json_records_sql(reader, survey) %}
    {% set values = dbt_ingest.spark_json_values_sql(reader, survey) %}
    {% if reader.options.records %}
        {% set values = dbt_ingest.spark_json_items_sql(reader.options, values) %}
    {% endif %}
    {% set sql -%}
        select
            file,
            line,
            text,
            case
                when error is not null then error
                {#- In brackets, so that text after the object is an error too. #}
                when coalesce(size(from_json(concat('[', text, ']'), 'array<string>')), 0) <> 1
                    then 'it is not valid JSON'
                when json_object_keys(text) is null then 'it is not a JSON object'
                when size(json_object_keys(text)) > size(array_distinct(json_object_keys(text)))
                    then 'it has a key twice'
            end as error
        from ({{ values }})
    {%- endset %}
    {% set records -%}
        select * from {{ dbt_ingest.stage_file_sql(reader, sql) }}
    {%- endset %}
    {% do return(records) %}
{% endmacro %}


{# A file is JSON Lines, unless it is a document: an array, or one object that is spread over several lines. #}
{% macro spark_json_values_sql(reader, survey) %}
    {% set lines -%}
        (select * from {{ survey }} where {{ dbt_ingest.has_pattern_sql('text', '\\S') }})
    {%- endset %}
    {% set documents -%}
        select file
        from {{ lines }}
        where line <= 50
        group by file
        having (
            startswith(ltrim(min_by(text, line)), '[')
            and (count(*) = 1 or try_parse_json(min_by(text, line)) is null)
        ) or (
            startswith(ltrim(min_by(text, line)), '{')
            and not any(startswith(text, '{') and try_parse_json(text) is not null)
            and any({{ dbt_ingest.has_pattern_sql('text', '^\\s*["}]') }})
        )
    {%- endset %}
    {% set items -%}
        select
            file,
            from_json(if(startswith(ltrim(text), '['), text, concat('[', text, ']')), 'array<string>') as items,
            error
        from (
            select
                file,
                array_join(sort_array(collect_list(struct(line, text))).text, chr(10)) as text,
                max(error) as error
            from {{ lines }}
            where file in ({{ documents }})
            group by file
        )
    {%- endset %}
    {% call dbt_ingest.report_file(reader, 'is not one valid JSON document, nor JSON Lines.', 'Mend it') %}
        select file from ({{ items }}) where items is null or error is not null
    {% endcall %}
    {% set values -%}
        select file, line, text, error from {{ lines }} where file not in ({{ documents }})
        union all
        select file, position + 1, coalesce(item, 'null'), null
        from ({{ items }}) lateral view posexplode(items) exploded as position, item
    {%- endset %}
    {% do return(values) %}
{% endmacro %}


{# The items of each value's array at the path of the option `records`. #}
{% macro spark_json_items_sql(options, values) -%}
    {% set path = "$['" ~ options.records | replace('.', "']['") ~ "']" -%}
    select
        file,
        row_number() over (partition by file order by line, position) as line,
        coalesce(item, 'null') as text,
        coalesce(error, if(items is null, {{ dbt_ingest.recordless_sql(options) }}, null)) as error
    from (
        select *, if(startswith(found, '['), from_json(found, 'array<string>'), null) as items
        from (select *, get_json_object(text, {{ dbt_ingest.literal(path) }}) as found from ({{ values }}))
    ) lateral view posexplode(coalesce(items, array(text))) exploded as position, item
{%- endmacro %}


{% macro spark__ingest_json_keys_sql(records) -%}
    select concat('.', found) as name, min(source) as file
    from (
        select file as source, line, posexplode(json_object_keys(text)) as (position, found)
        from {{ records }}
        where error is null
    )
    group by found
    order by min(struct(source, line, position))
{%- endmacro %}


{% macro spark__ingest_json_fields_sql(text, keys) -%}
    from_json({{ text }}, 'map<string, string>')
{%- endmacro %}


{% macro spark__ingest_json_field_sql(fields, keys, key) -%}
    try_element_at({{ fields }}, {{ dbt_ingest.literal(key) }})
{%- endmacro %}
