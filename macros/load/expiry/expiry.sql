{#
    `retain`. The rest of the load meets neither side's expired rows, so no guard stops over them and nothing brings
    them back. writes.sql then deletes the stored ones. The plan's `expiry` has:

    column      the model's time column
    cutoff      the time before which a row has expired
    buries      an expired version of a key leaves a delete, as an older version may have a later time, or none
    partial     the model logs partial updates, which expire as in partial_events.sql
    counts      by suffix, the expired rows of each table
    rows        a FROM item of the stored rows that this load deletes, or none
#}
{% macro with_expiry(plan) %}
    {% set column = dbt_ingest.retained_column(plan) %}
    {% set orders_versions = column.id in dbt_ingest.ids_of(plan.key + plan.version[:1]) %}
    {% set expiry = {
        'column': column,
        'cutoff': dbt_ingest.expiry_cutoff(plan.spec, column),
        'buries': plan.key and not (orders_versions or plan.spec.settings.snapshot_by),
        'partial': dbt_ingest.has_event_log(plan) and dbt_ingest.has_partial_events(plan.roles),
        'rows': none
    } %}
    {% do expiry.update({'counts': dbt_ingest.count_expired(plan, expiry)}) %}
    {% set plan = dict(dbt_ingest.with_roles(plan, dbt_ingest.expiring_roles(plan, expiry)), expiry=expiry) %}
    {% if expiry.counts.get('') %}
        {% set plan = dbt_ingest.without_expired_rows(plan) %}
    {% endif %}
    {% if expiry.counts.get('__events') and expiry.partial %}
        {% set plan = dict(plan, routine=false) %}
    {% elif expiry.counts.get('__events') %}
        {% set plan = dbt_ingest.without_expired_log_events(plan) %}
    {% endif %}
    {% do return(plan) %}
{% endmacro %}


{# Whether the load must fold every key again, to find the events that have expired. #}
{% macro folds_for_expiry(expiry) %}
    {% do return(expiry.partial and (expiry.counts.get('') or expiry.counts.get('__events'))) %}
{% endmacro %}


{% macro retained_column(plan) %}
    {% set spec = plan.spec %}
    {% set column = dbt_ingest.require_column(spec, plan.facts.model_columns, 'retain', spec.settings.retain.column) %}
    {% set problem -%}
        {%- if not dbt_ingest.is_time(column) -%}
        which is {{ column.type }}. Choose a timestamp or date column.
        {%- elif not dbt_ingest.find_column(plan.columns, column.name) -%}
        which the table does not store. Choose a column that it has.
        {%- elif spec.settings.snapshot_by and column.id not in dbt_ingest.ids_of(plan.key + plan.payload) -%}
        which an unchanged row keeps from an old extract. Choose a time of the row's own.
        {%- endif -%}
    {%- endset %}
    {% if problem %}
        {% do dbt_ingest.fail(spec.name, 'bad_settings', 'retain names "' ~ column.name ~ '", ' ~ problem) %}
    {% endif %}
    {% do return(column) %}
{% endmacro %}


{# A date stands for all of its day. No row is older than some centuries, and no engine could say so. #}
{% macro expiry_cutoff(spec, column) %}
    {% set seconds = [dbt_ingest.duration_seconds(spec.settings.retain['for']), 300 * 366 * 86400] | min %}
    {% set cutoff = spec.started_at - modules.datetime.timedelta(seconds=seconds) %}
    {% if column.family == 'date' %}
        {% do return(modules.datetime.datetime(cutoff.year, cutoff.month, cutoff.day)) %}
    {% endif %}
    {% do return(cutoff) %}
{% endmacro %}


{# Whether a row with these `columns` has expired. Never NULL. #}
{% macro is_expired_sql(expiry, columns) -%}
    {% set column = dbt_ingest.find_column(columns, expiry.column.name) -%}
    ({{ column.quoted }} is not null and {{ column.quoted }} < {{ dbt_ingest.time_literal(expiry.cutoff, column) }})
{%- endmacro %}


{# The source's expired rows are left out, or count as deletes. None is quarantined. A truncate holds at any age. #}
{% macro expiring_roles(plan, expiry) %}
    {% set is_expired = dbt_ingest.is_expired_sql(expiry, [expiry.column]) %}
    {% set checks = plan.roles.malformed %}
    {% if plan.spec.settings.on_violation != 'warn' %}
        {% set checks = checks + dbt_ingest.expect_checks(plan) %}
    {% endif %}
    {% set admitted -%}
        not {{ is_expired }}
        {%- if plan.operation %} or {{ dbt_ingest.is_truncate_sql() }}{% endif %}
        {%- if expiry.buries or expiry.partial %}
        or not (false{% for _, condition in checks %} or ({{ condition }}){% endfor %})
        {%- endif %}
    {%- endset %}
    {% if expiry.partial or not expiry.buries %}
        {% do return({'admitted': admitted}) %}
    {% endif %}
    {% set kind_sql -%}
        case
            when {{ is_expired }} and {{ dbt_ingest.is_upsert_sql(plan.roles.kind_sql) }}
                then {{ dbt_ingest.event_kinds().delete }}
            else {{ plan.roles.kind_sql }}
        end
    {%- endset %}
    {% do return({'admitted': admitted, 'kind_sql': kind_sql}) %}
{% endmacro %}
