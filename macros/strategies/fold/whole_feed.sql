{# The table that a whole change feed implies, folded from its first event. #}
{% macro feed_state_sql(plan, batch) %}
    {# For the transaction that comes with it, in which scratch tables last. #}
    {% if plan.roles.steering.previous_key %}
        {% do dbt_ingest.lock_relation(plan.spec.target) %}
    {% endif %}
    {% set log = dbt_ingest.open_event_log(plan, batch) %}
    {% set log = dict(log, fresh=dbt_ingest.fresh_events_sql(plan, batch, log)) %}
    {% set events = dbt_ingest.bracketed(dbt_ingest.events_in_scope_sql(plan, batch, log, none)) %}
    {% set links = dbt_ingest.key_links(plan, batch, log, true) %}
    {% set inherited = dbt_ingest.inherit_values(plan, log, events, links) if links.touched else none %}
    {% set folded = dbt_ingest.folded_sql(plan, log, events, inherited) %}
    {% set sql -%}
        select * from {{ dbt_ingest.folded_rows_sql(plan, folded) }} as __expected
    {%- endset %}
    {% do return(sql) %}
{% endmacro %}
