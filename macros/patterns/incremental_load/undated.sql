{# A watermark that is NULL or beyond max_future says nothing about order. Such a row is "undated". #}
{% macro far_future_sql(load, alias=none) %}
    {% if not dbt_ingest.is_time(load.watermark) %}
        {% do return('false') %}
    {% endif %}
    {% set horizon = load.started_at
        + modules.datetime.timedelta(seconds=dbt_ingest.duration_seconds(load.settings.max_future)) %}
    {% do return('(' ~ dbt_ingest.columns_sql(load.version, alias)
        ~ ' > ' ~ dbt_ingest.time_literal(horizon, load.watermark) ~ ')') %}
{% endmacro %}


{% macro dated_sql(load, alias=none) %}
    {% do return('(' ~ dbt_ingest.columns_sql(load.version, alias)
        ~ ' is not null and not ' ~ dbt_ingest.far_future_sql(load, alias) ~ ')') %}
{% endmacro %}


{% macro warn_of_future_rows(load) %}
    {% do dbt_ingest.warn(load.name,
        '"' ~ load.watermark.name ~ '" lies more than max_future (' ~ load.settings.max_future ~ ') ahead in '
        ~ dbt_ingest.counted(load.batch.future, 'row') ~ '. They load, but do not move the watermark, and lose'
        ~ ' to any later version of their key. Mend them at the source, or raise max_future.') %}
{% endmacro %}


{#
    An undated row for a key with a dated one is either its update or a leftover that is read for
    ever. The source tells which: if it still has a dated version, that one wins, as in a refresh.
#}
{% macro read_dated_versions(load, tombstones) %}
    {% if load.rebuild or not load.window.start or load.mode in ('backfill', 'replay') %}
        {% do return(none) %}
    {% endif %}
    {% set columns = dbt_ingest.columns_sql(tombstones.data) %}
    {% set contested -%}
        (
            select {{ dbt_ingest.aligned_sql(load.key, dbt_ingest.same_columns(load.model_columns, load.key)) }}
            from {{ dbt_ingest.accepted_sql(load) }} as __fresh
            where not {{ dbt_ingest.dated_sql(load, '__fresh') }}
                and {{ dbt_ingest.future_rules(load, tombstones).eligible }}
                and exists (
                    select 1
                    from (
                        select {{ columns }} from {{ load.held }} as __held
                        union all
                        select {{ columns }} from {{ dbt_ingest.marked_sql(tombstones, 'delete') }} as __gone
                    ) as __held
                    where {{ dbt_ingest.match_sql(load.batch.key, '__fresh', '__held') }}
                        and {{ dbt_ingest.dated_sql(load, '__held') }}
                )
        )
    {%- endset %}
    {% if dbt_ingest.count_rows(contested ~ ' as contested') %}
        {% set also = dbt_ingest.has_match_sql(
            dbt_ingest.same_columns(load.model_columns, load.key), 'model_rows', contested) %}
        {% set also = also ~ ' or ' ~ dbt_ingest.touched_sql(load, 'model_rows') if load.touched else also %}
        {% do dbt_ingest.stage_batch(load, 'versions', dbt_ingest.source_rows_sql(load, false, also)) %}
    {% endif %}
{% endmacro %}


{# A corrected far-future row stays in every window. Its tombstone keeps it out once the correction is purged. #}
{% macro future_rules(load, tombstones) %}
    {% set unmarked = 'not '
        ~ dbt_ingest.has_match_sql(tombstones.data, '__fresh', dbt_ingest.marked_sql(tombstones, 'outdated')) %}
    {% set rules = {'eligible': unmarked if tombstones.any else 'true'} %}
    {% if load.batch.future %}
        {% set accepted = dbt_ingest.accepted_sql(load) %}
        {% do rules.update(marks=('outdated', '(select * from ' ~ accepted ~ ' as __fresh where '
            ~ dbt_ingest.far_future_sql(load, '__fresh') ~ ' and ' ~ unmarked ~ ' and exists (select 1 from ' ~ accepted
            ~ ' as other where ' ~ dbt_ingest.match_sql(load.batch.key, '__fresh', 'other') ~ ' and '
            ~ dbt_ingest.dated_sql(load, 'other') ~ '))')) %}
    {% endif %}
    {% do return(rules) %}
{% endmacro %}
