{# Whether all of the value's text matches. A `$` alone would let a final line break pass. #}
{% macro is_whole_match(pattern, value) %}
    {% if modules.re.search('^(?:' ~ pattern ~ ')$(?!\\n)', value | string) %}
        {% do return(true) %}
    {% endif %}
    {% do return(false) %}
{% endmacro %}


{% macro is_number_text(value) %}
    {% do return(dbt_ingest.is_whole_match('-?[0-9]+(?:\\.[0-9]+)?', value)) %}
{% endmacro %}
