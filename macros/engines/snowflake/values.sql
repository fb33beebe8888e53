{% macro snowflake__ingest_literal(text) %}
    {% do return("'" ~ text | replace('\\', '\\\\') | replace("'", "''") ~ "'") %}
{% endmacro %}


{# Every integer is a NUMBER, and every float a double. #}
{% macro snowflake__ingest_type_facts(type) %}
    {% set base, bracket, size = type.partition('(') %}
    {% set names = {'NUMBER': 'decimal', 'FLOAT': 'double', 'TIMESTAMP_TZ': 'timestamptz', 'TIMESTAMP_LTZ': 'timestamptz'} %}
    {% set facts = dict(dbt_ingest.default__ingest_type_facts(names.get(base, base) ~ bracket ~ size), type=type) %}
    {% do return(dict(facts, family='integer', signed=true, high=10 ** facts.digits - 1)
        if base == 'NUMBER' and size.endswith(',0)') else dict(facts, offsets=base == 'TIMESTAMP_TZ')) %}
{% endmacro %}


{# A cast follows the session's output formats, which by default stop at milliseconds. #}
{% macro snowflake__ingest_text_sql(value, column) -%}
    {% if column.family == 'timestamptz' -%}
        {{ dbt_ingest.snowflake__ingest_text_sql("convert_timezone('UTC', %s)" % value, {'family': 'timestamp'}) }} || '+00:00'
    {%- elif column.family == 'timestamp' -%}
        rtrim(rtrim(to_char({{ value }}, 'YYYY-MM-DD HH24:MI:SS.FF9'), '0'), '.')
    {%- elif column.family == 'date' -%}
        to_char({{ value }}, 'YYYY-MM-DD')
    {%- elif column.family == 'float' -%}
        {{ dbt_ingest.snowflake_float_text_sql(value) }}
    {%- elif column.type.startswith('TIME') -%}
        to_char({{ value }}, 'HH24:MI:SS.FF9')
    {%- else -%}
        cast({{ value if column.type == 'VARIANT' else dbt_ingest.comparable_sql(value, column) }} as varchar)
    {%- endif %}
{%- endmacro %}


{# A cast may round, and 17 digits never do. #}
{% macro snowflake_float_text_sql(value) -%}
    case when try_cast(cast({{ value }} as varchar) as float) = {{ value }} then cast({{ value }} as varchar)
    else trim(to_char({{ value }}, '9.9999999999999999EE')) end
{%- endmacro %}


{# Shapes and vectors cannot be sorted, nor structured values of different types. #}
{% macro snowflake__ingest_comparable_sql(value, column) %}
    {% set json = 'to_json(cast(%s as variant))' %}
    {% do return({
        'VARIANT': 'to_json(%s)', 'OBJECT': json, 'ARRAY': json, 'MAP': json, 'VECTOR': 'to_json(cast(%s as array))',
        'GEOGRAPHY': 'st_asewkb(%s)', 'GEOMETRY': 'st_asewkb(%s)'
    }.get(column.type.partition('(')[0], '%s') % value) %}
{% endmacro %}


{#
    One instant at two offsets is one key, but a reader can tell the values apart. An object's text has its keys in
    no promised order, so it is compared as a variant.
#}
{% macro snowflake__ingest_type_forms(facts, ordered) %}
    {% set base = facts.type.partition('(')[0] %}
    {% if base in ('VARIANT', 'OBJECT', 'ARRAY', 'MAP') %}
        {% do return({'keyed': ['to_variant(<v>)'], 'exact': ['to_variant(<v>)']}) %}
    {% elif base == 'TIMESTAMP_TZ' %}
        {% do return({'keyed': [ordered], 'exact': [ordered, "to_char(<v>, 'TZH:TZM')"]}) %}
    {% endif %}
    {% do return({'keyed': [ordered], 'exact': [ordered]}) %}
{% endmacro %}


{% macro snowflake__ingest_row_hash_sql(columns) -%}
    hash({{ dbt_ingest.terms(columns, none, 'exact') | join(', ') }})
{%- endmacro %}


{#
    A correlated subquery may only be a term of a WHERE clause, so this one is not correlated. IN matches no NULL, so
    each part of the key becomes a value and a flag.
#}
{% macro snowflake__ingest_is_matched_sql(columns, alias, rows) -%}
    (({{ dbt_ingest.snowflake_filled_key_sql(columns, alias) }}) in (
        select {{ dbt_ingest.snowflake_filled_key_sql(columns, '__matching') }} from {{ rows }} as __matching
    ))
{%- endmacro %}


{% macro snowflake_filled_key_sql(columns, alias) -%}
    {% set fillers = {'text': "''", 'integer': '0', 'decimal': '0', 'float': '0'} -%}
    {% for column in columns -%}
        {% set value = alias ~ '.' ~ column.quoted -%}
        {% if column.family in fillers -%}
            coalesce({{ value }}, {{ fillers[column.family] }})
        {%- else -%}
            coalesce({{ dbt_ingest.text_sql(value, column) }}, '')
        {%- endif %}, {{ value }} is null{{ ', ' if not loop.last }}
    {%- endfor %}
{%- endmacro %}


{# LAG takes only a constant. IGNORE NULLS would pass over a NULL that is the value, so that is asked first. #}
{% macro snowflake__ingest_earlier_value_sql(value, distance, window) -%}
    {% set last -%}
        last_value(case when {{ distance }} = 0 then <v> end) ignore nulls
            over ({{ window }} rows between unbounded preceding and current row)
    {%- endset -%}
    case when {{ last | replace('then <v>', 'then %s is not null' % value) }} then {{ last | replace('then <v>', 'then ' ~ value) }} end
{%- endmacro %}
