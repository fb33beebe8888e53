{# A table that we did not build may have columns that the engine fills: generated ones, identities and defaults. #}

{# The table's traits, as in `table_traits`. They cost a query, so they are looked up only where there may be any. #}
{% macro stored_traits(facts, declared) %}
    {% set stored = facts.stored %}
    {% if not stored.relation.is_table %}
        {% do return({}) %}
    {% elif facts.adopting or stored.constrained or facts.prior.managed %}
        {% do return(dbt_ingest.table_traits(stored)) %}
    {% elif dbt_ingest.other_columns(stored.columns, declared) %}
        {% do return(dbt_ingest.table_traits(stored)) %}
    {% endif %}
    {% do return({}) %}
{% endmacro %}


{# The stored columns that a load leaves to the engine. A default counts only if the model lacks its column. #}
{% macro managed_columns(stored, traits, declared, roles) %}
    {% set generated = stored | selectattr('id', 'in', traits.generated or []) | list %}
    {% set identities = stored | selectattr('id', 'in', traits.identity or []) | list %}
    {% set defaulted = stored | selectattr('id', 'in', traits.defaulted or []) | list %}
    {% set filled = generated + identities + dbt_ingest.other_columns(defaulted, declared) %}
    {% do return(dbt_ingest.other_columns(filled, dbt_ingest.role_columns(roles)) | unique(attribute='id') | list) %}
{% endmacro %}


{# The columns by which a load places a row, and which it must therefore store and read. #}
{% macro role_columns(roles) %}
    {% do return(roles.key + roles.version + roles.arrival + roles.operation + roles.partition) %}
{% endmacro %}


{% macro with_collations(columns, traits) %}
    {% if not traits.collations %}
        {% do return(columns) %}
    {% endif %}
    {% set collated = [] %}
    {% for column in columns %}
        {% if column.id in traits.collations %}
            {% do collated.append(dict(column, collation=traits.collations[column.id])) %}
        {% else %}
            {% do collated.append(column) %}
        {% endif %}
    {% endfor %}
    {% do return(collated) %}
{% endmacro %}


{# A rebuild can compute a generated column again. What a default or an identity gave a row is nowhere else. #}
{% macro guard_managed_columns(spec, stored, declared) %}
    {% set traits = dbt_ingest.table_traits(stored) if stored.relation.is_table else {} %}
    {% set filled = (traits.identity or []) + (traits.defaulted or []) %}
    {% set lost = dbt_ingest.other_columns(stored.columns, declared) | selectattr('id', 'in', filled) | list %}
    {% if lost and stored.count %}
        {% set problem -%}
            a rebuild would discard the values that the database gave to {{ dbt_ingest.column_names(lost) }}.
        {%- endset %}
        {% set fix = 'Run without --full-refresh, or drop those columns first.' %}
        {% do dbt_ingest.guard(spec, 'loses_defaults', problem, fix) %}
    {% endif %}
    {% set message -%}
        the table is built anew from the model, so it keeps no generated column, default or collation of its own.
    {%- endset %}
    {% do dbt_ingest.warn(spec.name, message) %}
{% endmacro %}
