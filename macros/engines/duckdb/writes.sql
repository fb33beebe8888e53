{#
    Scattered updates in place are many times slower than a delete and an insert, and double the file. They
    are left for a table where those would break a foreign key, or give a row new defaults.
#}
{% macro duckdb__ingest_apply_changes(relation, columns, changes, condition, counts) %}
    {% set traits = counts.traits or {} %}
    {% if traits.referrer or (traits.managed and traits.defaulted) %}
        {% set statements = dbt_ingest.duckdb_update_statements(relation, columns, changes, condition, traits) %}
    {% else %}
        {% set replaced -%}
            select * from {{ changes }} where __ingest_action in ('update', 'delete')
        {%- endset %}
        {% set statements = [
            dbt_ingest.default__ingest_delete_matching_sql(relation, replaced, condition),
            dbt_ingest.insert_sql(relation, columns, dbt_ingest.upserts_sql(columns, changes))
        ] %}
    {% endif %}
    {% do dbt_ingest.run_together(statements) %}
{% endmacro %}


{# DuckDB turns the update of an indexed column into a delete, so those are set only in the rows where they change. #}
{% macro duckdb_update_statements(relation, columns, changes, condition, traits) %}
    {% set deleted -%}
        select * from {{ changes }} where __ingest_action = 'delete'
    {%- endset %}
    {% set statements = [dbt_ingest.default__ingest_delete_matching_sql(relation, deleted, condition)] %}

    {% set indexed = columns | selectattr('id', 'in', traits.indexed) | list %}
    {% for group in [dbt_ingest.other_columns(columns, indexed), indexed] if group %}
        {% set update -%}
            update {{ relation }} as __held
            set {{ dbt_ingest.assignments_sql(group) }}
            from (select * from {{ changes }} where __ingest_action = 'update') as __fresh
            where {{ condition }} and {{ dbt_ingest.unequal_sql(group, '__fresh', '__held') }}
        {%- endset %}
        {% do statements.append(update) %}
    {% endfor %}

    {% set inserted -%}
        select {{ dbt_ingest.columns_sql(columns) }}
        from (select * from {{ changes }}) as __fresh
        where __ingest_action = 'insert'
            or __ingest_action = 'update' and not exists (select 1 from {{ relation }} as __held where {{ condition }})
    {%- endset %}
    {% do return(statements + [dbt_ingest.insert_sql(relation, columns, inserted)]) %}
{% endmacro %}


{% macro duckdb__ingest_run_together(statements) %}
    {% if statements | length > 1 and not (dbt_ingest.engine().transactions or dbt_ingest.in_atomic_script()) %}
        {% do dbt_ingest.run_sql((['begin'] + statements + ['commit']) | join('\n;\n')) %}
    {% else %}
        {% do dbt_ingest.run_sql(statements) %}
    {% endif %}
{% endmacro %}
