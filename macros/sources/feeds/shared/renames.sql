{#
    A message keeps the names that its columns had when it was sent, so a reader follows its model's renames.

    This gives each column the `names` that it may have in a message, newest first. Columns that took over each
    other's names share that list, and `rank` is a column's place among them.
#}
{% macro with_message_names(reading, columns, renames) %}
    {% set ids = columns | map(attribute='name') | map('lower') | list %}
    {% set named = [] %}
    {% for column in columns %}
        {% set id = column.name | lower %}
        {% set names = dbt_ingest.shared_message_names(reading, id, ids, renames) %}
        {% set sharing = names | select('in', ids) | list %}
        {% do named.append(dict(column, names=names, rank=sharing.index(id))) %}
    {% endfor %}
    {% do return(named) %}
{% endmacro %}


{# The longest history of names that includes `id`: its own, or that of another of `ids` that once had this name. #}
{% macro shared_message_names(reading, id, ids, renames) %}
    {% set longest = namespace(names=dbt_ingest.names_of(id, renames)) %}
    {% for other in renames | map('last') if other in ids and other != id %}
        {% set names = dbt_ingest.names_of(other, renames) %}
        {% if id in names %}
            {% do dbt_ingest.refuse_swapped_members(reading, id, other) %}
            {% if names | length > longest.names | length %}
                {% set longest.names = names %}
            {% endif %}
        {% endif %}
    {% endfor %}
    {% do return(longest.names) %}
{% endmacro %}


{% macro refuse_swapped_members(reading, name, other) %}
    {% set entries = dbt_ingest.caller_rename_entries() %}
    {% if name in dbt_ingest.names_of(other, entries) and other in dbt_ingest.names_of(name, entries) %}
        {% set message -%}
            cannot tell from a message whether it was sent before or after "{{ name }}" and "{{ other }}" swapped names.
            Call it in a view, and have the model select from that view and swap the columns of the older messages.
        {%- endset %}
        {% do dbt_ingest.fail_reader(reading.reader, 'swapped_columns', message) %}
    {% endif %}
{% endmacro %}


{# What `lookup(reading, json, name)` finds under the name that the column has in `row`. #}
{% macro by_sent_name_sql(reading, column, row, lookup, json) -%}
    {% if column.names | length == 1 -%}
        {{ lookup(reading, json, column.name) }}
    {%- else -%}
        case {{ dbt_ingest.name_value(reading, dbt_ingest.sent_name_sql(reading, column, row)) }}
            {%- for name in column.names %}
            when {{ dbt_ingest.literal(name) }} then {{ lookup(reading, json, name) }}
            {%- endfor %}
        end
    {%- endif %}
{%- endmacro %}


{#
    The name under which `row` holds a renamed column. Of the shared names that the row has, the newest belongs to
    the column of rank 0, the next to that of rank 1, and so on.
#}
{% macro sent_name_sql(reading, column, row) %}
    {% set is_sent = [] %}
    {% for name in column.names %}
        {% set sql -%}
            ({{ dbt_ingest.any_case_member_sql(reading, row, name) }} is not null)
        {%- endset %}
        {% do is_sent.append(dbt_ingest.name_value(reading, sql)) %}
    {% endfor %}
    {% set sql -%}
        case
            {%- for name in column.names %}
            when {{ is_sent[loop.index0] }} and 0
                {%- for newer in is_sent[:loop.index0] %} + case when {{ newer }} then 1 else 0 end{% endfor %}
                = {{ column.rank }} then {{ dbt_ingest.literal(name) }}
            {%- endfor %}
        end
    {%- endset %}
    {% do return(sql) %}
{% endmacro %}
