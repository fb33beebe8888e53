{# A key as the text that `_previous_key` holds. Lengths keep ('a-b', 'c') and ('a', 'b-c') apart. #}
{% macro key_text_sql(expressions) -%}
    {% set text_type = dbt_ingest.engine().text_type -%}
    {% if expressions is string -%}
        cast({{ expressions }} as {{ text_type }})
    {%- elif expressions | length == 1 -%}
        cast({{ expressions | first }} as {{ text_type }})
    {%- else -%}
        ({% for expression in expressions -%}
            {% set text -%}
                cast({{ expression }} as {{ text_type }})
            {%- endset -%}
            coalesce(cast(length({{ text }}) as {{ text_type }}) || ':' || {{ text }}, '-')
            {%- if not loop.last %} || {% endif %}
        {%- endfor %})
    {%- endif %}
{%- endmacro %}


{# The `_previous_key` that means: the key that was deleted at this event's own sequence. #}
{% macro deleted_key_sql() %}
    {% do return(dbt_ingest.typed_literal('__ingest_deleted_key', dbt_ingest.engine().text_type)) %}
{% endmacro %}
