{# Builds the candidate, which no reader sees yet, and counts it. #}
{% macro stage_version(plan) %}
    {% do dbt_ingest.guard_policies(plan, plan.facts.existing) %}
    {% if plan.live and plan.versions and not plan.adopted %}
        {% do dbt_ingest.guard_policies(plan, dbt_ingest.version_relation(plan.spec.target, plan.versions[0].number)) %}
    {% endif %}
    {% if plan.spec.contract %}
        {% do dbt_ingest.assert_values_fit(plan, plan.facts.sql) %}
    {% endif %}

    {% if plan.spec.settings.expect %}
        {% set classified = dbt_ingest.classified_sql(plan, plan.facts.sql, plan.facts.model_columns) %}
        {% set batch = dbt_ingest.count_batch(plan, dbt_ingest.create_scratch(plan.spec, 'batch', classified)) %}
        {% set rows -%}
            select {{ dbt_ingest.columns_sql(plan.columns) }} from {{ batch.accepted }} as __accepted
        {%- endset %}
    {% else %}
        {# Without rules the rows go straight from the model into the candidate. #}
        {% set batch = dbt_ingest.new_batch({}) %}
        {% set rows -%}
            select {{ dbt_ingest.aligned_sql(plan.facts.model_columns, plan.columns) }}
            from {{ dbt_ingest.bracketed(plan.facts.sql) }} as model_rows
        {%- endset %}
    {% endif %}

    {% set build = dbt_ingest.write_step(dbt_ingest.build_table, plan, plan.candidate, none, plan.columns, rows) %}
    {% set started = dbt_ingest.started_record(plan, dbt_ingest.state_with_candidate) %}
    {% do dbt_ingest.write_ahead(plan.spec, plan.facts.cursor, build, started) %}

    {% set sizes = dbt_ingest.fetch_row(dbt_ingest.version_sizes_sql(plan)) %}
    {% set count = sizes.candidate_rows | int %}
    {% do return(dict(
        batch,
        read=count + batch.rejected,
        count=count,
        live_count=sizes.live_rows | int,
        started=true
    )) %}
{% endmacro %}


{% macro version_sizes_sql(plan) -%}
    select
        (select count(*) from {{ dbt_ingest.all_rows(plan.candidate) }}) as candidate_rows,
        {%- if plan.live %}
        (select count(*) from {{ dbt_ingest.all_rows(plan.facts.existing) }}) as live_rows
        {%- else %}
        0 as live_rows
        {%- endif %}
{%- endmacro %}


{# The state of the `started` entry. It lists the candidate, so that the next load drops one that was left. #}
{% macro state_with_candidate(plan, _state) %}
    {% set provisional = plan.facts.prior.provisional is true %}
    {% if plan.spec.trial and not plan.facts.existing %}
        {% set provisional = true %}
    {% endif %}
    {% do return(dict(
        plan.facts.prior,
        tables=plan.tables,
        row_count=none,
        quarantine_empty=false,
        provisional=provisional
    )) %}
{% endmacro %}


{#
    on-run-end, after a load has failed. Where each script commits by itself, no rollback has removed the candidate.
    The load may have failed after its publish, and dbt's cache cannot tell, so the database is asked.
#}
{% macro drop_failed_candidate(target, cursor) %}
    {% if not dbt_ingest.needs_atomic_script() or cursor.load_id not in cursor.state.get('tables', []) %}
        {% do return(none) %}
    {% endif %}
    {% if not dbt_ingest.reads_version(target, dbt_ingest.view_definition(target), [cursor.load_id]) %}
        {% do dbt_ingest.drop_table(dbt_ingest.version_relation(target, cursor.load_id)) %}
    {% endif %}
{% endmacro %}
