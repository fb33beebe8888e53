{% macro duckdb__ingest_type_facts(type) %}
    {% set info = dict(dbt_ingest.default__ingest_type_facts(type), keyed=['<v>']) %}
    {% if info.family == 'text' %}
        {# A column may have a collation, such as NOCASE, that its type does not show. #}
        {% do info.update({'comparable': '(<v> collate "binary")'}) %}
    {% elif info.family in ('float', 'other') and modules.re.search('FLOAT|DOUBLE|INTERVAL|VARCHAR', type) %}
        {# Only their text tells 0 from -0, '1 day' from '24 hours', and the case of a collated text inside a list. #}
        {% do info.update({'exact': ['<v>', '(cast(<v> as varchar) collate "binary")']}) %}
    {% endif %}
    {% do return(info) %}
{% endmacro %}
