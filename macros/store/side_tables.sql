{#
    A table beside the model that follows its types. `source` has the surveyed tables whose rows count.

    rows        selects what it holds, in `columns`; `any` is false if that is nothing
    alive       whether the table that is there goes on, with the changes of `schema`
    stale       whether one is there that does not
#}
{% macro side_table(plan, suffix, columns, source, dropped=[]) %}
    {% set table, own = source.get(suffix), plan.facts.sides.get(suffix) %}
    {% if table and table == own and not table.renamed_rows
        and table.columns | map(attribute='signature') | sort == columns | map(attribute='signature') | sort %}
        {% do return({'relation': own.relation, 'columns': columns, 'rows': own.relation, 'any': true, 'alive': true}) %}
    {% endif %}
    {% do return(dbt_ingest.fitted_side_table(plan.spec, suffix, columns, table, own, dropped)) %}
{% endmacro %}


{% macro fitted_side_table(spec, suffix, columns, table, own, dropped) %}
    {% set schema = dbt_ingest.plan_columns(table, columns, dropped) if table else {} %}
    {% set any = table and not schema.conflicts %}
    {% do return({
        'relation': dbt_ingest.side_relation(spec.target, suffix),
        'columns': columns,
        'schema': schema,
        'rows': dbt_ingest.planned_table_sql(table, dict(schema, columns=dbt_ingest.as_named(schema.columns, columns)))
            if any else dbt_ingest.no_rows_sql(columns),
        'any': any,
        'alive': any and table == own,
        'stale': own and not (any and table == own)
    }) %}
{% endmacro %}


{# The `stored` columns, spelled as `columns` spells those that it has. #}
{% macro as_named(stored, columns) %}
    {% set named, by_id = [], dict(zip(columns | map(attribute='id'), columns)) %}
    {% for column in stored %}
        {% do named.append(dict(column, quoted=by_id.get(column.id, column).quoted)) %}
    {% endfor %}
    {% do return(named) %}
{% endmacro %}


{# The writes that bring the table up to date and append `sql`, which selects `side.columns`, if there is any. #}
{% macro side_writes(plan, side, sql=none) %}
    {% if side.alive and not side.schema %}
        {% set rows = dbt_ingest.fenced_sql(plan, sql) %}
        {% do return([dbt_ingest.write_step(dbt_ingest.insert_rows, side.relation, side.columns, rows)] if rows else []) %}
    {% endif %}
    {% do return(dbt_ingest.reshaping_side_writes(plan, side, sql)) %}
{% endmacro %}


{% macro reshaping_side_writes(plan, side, sql) %}
    {% if side.alive %}
        {% do return([dbt_ingest.write_step(dbt_ingest.alter_columns, plan, side.relation, side.schema)] + dbt_ingest.side_writes(
            plan, dict(side, schema=none, columns=dbt_ingest.same_columns(side.schema.columns, side.columns)), sql)) %}
    {% endif %}
    {# Rows that count in a table that does not go on are those of a clone's origin. #}
    {% set selects = [side.any and 'select %s from %s as __cloned' % (dbt_ingest.columns_sql(side.columns), side.rows), sql] %}
    {% set rows = selects | select | join('\nunion all\n') %}
    {% do return([dbt_ingest.write_step(dbt_ingest.replace_side_table if side.stale else dbt_ingest.create_side_table,
        side.relation, dbt_ingest.sized_rows_sql(side.columns, rows))] if rows
        else [dbt_ingest.write_step(dbt_ingest.drop_table, side.relation)] if side.stale else []) %}
{% endmacro %}
