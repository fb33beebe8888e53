{#
    A table beside the model that follows its types. `trusted` has the surveyed tables whose rows count, by suffix.

    relation
    columns     those that it is to have
    schema      the alteration that gives it those, as in `plan_columns`, or empty
    rows        a FROM item of what it holds, in `columns`
    any         it may hold something
    alive       the table that is there goes on
    stale       a table is there that does not
#}
{% macro side_table(plan, suffix, columns, trusted, dropped=[]) %}
    {% set table = trusted.get(suffix) %}
    {% set own = plan.facts.sides.get(suffix) %}
    {% set side = {'columns': columns, 'schema': {}, 'any': false, 'alive': false, 'stale': own is not none} %}
    {% if table and table == own and dbt_ingest.has_columns(table, columns) %}
        {% do return(dict(side, relation=own.relation, rows=own.relation, any=true, alive=true, stale=false)) %}
    {% endif %}

    {% do side.update({'relation': dbt_ingest.side_relation(plan.spec.target, suffix)}) %}
    {% if table %}
        {% do side.update({'schema': dbt_ingest.plan_columns(table, columns, dropped)}) %}
    {% endif %}
    {% if not table or side.schema.conflicts %}
        {% do return(dict(side, rows=dbt_ingest.no_rows_sql(columns))) %}
    {% endif %}
    {% set named = dict(side.schema, columns=dbt_ingest.as_named(side.schema.columns, columns)) %}
    {% do side.update({'rows': dbt_ingest.planned_table_sql(table, named), 'any': true}) %}
    {% if table == own %}
        {% do side.update({'alive': true, 'stale': false}) %}
    {% endif %}
    {% do return(side) %}
{% endmacro %}


{# Whether a surveyed table has just these columns, in any order, and under the names that it has stored. #}
{% macro has_columns(table, columns) %}
    {% set stored = table.columns | map(attribute='signature') | sort %}
    {% do return(not table.renamed_rows and stored == columns | map(attribute='signature') | sort) %}
{% endmacro %}


{# The `stored` columns, spelled as `columns` spells those that it has. #}
{% macro as_named(stored, columns) %}
    {% set by_id = dict(zip(columns | map(attribute='id'), columns)) %}
    {% set named = [] %}
    {% for column in stored %}
        {% do named.append(dict(column, quoted=by_id.get(column.id, column).quoted)) %}
    {% endfor %}
    {% do return(named) %}
{% endmacro %}


{# The writes that bring the table up to date and append `sql`, which selects `side.columns`, if there is any. #}
{% macro side_writes(plan, side, sql=none) %}
    {% if not side.alive %}
        {% do return(dbt_ingest.new_side_writes(side, sql)) %}
    {% endif %}
    {% set writes = [] %}
    {% set columns = side.columns %}
    {% if side.schema %}
        {% do writes.append(dbt_ingest.write_step(dbt_ingest.alter_columns, plan, side.relation, side.schema)) %}
        {% set columns = dbt_ingest.same_columns(side.schema.columns, side.columns) %}
    {% endif %}
    {% if sql %}
        {% set rows = dbt_ingest.fenced_sql(plan, sql) %}
        {% do writes.append(dbt_ingest.write_step(dbt_ingest.insert_rows, side.relation, columns, rows)) %}
    {% endif %}
    {% do return(writes) %}
{% endmacro %}


{# Rows that count in a table that does not go on are those of a clone's origin. #}
{% macro new_side_writes(side, sql) %}
    {% if not (side.any or sql) %}
        {% do return([dbt_ingest.write_step(dbt_ingest.drop_table, side.relation)] if side.stale else []) %}
    {% endif %}
    {% set rows -%}
        {%- if side.any %}select {{ dbt_ingest.columns_sql(side.columns) }} from {{ side.rows }} as __cloned{% endif %}
        {%- if side.any and sql %} union all {% endif %}
        {%- if sql %}{{ sql }}{% endif %}
    {%- endset %}
    {% set writer = dbt_ingest.replace_side_table if side.stale else dbt_ingest.create_side_table %}
    {% do return([dbt_ingest.write_step(writer, side.relation, dbt_ingest.sized_rows_sql(side.columns, rows))]) %}
{% endmacro %}
