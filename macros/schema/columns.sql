{#
    A schema: how a stored table is altered to take incoming rows. `alter_columns` carries it out.

    columns           those that the table has afterwards
    readable          the stored columns that are worth reading, in their stored types
    added
    dropped
    widened           columns in their new types; one is `blank` if it has only ever held NULL
    conflicts         the (stored, incoming) pairs of columns that no type holds
    renamed           as in `new_stored_table`
    merged            likewise
    swapped           likewise
    managed           the columns that the engine fills, which are not among `columns`
#}
{% macro new_schema(values) %}
    {% set defaults = {
        'columns': [],
        'readable': [],
        'added': [],
        'dropped': [],
        'widened': [],
        'conflicts': [],
        'renamed': [],
        'merged': [],
        'swapped': false,
        'managed': []
    } %}
    {% do return(dict(defaults, **values)) %}
{% endmacro %}


{% macro alters_table(schema) %}
    {% do return(schema.added or schema.widened or schema.dropped or schema.renamed or schema.merged) %}
{% endmacro %}


{# The schema by which a stored table takes rows with the columns `incoming`, and loses those of `dropped`. #}
{% macro plan_columns(table, incoming, dropped=[]) %}
    {% set incoming_by_id = dict(zip(dbt_ingest.ids_of(incoming), incoming)) %}
    {% set columns = [] %}
    {% set widened = [] %}
    {% set conflicts = [] %}
    {% set stored = dbt_ingest.other_columns(table.columns, dropped) %}
    {% for old in stored %}
        {% set new = incoming_by_id.get(old.id, old) %}
        {% set fitted = old %}
        {% if new.signature != old.signature %}
            {% set fitted = dbt_ingest.column_for_both(table, old, new) %}
        {% endif %}
        {% if not fitted %}
            {% do conflicts.append((old, new)) %}
            {% do columns.append(old) %}
        {% elif fitted.type != old.type %}
            {% do widened.append(fitted) %}
            {% do columns.append(dbt_ingest.column(old.name, fitted.type)) %}
        {% else %}
            {% do columns.append(old) %}
        {% endif %}
    {% endfor %}

    {% set added = dbt_ingest.other_columns(incoming, table.columns) %}
    {% do return(dbt_ingest.new_schema({
        'columns': columns + added,
        'readable': dbt_ingest.other_columns(stored, widened | selectattr('blank') | list),
        'added': added,
        'dropped': dbt_ingest.same_columns(table.columns, dropped | unique(attribute='id') | list),
        'widened': widened,
        'conflicts': conflicts,
        'renamed': table.renamed or [],
        'merged': table.merged or [],
        'swapped': table.swapped is true
    })) %}
{% endmacro %}


{# The stored column `old` in a type that holds its values and those of `new`, or none if there is no such type. #}
{% macro column_for_both(table, old, new) %}
    {% set type = dbt_ingest.common_type(old, new) %}
    {% if type == old.type %}
        {% do return(old) %}
    {% endif %}

    {# A column that has only ever held NULL, such as a placeholder, can take any type. #}
    {% if not type and dbt_ingest.has_stored_values(table, dict(old, quoted=dbt_ingest.terms([old])[0])) %}
        {% do return(none) %}
    {% endif %}
    {% set wider = dbt_ingest.column(old.name, type or new.type) %}
    {% set collation = '' %}
    {% if old.collation and wider.family == old.family %}
        {% set collation = old.collation %}
    {% endif %}
    {% do return(dict(wider, blank=not type, collation=collation)) %}
{% endmacro %}


{# These two give a table's rows as they will read once `schema` is carried out. #}
{% macro planned_table_sql(table, schema) -%}
    (
        select {{ dbt_ingest.aligned_sql(schema.readable, schema.columns) }}
        from {{ dbt_ingest.rows_of(table) }} as __stored
    )
{%- endmacro %}
