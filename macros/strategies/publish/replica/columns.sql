{# Compares names and types before anything is copied. Returns the `upstream`, and the `copied` columns, whose values must match. #}
{% macro plan_replica(spec, facts) %}
    {% set plan = dbt_ingest.new_plan({'spec': spec, 'upstream': dbt_ingest.replica_upstream(spec, facts.sql)}) %}
    {% set ignored = dbt_ingest.plain_roles(spec, facts).ignored %}
    {% set originals = dbt_ingest.relation_columns(plan.upstream.rows ~ ' as __upstream') %}
    {% set columns = dbt_ingest.contracted_columns(facts.model_columns) if spec.contract else facts.model_columns %}
    {% set untouched = dbt_ingest.other_columns(originals, dbt_ingest.transformed_columns(plan, originals)) %}

    {% set problems, copied = [], [] %}
    {% for original in untouched %}
        {% set column = dbt_ingest.same_columns(columns, [original]) | first %}
        {% if not column %}
            {% do problems.append('drops or renames "' ~ original.name ~ '"') %}
        {% elif column.type | lower != original.type | lower %}
            {% do problems.append('casts "' ~ original.name ~ '" from ' ~ original.type ~ ' to ' ~ column.type) %}
        {% else %}
            {% do copied.append({'source': original, 'copy': column}) %}
        {% endif %}
    {% endfor %}
    {# With transforms, a new name is what a listed column became. #}
    {% for column in dbt_ingest.other_columns(columns, originals + ignored) if not plan.spec.settings.transforms %}
        {% do problems.append('adds "' ~ column.name ~ '"') %}
    {% endfor %}
    {% if problems %}
        {% do dbt_ingest.guard(plan.spec, 'UNNAMED',
            'it is no copy of ' ~ plan.upstream.name ~ ': the model ' ~ problems | join(', ') ~ '.',
            'Undo that, or list the source columns that it touches in transforms.'
            ~ ' An added column, such as a load time, goes in ignore_changes.') %}
    {% endif %}
    {% do return({'upstream': plan.upstream, 'copied': copied}) %}
{% endmacro %}


{% macro transformed_columns(plan, originals) %}
    {% set columns = [] %}
    {% for name in plan.spec.settings.transforms %}
        {% set column = dbt_ingest.find_column(originals, name) %}
        {% if not column %}
            {% do dbt_ingest.fail(plan.spec.name, 'UNNAMED', 'transforms names "' ~ name ~ '", which ' ~ plan.upstream.name
                ~ ' does not have. List columns by their names there: ' ~ dbt_ingest.column_names(originals) ~ '.') %}
        {% endif %}
        {% do columns.append(column) %}
    {% endfor %}
    {% do return(columns) %}
{% endmacro %}
