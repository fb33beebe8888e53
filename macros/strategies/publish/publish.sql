{# The plan of a load that builds a `candidate` version of the whole table, for a view to show. #}
{% macro plan_version(spec, facts) %}
    {% if spec.backfill %}
        {% do dbt_ingest.fail(spec.name, 'UNNAMED', 'every run of a %s reads the whole source, so there is no range to backfill.'
            ' Run it without ingest_backfill.' % spec.materialization) %}
    {% endif %}
    {% set roles, found = dbt_ingest.plain_roles(spec, facts), dbt_ingest.inspect_versions(spec, facts) %}
    {% set columns = dbt_ingest.contracted_columns(facts.model_columns) if spec.contract else facts.model_columns %}
    {% do dbt_ingest.check_side_table_names(spec, facts, roles) %}
    {% set plan = dict(
        dbt_ingest.new_plan(dbt_ingest.without_keys(found, ['stored'])),
        spec=spec,
        facts=dict(facts, stored=found.stored, prior=facts.cursor.state),
        roles=roles,
        mode=dbt_ingest.load_mode('full'),
        rebuild=true,
        candidate=dbt_ingest.version_relation(spec.target, found.id),
        columns=columns,
        declared=columns,
        batch_columns=columns,
        uncompared=roles.ignored,
        absences=[],
        state={'materialization': spec.materialization, 'provisional': spec.trial is string, 'code_version': spec.code_version}
    ) %}
    {% if found.adopted %}
        {% do dbt_ingest.refuse_snapshot(plan, facts.stored.columns) %}
    {% endif %}
    {% if spec.settings.on_schema_change == 'fail' and found.live and not spec.refresh %}
        {% do dbt_ingest.refuse_schema_change(spec, dbt_ingest.relation_columns(facts.existing), columns) %}
    {% endif %}
    {% do return(plan) %}
{% endmacro %}


{# Builds the candidate, which no reader sees yet. Without rules the rows go straight from the model into it. #}
{% macro stage_version(plan) %}
    {% do dbt_ingest.guard_policies(plan, plan.facts.existing) %}
    {% if plan.live and plan.versions and not plan.adopted %}
        {% do dbt_ingest.guard_policies(plan, dbt_ingest.version_relation(plan.spec.target, plan.versions[0].number)) %}
    {% endif %}
    {% if plan.spec.contract %}
        {% do dbt_ingest.assert_values_fit(plan, plan.facts.sql) %}
    {% endif %}
    {% set batch, rows = dbt_ingest.new_batch({}), 'select %s from %s as model_rows'
        % (dbt_ingest.aligned_sql(plan.facts.model_columns, plan.columns), dbt_ingest.bracketed(plan.facts.sql)) %}
    {% if plan.spec.settings.expect %}
        {% set batch = dbt_ingest.count_batch(plan,
            dbt_ingest.create_scratch(plan.spec, 'batch', dbt_ingest.classified_sql(plan, plan.facts.sql, plan.facts.model_columns))) %}
        {% set rows = 'select %s from %s as __accepted' % (dbt_ingest.columns_sql(plan.columns), batch.accepted) %}
    {% endif %}
    {% set build = dbt_ingest.write_step(dbt_ingest.build_table, plan, plan.candidate, none, plan.columns, rows) %}
    {% do dbt_ingest.write_ahead(plan.spec, plan.facts.cursor, build, dbt_ingest.started_record(plan, dbt_ingest.with_candidate)) %}
    {% set count = dbt_ingest.count_rows(plan.candidate) %}
    {% do return(dict(batch, read=count + batch.rejected, count=count, started=true, entry={}, state={})) %}
{% endmacro %}


{% macro with_candidate(plan, _state) %}
    {% do return(dict(plan.facts.prior, tables=plan.tables, row_count=none, quarantine_empty=false,
        provisional=plan.facts.prior.provisional is true or not plan.facts.existing and plan.state.provisional)) %}
{% endmacro %}


{# Checks the candidate, and returns the changes that publish it. `verify` is a macro that may stop the load. #}
{% macro publish(plan, batch, verify=none) %}
    {% set quarantine = dbt_ingest.open_quarantine(plan) if plan.roles.needs or '__quarantine' in plan.facts.sides else none %}
    {% set rejects = dbt_ingest.new_rejects(plan, batch, quarantine) if quarantine else {'state': {}} %}
    {% do dbt_ingest.guard_shrink(plan, plan.facts.stored.count, batch.count, plan.spec.settings.max_shrink) %}
    {% do dbt_ingest.guard_switched_table(plan, batch) %}
    {% if verify %}
        {% do verify(plan, batch) %}
    {% endif %}
    {% if plan.spec.settings.test_before_publish and not plan.spec.trial %}
        {% do dbt_ingest.test_candidate(plan) %}
    {% endif %}

    {% set newest = {'number': plan.id, 'rows': batch.count, 'complete_through': plan.spec.started_at | string} %}
    {% set kept = ([newest] + plan.versions)[:plan.spec.settings.keep_versions] %}
    {% set numbers = kept | map(attribute='number') | list %}
    {% do return(dict(
        dbt_ingest.new_changes(rejects),
        table=[dbt_ingest.write_step(dbt_ingest.swap_versions, plan)],
        release=[dbt_ingest.write_step(dbt_ingest.drop_versions, plan.spec.target, plan.tables | reject('in', numbers) | list)]
            + ([dbt_ingest.vanished_rejects_write(batch, quarantine, 'true')] if quarantine and quarantine.filled else []),
        published=plan.spec.target.incorporate(type='view'),
        summary=dbt_ingest.counted(batch.count, 'row') ~ (' (was %d)' % plan.facts.stored.count if plan.live),
        applied=batch.count,
        inserted=batch.count,
        updated=0,
        deleted=plan.facts.stored.count,
        quarantined=batch.rejected,
        row_count=batch.count,
        state=dict(rejects.state, versions=kept, tables=numbers, complete_through=newest.complete_through)
    )) %}
{% endmacro %}


{# A model that waits for its tests keeps its mark until the view is about to move. #}
{% macro swap_versions(plan) %}
    {% if plan.spec.settings.ready_after == 'tests' and not dbt_ingest.engine().transactions %}
        {% set entry = dict(dbt_ingest.load_entry(plan), **dbt_ingest.unfinished_mark()) %}
        {% do dbt_ingest.append_record(plan.spec, plan.facts.cursor, 'started', {'entry': entry}) %}
    {% endif %}
    {% do dbt_ingest.publish_view(plan.spec.name, plan.spec.target, plan.facts.existing, 'select * from ' ~ plan.candidate,
        plan.adopted and dbt_ingest.version_relation(plan.spec.target, plan.adopted)) %}
{% endmacro %}
