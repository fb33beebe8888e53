{#
    A first build would write every row twice: into the batch, and from there into the table. Where a
    transaction hides the table and no row is likely to need a decision, the model is evaluated straight
    into it, and checked there. A wrong guess costs time only: the rows then move into the batch.
#}
{% macro suits_in_place(load, quarantine, rows) %}
    {% if load.existing or quarantine.held or load.state.logged or load.batch_columns != load.columns
        or load.settings.expect or load.settings.get('deleted_when') or not dbt_ingest.takes_unchecked_rows(load) %}
        {% do return(false) %}
    {% endif %}
    {# A feed with anything but inserts is sure to repeat keys. Where one column is costly to read, just try. #}
    {% do return(not (load.operation and dbt_ingest.engine().cheap_scans) or not dbt_ingest.fetch_row(
        'select 1 as found from (' ~ rows ~ ') as __fresh where __ingest_kind is distinct from 1 limit 1')) %}
{% endmacro %}


{# Like `stage_batch`. Sets `load.in_place` if the table is complete as it stands. #}
{% macro stage_in_place(load, rows, aggregates) %}
    {% do dbt_ingest.build_table(load, load.target, none, load.columns,
        'select ' ~ dbt_ingest.columns_sql(load.columns) ~ ' from (' ~ rows ~ ') as __fresh') %}
    {% set placed = dbt_ingest.classified_sql(load, 'select * from ' ~ load.target, load.columns) %}
    {% set found = dbt_ingest.count_batch(load, '(' ~ placed ~ ')',
        dict(aggregates, greatest_kind='max(__ingest_kind)')) %}
    {% if not load.key or not found.rejected and found.greatest_kind in (none, 1) and dbt_ingest.keys_differ(load) %}
        {% do load.update(in_place=true) %}
        {% do return(found) %}
    {% endif %}
    {# Not deleted where they are: DuckDB would write the whole table again as it commits. #}
    {% set found = dbt_ingest.stage_batch(load, 'batch', placed, aggregates) %}
    {% do dbt_ingest.drop_table(load.target) %}
    {% do return(found) %}
{% endmacro %}


{% macro keys_differ(load) %}
    {% do return(dbt_ingest.keys_ascend(load) or not dbt_ingest.fetch_row('select 1 as found from '
        ~ load.batch.relation ~ ' as __fresh group by ' ~ dbt_ingest.terms(load.key) | join(', ')
        ~ ' having count(*) > 1 limit 1')) %}
{% endmacro %}
