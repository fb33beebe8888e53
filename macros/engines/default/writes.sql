{% macro insert_rows(relation, columns, sql) %}
    {% do dbt_ingest.run_sql(dbt_ingest.insert_sql(relation, columns, sql)) %}
{% endmacro %}


{% macro insert_sql(relation, columns, sql) -%}
    insert into {{ relation }} ({{ dbt_ingest.columns_sql(columns) }})
    {{ sql }}
{%- endmacro %}


{# Deletes the rows of `relation` (alias `__held`) that meet `condition` with any row of `sql` (alias `__fresh`). #}
{% macro delete_matching(relation, sql, condition) %}
    {% do dbt_ingest.run_sql(adapter.dispatch('ingest_delete_matching_sql', 'dbt_ingest')(
        relation, sql, dbt_ingest.hook_condition(condition))) %}
{% endmacro %}

{% macro default__ingest_delete_matching_sql(relation, sql, condition) -%}
    delete from {{ relation }} as __held
    where exists (select 1 from ({{ sql }}) as __fresh where {{ condition }})
{%- endmacro %}


{#
    Applies `changes` to the table as one atomic step. Each of its rows has an `__ingest_action` of
    insert, update or delete; `condition` pairs the last two (alias `__fresh`) with the rows that they
    replace (alias `__held`). An update that pairs with none inserts. `counts` lets an engine skip
    the actions that do not occur.
#}
{% macro apply_changes(relation, columns, changes, condition, counts) %}
    {% if counts.updated or counts.deleted or counts.inserted and counts.traits and counts.traits.identity %}
        {% do adapter.dispatch('ingest_apply_changes', 'dbt_ingest')(
            relation, columns, changes, dbt_ingest.hook_condition(condition), counts) %}
    {% elif counts.inserted %}
        {% do dbt_ingest.insert_rows(relation, columns, dbt_ingest.upserts_sql(columns, changes)) %}
    {% endif %}
{% endmacro %}

{% macro default__ingest_apply_changes(relation, columns, changes, condition, counts) %}
    {% do dbt_ingest.run_sql(dbt_ingest.merge_sql(relation, columns, changes, condition)) %}
{% endmacro %}


{% macro upserts_sql(columns, changes) -%}
    select {{ dbt_ingest.columns_sql(columns) }} from {{ changes }} where __ingest_action in ('insert', 'update')
{%- endmacro %}


{% macro merge_sql(relation, columns, changes, condition, updated=none, insert_option='') -%}
    merge into {{ relation }} as __held
    using (select * from {{ changes }} where __ingest_action is not null) as __fresh
    on __fresh.__ingest_action <> 'insert' and {{ condition }}
    when matched and __fresh.__ingest_action = 'delete' then delete
    when matched then update set
        {%- for column in updated or columns %} {{ column.quoted }} = __fresh.{{ column.quoted }}{{ ',' if not loop.last }}{% endfor %}
    when not matched and __fresh.__ingest_action <> 'delete' then
        insert ({{ dbt_ingest.columns_sql(columns) }}) {{ insert_option }} values ({{ dbt_ingest.columns_sql(columns, '__fresh') }})
{%- endmacro %}


{# A dialect's `apply_changes` knows the stored rows as `__held` and the changes as `__fresh`. #}
{% macro hook_condition(condition) %}
    {% do return(modules.re.sub('\\b__source\\b', '__fresh', modules.re.sub('\\b__target\\b', '__held', condition))) %}
{% endmacro %}
