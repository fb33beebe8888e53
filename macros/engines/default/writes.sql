{% macro insert_rows(relation, columns, sql) %}
    {% do dbt_ingest.run_sql(dbt_ingest.insert_sql(relation, columns, sql)) %}
{% endmacro %}


{% macro insert_sql(relation, columns, sql) -%}
    insert into {{ relation }} ({{ dbt_ingest.columns_sql(columns) }})
    {{ sql }}
{%- endmacro %}


{# Deletes the rows of `relation` (alias `__target`) that meet `condition` with a row of `sql` (alias `__source`). #}
{% macro delete_matching(relation, sql, condition) %}
    {% set delete_sql = adapter.dispatch('ingest_delete_matching_sql', 'dbt_ingest') %}
    {% do dbt_ingest.run_sql(delete_sql(relation, sql, dbt_ingest.hook_condition(condition))) %}
{% endmacro %}

{% macro default__ingest_delete_matching_sql(relation, sql, condition) -%}
    delete from {{ relation }} as __held
    {% if dbt_ingest.engine().delete_using -%}
    using ({{ sql }}) as __fresh
    where {{ condition }}
    {%- else -%}
    where exists (select 1 from ({{ sql }}) as __fresh where {{ condition }})
    {%- endif %}
{%- endmacro %}


{#
    Applies `changes` to the table as one atomic step. Each of its rows has an `__ingest_action` of
    insert, update or delete; `condition` pairs the last two (alias `__source`) with the rows that they
    replace (alias `__target`). An update that pairs with none inserts. `counts` lets an engine skip
    the actions that do not occur.
#}
{% macro apply_changes(relation, columns, changes, condition, counts) %}
    {# A plain insert cannot give a value to an identity column. #}
    {% set has_identity = (counts.traits or {}).get('identity') %}
    {% if counts.updated or counts.deleted or (counts.inserted and has_identity) %}
        {% set apply = adapter.dispatch('ingest_apply_changes', 'dbt_ingest') %}
        {% do apply(relation, columns, changes, dbt_ingest.hook_condition(condition), counts) %}
    {% elif counts.inserted %}
        {% do dbt_ingest.insert_rows(relation, columns, dbt_ingest.upserts_sql(columns, changes)) %}
    {% endif %}
{% endmacro %}

{% macro default__ingest_apply_changes(relation, columns, changes, condition, counts) %}
    {% do dbt_ingest.run_sql(dbt_ingest.merge_sql(relation, columns, changes, condition)) %}
{% endmacro %}


{# The hooks, which users' dialects define too, know the target as `__held` and the source as `__fresh`. #}
{% macro hook_condition(condition) %}
    {% set condition = modules.re.sub('\\b__target\\b', '__held', condition) %}
    {% do return(modules.re.sub('\\b__source\\b', '__fresh', condition)) %}
{% endmacro %}


{% macro upserts_sql(columns, changes) -%}
    select {{ dbt_ingest.columns_sql(columns) }} from {{ changes }} where __ingest_action in ('insert', 'update')
{%- endmacro %}


{# The `identity` columns are inserted as they are given, and never updated. #}
{% macro merge_sql(relation, columns, changes, condition, identity=[]) -%}
    merge into {{ relation }} as __held
    using (select * from {{ changes }} where __ingest_action is not null) as __fresh
    on __fresh.__ingest_action <> 'insert' and {{ condition }}
    when matched and __fresh.__ingest_action = 'delete' then delete
    when matched then update set
        {{ dbt_ingest.assignments_sql(columns | rejectattr('id', 'in', identity) | list or columns) }}
    when not matched and __fresh.__ingest_action <> 'delete' then
        insert ({{ dbt_ingest.columns_sql(columns) }}) {% if identity %}overriding system value{% endif %}
        values ({{ dbt_ingest.columns_sql(columns, '__fresh') }})
{%- endmacro %}


{% macro assignments_sql(columns) -%}
    {% for column in columns -%}
        {{ column.quoted }} = __fresh.{{ column.quoted }}{% if not loop.last %}, {% endif %}
    {%- endfor %}
{%- endmacro %}


{# Runs statements that must take effect together, also where no transaction is open. #}
{% macro run_together(statements) %}
    {% do adapter.dispatch('ingest_run_together', 'dbt_ingest')(statements) %}
{% endmacro %}

{% macro default__ingest_run_together(statements) %}
    {% do dbt_ingest.run_sql(statements) %}
{% endmacro %}


{# Where two transactions may both add rows to one table, makes the later of two loads of a model fail to commit. #}
{% macro lock_writes(target) %}
    {% do adapter.dispatch('ingest_lock_writes', 'dbt_ingest')(target) %}
{% endmacro %}

{% macro default__ingest_lock_writes(target) %}{% endmacro %}
