{# The events of a table that has no log of extracts, or none. A refresh keeps only history. #}
{% macro seed_extracts(plan, batch, log) %}
    {% set table = plan.snapshot or plan.facts.stored %}
    {% if not table.count %}
        {% do return(none) %}
    {% endif %}
    {% set meta = table.get('meta') %}
    {% if not meta and dbt_ingest.has_history(plan.facts) %}
        {% set meta = {
            'dbt_valid_from': dbt_ingest.find_column(table.columns, '_valid_from'),
            'dbt_valid_to': dbt_ingest.find_column(table.columns, '_valid_to')
        } %}
    {% endif %}
    {% if plan.spec.refresh and not meta %}
        {% do dbt_ingest.guard_retention(plan, batch, table) %}
        {% do return(none) %}
    {% endif %}

    {% for column in dbt_ingest.other_columns(plan.key, table.columns) %}
        {% set message -%}
            the existing table has no column "{{ column.name }}" for unique_key, so its rows cannot be adopted.
            Name its key columns, or drop it first.
        {%- endset %}
        {% do dbt_ingest.fail(plan.spec.name, 'no_stored_key', message) %}
    {% endfor %}
    {% set readable = dbt_ingest.seeded_columns(plan.spec, log, table) %}
    {% if meta %}
        {% do return(dbt_ingest.seed_history(plan, batch, log, table, readable, meta)) %}
    {% endif %}
    {% do return(dbt_ingest.seed_rows(plan, log, table, readable)) %}
{% endmacro %}


{# The table's columns that the log can hold. Any other that it needs must be blank. #}
{% macro seeded_columns(spec, log, table) %}
    {% set readable = [] %}
    {% for old in dbt_ingest.same_columns(table.columns, log.data) %}
        {% set new = dbt_ingest.find_column(log.data, old.name) %}
        {% if dbt_ingest.holds_type(new, old) %}
            {% do readable.append(old) %}
        {% elif dbt_ingest.has_stored_values(table, old) %}
            {% set message -%}
                the existing table has "{{ old.name }}" as {{ old.type }}, which {{ new.type }} cannot hold.
                Cast it in the model.
            {%- endset %}
            {% do dbt_ingest.fail(spec.name, 'type_conflict', message) %}
        {% endif %}
    {% endfor %}
    {% do return(readable) %}
{% endmacro %}


{# A table of present rows. Each dates from its snapshot_by, if any, and the newest of those is an extract. #}
{% macro seed_rows(plan, log, table, readable) %}
    {% set rows -%}
        (
            select {{ dbt_ingest.converted_sql(readable, log.data) }} from {{ dbt_ingest.stored_rows_sql(table) }}
        ) as __stored
    {%- endset %}
    {% set key = dbt_ingest.terms(plan.key, none, 'keyed') %}
    {% set values = dbt_ingest.terms(plan.version)[:1] + dbt_ingest.terms(log.compared, none, 'exact') %}
    {% set lost = dbt_ingest.count_groups(rows, key + values) - dbt_ingest.count_groups(rows, key) %}
    {% set fix -%}
        If it is a dbt snapshot with renamed columns, set snapshot_meta_column_names.
        If it holds several extracts, rename it and select from it.
    {%- endset %}
    {% do dbt_ingest.guard_repeated_keys(plan, lost, fix) %}

    {% set columns = dbt_ingest.columns_sql(log.data) %}
    {% set sql -%}
        select *, 1 as _ingest_kind, {{ dbt_ingest.no_checksum_sql() }}
        from ({{ dbt_ingest.first_rows_sql(columns, rows, key, dbt_ingest.descending_sql(values)) }}) as __newest
        union all
        {{ dbt_ingest.last_extract_sql(plan, log, rows, none) }}
    {%- endset %}
    {% do return(dbt_ingest.create_scratch(plan.spec, 'seeded', sql)) %}
{% endmacro %}


{% macro no_checksum_sql() -%}
    {{ dbt_ingest.as_text_sql(none) }} as _ingest_checksum
{%- endmacro %}


{# The event that marks the newest date of `rows` as an extract. #}
{% macro last_extract_sql(plan, log, rows, checksum) -%}
    select
        {{ dbt_ingest.converted_sql([dict(plan.version[0], quoted='__ingest_last')], log.data) }},
        4,
        {{ dbt_ingest.typed_literal(checksum, dbt_ingest.engine().text_type) }}
    from (select max({{ dbt_ingest.terms(plan.version)[0] }}) as __ingest_last from {{ rows }}) as __marker
    where __ingest_last is not null
{%- endmacro %}
