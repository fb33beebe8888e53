{# (name, type) pairs in the types that Iceberg keeps them in, which has no lengths, small integers or coarser times. #}
{% macro trino_stored_types(described) %}
    {% set wider, stored = [
        ('tinyint|smallint', 'integer'),
        ('(?:var)?char\\(\\d+\\)|(?<=[( ])unknown', 'varchar'),
        ('time\\([0-5]\\)', 'time(6)'),
        ('timestamp\\([0-5]\\)', 'timestamp(6)')
    ], [] %}
    {% for column in described %}
        {% set found = namespace(type='void' if column[1] == 'unknown' else column[1]) %}
        {% for narrow, wide in wider %}
            {% set found.type = modules.re.sub('(?<![^( ])(?:%s)(?=$|[,)]| with time zone)' % narrow,
                wide, found.type) %}
        {% endfor %}
        {% do stored.append((column[0], found.type)) %}
    {% endfor %}
    {% do return(stored) %}
{% endmacro %}


{# The model's `query` with its `given` (name, type) pairs cast to `columns`, or none if it has those types already. #}
{% macro trino_storable_sql(query, given, columns) %}
    {% set unfit = '(?i)(?<![^( ])(?:time(?:stamp)?\\((?:[7-9]|1\\d)\\)|time\\(\\d\\) with'
        '|json(?=$|[,)])|interval \\w+ to)' %}
    {% for column in columns if modules.re.search(unfit, column.type) %}
        {% do dbt_ingest.fail(model.name, 'UNNAMED', '"%s" is %s, which Iceberg cannot store without loss. Cast it in the'
            ' model: a time to six digits, a time of day to no zone, JSON with json_format, an interval to a number.'
            % (column.name, column.type)) %}
    {% endfor %}
    {% set have = dbt_ingest.described_columns(given) %}
    {% do return('select %s from (%s) as model_rows' % (dbt_ingest.converted_sql(have, columns), query)
        if have != columns) %}
{% endmacro %}


{# Trino casts a row's fields by position, so it is built anew by name. #}
{% macro trino__ingest_cast_sql(value, old, new) -%}
    {% set was, now = dbt_ingest.nested_type(old), 'row(' in new and old != new and dbt_ingest.nested_type(new) -%}
    {% set item = '__ingest_' ~ new | length -%}
    cast(
    {%- if not (was and now) -%}
        {{ value }}
    {%- elif now.kind == 'row' -%}
        {% set places = {} -%}
        {% for name, type in was.members -%}
            {% do places.update({dbt_ingest.member_id(name): ('%s[%d]' % (value, loop.index), type)}) -%}
        {% endfor -%}
        if({{ value }} is not null, row(
            {%- for name, type in now.members %}
            {%- set field, field_type = places.get(dbt_ingest.member_id(name), ('null', type)) -%}
            {{ dbt_ingest.trino__ingest_cast_sql(field, field_type, type) }}{{ ', ' if not loop.last }}
            {%- endfor -%}
        ))
    {%- else -%}
        {{ ('transform(%s, %s' if now.kind == 'array' else 'transform_values(%s, (__ingest_key, %s)') % (value, item) }}
            -> {{ dbt_ingest.trino__ingest_cast_sql(item, was.members[-1][1], now.members[-1][1]) }})
    {%- endif %} as {{ new }})
{%- endmacro %}
