{# A struct gains and loses fields as a table does columns, and the state remembers both. #}

{% macro struct_columns(columns) %}
    {% set structs = [] %}
    {% for column in columns if modules.re.search('(?i)struct|row\\(', column.type) %}
        {% do structs.append(column) %}
    {% endfor %}
    {% do return(structs) %}
{% endmacro %}


{% macro has_more_fields(column, other) %}
    {% do return(dbt_ingest.shared_fields_type(column.type, other.type) != column.type) %}
{% endmacro %}


{# The (id, type) of each struct as it was before it gained fields, in this load or an earlier one. #}
{% macro narrower_structs(prior, schema) %}
    {% set narrower = (prior.narrower or []) | list %}
    {% for column in dbt_ingest.struct_columns(schema.widened) %}
        {% set old = dbt_ingest.find_column(schema.readable, column.name) %}
        {% if old and dbt_ingest.has_more_fields(column, old) %}
            {% do narrower.append([column.id, old.type]) %}
        {% endif %}
    {% endfor %}
    {% do return(narrower) %}
{% endmacro %}


{# The ids of the structs that have fields which the model no longer gives. The user is warned of each once. #}
{% macro structs_with_lost_fields(spec, prior, schema, declared) %}
    {% set lost = [] %}
    {% for column in dbt_ingest.struct_columns(schema.columns) %}
        {% set new = dbt_ingest.find_column(declared, column.name) %}
        {% if new and dbt_ingest.has_more_fields(column, new) %}
            {% do lost.append(column.id) %}
            {% if column.id not in (prior.lost_fields or []) %}
                {% set message -%}
                    "{{ column.name }}" is stored as {{ column.type }} and the model now gives {{ new.type }}.
                    Rows written from now on hold NULL in the other fields.
                {%- endset %}
                {% do dbt_ingest.warn(spec.name, message) %}
            {% endif %}
        {% endif %}
    {% endfor %}
    {% do return(lost) %}
{% endmacro %}
