{# The message goes on from the reader's name, as in "orders: debezium_changes got ...". #}
{% macro fail_reader(reader, code, message, values=none) %}
    {% do dbt_ingest.fail(model.name, code, reader ~ ' ' ~ message, values) %}
{% endmacro %}


{% macro refuse_reader_argument(reader, argument, value, fix) %}
    {% set message -%}
        got {{ argument }}={{ dbt_ingest.shown(value) }}. {{ fix }}
    {%- endset %}
    {% do dbt_ingest.fail_reader(reader, 'bad_argument', message) %}
{% endmacro %}


{# An argument that takes one name or several, as a list. #}
{% macro listed_columns(reader, argument, names) %}
    {% if names is none %}
        {% do return([]) %}
    {% elif names is string %}
        {% do return([names]) %}
    {% elif not dbt_ingest.is_list(names) or names | reject('string') | list %}
        {% do dbt_ingest.refuse_reader_argument(reader, argument, names, 'Give a list of column names.') %}
    {% endif %}
    {% do return(names | list) %}
{% endmacro %}


{# False while parsing, before the relation is built, and for a CTE such as a unit test's input. #}
{% macro can_inspect(relation) %}
    {% if not execute or relation is string or relation.is_cte %}
        {% do return(false) %}
    {% elif load_relation(relation) is not none %}
        {% do return(true) %}
    {% elif dbt_ingest.engine().unlisted_views %}
        {% do return(dbt_ingest.find_relation(relation) is not none) %}
    {% endif %}
    {% do return(false) %}
{% endmacro %}


{# A column's name in the letter case that the relation has. #}
{% macro spelt_as_in_feed(reading, argument, name) %}
    {% if reading.available is none %}
        {% do return(dbt_ingest.folded(name)) %}
    {% elif name in reading.available %}
        {% do return(name) %}
    {% endif %}
    {% for found in reading.available if found | lower == name | lower %}
        {% do return(found) %}
    {% endfor %}
    {% set listing, values = dbt_ingest.column_listing(reading.available) %}
    {% set message -%}
        got "{{ name }}" as {{ argument }}, a column that {{ reading.relation }} lacks.{{ listing }}
    {%- endset %}
    {% do dbt_ingest.fail_reader(reading.reader, 'missing_column', message, values) %}
{% endmacro %}


{# Checks the arguments `columns` and `key` of a reader of messages, and sets the reading's `columns` and `prior`. #}
{% macro declare_columns(reading, columns, key) %}
    {% if columns is not mapping or not columns %}
        {% set fix = "Give each column's type, as in columns={'id': 'bigint', 'name': 'text'}." %}
        {% do dbt_ingest.refuse_reader_argument(reading.reader, 'columns', columns, fix) %}
    {% endif %}
    {% set key = dbt_ingest.listed_columns(reading.reader, 'key', key) %}
    {% set key_ids = key | map('lower') | list %}
    {% if not key or key_ids | reject('in', columns | map('lower') | list) | list %}
        {% set fix -%}
            List the primary key, from the columns {{ columns | join(', ') }}.
        {%- endset %}
        {% do dbt_ingest.refuse_reader_argument(reading.reader, 'key', key, fix) %}
    {% endif %}

    {% set declared = [] %}
    {% for name in columns %}
        {% set column = dbt_ingest.declared_feed_column(reading, name, columns[name] | string) %}
        {% do declared.append(dict(column, is_key=(name | lower) in key_ids)) %}
    {% endfor %}
    {% set prior = dbt_ingest.caller_stored_state(reading) %}
    {% set renames = dbt_ingest.caller_renames(prior) %}
    {% do reading.update({'columns': dbt_ingest.with_message_names(reading, declared, renames), 'prior': prior}) %}
{% endmacro %}
