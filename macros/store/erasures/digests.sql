{# How a row is hashed. The stored digests were made this way, so a change here would let erased people back. #}

{# A rule's digest of the row `__target`, or none if `columns` lack one of the rule's. #}
{% macro row_digest_sql(rule, columns) %}
    {% set hashed = dbt_ingest.all_named(columns, dbt_ingest.rule_names(rule)) %}
    {% if not hashed %}
        {% do return(none) %}
    {% endif %}
    {% do return(dbt_ingest.digest_sql(rule, dbt_ingest.lasting_texts(hashed))) %}
{% endmacro %}


{# `texts` has the SQL of each of the rule's columns. #}
{% macro digest_sql(rule, texts) %}
    {% set folded = [] %}
    {% for _, ignores_case in fromjson(rule.column_names) %}
        {% if ignores_case %}
            {% set lowered %}lower({{ texts[loop.index0] }}){% endset %}
            {% do folded.append(lowered) %}
        {% else %}
            {% do folded.append(texts[loop.index0]) %}
        {% endif %}
    {% endfor %}
    {% set text = dbt_ingest.key_text_sql(folded) %}
    {% if rule.plain %}
        {% do return(text) %}
    {% endif %}
    {% do return(dbt_ingest.salted_sql(dbt_ingest.literal(rule.salt), text)) %}
{% endmacro %}


{% macro salted_sql(salt, text) -%}
    {% set salted %}{{ salt }} || {{ text }}{% endset -%}
    {{ dbt.hash(salted) | trim }}
{%- endmacro %}


{% macro lasting_texts(columns) %}
    {% set texts = [] %}
    {% for column in columns %}
        {% do texts.append(dbt_ingest.lasting_text_sql('__target.' ~ column.quoted, column)) %}
    {% endfor %}
    {% do return(texts) %}
{% endmacro %}


{# A value as text that stays the same when its type is widened: from 1 to 1.00, or a date to its midnight in UTC. #}
{% macro lasting_text_sql(value, column) -%}
    {% set text = dbt_ingest.text_sql(value, column) -%}
    {% if column.family in ('decimal', 'float') -%}
        {{ dbt_ingest.without_trailing_zeros_sql(text) }}
    {%- elif column.family == 'timestamp' -%}
        replace({{ dbt_ingest.without_trailing_zeros_sql(text) }}, ' 00:00:00', '')
    {%- elif column.family == 'timestamptz' -%}
        {% set without_zone %}replace({{ text }}, '+00:00', ''){% endset -%}
        replace({{ dbt_ingest.without_trailing_zeros_sql(without_zone) }}, ' 00:00:00', '')
    {%- else -%}
        {{ text }}
    {%- endif %}
{%- endmacro %}


{% macro without_trailing_zeros_sql(text) -%}
    case
        when {{ text }} like '%.%' and lower({{ text }}) not like '%e%' then regexp_replace({{ text }}, '[.]?0+$', '')
        else {{ text }}
    end
{%- endmacro %}
