{#
    Under REPLICA IDENTITY USING INDEX, PostgreSQL's delete holds the index's columns, and zeros in the primary key.
    It looks the same as the delete of a row whose key really is 0, under an identity that sends other columns too.
#}
{% macro reject_filler_keys(reading, event) %}
    {% set member_with_a_value = '([{,] *"_?[^_"][^"]*": *(?:-?[1-9]|"[^"]*[^"0-]))' %}
    {% set is_filler -%}
        case when {{ event.op }} = 'd' and {{ event.log }} = 'postgres'
            {%- for column in reading.columns if column.is_key %}
            and cast({{ reading.outputs[column.name] }} as {{ reading.text_type }})
                in ('0', '', '00000000-0000-0000-0000-000000000000')
            {%- endfor %}
        then {{ reading.sql.captured(reading.sql.text(event.row), member_with_a_value) }} is not null end
    {%- endset %}
    {% set reason -%}
        a delete whose key may be filler (set REPLICA IDENTITY DEFAULT or FULL, and then pass zero_keys=true)
    {%- endset %}
    {% do dbt_ingest.reject_when(reading, is_filler, reason) %}
{% endmacro %}


{# Whether there are new deletes of a zero key, and the feed shows that key's row with the values of each. #}
{% macro deletes_real_zero_key(reading, survey, placeholder) %}
    {% if not survey.sample | selectattr('op', 'eq', 'd') | list %}
        {% do return(false) %}
    {% endif %}
    {% set key = reading.columns | selectattr('is_key') | map(attribute='name') | map('lower') | list %}
    {% set zero_key = '(?i)("' ~ modules.re.escape(key[0]) ~ '": *(?:0|"[-0]*")\\s*[,}])' %}
    {% set deletes_sql -%}
        select '|' || {{ reading.message }} as message
        from ({{ survey.scope.rows }}) as landed
        where {{ reading.sql.captured(reading.message, zero_key) }} is not null
            and {{ reading.sql.captured(reading.message, '(op": *"d"|__deleted": *"?true)') }} is not null
        limit 100
    {%- endset %}
    {% set deletes = dbt_ingest.described_messages(deletes_sql, dbt_ingest.debezium_format()) %}
    {# At the limit, there may be deletes that were not seen. #}
    {% if not deletes or deletes | length >= 100 %}
        {% do return(false) %}
    {% endif %}

    {% set writes_sql -%}
        select '|' || {{ reading.message }} as message
        from {{ reading.relation }}
        where {{ reading.sql.captured(reading.message, zero_key) }} is not null
        {{ survey.scope.order }}
        limit 1000
    {%- endset %}
    {% set messages = dbt_ingest.described_messages(writes_sql, dbt_ingest.debezium_format()) %}
    {% set writes = messages | selectattr('fields') | list %}
    {% for delete in deletes if not dbt_ingest.was_row_written(delete, writes, key, placeholder) %}
        {% do return(false) %}
    {% endfor %}
    {% do return(true) %}
{% endmacro %}


{# The names of those fields of an old row whose values cannot be the zeros that PostgreSQL's connector fills in. #}
{% macro real_fields(row) %}
    {% set filler = '^(?:[-0.]+|AA==|1970-01-01T00:00:00[.0]*Z)$' %}
    {% set names = [] %}
    {% for name in row if row[name] and not name.startswith('__') %}
        {% if not modules.re.search(filler, row[name] | string) %}
            {% do names.append(name) %}
        {% endif %}
    {% endfor %}
    {% do return(names) %}
{% endmacro %}


{# Whether one of `writes` has the delete's key, and each of its values that is no filler. #}
{% macro was_row_written(delete, writes, key, placeholder) %}
    {% set compared = key | select('in', delete.row) | list + dbt_ingest.real_fields(delete.row) %}
    {% for write in writes if write.table == delete.table %}
        {% set differing = [] %}
        {% for name in compared if write.row.get(name) not in [delete.row[name], placeholder] %}
            {% do differing.append(name) %}
        {% endfor %}
        {% if not differing %}
            {% do return(true) %}
        {% endif %}
    {% endfor %}
    {% do return(false) %}
{% endmacro %}
