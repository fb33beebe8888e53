{# survey/survey.sql describes these keys. #}
{% macro datastream_format() %}
    {% do return({
        'kinds': ['change_type', 'database', 'schema', 'table'],
        'more_kinds': none,
        'time': 'sort_keys',
        'position': none,
        'row_first': false,
        'describe': dbt_ingest.describe_datastream
    }) %}
{% endmacro %}


{# What a survey needs of one event. #}
{% macro describe_datastream(json) %}
    {% set source = dbt_ingest.sampled_object(json, 'source_metadata') %}
    {% if source.get('change_type') in ['DELETE', 'UPDATE-DELETE'] %}
        {% set op = source['change_type'] %}
        {% set fields = [] %}
    {% else %}
        {% set op = 'write' %}
        {% set fields = dbt_ingest.sampled_object(json, 'payload') | list %}
    {% endif %}
    {% do return({
        'op': op,
        'table': dbt_ingest.sampled_table_name([source.get('database'), source.get('schema'), source.get('table')]),
        'fields': fields,
        'position': '',
        'may_be_partition': false
    }) %}
{% endmacro %}
