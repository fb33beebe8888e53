{# Parses `columns` to their declared types. Returns SQL for their `texts`, and the landed `text_columns` among them. #}
{% macro output_parsed_dms_columns(reading, columns, headers, null_value) %}
    {% set names = dbt_ingest.listed_columns(reading.reader, 'columns', columns | list) %}
    {% set renames = dbt_ingest.dms_renames(reading, names + headers) %}
    {% set texts = [] %}
    {% set text_columns = [] %}
    {% for name in names %}
        {% set column = dbt_ingest.declared_feed_column(reading, name, columns[name] | string) %}
        {% set landed = dbt_ingest.dms_landed_names(reading, name, names, renames) %}
        {% set raw = dbt_ingest.dms_text_sql(reading, landed) %}
        {% set text = dbt_ingest.name_value(reading, dbt_ingest.dms_text_or_null_sql(column, raw, null_value)) %}
        {% do dbt_ingest.output_column(reading, column, text, dbt_ingest.parsed_sql(reading, column, text)) %}
        {% do texts.append(raw) %}
        {% if column.family == 'text' %}
            {% do text_columns.extend(landed) %}
        {% endif %}
    {% endfor %}
    {% do return({'texts': texts, 'text_columns': text_columns}) %}
{% endmacro %}


{# Takes the listed `columns`, or else all, with the types that they landed in. Returns the same keys. #}
{% macro output_landed_dms_columns(reading, columns, headers, null_value) %}
    {% if columns is none %}
        {% set renames = dbt_ingest.caller_renames({}) %}
        {% set names = dbt_ingest.dms_current_names(dbt_ingest.dms_data_names(reading, headers), renames) %}
    {% else %}
        {% set names = dbt_ingest.listed_columns(reading.reader, 'columns', columns) %}
        {% set renames = dbt_ingest.dms_renames(reading, names + headers) %}
    {% endif %}
    {% set text_columns = [] %}
    {% for name in names %}
        {% set landed = dbt_ingest.dms_landed_names(reading, name, names, renames) %}
        {% set value = dbt_ingest.dms_value(reading, landed, columns is none) %}
        {% set column = dbt_ingest.find_column(reading.described or [], landed[0]) %}
        {% if column and column.family == 'text' %}
            {% set value = dbt_ingest.dms_text_or_null_sql(column, value, null_value) %}
            {% do text_columns.extend(landed) %}
        {% endif %}
        {% do reading.outputs.update({name: value}) %}
    {% endfor %}
    {% do return({'texts': [], 'text_columns': text_columns}) %}
{% endmacro %}


{# The relation's columns, without the headers and the kept ones. #}
{% macro dms_data_names(reading, headers) %}
    {% if reading.available is none and (reading.relation is string or reading.relation.is_cte) %}
        {% set message -%}
            cannot look up the columns of {{ reading.relation }}. List them in columns.
        {%- endset %}
        {% do dbt_ingest.fail_reader(reading.reader, 'bad_argument', message) %}
    {% endif %}
    {% set left_out = (headers + reading.keep) | map('lower') | list %}
    {% set names = [] %}
    {% for name in reading.available or [] if (name | lower) not in left_out %}
        {% do names.append(name) %}
    {% endfor %}
    {% do return(names) %}
{% endmacro %}


{# Past renames matter only where the relation has a column that is neither `listed` nor kept. #}
{% macro dms_renames(reading, listed) %}
    {% set read = (listed + reading.keep) | map('lower') | list %}
    {% if (reading.available or []) | map('lower') | reject('in', read) | list %}
        {% do return(dbt_ingest.caller_renames(dbt_ingest.caller_stored_state(reading))) %}
    {% endif %}
    {% do return(dbt_ingest.caller_renames({})) %}
{% endmacro %}


{# Those of `names` that are not the former name of another. #}
{% macro dms_current_names(names, renames) %}
    {% set former = [] %}
    {% for history in dbt_ingest.name_lines(renames, names | map('lower') | list) %}
        {% do former.extend(history[1:]) %}
    {% endfor %}
    {% set current = [] %}
    {% for name in names if (name | lower) not in former %}
        {% do current.append(name) %}
    {% endfor %}
    {% do return(current) %}
{% endmacro %}


{# The relation's columns that hold `name`: its own, and those of its former names that are not `listed` themselves. #}
{% macro dms_landed_names(reading, name, listed, renames) %}
    {% set available = (reading.available or []) | map('lower') | list %}
    {% set former = dbt_ingest.names_of(name | lower, renames)[1:]
        | select('in', available) | reject('in', listed | map('lower') | list) | list %}
    {% if former and (name | lower) not in available %}
        {% do return(former) %}
    {% endif %}
    {% do return([name] + former) %}
{% endmacro %}


{% macro dms_text_sql(reading, landed) -%}
    {% if landed | length == 1 -%}
        {{ dbt_ingest.feed_text_sql(reading, 'columns', landed[0]) }}
    {%- else -%}
        coalesce(
            {%- for name in landed %}
            {{ dbt_ingest.feed_text_sql(reading, 'columns', name) }}{% if not loop.last %},{% endif %}
            {%- endfor %}
        )
    {%- endif %}
{%- endmacro %}


{# Where columns are `unlisted`, an old name with a value of its own may be a new column, which must not be lost. #}
{% macro dms_value(reading, landed, unlisted) %}
    {% set inputs = [] %}
    {% for name in landed %}
        {% do inputs.append(dbt_ingest.feed_column(reading, 'columns', name)) %}
    {% endfor %}
    {% if inputs | length == 1 %}
        {% do return(inputs[0]) %}
    {% endif %}
    {% set sql -%}
        coalesce({{ inputs | join(', ') }})
    {%- endset %}
    {% set value = dbt_ingest.name_value(reading, sql) %}
    {% if unlisted %}
        {% for former, input in zip(landed[1:], inputs[1:]) %}
            {% set differs -%}
                {{ input }} <> {{ value }}
            {%- endset %}
            {% set reason -%}
                "{{ landed[0] }}" and its former name "{{ former }}" differ (list the wanted ones in columns)
            {%- endset %}
            {% do dbt_ingest.reject_when(reading, differs, reason) %}
        {% endfor %}
    {% endif %}
    {% do return(value) %}
{% endmacro %}
