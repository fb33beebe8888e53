{# The reader's SELECT: the decoded columns, the kept ones, `steering`, and `_error` with a reason and the `raw` row. #}
{% macro reading_sql(reading, steering, raw, is_row='true') %}
    {% set error -%}
        case
            {%- for rejection in reading.rejections %}
            when {{ rejection.condition }} then {{ dbt_ingest.literal(rejection.reason) }}
            {%- endfor %}
        end || ': ' || {{ raw }}
    {%- endset %}
    {% set selected = dbt_ingest.reading_select_list(reading, steering, error) %}

    {# A column that is passed through stays out of the layers, so that a filter on it reaches the scan. #}
    {% set last_layer = {'__ingest_is_row': is_row} %}
    {% set aliases = [] %}
    {% for column in selected %}
        {% if column.value in reading.inputs %}
            {% do aliases.append(column.value) %}
        {% else %}
            {% do aliases.append('__ingest_out_' ~ loop.index) %}
            {% do last_layer.update({aliases[-1]: column.value}) %}
        {% endif %}
    {% endfor %}

    {% set rows -%}
        select {{ dbt_ingest.named_values_sql(reading.inputs) }}
        from {{ reading.relation }} {{ reading.join }}
    {%- endset %}
    {% set sql -%}
        select
            {%- for column in selected %}
            {{ aliases[loop.index0] }} as {{ dbt_ingest.quoted(column.spelling) }}{% if not loop.last %},{% endif %}
            {%- endfor %}
        from {{ reading.sql.layered(rows, reading.layers + [last_layer]) }}
        where __ingest_is_row
    {%- endset %}
    {% do return(sql) %}
{% endmacro %}


{# Each column in order, with its `name`, its `value` and its `spelling`. A kept one is spelt as in the relation. #}
{% macro reading_select_list(reading, steering, error) %}
    {% set selected = [] %}
    {% for name, value in reading.outputs.items() %}
        {% do selected.append({'name': name, 'spelling': dbt_ingest.folded(name), 'value': value}) %}
    {% endfor %}
    {% for given in reading.keep %}
        {% set name = dbt_ingest.spelt_as_in_feed(reading, 'keep', given) %}
        {% set value = dbt_ingest.feed_column(reading, 'keep', given) %}
        {% do selected.append({'name': name, 'spelling': name, 'value': value}) %}
    {% endfor %}
    {% for name, value in steering.items() %}
        {% do selected.append({'name': name, 'spelling': dbt_ingest.folded(name), 'value': value}) %}
    {% endfor %}
    {% do selected.append({'name': '_error', 'spelling': dbt_ingest.folded('_error'), 'value': error}) %}

    {% set seen = [] %}
    {% for column in selected %}
        {% if column.name | lower in seen %}
            {% set message -%}
                would yield "{{ column.name }}" twice.
                Name it once, in columns or in keep, and not as one of the reader's own columns.
            {%- endset %}
            {% do dbt_ingest.fail_reader(reading.reader, 'duplicate_column', message) %}
        {% endif %}
        {% do seen.append(column.name | lower) %}
    {% endfor %}
    {% do return(selected) %}
{% endmacro %}


{# A reader's `_sequence`, so that it sorts by its bytes. #}
{% macro feed_sequence_term(reading) %}
    {% do return(dbt_ingest.terms([dbt_ingest.column(dbt_ingest.folded('_sequence'), reading.text_type)])[0]) %}
{% endmacro %}


{# All rows of a relation or of a SELECT. While dbt parses, a reader returns no more than this. #}
{% macro select_from_sql(source) -%}
    {% if source is string and modules.re.search('\\s', source | trim) -%}
        select * from {{ dbt_ingest.bracketed(source) }} as given
    {%- else -%}
        select * from {{ source }}
    {%- endif %}
{%- endmacro %}
