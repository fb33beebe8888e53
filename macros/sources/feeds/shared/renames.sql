{# A message keeps the names that its columns had when it was sent, so a reader follows its model's renames. #}

{# The renames in the calling model's setting, after those that its `state` remembers. #}
{% macro caller_renames(state) %}
    {% do return(dbt_ingest.later_renames(dbt_ingest.past_renames(state), dbt_ingest.caller_rename_entries())) %}
{% endmacro %}


{# The load itself refuses a setting of another kind, once the model is compiled. #}
{% macro caller_rename_entries() %}
    {% set setting = dbt_ingest.node_setting(model, 'renamed_columns') %}
    {% do return(dbt_ingest.rename_entries(setting) if setting is mapping else []) %}
{% endmacro %}


{# The state that the calling model last stored, whatever this run is asked to do. #}
{% macro caller_stored_state(reading) %}
    {% if reading.available is none or not dbt_ingest.is_ingest_node(model) %}
        {% do return({}) %}
    {% endif %}
    {% do return(dbt_ingest.open_ledger(model.name, this, lock=false).state) %}
{% endmacro %}


{#
    Gives each column its `line`: the names that it may have in a message, newest first. Columns that took over each
    other's names share one, and `place` is a column's rank among them.
#}
{% macro with_former_names(reading, columns, renames) %}
    {% set declared = columns | map(attribute='name') | map('lower') | list %}
    {% set named = [] %}
    {% for column in columns %}
        {% set id = column.name | lower %}
        {% set lines = [dbt_ingest.names_of(id, renames)] %}
        {% for new in renames | map('last') if new in declared and new != id
            and id in dbt_ingest.names_of(new, renames) %}
            {% do lines.append(dbt_ingest.names_of(new, renames)) %}
            {% do dbt_ingest.refuse_swapped_members(reading, id, new) %}
        {% endfor %}
        {% set lengths = lines | map('length') | list %}
        {% set line = lines[lengths.index(lengths | max)] %}
        {% set sharing = line | select('in', declared) | list %}
        {% do named.append(dict(column, line=line, place=sharing.index(id))) %}
    {% endfor %}
    {% do return(named) %}
{% endmacro %}


{% macro refuse_swapped_members(reading, name, other) %}
    {% set entries = dbt_ingest.caller_rename_entries() %}
    {% if name in dbt_ingest.names_of(other, entries) and other in dbt_ingest.names_of(name, entries) %}
        {% do dbt_ingest.fail_reader(reading.reader, 'cannot tell from a message whether it was sent before or after "'
            ~ name ~ '" and "' ~ other ~ '" swapped names. Call it in a view, and have the model select from that view'
            ~ ' and swap the columns of the older messages.') %}
    {% endif %}
{% endmacro %}


{#
    SQL for the name under which `row` holds a renamed column. Of the names in its line that the row has, the
    newest belongs to the first column that shares the line, the next to the second, and so on.
#}
{% macro sent_name_sql(reading, column, row) %}
    {% set counted = ['0'] %}
    {% set sql -%}
        case
        {%- for name in column.line %}
            {%- set member = dbt_ingest.any_case_member_sql(reading, row, name) %}
            {%- set is_sent = dbt_ingest.derive(reading, '(' ~ member ~ ' is not null)') %}
            when {{ is_sent }} and {{ counted | join(' + ') }} = {{ column.place }} then {{ dbt_ingest.literal(name) }}
            {%- do counted.append('case when ' ~ is_sent ~ ' then 1 else 0 end') %}
        {%- endfor %}
        end
    {%- endset %}
    {% do return(dbt_ingest.derive(reading, sql)) %}
{% endmacro %}


{# What `lookup(reading, json, name)` finds under the name that the column has in `row`. #}
{% macro by_sent_name_sql(reading, column, row, lookup, json) -%}
    {% if column.line[1:] -%}
        case {{ dbt_ingest.sent_name_sql(reading, column, row) }}
        {%- for name in column.line %}
            when {{ dbt_ingest.literal(name) }} then {{ lookup(reading, json, name) }}
        {%- endfor %}
        end
    {%- else -%}
        {{ lookup(reading, json, column.name) }}
    {%- endif %}
{%- endmacro %}
