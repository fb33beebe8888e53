{# Every integer is a NUMBER, and every float a double. #}
{% macro snowflake__ingest_type_facts(type) %}
    {% set name, bracket, size = type.partition('(') %}
    {% set standard_names = {
        'NUMBER': 'decimal',
        'FLOAT': 'double',
        'TIMESTAMP_TZ': 'timestamptz',
        'TIMESTAMP_LTZ': 'timestamptz'
    } %}
    {% set info = dbt_ingest.default__ingest_type_facts(standard_names.get(name, name) ~ bracket ~ size) %}
    {% do info.update({'type': type, 'offsets': name == 'TIMESTAMP_TZ'}) %}
    {% if name == 'NUMBER' and size.endswith(',0)') %}
        {% do info.update(dbt_ingest.signed_integer(10 ** info.digits - 1)) %}
    {% endif %}
    {% do info.update(dbt_ingest.snowflake_type_forms(name)) %}
    {% do return(info) %}
{% endmacro %}


{#
    Shapes and vectors cannot be sorted, nor structured values of different types. An object's text has its keys in no
    promised order, so it is compared as a variant. One instant at two offsets is one key, but two values to a reader.
#}
{% macro snowflake_type_forms(name) %}
    {% set as_variant = ['to_variant(<v>)'] %}
    {% if name == 'VARIANT' %}
        {% do return({'comparable': 'to_json(<v>)', 'keyed': as_variant, 'exact': as_variant}) %}
    {% elif name in ('OBJECT', 'ARRAY', 'MAP') %}
        {% do return({'comparable': 'to_json(cast(<v> as variant))', 'keyed': as_variant, 'exact': as_variant}) %}
    {% elif name == 'VECTOR' %}
        {% do return({'comparable': 'to_json(cast(<v> as array))'}) %}
    {% elif name in ('GEOGRAPHY', 'GEOMETRY') %}
        {% do return({'comparable': 'st_asewkb(<v>)'}) %}
    {% elif name == 'TIMESTAMP_TZ' %}
        {% do return({'exact': ['<v>', "to_char(<v>, 'TZH:TZM')"]}) %}
    {% endif %}
    {% do return({}) %}
{% endmacro %}
