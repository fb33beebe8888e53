{# `verify`, if given, is a macro that gets the load once `load.candidate` is built, and may stop it. #}
{% macro publish_version(load, sql, label='FULL', verify=none) %}
    {% do dbt_ingest.open_model(load, sql) %}
    {% set skipped = dbt_ingest.skipped_trial(load, label) %}
    {% if skipped %}
        {% do return(skipped) %}
    {% endif %}
    {% if load.backfill %}
        {% do dbt_ingest.fail(load.name, 'every run of a ' ~ config.get('materialized')
            ~ ' reads the whole source, so there is no range to backfill. Run it without ingest_backfill.') %}
    {% endif %}

    {% do dbt_ingest.open_versions(load) %}
    {% set columns = dbt_ingest.contracted_columns(load.model_columns) %}
    {% do dbt_ingest.assert_values_fit(load, columns, load.sql) if config.get('contract').enforced %}
    {% if load.settings.on_schema_change == 'fail' and load.live and not load.refresh %}
        {% do dbt_ingest.refuse_schema_change(load, dbt_ingest.relation_columns(load.existing), columns) %}
    {% endif %}
    {% do load.update(mode='full', columns=columns, batch_columns=columns, key=[], kind_sql='1', malformed=[]) %}
    {% set quarantine = dbt_ingest.open_quarantine(load, load.ignored) %}
    {% set rows = dbt_ingest.screened_rows_sql(load, quarantine) %}

    {% set count = dbt_ingest.build_candidate(load, rows) %}
    {% do dbt_ingest.guard_shrink(load, load.held_count, count, load.settings.max_shrink) %}
    {% do verify(load) if verify %}
    {% do dbt_ingest.test_candidate(load) if load.settings.test_before_publish and not load.trial %}
    {% do dbt_ingest.write_quarantine(load, quarantine) %}
    {% do dbt_ingest.swap_versions(load, count) %}
    {% do dbt_ingest.release_vanished_rejects(load, quarantine) %}
    {% do return({
        'label': label,
        'summary': dbt_ingest.counted(count, 'row') ~ (' (was ' ~ load.held_count ~ ')' if load.live else ''),
        'relation': load.target.incorporate(type='view'),
        'read': load.batch.read if load.batch else count,
        'applied': count,
        'quarantined': load.batch.rejected if load.batch else 0,
        'inserted': count,
        'updated': 0,
        'deleted': load.held_count,
        'row_count': count
    }) %}
{% endmacro %}


{# The rows to publish. Without rules they go straight from the model into the candidate. #}
{% macro screened_rows_sql(load, quarantine) %}
    {% if not load.settings.expect %}
        {% do return('select ' ~ dbt_ingest.aligned_sql(load.model_columns, load.columns)
            ~ ' from ' ~ dbt_ingest.bracketed(load.sql) ~ ' as model_rows') %}
    {% endif %}
    {% do dbt_ingest.stage_batch(load, 'batch', dbt_ingest.classified_sql(load, load.sql, load.model_columns)) %}
    {% do dbt_ingest.plan_quarantine(load, quarantine) %}
    {% do return('select ' ~ dbt_ingest.columns_sql(load.columns)
        ~ ' from ' ~ dbt_ingest.accepted_sql(load) ~ ' as accepted') %}
{% endmacro %}
