{#
    A reading is a reader's SELECT in the making. The reader adds values, columns and rejections to it, and then asks
    for `reading_sql`.

    reader       the reader's name, for errors
    relation     the landed rows
    described    the relation's columns, or none if it cannot be inspected
    available    their names, or none
    keep         the names of those that are passed on as they are
    sql          the engine's functions, which engines/default/decoding.sql lists
    text_type    the engine's type for text
    inputs       by alias, the columns of the relation that are read
    join         a join that follows the relation, or ''
    layers       mappings of names to expressions, each over the earlier layers
    depths       by name, the number of the layer that holds it, from 1
    outputs      by name, the value of each decoded column
    rejections   the `condition` and `reason` of each way in which a row cannot be used

    A reader of JSON messages also sets:

    columns      the declared columns
    prior        the state that the calling model last stored
    message      SQL for a message's text in the relation itself
    raw          the name of that text in the layers
    members      by name, each column's member of the message
#}
{% macro open_reading(reader, relation, keep) %}
    {% set described = none %}
    {% set available = none %}
    {% if dbt_ingest.can_inspect(relation) %}
        {% set described = dbt_ingest.relation_columns(relation) %}
        {% set available = described | map(attribute='name') | list %}
    {% endif %}
    {% do return(dbt_ingest.emptied_reading({
        'reader': reader,
        'relation': relation,
        'described': described,
        'available': available,
        'sql': dbt_ingest.decoding(),
        'text_type': dbt_ingest.engine().text_type,
        'columns': [],
        'prior': {},
        'message': none
    }, dbt_ingest.listed_columns(reader, 'keep', keep))) %}
{% endmacro %}


{# A reading of the same feed, to which nothing has been added yet. #}
{% macro emptied_reading(reading, keep=[]) %}
    {% do return(dict(
        reading, keep=keep, inputs={}, join='', layers=[], depths={}, outputs={}, rejections=[], members={}, raw=none
    )) %}
{% endmacro %}


{# The same reading of only some of the relation's rows, which the SELECT `rows` gives. #}
{% macro reading_of_rows(reading, rows) %}
    {% do return(dict(reading, relation='(' ~ rows ~ ') as landed')) %}
{% endmacro %}


{# The alias under which expressions read a column of the relation. #}
{% macro feed_column(reading, argument, name) %}
    {% set column = dbt_ingest.quoted(dbt_ingest.spelt_as_in_feed(reading, argument, name)) %}
    {% for alias in reading.inputs if reading.inputs[alias] == column %}
        {% do return(alias) %}
    {% endfor %}
    {% set alias = '__ingest_in_' ~ reading.inputs | length %}
    {% do reading.inputs.update({alias: column}) %}
    {% do return(alias) %}
{% endmacro %}


{% macro feed_text_sql(reading, argument, name) -%}
    cast({{ dbt_ingest.feed_column(reading, argument, name) }} as {{ reading.text_type }})
{%- endmacro %}


{# Names an expression, so that later ones share its value. It goes in the first layer that has all that it uses. #}
{% macro name_value(reading, expression) %}
    {% set depths = [0] %}
    {% for used in modules.re.findall('__ingest_[0-9]+', expression) %}
        {% do depths.append(reading.depths.get(used, 0)) %}
    {% endfor %}
    {% set depth = depths | max %}
    {% if depth == reading.layers | length %}
        {% do reading.layers.append({}) %}
    {% endif %}
    {% set name = '__ingest_' ~ reading.depths | length %}
    {% do reading.layers[depth].update({name: expression}) %}
    {% do reading.depths.update({name: depth + 1}) %}
    {% do return(name) %}
{% endmacro %}


{# Users group rejected rows by the reason, so it holds no value of the row, and no colon. #}
{% macro reject_when(reading, condition, reason) %}
    {% do reading.rejections.append({'condition': condition, 'reason': reason}) %}
{% endmacro %}


{% macro reject_when_null(reading, value, reason) %}
    {% set condition -%}
        {{ value }} is null
    {%- endset %}
    {% do dbt_ingest.reject_when(reading, condition, reason) %}
{% endmacro %}


{# Adds a column to the output, and rejects the rows whose `text` gave it no value. #}
{% macro output_column(reading, column, text, expression) %}
    {% do reading.outputs.update({column.name: dbt_ingest.checked_value(reading, column, text, expression)}) %}
{% endmacro %}


{% macro checked_value(reading, column, text, expression) %}
    {% set value = dbt_ingest.name_value(reading, expression) %}
    {% set unreadable -%}
        {{ text }} is not null and {{ value }} is null
    {%- endset %}
    {% do dbt_ingest.reject_when(reading, unreadable, '"' ~ column.name ~ '" cannot be read as ' ~ column.declared) %}
    {% do return(value) %}
{% endmacro %}
