{% macro trino__ingest_type_facts(type) %}
    {% set info = dbt_ingest.default__ingest_type_facts(type) %}
    {% if type.partition('(')[0] in ('array', 'map', 'row', 'json') %}
        {# A map does not sort, and an array or a row refuses to if it holds a NULL. #}
        {% do info.update({'comparable': dbt_ingest.trino__ingest_text_sql('<v>', info)}) %}
    {% elif info.family == 'float' %}
        {# NaN is neither equal to itself nor greater or less than a number, and only its text shows a zero's sign. #}
        {% do info.update({
            'keyed': ['cast(<v> + 0e0 as varchar)'],
            'exact': ['cast(is_nan(<v>) as varchar)', '<v>', 'cast(<v> as varchar)']
        }) %}
    {% endif %}
    {% do return(info) %}
{% endmacro %}


{# (name, type) pairs in the types that Iceberg keeps them in. #}
{% macro trino_stored_types(described) %}
    {% set stored = [] %}
    {% for column in described %}
        {% do stored.append([column[0], dbt_ingest.trino_stored_type(column[1])]) %}
    {% endfor %}
    {% do return(stored) %}
{% endmacro %}


{# Iceberg has no lengths, small integers or coarser times, at any depth of a type. #}
{% macro trino_stored_type(type) %}
    {% if type == 'unknown' %}
        {% do return('void') %}
    {% endif %}
    {% set widenings = [
        ('tinyint|smallint', 'integer'),
        ('(?:var)?char\\(\\d+\\)|unknown', 'varchar'),
        ('time\\([0-5]\\)', 'time(6)'),
        ('timestamp\\([0-5]\\)', 'timestamp(6)')
    ] %}
    {% set stored = namespace(type=type) %}
    {% for narrow, wide in widenings %}
        {# What stands around it tells a type from the name of a field. #}
        {% set whole_type = '(?<![^( ])(?:' ~ narrow ~ ')(?=$|[,)]| with time zone)' %}
        {% set stored.type = modules.re.sub(whole_type, wide, stored.type) %}
    {% endfor %}
    {% do return(stored.type) %}
{% endmacro %}


{# The model's `query` with its `given` (name, type) pairs cast to `columns`, or none if it has those types already. #}
{% macro trino_storable_sql(query, given, columns) %}
    {% set unfit_types = [
        'time(?:stamp)?\\((?:[7-9]|1\\d)\\)',
        'time\\(\\d\\) with',
        'json(?=$|[,)])',
        'interval \\w+ to'
    ] %}
    {% for column in columns if modules.re.search('(?i)(?<![^( ])(?:' ~ unfit_types | join('|') ~ ')', column.type) %}
        {% set message -%}
            "{{ column.name }}" is {{ column.type }}, which Iceberg cannot store without loss. Cast it in the model:
            a time to six digits, a time of day to no zone, JSON with json_format, an interval to a number.
        {%- endset %}
        {% do dbt_ingest.fail(model.name, 'unsupported_type', message) %}
    {% endfor %}

    {% set given_columns = dbt_ingest.described_columns(given) %}
    {% if given_columns == columns %}
        {% do return(none) %}
    {% endif %}
    {% set sql -%}
        select {{ dbt_ingest.converted_sql(given_columns, columns) }} from ({{ query }}) as model_rows
    {%- endset %}
    {% do return(sql) %}
{% endmacro %}


{# Trino casts a row's fields by position, so it is built anew by name. #}
{% macro trino__ingest_cast_sql(value, old, new) -%}
    {% set old_nested = dbt_ingest.nested_type(old) -%}
    {% set new_nested = dbt_ingest.nested_type(new) -%}
    {% if old == new or 'row(' not in new or not (old_nested and new_nested) -%}
        cast({{ value }} as {{ new }})
    {%- elif new_nested.kind == 'row' -%}
        cast({{ dbt_ingest.trino_row_cast_sql(value, old_nested, new_nested) }} as {{ new }})
    {%- else -%}
        {% set item = dbt_ingest.item_name(new) -%}
        {% set cast = dbt_ingest.trino__ingest_cast_sql(item, old_nested.members[-1][1], new_nested.members[-1][1]) -%}
        {% if new_nested.kind == 'array' -%}
            cast(transform({{ value }}, {{ item }} -> {{ cast }}) as {{ new }})
        {%- else -%}
            cast(transform_values({{ value }}, (__ingest_key, {{ item }}) -> {{ cast }}) as {{ new }})
        {%- endif %}
    {%- endif %}
{%- endmacro %}


{% macro trino_row_cast_sql(value, old, new) -%}
    {% set old_fields = dbt_ingest.members_by_id(old) -%}
    if({{ value }} is not null, row(
        {%- for id, field in dbt_ingest.members_by_id(new).items() %}
        {%- if id in old_fields %}
        {%- set old_value = dbt_ingest.trino_field_sql(value, old_fields[id].position) %}
        {{ dbt_ingest.trino__ingest_cast_sql(old_value, old_fields[id].type, field.type) }}
        {%- else %}
        cast(null as {{ field.type }})
        {%- endif %}{% if not loop.last %},{% endif %}
        {%- endfor %}
    ))
{%- endmacro %}


{% macro trino_field_sql(row, position) -%}
    {{ row }}[{{ position }}]
{%- endmacro %}
