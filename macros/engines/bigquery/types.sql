{# `opaque` types cannot be sorted, and most of them can be neither grouped nor compared. #}
{% macro bigquery__ingest_type_facts(type) %}
    {% set own_types = {
        'INT64': dbt_ingest.signed_integer(9223372036854775807),
        'NUMERIC': {'family': 'decimal', 'digits': 29, 'scale': 9},
        'BIGNUMERIC': {'family': 'decimal', 'digits': 38, 'scale': 38},
        'FLOAT64': {'family': 'float', 'digits': 15},
        'DATETIME': {'family': 'timestamp', 'precision': 6},
        'TIMESTAMP': {'family': 'timestamptz', 'precision': 6}
    } %}
    {% set info = own_types.get(type | upper) or dbt_ingest.default__ingest_type_facts(type.split('<')[0]) %}
    {% set opaque = dbt_ingest.is_whole_match('(?is:(?:array|struct|json|geography).*)', type) %}
    {% set info = dict(info, type=type, opaque=opaque) %}
    {% if opaque %}
        {% do info.update({'comparable': dbt_ingest.bigquery__ingest_text_sql('<v>', info)}) %}
    {% elif info.family == 'float' %}
        {# A window cannot be partitioned by a float. Adding 0 makes -0 the key 0. #}
        {% do info.update({'keyed': ['cast(<v> + 0 as string)']}) %}
        {% do info.update({'exact': ['if(<v> is null, null, to_json_string(<v>))']}) %}
    {% elif info.family == 'text' %}
        {# A collation would hide a change of case. #}
        {% do info.update({'exact': ["collate(<v>, '')"]}) %}
    {% endif %}
    {% do return(info) %}
{% endmacro %}


{# A bare table needs no job, and may refuse one without a filter. The adapter's usual way flattens structs. #}
{% macro bigquery__ingest_describe_query(sql) %}
    {% set columns = [] %}
    {% set bare = modules.re.search('^select \\* from `([^`]+)`\\.`(\\w+)`\\.`([\\w-]+)`$', sql) %}
    {% if bare %}
        {% set table = api.Relation.create(database=bare.group(1), schema=bare.group(2), identifier=bare.group(3)) %}
        {% set columns = adapter.get_columns_in_relation(table) %}
    {% endif %}
    {% if not columns %}
        {% set probe = get_empty_subquery_sql(sql, dbt_ingest.call_header() or none) %}
        {% set columns = adapter.get_columns_in_select_sql(probe) %}
    {% endif %}
    {% do return(dbt_ingest.bigquery_described(columns)) %}
{% endmacro %}


{# The adapter's columns as (name, type) pairs. #}
{% macro bigquery_described(columns) %}
    {% set described = [] %}
    {% for column in columns %}
        {% if column.data_type == 'RANGE' %}
            {% set message -%}
                "{{ column.name }}" is a RANGE, whose full type dbt-bigquery does not report. Select its range_start and
                range_end instead.
            {%- endset %}
            {% do dbt_ingest.fail(model.name, 'unsupported_type', message) %}
        {% endif %}
        {% do described.append([column.name, column.data_type]) %}
    {% endfor %}
    {% do return(described) %}
{% endmacro %}


{# A struct is cast by position and an array not at all, so both are built anew. #}
{% macro bigquery__ingest_cast_sql(value, old, new) -%}
    {% set old_nested = dbt_ingest.nested_type(old) -%}
    {% set new_nested = dbt_ingest.nested_type(new) -%}
    {% if old == new or not (old_nested and new_nested) -%}
        cast({{ value }} as {{ new }})
    {%- elif new_nested.kind == 'struct' -%}
        {{ dbt_ingest.bigquery_struct_cast_sql(value, old_nested, new_nested) }}
    {%- else -%}
        {% set item = dbt_ingest.item_name(new) -%}
        array(
            select {{ dbt_ingest.bigquery__ingest_cast_sql(item, old_nested.members[0][1], new_nested.members[0][1]) }}
            from unnest({{ value }}) as {{ item }} with offset as {{ item }}_place order by {{ item }}_place
        )
    {%- endif %}
{%- endmacro %}


{% macro bigquery_struct_cast_sql(value, old, new) -%}
    {% set old_fields = dbt_ingest.members_by_id(old) -%}
    if({{ value }} is null, null, struct(
        {%- for id, field in dbt_ingest.members_by_id(new).items() %}
        {%- if id in old_fields %}
        {{ dbt_ingest.bigquery__ingest_cast_sql(value ~ '.' ~ field.name | trim, old_fields[id].type, field.type) }}
        {%- else %}
        cast(null as {{ field.type }})
        {%- endif %} as {{ field.name }}{% if not loop.last %},{% endif %}
        {%- endfor %}
    ))
{%- endmacro %}
