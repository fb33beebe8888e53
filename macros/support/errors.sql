{#
    An error is data, in a fixed form that the ledger keeps:

        customers: different events share a key and a sequence (1 tie). Make sequence_by finer. [tied_events]
        Values: id = 7, lsn = 120

    The `message` gives the problem and the fix. It may name models, columns, settings and files, and give counts.
    Anything that came from a row goes into the mapping `values`, so that no reader has to guess what is private.
#}
{% macro fail(name, code, message, values=none) %}
    {% set lines = [name ~ ': ' ~ dbt_ingest.one_line(message) ~ ' [' ~ code ~ ']'] %}
    {% if values %}
        {% do lines.append('Values: ' ~ dbt_ingest.values_text(values)) %}
    {% endif %}
    {% do exceptions.raise_compiler_error(lines | join('\n')) %}
{% endmacro %}


{#
    The end of a message that lists the columns to choose from, and its `values`. Behind a file without a header, their
    names are a row's values.
#}
{% macro column_listing(names) %}
    {% if dbt_ingest.reads_files() %}
        {% do return(('', {'columns': names | join(', ')})) %}
    {% endif %}
    {% do return((' Its columns are ' ~ names | join(', ') ~ '.', none)) %}
{% endmacro %}


{# Whether the running model is a file_load, or descends from one. #}
{% macro reads_files() %}
    {% if model is not defined or model.unique_id not in graph.nodes %}
        {% do return(false) %}
    {% endif %}
    {% set ids = dbt_ingest.ancestor_ids(graph.nodes[model.unique_id]) + [model.unique_id] %}
    {% for id in ids if id in graph.nodes and graph.nodes[id].config.get('materialized') == 'file_load' %}
        {% do return(true) %}
    {% endfor %}
    {% do return(false) %}
{% endmacro %}


{# The run goes on and its log is kept, so a warning holds no value from a row. #}
{% macro warn(name, message) %}
    {% do exceptions.warn(name ~ ': ' ~ dbt_ingest.one_line(message)) %}
{% endmacro %}


{# Lets a message be written as an indented block. A line break without an indent stays. #}
{% macro one_line(message) %}
    {% do return(modules.re.sub('\\s*\\n +', ' ', message | trim)) %}
{% endmacro %}


{% macro values_text(values) %}
    {% set pairs = [] %}
    {% for name, value in values.items() %}
        {% do pairs.append(name ~ ' = ' ~ value) %}
    {% endfor %}
    {% do return(pairs | join(', ') | replace('\n', ' ')) %}
{% endmacro %}


{% macro counted(number, noun) %}
    {% if number == 1 %}
        {% do return('1 ' ~ noun) %}
    {% endif %}
    {% do return(number ~ ' ' ~ noun ~ 's') %}
{% endmacro %}


{# The default of a hook that only a dialect can give. dbt needs one for every dispatch, to parse on any adapter. #}
{% macro missing_piece(piece) %}
    {% set message -%}
        the {{ adapter.type() }} dialect cannot do this. Define {{ adapter.type() }}__{{ piece }} in your project.
    {%- endset %}
    {% do dbt_ingest.fail('dbt_ingest', 'missing_hook', message) %}
{% endmacro %}


{# A user's value in a message. Text has quotes, which tell it from a number. #}
{% macro shown(value) %}
    {% if value is string %}
        {% do return("'" ~ value ~ "'") %}
    {% endif %}
    {% do return(value | string) %}
{% endmacro %}
