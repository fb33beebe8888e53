{% macro ducklake_compactor() %}
    {% do return({
        'name': 'DuckLake',
        'scope': "it merges each partition that has small files, in the order of the model's sorted_by",
        'snapshots': 'catalog'
    }) %}
{% endmacro %}


{% macro ducklake_table_arguments(table) -%}
    {{ dbt_ingest.literal(table.database) }},
    {{ dbt_ingest.literal(table.identifier) }},
    schema => {{ dbt_ingest.literal(table.schema) }}
{%- endmacro %}


{#
    Small deletes are kept in the catalog and make no delete file, so a file's dead rows are found as
    those in its footer less those that a scan yields. Encrypted footers cannot be read: there the
    greatest row number stands in, which misses dead rows at the end of a file.
#}
{% macro ducklake_health(table, options) %}
    {% set listed -%}
        ducklake_list_files({{ dbt_ingest.ducklake_table_arguments(table) }})
    {%- endset %}
    {% set unencrypted -%}
        {{ listed }} where data_file_encryption_key is null
    {%- endset %}
    {% set readable = dbt_ingest.count_rows(unencrypted) %}
    {% set sql -%}
        {#- In the same call, as a variable lasts only as long as its connection. #}
        {%- if readable %}
        set variable __ingest_files = (select list(data_file) from {{ listed }});
        {%- endif %}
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
                {% if readable %}num_rows{% else %}coalesce(seen_rows, 1){% endif %} as stored_rows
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
    {% set steps = [] %}
    {# Dead rows may be inlined deletes, and a rewrite over those would damage the table's earlier snapshots. #}
    {% set may_be_inlined = health.inlined_rows or health.dead_rows %}
    {% set flushes = due.flush or (may_be_inlined and (due.merge or due.purge)) %}
    {% if flushes %}
        {% set flush -%}
            call ducklake_flush_inlined_data(
                {{ dbt_ingest.literal(table.database) }},
                schema_name => {{ dbt_ingest.literal(table.schema) }},
                table_name => {{ dbt_ingest.literal(table.identifier) }}
            )
        {%- endset %}
        {% do steps.append({'label': 'flush inlined rows', 'statements': [flush]}) %}
    {% endif %}

    {% set shares = [] %}
    {% set purges = due.purge and (health.dead_rows or flushes) %}
    {% if purges and options.force %}
        {% do shares.append(0) %}
    {% elif purges %}
        {% do shares.append(options.max_dead_ratio) %}
    {% endif %}
    {# A merge passes over files with deletes, so the threshold falls just far enough to free the small ones. #}
    {% if due.merge and health.least_dead_share %}
        {% do shares.append(health.least_dead_share | float) %}
    {% endif %}
    {% if shares %}
        {% set rewrite -%}
            call ducklake_rewrite_data_files(
                {{ dbt_ingest.ducklake_table_arguments(table) }},
                delete_threshold => {{ '%.12f' | format(shares | min * 0.999) }}
            )
        {%- endset %}
        {% do steps.append({'label': 'rewrite files with deleted rows', 'statements': [rewrite]}) %}
    {% endif %}

    {% if due.merge or (steps and health.files) %}
        {% set merge -%}
            call ducklake_merge_adjacent_files({{ dbt_ingest.ducklake_table_arguments(table) }})
        {%- endset %}
        {% do steps.append({'label': 'merge small files', 'statements': [merge]}) %}
    {% endif %}
    {% do return(steps) %}
{% endmacro %}


{# A file is deleted only once it has been out of use for the retention, so that running queries can finish. #}
{% macro ducklake_expiry_steps(table, seconds) %}
    {% set before = dbt_ingest.time_ago_literal(seconds, {'family': 'timestamptz'}) %}
    {% set steps = [] %}
    {% for procedure in ['ducklake_expire_snapshots', 'ducklake_cleanup_old_files'] %}
        {% set sql -%}
            call {{ procedure }}({{ dbt_ingest.literal(table.database) }}, older_than => {{ before }})
        {%- endset %}
        {% do steps.append({'statements': [sql]}) %}
    {% endfor %}
    {% do return(steps) %}
{% endmacro %}
