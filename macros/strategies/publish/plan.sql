{# The plan of a load that builds a `candidate` version of the whole table, for a view to show. #}
{% macro plan_version(spec, facts) %}
    {% if spec.backfill %}
        {% set message -%}
            every run of a {{ spec.materialization }} reads the whole source, so there is no range to backfill.
            Run it without ingest_backfill.
        {%- endset %}
        {% do dbt_ingest.fail(spec.name, 'bad_request', message) %}
    {% endif %}
    {% set roles = dbt_ingest.plain_roles(spec, facts) %}
    {% set found = dbt_ingest.inspect_versions(spec, facts) %}
    {% set columns = dbt_ingest.published_columns(spec, facts) %}
    {% do dbt_ingest.check_side_table_names(spec, facts, roles) %}

    {% set plan = dbt_ingest.new_plan({
        'spec': spec,
        'facts': dict(facts, stored={}, prior=facts.cursor.state),
        'roles': roles,
        'id': found.id,
        'mode': dbt_ingest.load_mode('full'),
        'rebuild': true,
        'state': {
            'materialization': spec.materialization,
            'provisional': spec.trial is string,
            'code_version': spec.code_version
        },
        'columns': columns,
        'declared': columns,
        'batch_columns': columns,
        'uncompared': roles.ignored,
        'candidate': dbt_ingest.version_relation(spec.target, found.id),
        'versions': found.versions,
        'tables': found.tables,
        'live': found.live,
        'adopted': found.adopted
    }) %}
    {% if plan.adopted %}
        {% do dbt_ingest.refuse_snapshot(plan, facts.stored.columns) %}
    {% endif %}
    {% if spec.settings.on_schema_change == 'fail' and plan.live and not spec.refresh %}
        {% do dbt_ingest.refuse_schema_change(spec, dbt_ingest.relation_columns(facts.existing), columns) %}
    {% endif %}
    {% do return(plan) %}
{% endmacro %}


{% macro published_columns(spec, facts) %}
    {% if spec.contract %}
        {% do return(dbt_ingest.contracted_columns(facts.model_columns)) %}
    {% endif %}
    {% do return(facts.model_columns) %}
{% endmacro %}


{# The live version is counted in one call with the candidate, so the plan learns its size only then. #}
{% macro with_live_count(plan, batch) %}
    {% do return(dbt_ingest.with_facts(plan, {'stored': {'count': batch.live_count}})) %}
{% endmacro %}
