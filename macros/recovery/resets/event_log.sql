{# The batch of a refresh or a rewind of a model with an event log, once the feed is seen to have what it holds. #}
{% macro reset_logged(plan, batch, log) %}
    {% if log.any and not plan.spec.refresh %}
        {% do return(dbt_ingest.rewind_logged(plan, batch, log)) %}
    {% endif %}

    {# A refresh that only applies new history settings folds the log again, and needs nothing of the feed. #}
    {% if not (plan.changed_settings and plan.facts.trusted_sides) %}
        {% do dbt_ingest.guard_retention(plan, batch, plan.facts.stored) %}
    {% endif %}
    {% if plan.spec.refresh %}
        {% do return(batch) %}
    {% endif %}
    {% do return(dict(batch, void=dbt_ingest.void_sql(plan, none))) %}
{% endmacro %}


{% macro rewind_logged(plan, batch, log) %}
    {% set arrived -%}
        select * from {{ log.known }} as __target where {{ dbt_ingest.arrived_event_sql(plan) }}
    {%- endset %}
    {% set in_range = dbt_ingest.window_sql(plan.window, '__target') %}
    {% set changes -%}
        (select * from ({{ arrived }}) as __target where {{ dbt_ingest.is_keyed_sql('_ingest_kind') }})
    {%- endset %}
    {% set recent_changes -%}
        select * from {{ changes }} as __target where {{ in_range }}
    {%- endset %}
    {% set recent_truncates -%}
        select * from ({{ arrived }}) as __target
        where {{ in_range }} and {{ dbt_ingest.is_truncate_sql('_ingest_kind') }}
    {%- endset %}

    {% set batch = dbt_ingest.without_truncates(plan, batch, recent_truncates) %}
    {% set batch = dbt_ingest.rewound_batch(plan, batch, recent_changes) %}
    {% do dbt_ingest.guard_retention(plan, batch, {'relation': changes, 'columns': log.columns}) %}
    {% do return(batch) %}
{% endmacro %}
