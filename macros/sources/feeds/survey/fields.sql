{% macro warn_of_extra_fields(columns, sample, ignored) %}
    {% set known = dbt_ingest.flattened(columns | map(attribute='names') | list) + ignored %}
    {% set extra = [] %}
    {% for fields in dbt_ingest.distinct_field_lists(sample) %}
        {% for name in fields if (name | lower) not in known %}
            {% do extra.append(name) %}
        {% endfor %}
    {% endfor %}
    {% if extra %}
        {% set message -%}
            messages carry {{ dbt_ingest.shown_feed_names(extra) }}, which columns lacks, so they are not loaded.
            Add them to columns, or to ignore.
        {%- endset %}
        {% do dbt_ingest.warn(model.name, message) %}
    {% endif %}
{% endmacro %}


{# A column that all the newest messages have is one that the source added, so older ones may lack it. #}
{% macro warn_of_missing_fields(columns, sample, ignored) %}
    {% set newest = sample %}
    {% set dated = sample | selectattr('fields') | selectattr('at') | list %}
    {% if dated %}
        {% set newest = dated | selectattr('at', 'eq', dated | map(attribute='at') | max) | list %}
    {% endif %}
    {% set missing = [] %}
    {% for fields in dbt_ingest.distinct_field_lists(newest) %}
        {% set sent = fields | map('lower') | list + ignored %}
        {% for column in columns if not column.names | select('in', sent) | list %}
            {% do missing.append(column.name) %}
        {% endfor %}
    {% endfor %}
    {% if missing %}
        {% set message -%}
            messages lack {{ dbt_ingest.shown_feed_names(missing) }}, which columns lists, so their rows hold NULL
            there. If the source has renamed or dropped them, or generates them, change columns.
        {%- endset %}
        {% do dbt_ingest.warn(model.name, message) %}
    {% endif %}
{% endmacro %}


{# Most messages have the same fields, which need checking only once. #}
{% macro distinct_field_lists(messages) %}
    {% set lists = [] %}
    {% for message in messages %}
        {% if message.fields and message.fields not in lists %}
            {% do lists.append(message.fields) %}
        {% endif %}
    {% endfor %}
    {% do return(lists) %}
{% endmacro %}
