{# Text sorts by its bytes, as on other engines. So does a type that has no order. #}
{% macro postgres__ingest_type_facts(type) %}
    {% set info = dbt_ingest.default__ingest_type_facts(type) %}
    {% set as_text = '(cast(<v> as text) collate "C")' %}
    {% if info.family == 'text' %}
        {% do info.update({'comparable': '(<v> collate "C")', 'keyed': ['<v>']}) %}
    {% elif type.split('.')[-1] == 'citext' %}
        {% do info.update({'comparable': as_text, 'keyed': ['<v>']}) %}
    {% elif type | replace('[]', '') in dbt_ingest.postgres_unordered_types() %}
        {% do info.update({'comparable': as_text}) %}
    {% endif %}

    {# Any type has a text, which also tells 1.0 from 1.00 and '1 day' from '24 hours'. Numbers still sort as such. #}
    {% if info.family == 'other' and type not in ('boolean', 'bytea') %}
        {% do info.update({'exact': [as_text]}) %}
    {% elif info.family == 'float' or type == 'numeric' %}
        {% do info.update({'exact': ['<v>', as_text]}) %}
    {% endif %}
    {% do return(info) %}
{% endmacro %}


{% macro postgres_unordered_types() %}
    {% do return([
        'json', 'jsonpath', 'xml',
        'point', 'line', 'lseg', 'box', 'path', 'polygon', 'circle',
        'xid', 'cid', 'aclitem', 'pg_snapshot', 'txid_snapshot'
    ]) %}
{% endmacro %}
