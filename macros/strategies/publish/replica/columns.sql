{#
    Compares names and types before anything is copied. Returns what a replica adds to the plan: the `upstream`, and
    the `copied` columns, whose values must match. Each of those is a `source` with its `copy`.
#}
{% macro plan_replica(spec, facts) %}
    {% set upstream = dbt_ingest.replica_upstream(spec, facts.sql) %}
    {% set ignored = dbt_ingest.plain_roles(spec, facts).ignored %}
    {% set originals = dbt_ingest.relation_columns(upstream.rows ~ ' as __upstream') %}
    {% set columns = dbt_ingest.published_columns(spec, facts) %}
    {% set transformed = dbt_ingest.transformed_columns(spec, upstream.name, originals) %}

    {% set differences = [] %}
    {% set copied = [] %}
    {% for original in dbt_ingest.other_columns(originals, transformed) %}
        {% set column = dbt_ingest.same_columns(columns, [original]) | first %}
        {% if not column %}
            {% do differences.append('drops or renames "' ~ original.name ~ '"') %}
        {% elif column.type | lower != original.type | lower %}
            {% do differences.append('casts "' ~ original.name ~ '" from ' ~ original.type ~ ' to ' ~ column.type) %}
        {% else %}
            {% do copied.append({'source': original, 'copy': column}) %}
        {% endif %}
    {% endfor %}
    {# With transforms, a new name is what a listed column became. #}
    {% if not spec.settings.transforms %}
        {% for column in dbt_ingest.other_columns(columns, originals + ignored) %}
            {% do differences.append('adds "' ~ column.name ~ '"') %}
        {% endfor %}
    {% endif %}

    {% if differences %}
        {% set problem -%}
            it is no copy of {{ upstream.name }}: the model {{ differences | join(', ') }}.
        {%- endset %}
        {% set fix -%}
            Undo that, or list the source columns that it touches in transforms.
            An added column, such as a load time, goes in ignore_changes.
        {%- endset %}
        {% do dbt_ingest.guard(spec, 'replica_columns_differ', problem, fix) %}
    {% endif %}
    {% do return({'upstream': upstream, 'copied': copied}) %}
{% endmacro %}


{% macro transformed_columns(spec, upstream_name, originals) %}
    {% set columns = [] %}
    {% for name in spec.settings.transforms %}
        {% set column = dbt_ingest.find_column(originals, name) %}
        {% if not column %}
            {% set message -%}
                transforms names "{{ name }}", which {{ upstream_name }} does not have.
                List columns by their names there: {{ dbt_ingest.column_names(originals) }}.
            {%- endset %}
            {% do dbt_ingest.fail(spec.name, 'unknown_column', message) %}
        {% endif %}
        {% do columns.append(column) %}
    {% endfor %}
    {% do return(columns) %}
{% endmacro %}
