{# survey/survey.sql describes these keys. #}
{% macro debezium_format() %}
    {% do return({
        'kinds': ['op', 'db', 'schema', 'table'],
        'time': 'ts_ms',
        'row_first': true,
        'describe': dbt_ingest.describe_debezium,
        'learn': dbt_ingest.sampled_clock_units
    }) %}
{% endmacro %}


{#
    What a survey needs of one message, or none if it is no change. It follows `debezium_event`. `row` has its names
    in lower case, and `bare_binlog` says that it is MySQL's and has no schema.
#}
{% macro describe_debezium(json) %}
    {% set is_wrapped = json.get('payload') is mapping and 'schema' in json
        and '__op' not in json and '__deleted' not in json %}
    {% set body = json['payload'] if is_wrapped else json %}
    {% if '__op' in body or '__deleted' in body %}
        {% set change = dbt_ingest.sampled_flat_change(body) %}
    {% else %}
        {% set change = dbt_ingest.sampled_nested_change(body) %}
    {% endif %}
    {% if change.op not in ['r', 'c', 'u', 'd', 't'] %}
        {% do return(none) %}
    {% endif %}

    {% set row = {} %}
    {% for name in change.row %}
        {% do row.update({name | lower: change.row[name]}) %}
    {% endfor %}
    {% set source = change.source %}
    {% do return({
        'op': change.op,
        'table': dbt_ingest.sampled_table_name([source.get('db'), source.get('schema'), source.get('table')]),
        'fields': [] if change.op == 'd' else change.fields,
        'may_be_partition': source.get('schema'),
        'row': row,
        'bare_binlog': source.get('file') is not none and not is_wrapped
    }) %}
{% endmacro %}


{% macro sampled_nested_change(body) %}
    {% set op = body.get('op') %}
    {% set row = dbt_ingest.sampled_object(body, 'before' if op == 'd' else 'after') %}
    {% do return({'op': op, 'source': dbt_ingest.sampled_object(body, 'source'), 'row': row, 'fields': row | list}) %}
{% endmacro %}


{% macro sampled_flat_change(body) %}
    {% if body.get('__op') %}
        {% set op = body['__op'] %}
    {% elif body.get('__deleted') | string | lower == 'true' %}
        {% set op = 'd' %}
    {% else %}
        {% set op = 'u' %}
    {% endif %}
    {% set source = {'file': body.get('__source_file', body.get('__file'))} %}
    {% for name in ['db', 'schema', 'table'] %}
        {% do source.update({name: body.get('__source_' ~ name) or body.get('__' ~ name)}) %}
    {% endfor %}
    {% set fields = [] %}
    {% for name in body if not name.startswith('__') %}
        {% do fields.append(name) %}
    {% endfor %}
    {% do return({'op': op, 'source': source, 'row': body, 'fields': fields}) %}
{% endmacro %}
