{# The facts that come from the model: its `sql` and columns, and what feed readers left in it for the ledger. #}
{% macro model_facts(spec, sql, columns) %}
    {% do dbt_ingest.check_column_names(spec, columns) %}
    {% set notes = [] %}
    {% for note in modules.re.findall('/\\*ingest_note ("[^*]*")\\*/', sql) %}
        {% do notes.append(fromjson(note)) %}
    {% endfor %}
    {% set feed_ids = modules.re.findall('/\\*ingest_feed ([\\w ]+)\\*/', sql) | join(' ') %}
    {% do return({'sql': sql, 'model_columns': columns, 'notes': notes, 'feed_ids': feed_ids.split()}) %}
{% endmacro %}


{% macro without_semicolon(sql) %}
    {% do return(modules.re.sub(';\\s*$', '', sql)) %}
{% endmacro %}


{% macro model_query(sql) -%}
    select * from {{ dbt_ingest.bracketed(sql) }} as model_rows
{%- endmacro %}


{# A SQL comment whose text the load copies into its ledger entry. It is escaped, so that no text can end it. #}
{% macro load_note(text) -%}
    /*ingest_note {{ tojson(text | string) | replace('*', '\\u002a') | replace('$', '\\u0024') }}*/
{%- endmacro %}


{# A SQL comment by which the load's state remembers which table a reader followed. #}
{% macro feed_ids_note(ids) -%}
    /*ingest_feed {{ ids | join(' ') }}*/
{%- endmacro %}


{# The model's columns that each of these settings names, as lists. #}
{% macro named_columns(spec, columns, settings) %}
    {% set named = {} %}
    {% for setting in settings %}
        {% set names = spec.settings.get(setting) or [] %}
        {% if names is string %}
            {% set names = [names] %}
        {% endif %}
        {% set found = [] %}
        {% for name in names %}
            {% set column = dbt_ingest.require_column(spec, columns, setting, name) %}
            {% if column not in found %}
                {% do found.append(column) %}
            {% endif %}
        {% endfor %}
        {% do named.update({setting: found}) %}
    {% endfor %}
    {% do return(named) %}
{% endmacro %}


{% macro require_column(spec, columns, setting, name) %}
    {% set column = dbt_ingest.find_column(columns, name) %}
    {% if not column %}
        {% set listing, values = dbt_ingest.column_listing(columns | map(attribute='name') | list) %}
        {% set message = setting ~ ' names "' ~ name ~ '", which the model does not select.' ~ listing %}
        {% do dbt_ingest.fail(spec.name, 'unknown_column', message, values) %}
    {% endif %}
    {% do return(column) %}
{% endmacro %}
