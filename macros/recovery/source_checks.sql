{#
    Whether the source still has what is stored. The batch stands for the source, and its rejected rows count too.
    `rows` is a FROM item of stored rows, which may end in a WHERE clause.
#}

{# The named columns in a type that holds the `stored` and the batch's values, or [] if a side lacks one. #}
{% macro shared_columns(plan, stored, names) %}
    {% set columns = [] %}
    {% for name in names or [] %}
        {% set old = dbt_ingest.find_column(stored, name) %}
        {% set new = dbt_ingest.find_column(plan.batch_columns, name) %}
        {% if not (old and new) %}
            {% do return([]) %}
        {% endif %}
        {% set type = dbt_ingest.common_type(new, old) or dbt_ingest.engine().text_type %}
        {% do columns.append(dbt_ingest.column(new.name, type)) %}
    {% endfor %}
    {% do return(columns) %}
{% endmacro %}


{# The ids of the `key` and the `version` under which rows were stored. #}
{% macro stored_identity(plan) %}
    {% set identity = plan.facts.prior.identity or plan.facts.cursor.state.identity or plan.roles.identity %}
    {% do return({
        'key': identity.unique_key or [],
        'version': identity.snapshot_by or identity.sequence_by or identity.watermark or []
    }) %}
{% endmacro %}


{# How many `rows`, which have the columns `stored`, match no batch row on `columns`. #}
{% macro count_unmatched(plan, batch, rows, stored, columns) %}
    {% set source -%}
        (select {{ dbt_ingest.converted_sql(plan.batch_columns, columns) }} from {{ batch.relation }} as __batch)
    {%- endset %}
    {% set unmatched -%}
        (select {{ dbt_ingest.converted_sql(stored, columns) }} from {{ rows }}) as __target
        where not {{ dbt_ingest.has_match_sql(columns, '__target', source) }}
    {%- endset %}
    {% do return(dbt_ingest.count_rows(unmatched)) %}
{% endmacro %}


{# How many `rows` of a stored table have no equal in the batch on the named columns. All, if a side lacks one. #}
{% macro count_missing(plan, batch, table, rows, names) %}
    {% set shared = dbt_ingest.shared_columns(plan, table.columns, names | unique | list) %}
    {% if not shared %}
        {% do return(dbt_ingest.count_rows(rows)) %}
    {% endif %}
    {% do return(dbt_ingest.count_unmatched(plan, batch, rows, table.columns, shared)) %}
{% endmacro %}


{# How many `rows` of a stored table are newer than all that the batch has of their key. #}
{% macro count_outdated(plan, batch, table, rows, key, version) %}
    {% set columns = key + dbt_ingest.other_columns(version, key) %}
    {% set outdated -%}
        (select {{ dbt_ingest.converted_sql(table.columns, columns) }} from {{ rows }}) as __target
        where not exists (
            select 1
            from (
                select {{ dbt_ingest.converted_sql(plan.batch_columns, columns) }} from {{ batch.relation }} as __batch
            ) as __source
            where {{ dbt_ingest.match_sql(key, '__source', '__target') }}
                and not {{ dbt_ingest.after_sql(version, '__target', '__source') }}
        )
    {%- endset %}
    {% do return(dbt_ingest.count_rows(outdated)) %}
{% endmacro %}


{# How many rows of the query `stored`, which selects `columns`, the batch lacks. Each copy of a row counts. #}
{% macro count_vanished(plan, batch, stored, columns) %}
    {% set source -%}
        select {{ dbt_ingest.converted_sql(plan.batch_columns, columns) }} from {{ batch.relation }} as __batch
    {%- endset %}
    {% set vanished -%}
        ({{ dbt_ingest.missing_rows_sql(dbt_ingest.columns_sql(columns), columns, stored, source) }}) as __vanished
    {%- endset %}
    {% do return(dbt_ingest.count_rows(vanished)) %}
{% endmacro %}


{% macro count_groups(rows, terms) %}
    {% set groups -%}
        (select 1 as one from {{ rows }} group by {{ terms | join(', ') }}) as __groups
    {%- endset %}
    {% do return(dbt_ingest.count_rows(groups)) %}
{% endmacro %}


{# A stored table as such `rows`, or those of its rows that meet a condition. #}
{% macro stored_rows_sql(table, condition=none) -%}
    {{ dbt_ingest.rows_of(table) }} as __stored{% if condition %} where {{ condition }}{% endif %}
{%- endmacro %}
