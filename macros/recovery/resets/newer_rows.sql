{# A purged source may have only an older or a rejected version of a key. A reset must not go back to it. #}
{% macro keep_newer_rows(plan, batch, rules) %}
    {% set stored = plan.facts.stored %}
    {% set ordering = plan.key + plan.version + plan.operation + plan.roles.partition %}
    {% if plan.spec.forced or not stored.count %}
        {% do return(batch) %}
    {% elif plan.rekeyed or not dbt_ingest.can_compete(plan, ordering) %}
        {% do dbt_ingest.guard_rekeyed_rows(plan, batch) %}
        {% do return(batch) %}
    {% endif %}

    {# PostgreSQL compares uuid with text only once both have one type. #}
    {% set common = dbt_ingest.shared_columns(plan, stored.columns, dbt_ingest.ids_of(ordering) | unique | list) %}
    {% set columns = common + dbt_ingest.other_columns(stored.columns, common) %}
    {% set is_newer = dbt_ingest.is_newer_than_source_sql(plan, batch, rules, common) %}
    {% set newer -%}
        (
            select *, {{ rules.target_kind }} as __ingest_kind
            from (
                select {{ dbt_ingest.converted_sql(stored.columns, columns) }}
                from {{ dbt_ingest.stored_rows_sql(stored) }}
            ) as __stored
        ) as __target
        where {{ is_newer }}
    {%- endset %}
    {% set count = dbt_ingest.count_rows(newer) %}
    {% if not count %}
        {% do return(batch) %}
    {% endif %}

    {% do dbt_ingest.report_newer_rows(plan, count) %}
    {% if plan.rebuild %}
        {% do return(dbt_ingest.carry_over(plan, batch, stored.columns, is_newer)) %}
    {% endif %}
    {% do return(batch) %}
{% endmacro %}


{# Whether the stored rows have the `ordering` columns, in types that compare with the batch's. #}
{% macro can_compete(plan, ordering) %}
    {% set stored = plan.facts.stored.columns %}
    {% for new in dbt_ingest.same_columns(plan.columns, ordering) %}
        {% set old = dbt_ingest.find_column(stored, new.name) %}
        {% if old and not dbt_ingest.common_type(old, new) %}
            {% do return(false) %}
        {% endif %}
    {% endfor %}
    {% do return(not dbt_ingest.other_columns(ordering, stored)) %}
{% endmacro %}


{# Whether the source has the key of a stored row (`__target`), and nothing that should take the row's place. #}
{% macro is_newer_than_source_sql(plan, batch, rules, common) -%}
    {% set columns = common + dbt_ingest.other_columns(plan.batch_columns, common) -%}
    {% set same_key -%}
        select 1
        from (
            select {{ dbt_ingest.converted_sql(plan.batch_columns, columns) }}, __ingest_kind, __ingest_reasons
            from {{ batch.relation }}
        ) as __source
        where {{ dbt_ingest.match_sql(dbt_ingest.same_columns(common, plan.key), '__source', '__target') }}
    {%- endset -%}
    {#- A row that a rewind takes back is not kept. That test stands apart, as warehouses refuse it in a subquery. -#}
    not {{ batch.void or 'false' }}
    and exists ({{ same_key }})
    and not exists (
        {{ same_key }}
            and case
                when __source.__ingest_reasons is null
                    then not ({{ rules.outranks }} or {{ dbt_ingest.won_tie_sql(plan) }})
                {%- if plan.same_code %}
                else false
                {%- else %}
                {#- Under new code, a rejected row of the same version is the stored row itself. #}
                else {{ dbt_ingest.match_sql(dbt_ingest.same_columns(common, plan.version), '__source', '__target') }}
                {%- endif %}
            end
    )
{%- endmacro %}


{# Whether the stored event beat the batch's, which is another delivery of the same version. #}
{% macro won_tie_sql(plan) -%}
    {% if plan.operation and plan.same_code and plan.facts.stored.columns == plan.columns -%}
        {% set version = plan.version + dbt_ingest.own_columns({'__ingest_kind': 'integer'}) -%}
        not {{ dbt_ingest.unequal_sql(version, '__source', '__target', 'ordered') }}
        and not {{ dbt_ingest.restates_sql(plan) }}
        and {{ dbt_ingest.after_sql(plan.payload + plan.operation, '__target', '__source', 'exact') }}
    {%- else -%}
        false
    {%- endif %}
{%- endmacro %}


{# Warns that the newer rows stay, or stops if the new table cannot hold them. #}
{% macro report_newer_rows(plan, count) %}
    {% set finding -%}
        the source has only an older or a rejected version of {{ dbt_ingest.counted(count, 'stored row') }}
    {%- endset %}
    {% for old in dbt_ingest.same_columns(plan.facts.stored.columns, plan.columns) %}
        {% if not dbt_ingest.holds_type(dbt_ingest.find_column(plan.columns, old.name), old) %}
            {% set problem -%}
                {{ finding }}, and the new type of "{{ old.name }}" cannot hold what is stored.
            {%- endset %}
            {% set fix = 'Restore them in the source, or keep the old type.' %}
            {% do dbt_ingest.guard(plan.spec, 'discards_newer_rows', problem, fix) %}
        {% endif %}
    {% endfor %}
    {% set message -%}
        {{ finding }}, which the {{ plan.mode.name }} keeps as stored. ingest_force would take the source as it is.
    {%- endset %}
    {% do dbt_ingest.warn(plan.spec.name, message) %}
{% endmacro %}
