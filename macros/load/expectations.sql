{#
    The rows of `rows_sql`, which has `columns`, as a batch holds them. Beside the batch's columns each has:

    __ingest_kind        what it does, as in `event_kinds`
    __ingest_broken      the `expect` rules that it fails, or NULL
    __ingest_reasons     why it is rejected, or NULL
    __ingest_carried     1 if it came from the table rather than the source
#}
{% macro classified_sql(plan, rows_sql, columns, filter='true', carried=0) -%}
    {% set rules = dbt_ingest.expect_checks(plan) -%}
    {% set rejecting = plan.roles.malformed -%}
    {% if plan.spec.settings.on_violation != 'warn' -%}
        {% set rejecting = rejecting + rules -%}
    {% endif -%}
    select
        {{ dbt_ingest.aligned_sql(columns, plan.batch_columns) }},
        __ingest_kind,
        {{ dbt_ingest.reasons_sql(rules) }} as __ingest_broken,
        {{ dbt_ingest.reasons_sql(rejecting) }} as __ingest_reasons,
        {{ carried }} as __ingest_carried
    from (
        select *, {{ plan.roles.kind_sql }} as __ingest_kind
        from {{ dbt_ingest.bracketed(rows_sql) }} as model_rows
        where {{ filter }}
    ) as model_rows
    {%- if plan.roles.admitted %}
    where {{ plan.roles.admitted }}
    {%- endif %}
{%- endmacro %}


{# The columns that `classified_sql` adds. #}
{% macro classifying_columns() %}
    {% do return(dbt_ingest.own_columns({
        '__ingest_kind': 'integer',
        '__ingest_broken': 'text',
        '__ingest_reasons': 'text',
        '__ingest_carried': 'integer'
    })) %}
{% endmacro %}


{# The `expect` rules as pairs of SQL: the rule's name, and the condition on which a row fails it. #}
{% macro expect_checks(plan) %}
    {% set checks = [] %}
    {% for name, predicate in plan.spec.settings.expect | dictsort(true) %}
        {% set fails -%}
            {{ dbt_ingest.is_upsert_sql() }}
            {%- if plan.roles.exempt %} and not {{ plan.roles.exempt(plan, predicate) }}{% endif %}
            and not coalesce({{ dbt_ingest.bracketed(predicate) }}, false)
        {%- endset %}
        {% do checks.append((dbt_ingest.literal(name), fails)) %}
    {% endfor %}
    {% do return(checks) %}
{% endmacro %}


{# The reasons whose conditions hold, with commas between. The outer test spares good rows the cost of building text. #}
{% macro reasons_sql(checks) -%}
    case when {% for _, condition in checks %}({{ condition }}) or {% endfor %}false then substr(
        {%- for reason, condition in checks %}
        case when {{ condition }} then ', ' || {{ reason }} else '' end ||
        {%- endfor %} '', 3) end
{%- endmacro %}
