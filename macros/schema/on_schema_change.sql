{# The schema of the model's own table under on_schema_change. #}
{% macro plan_schema_change(spec, roles, table, incoming) %}
    {% set policy = spec.settings.on_schema_change %}
    {% set dropped = roles.excluded %}
    {% if policy == 'fail' %}
        {% do dbt_ingest.refuse_schema_change(spec, table.columns, incoming) %}
    {% elif policy == 'ignore' %}
        {# The load cannot do without the columns of its roles, so those are added all the same. #}
        {% set needed = table.columns + dbt_ingest.role_columns(roles) + roles.derived %}
        {% set incoming = incoming | selectattr('id', 'in', dbt_ingest.ids_of(needed)) | list %}
    {% elif policy == 'sync_all_columns' %}
        {% set dropped = dbt_ingest.other_columns(table.columns, incoming) %}
    {% endif %}

    {% set schema = dbt_ingest.plan_columns(table, incoming, dropped) %}
    {% for old, new in schema.conflicts %}
        {% set message -%}
            the column "{{ old.name }}" is stored as {{ old.type }} and the model now gives {{ new.type }}.
            No type holds both without loss, so nothing was changed.
            Cast it in the model, or rebuild with --full-refresh.
        {%- endset %}
        {% do dbt_ingest.fail(spec.name, 'type_conflict', message) %}
    {% endfor %}
    {% do return(schema) %}
{% endmacro %}


{% macro refuse_schema_change(spec, stored, incoming) %}
    {% set differences = [] %}
    {% for new in incoming %}
        {% set old = dbt_ingest.find_column(stored, new.name) %}
        {% if not old %}
            {% do differences.append('"' ~ new.name ~ '" is new') %}
        {% elif old.type != new.type and new.family != 'null' %}
            {% do differences.append('"' ~ new.name ~ '" went from ' ~ old.type ~ ' to ' ~ new.type) %}
        {% endif %}
    {% endfor %}
    {% for old in dbt_ingest.other_columns(stored, incoming) %}
        {% do differences.append('"' ~ old.name ~ '" is gone') %}
    {% endfor %}
    {% if differences %}
        {% set message -%}
            on_schema_change is fail, and the columns changed: {{ differences | join(', ') }}.
            Restore them in the model, choose another on_schema_change, or run with --full-refresh.
        {%- endset %}
        {% do dbt_ingest.fail(spec.name, 'schema_changed', message) %}
    {% endif %}
{% endmacro %}
