{#
    The window includes the watermark's own value, so a bulk load on one value would be read again by
    every run. When those boundary rows are many, the state keeps their count and checksum, and the
    next load leaves them out if the source still gives the same.
#}
{% macro can_skip_boundary(load) %}
    {% do return(load.prior.get('boundary') and dbt_ingest.has_boundary(load) and load.mode == 'incremental'
        and load.same_code and not (load.plan.added or load.plan.widened or load.plan.dropped)) %}
{% endmacro %}


{% macro has_boundary(load) %}
    {% set settings = load.settings %}
    {% do return(load.watermark and settings.lookback is none and not settings.get('detect_deletes')
        and not settings.get('replace_by') and load.mode not in ('backfill', 'replay')
        and dbt_ingest.engine().checksums) %}
{% endmacro %}


{% macro boundary_fingerprint(load, from_sql, watermark) %}
    {% set columns = dbt_ingest.other_columns(dbt_ingest.same_columns(load.batch_columns, load.model_columns),
        load.ignored) %}
    {# A rule may look at the clock or at another table, so the verdict can change while the row does not. #}
    {% if load.settings.expect or load.settings.get('deleted_when') %}
        {% do columns.append(dbt_ingest.column('__ingest_kind', 'integer')) %}
        {% do columns.append(dbt_ingest.column('__ingest_reasons', dbt_ingest.engine().text_type)) %}
    {% endif %}
    {% set found = dbt_ingest.fetch_row('select count(*) as n, ' ~ dbt_ingest.checksum_sql(columns)
        ~ ' as checksum from ' ~ from_sql ~ ' where ' ~ load.watermark.quoted
        ~ ' = ' ~ dbt_ingest.stored_bound_sql(load.watermark, watermark)) %}
    {% do return({'rows': found.n | int, 'checksum': found.checksum}) %}
{% endmacro %}


{# Asked after the newer rows are read, so that a boundary row committed before them cannot be missed. #}
{% macro boundary_is_unchanged(load) %}
    {% set inclusive = dict(load, window=dict(load.window, exclusive=false)) %}
    {% set rows = '(' ~ dbt_ingest.source_rows_sql(inclusive, true) ~ ') as boundary' %}
    {% do return(dbt_ingest.boundary_fingerprint(load, rows, load.prior.watermark) == load.prior.boundary) %}
{% endmacro %}


{% macro record_boundary(load) %}
    {% set watermark = load.state.get('watermark') %}
    {% if load.window.exclusive and watermark == load.prior.watermark %}
        {% do load.state.update(boundary=load.prior.boundary) %}
    {% elif watermark is not none and dbt_ingest.has_boundary(load) and dbt_ingest.is_large(load.batch.read) %}
        {% set boundary = dbt_ingest.boundary_fingerprint(load, load.batch.relation ~ ' as __fresh', watermark) %}
        {% do load.state.update(boundary=boundary) if dbt_ingest.is_large(boundary.rows) %}
    {% endif %}
{% endmacro %}


{# Boundary rows that were left out of the batch still count as read. #}
{% macro rows_read(load) %}
    {% do return(load.batch.read + (load.prior.boundary.rows if load.window and load.window.exclusive else 0)) %}
{% endmacro %}
