{% macro ducklake_compactor() %}
    {% do return({
        'name': 'DuckLake',
        'scope': "it merges each partition that has small files, in the order of the model's sorted_by",
        'snapshots': 'catalog'
    }) %}
{% endmacro %}


{% macro ducklake_table_arguments(table) %}
    {% do return(dbt_ingest.literal(table.database) ~ ', ' ~ dbt_ingest.literal(table.identifier)
        ~ ', schema => ' ~ dbt_ingest.literal(table.schema)) %}
{% endmacro %}


{#
    Small deletes are kept in the catalog and make no delete file, so a file's dead rows are found as
    those in its footer less those that a scan yields. Encrypted footers cannot be read: there the
    greatest row number stands in, which misses dead rows at the end of a file.
#}
{% macro ducklake_health(table, options) %}
    {% set listed = 'ducklake_list_files(' ~ dbt_ingest.ducklake_table_arguments(table) ~ ')' %}
    {% set readable = dbt_ingest.count_rows(listed ~ ' where data_file_encryption_key is null') %}
    {% if readable %}
        {% do dbt_ingest.run_sql('set variable __ingest_files = (select list(data_file) from ' ~ listed ~ ')') %}
    {% endif %}
    {% set sql -%}
        with live as (
            select filename as data_file, count(*) as live_rows, max(file_row_number) + 1 as seen_rows
            from (select filename, file_row_number from {{ table }}) as scanned
            group by filename
        ),

        files as (
            select
                data_file_size_bytes as bytes,
                delete_file_size_bytes as delete_bytes,
                parse_dirpath(data_file) as folder,
                coalesce(live_rows, 0) as live_rows,
                {{ 'num_rows' if readable else 'coalesce(seen_rows, 1)' }} as stored_rows
            from {{ listed }} as listed
            full join live using (data_file)
            {%- if readable %}
            left join parquet_file_metadata(getvariable('__ingest_files')) as footers on file_name = data_file
            {%- endif %}
        )

        select
            count(bytes) + count(delete_bytes) as files,
            coalesce(sum(bytes), 0) + coalesce(sum(delete_bytes), 0) as bytes,
            coalesce(sum(live_rows), 0) as "rows",
            coalesce(sum(stored_rows - live_rows) filter (bytes is not null), 0) as dead_rows,
            coalesce(sum(live_rows) filter (bytes is null), 0) as inlined_rows,
            count(*) filter (mergeable) as small_files,
            min(1 - live_rows / stored_rows) filter (mergeable and live_rows < stored_rows) as least_dead_share
        from (select *, {{ dbt_ingest.mergeable_file_sql(options) }} as mergeable from files) as judged
    {%- endset %}
    {% do return(dbt_ingest.fetch_row(sql)) %}
{% endmacro %}


{# A transaction may either change rows or compact, so each call is a step of its own. #}
{% macro ducklake_compaction_steps(table, health, due, options) %}
    {% set arguments = dbt_ingest.ducklake_table_arguments(table) %}
    {% set steps = [] %}
    {# Dead rows may be inlined deletes, and a rewrite over those would spoil the table's earlier snapshots. #}
    {% if due.flush or (health.inlined_rows or health.dead_rows) and (due.merge or due.purge) %}
        {% do steps.append({'label': 'flush inlined rows', 'statements': [
            'call ducklake_flush_inlined_data(' ~ dbt_ingest.literal(table.database) ~ ', schema_name => '
            ~ dbt_ingest.literal(table.schema) ~ ', table_name => ' ~ dbt_ingest.literal(table.identifier) ~ ')'
        ]}) %}
    {% endif %}
    {# A merge passes over files with deletes, so the threshold falls just far enough to free the small ones. #}
    {% set shares = [] %}
    {% if due.purge and (health.dead_rows or steps) %}
        {% do shares.append(0 if options.force else options.max_dead_ratio) %}
    {% endif %}
    {% if due.merge and health.least_dead_share %}
        {% do shares.append(health.least_dead_share | float) %}
    {% endif %}
    {% if shares %}
        {% set threshold = '%.12f' % (shares | min * 0.999) %}
        {% do steps.append({'label': 'rewrite files with deleted rows', 'statements': [
            'call ducklake_rewrite_data_files(' ~ arguments ~ ', delete_threshold => ' ~ threshold ~ ')'
        ]}) %}
    {% endif %}
    {% if due.merge or steps and health.files %}
        {% do steps.append({'label': 'merge small files', 'statements': [
            'call ducklake_merge_adjacent_files(' ~ arguments ~ ')'
        ]}) %}
    {% endif %}
    {% do return(steps) %}
{% endmacro %}


{# A file is deleted only once it has been out of use for the retention, so that running queries can finish. #}
{% macro ducklake_expiry_steps(table, seconds) %}
    {% set before = dbt_ingest.time_ago_literal(seconds, {'family': 'timestamptz'}) %}
    {% set steps = [] %}
    {% for call in ['ducklake_expire_snapshots', 'ducklake_cleanup_old_files'] %}
        {% do steps.append({'statements': [
            'call ' ~ call ~ '(' ~ dbt_ingest.literal(table.database) ~ ', older_than => ' ~ before ~ ')'
        ]}) %}
    {% endfor %}
    {% do return(steps) %}
{% endmacro %}
