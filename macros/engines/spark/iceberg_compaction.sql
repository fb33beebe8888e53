{# Dead rows are the records of the delete files. One that deletes by value counts once, whatever it matches. #}
{% macro iceberg_health_sql(table, options) -%}
    {% set partitioned = dbt_ingest.find_column(dbt_ingest.relation_columns(table ~ '.files'), 'partition') -%}
    select
        count(*) as files,
        coalesce(sum(bytes), 0) as bytes,
        greatest(sum(if(content = 0, record_count, -record_count)), 0) as `rows`,
        coalesce(sum(if(content = 0, 0, record_count)), 0) as dead_rows,
        count(case when mergeable then 1 end) as small_files
    from (
        select *, {{ dbt_ingest.mergeable_file_sql(options) }} as mergeable
        from (
            select
                content, record_count, file_size_in_bytes as bytes,
                struct(content, spec_id{% if partitioned %}, `partition`{% endif %}) as folder
            from {{ table }}.files
        ) as files
    ) as judged
{%- endmacro %}


{# Rewriting the data files leaves their delete files dangling, and the second procedure takes those away. #}
{% macro iceberg_compaction_steps(table, health, due, options) %}
    {% set purges = due.purge and health.dead_rows %}
    {% set order = dbt_ingest.spark_zorder(table, health, due.merge, options) | map(attribute='name') | join(', ') %}
    {% if not (purges or order or due.merge) %}
        {% do return([]) %}
    {% endif %}
    {% set label = 'rewrite data files' %}
    {% if order %}
        {% set label = label ~ ' in Z-order of ' ~ order %}
    {% endif %}
    {% set rewrite = dbt_ingest.iceberg_rewrite_sql(table, options.where, order, purges) %}
    {% set steps = [{'label': label, 'statements': [rewrite]}] %}

    {% if health.dead_rows %}
        {% set rewrite_deletes -%}
            call system.rewrite_position_delete_files(
                table => {{ dbt_ingest.literal(table) }},
                options => map('rewrite-all', 'true')
            )
        {%- endset %}
        {% do steps.append({'label': 'rewrite delete files', 'statements': [rewrite_deletes]}) %}
    {% endif %}
    {% do return(steps) %}
{% endmacro %}


{% macro iceberg_rewrite_sql(table, condition, order, purges) -%}
    call system.rewrite_data_files(
        table => {{ dbt_ingest.literal(table) }},
        {%- if condition %}
        where => {{ dbt_ingest.literal(condition) }},
        {%- endif %}
        {%- if order %}
        strategy => 'sort',
        sort_order => {{ dbt_ingest.literal('zorder(' ~ order ~ ')') }},
        {%- endif %}
        options => map(
            {%- if purges %}
            'delete-file-threshold', '1',
            {%- endif %}
            {%- if order %}
            'rewrite-all', 'true',
            {%- endif %}
            'min-input-files', '2'
        )
    )
{%- endmacro %}


{# A procedure takes no cast. Orphan files are left: a renamed table stays in its folder, so two may share one. #}
{% macro iceberg_expiry_sql(table, seconds) -%}
    {% set age = modules.datetime.timedelta(seconds=[seconds, 50 * 365 * 86400] | min) -%}
    call system.expire_snapshots(table => {{ dbt_ingest.literal(table) }},
        older_than => timestamp '{{ dbt_ingest.utc_now() - age }}+00:00')
{%- endmacro %}
