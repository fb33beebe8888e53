{#
    DMS sends a change of key as one update with the new key. Its before-image rule adds the old one, in columns
    that are named as the key's, behind a prefix. By the name in lower case, this gives each such column.
#}
{% macro dms_before_images(reading, prefix) %}
    {% if prefix is not false and (prefix is not string or not prefix) %}
        {% set fix = "Give the before-image-prefix of the task's rule, or false if it has none." %}
        {% do dbt_ingest.refuse_reader_argument(reading.reader, 'before_prefix', prefix, fix) %}
    {% elif prefix is false or not reading.available %}
        {% do return({}) %}
    {% endif %}
    {% set ids = reading.available | map('lower') | list %}
    {% if ids == reading.available %}
        {% set prefix = prefix | lower %}
    {% endif %}
    {% set images = {} %}
    {% for name in reading.available if name.startswith(prefix) and (name[prefix | length:] | lower) in ids %}
        {% do images.update({name[prefix | length:] | lower: name}) %}
    {% endfor %}
    {% do return(images) %}
{% endmacro %}


{# For each column of the key that has a before-image, the name of its old value, which is NULL where there is none. #}
{% macro old_dms_key(reading, key, images, columns, null_value) %}
    {% set old = {} %}
    {% for name in dbt_ingest.dms_key_names(reading, key) if (name | lower) in images %}
        {% set text = dbt_ingest.feed_text_sql(reading, 'key', images[name | lower]) %}
        {% set text = dbt_ingest.name_value(reading, dbt_ingest.dms_value_text_sql(text, null_value)) %}
        {% if columns is mapping %}
            {% set column = dbt_ingest.declared_feed_column(reading, images[name | lower], columns[name] | string) %}
            {% set sql = dbt_ingest.parsed_sql(reading, column, text) %}
            {% set value = dbt_ingest.checked_value(reading, column, text, sql) %}
        {% else %}
            {# A column that has so far been empty may have landed in another type. #}
            {% set sql -%}
                cast(
                    case when {{ text }} is not null
                        then {{ dbt_ingest.feed_column(reading, 'key', images[name | lower]) }} end
                    as {{ dbt_ingest.find_column(reading.described, name).type }}
                )
            {%- endset %}
            {% set value = dbt_ingest.name_value(reading, sql) %}
        {% endif %}
        {% do old.update({name: value}) %}
    {% endfor %}
    {% do return(old) %}
{% endmacro %}


{#
    Reads an update that moves a row a second time, as a delete of its `old` key. Returns SQL for the `operation`, and
    for whether a row `is_row` of the result.
#}
{% macro delete_old_dms_keys(reading, old, change, position) %}
    {% if not old %}
        {% do return({'operation': change, 'is_row': 'true'}) %}
    {% endif %}
    {% set join = 'cross join (select false as __ingest_is_old union all select true) as halves' %}
    {% do reading.update({'join': join}) %}
    {% do reading.inputs.update({'__ingest_in_is_old': '__ingest_is_old'}) %}

    {% set moves = [] %}
    {% for name in old %}
        {% set is_data -%}
            {{ position }} is null and {{ old[name] }} is not null
        {%- endset %}
        {% set reason = 'a row of the full load has a before-image (if that is data, pass before_prefix=false)' %}
        {% do dbt_ingest.reject_when(reading, is_data, reason) %}

        {% set new = reading.outputs[name] %}
        {% do moves.append(old[name] ~ ' <> ' ~ new) %}
        {% set value -%}
            case when __ingest_in_is_old then coalesce({{ old[name] }}, {{ new }}) else {{ new }} end
        {%- endset %}
        {% do reading.outputs.update({name: dbt_ingest.name_value(reading, value)}) %}
    {% endfor %}

    {% set operation -%}
        case when __ingest_in_is_old then 'delete' else {{ change }} end
    {%- endset %}
    {% set is_row -%}
        not __ingest_in_is_old or {{ change }} = 'update' and ({{ moves | join(' or ') }})
    {%- endset %}
    {% do return({'operation': operation, 'is_row': is_row}) %}
{% endmacro %}


{# The key's columns, as the reader's output spells them. #}
{% macro dms_key_names(reading, key) %}
    {% set key = dbt_ingest.listed_columns(reading.reader, 'key', key) or dbt_ingest.caller_key() %}
    {% set ids = key | map('lower') | list %}
    {% set names = [] %}
    {% for name in reading.outputs if (name | lower) in ids %}
        {% do names.append(name) %}
    {% endfor %}
    {% if not key or names | length < key | length %}
        {% set message -%}
            finds before-image columns in {{ reading.relation }}, and needs the source's primary key to follow a change
            of it. List it in key, from the columns {{ reading.outputs | join(', ') }}.
        {%- endset %}
        {% do dbt_ingest.fail_reader(reading.reader, 'bad_argument', message) %}
    {% endif %}
    {% do return(names) %}
{% endmacro %}
