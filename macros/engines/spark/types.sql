{% macro spark__ingest_type_facts(type) %}
    {% if type == 'timestamp' %}
        {# Spark's plain timestamp is an instant. #}
        {% do return({'type': type, 'family': 'timestamptz', 'precision': 6}) %}
    {% elif type.startswith('string collate ') %}
        {# A collation decides which keys are equal, but values and sequences go by their bytes. #}
        {% set text = dbt_ingest.default__ingest_type_facts('string') %}
        {% do return(dict(text, type=type, comparable='(<v> collate UTF8_BINARY)', keyed=['<v>'])) %}
    {% endif %}
    {% set info = dbt_ingest.default__ingest_type_facts(type) %}
    {# Maps and variants can be neither sorted nor compared. #}
    {% if modules.re.search('\\bmap<|\\bvariant(?![\\w:])', type) %}
        {% do info.update({'comparable': 'to_json(<v>)'}) %}
    {% endif %}
    {% do return(info) %}
{% endmacro %}


{# Spark casts a struct's fields by position, so it is built anew by name. #}
{% macro spark__ingest_cast_sql(value, old, new) -%}
    {% set old_nested = dbt_ingest.nested_type(old) -%}
    {% set new_nested = dbt_ingest.nested_type(new) -%}
    {% if old == new or 'struct<' not in new or not (old_nested and new_nested) -%}
        cast({{ value }} as {{ new }})
    {%- elif new_nested.kind == 'struct' -%}
        {{ dbt_ingest.spark_struct_cast_sql(value, old_nested, new_nested) }}
    {%- else -%}
        {% set item = dbt_ingest.item_name(new) -%}
        {% set cast = dbt_ingest.spark__ingest_cast_sql(item, old_nested.members[-1][1], new_nested.members[-1][1]) -%}
        {% if new_nested.kind == 'array' -%}
            cast(transform({{ value }}, {{ item }} -> {{ cast }}) as {{ new }})
        {%- else -%}
            cast(transform_values({{ value }}, (__ingest_key, {{ item }}) -> {{ cast }}) as {{ new }})
        {%- endif %}
    {%- endif %}
{%- endmacro %}


{% macro spark_struct_cast_sql(value, old, new) -%}
    {% set old_fields = dbt_ingest.members_by_id(old) -%}
    if({{ value }} is null, null, named_struct(
        {%- for id, field in dbt_ingest.members_by_id(new).items() %}
        {%- set name = field.name[:-1].strip('`') %}
        {{ dbt_ingest.literal(name) }},
        {%- if id in old_fields %}
        {{ dbt_ingest.spark__ingest_cast_sql(value ~ '.' ~ dbt_ingest.quoted(name), old_fields[id].type, field.type) }}
        {%- else %}
        cast(null as {{ field.type }})
        {%- endif %}{% if not loop.last %},{% endif %}
        {%- endfor %}
    ))
{%- endmacro %}
