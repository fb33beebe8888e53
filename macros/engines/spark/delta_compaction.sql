{# The log alone settles a table with few files and no deletion vectors. Any other is measured file by file. #}
{% macro default__ingest_delta_health(name, table, options) %}
    {% set detail = dbt_ingest.delta_detail(name, table, options) %}
    {% set vectors = 'deletionVectors' in detail.tablefeatures %}
    {% set enough_files = options.min_files %}
    {% if options.force %}
        {% set enough_files = 2 %}
    {% endif %}
    {% if not (options.where or vectors) and detail.numfiles < enough_files %}
        {% do return({'files': detail.numfiles, 'bytes': detail.sizeinbytes, 'dead_rows': 0}) %}
    {% endif %}
    {% do return(dbt_ingest.fetch_row(dbt_ingest.delta_health_sql(table, detail.partitions, vectors, options))) %}
{% endmacro %}


{# The row of DESCRIBE DETAIL with the names of its `partitions`, once the options are known to suit the table. #}
{% macro delta_detail(name, table, options) %}
    {% set sql -%}
        describe detail {{ table }}
    {%- endset %}
    {% set detail = dbt_ingest.fetch_row(sql) %}
    {% set partitions = dbt_ingest.delta_listed_names(detail.get('partitioncolumns')) %}
    {% set clustering = dbt_ingest.delta_listed_names(detail.get('clusteringcolumns')) %}
    {% if options.where or options.zorder_by %}
        {% do dbt_ingest.check_delta_options(name, table, partitions, clustering, options) %}
    {% endif %}
    {% do return(dict(detail, partitions=partitions)) %}
{% endmacro %}


{# A driver gives a list as JSON, or as Python or NumPy prints it. #}
{% macro delta_listed_names(value) %}
    {% set text = value | string %}
    {% if modules.re.search('^\\[\\s*"', text) %}
        {% do return(fromjson(text)) %}
    {% endif %}
    {% do return(modules.re.findall("'([^']+)'", text)) %}
{% endmacro %}


{# SQL cannot read a deletion vector, so dead rows are the gaps in a file's row numbers: those at its end are missed. #}
{% macro delta_health_sql(table, partitions, vectors, options) %}
    {%- set names = [] %}
    {%- for partition in partitions %}
        {%- do names.append(dbt_ingest.quoted(partition)) %}
    {%- endfor -%}
    select
        count(*) as files,
        coalesce(sum(bytes), 0) as bytes,
        coalesce(sum(live_rows), 0) as `rows`,
        coalesce(sum(dead_rows), 0) as dead_rows,
        count(case when mergeable then 1 end) as small_files
    from (
        select *, {{ dbt_ingest.mergeable_file_sql(options) }} as mergeable
        from (
            select
                first({% if names %}struct({{ names | join(', ') }}){% else %}1{% endif %}) as folder,
                max(_metadata.file_size) as bytes,
                count(*) as live_rows,
                {% if vectors %}max(_metadata.row_index) + 1 - count(*){% else %}0{% endif %} as dead_rows
            {#- Without an alias, Spark takes `where (...)` for one. #}
            from {{ table }} as compacted
            where {{ dbt_ingest.bracketed(options.where or 'true') }}
            group by _metadata.file_path
        ) as files
    ) as judged
{%- endmacro %}


{# Delta would refuse these too, but only on the day that the table is over a threshold. #}
{% macro check_delta_options(name, table, partitions, clustering, options) %}
    {% if clustering %}
        {% set message -%}
            the table is clustered by {{ clustering | join(', ') }}, which decides what is compacted and in what order.
            Leave out where and zorder_by.
        {%- endset %}
        {% do dbt_ingest.fail(name, 'bad_argument', message) %}
    {% endif %}

    {% set partition_ids = partitions | map('lower') | list %}
    {% set columns = dbt_ingest.relation_columns(table) | rejectattr('id', 'in', partition_ids) | list %}
    {# Strings, and the names of functions and of typed literals, are no columns. #}
    {% set code = modules.re.sub("'[^']*'" ~ '|"[^"]*"|\\w+\\s*(?=[(\'])', ' ', options.where or '') %}
    {% for word in modules.re.findall('`[^`]+`|\\w+', code) if dbt_ingest.find_column(columns, word) %}
        {% set message -%}
            the where of compact uses "{{ word }}", and Delta compacts whole partitions.
            {% if partitions %}
            Use only {{ partitions | join(', ') }}.
            {% else %}
            The table has none: leave it out.
            {% endif %}
        {%- endset %}
        {% do dbt_ingest.fail(name, 'bad_argument', message) %}
    {% endfor %}
    {% do dbt_ingest.check_zorder(name, columns, options.zorder_by) %}
{% endmacro %}


{% macro delta_compaction_steps(table, health, purges, merges, options) %}
    {# The condition may end in a comment, so its line ends with it. #}
    {% set scope -%}
        {{ table }}{% if options.where %} where {{ options.where }}
        {% endif %}
    {%- endset %}
    {% set steps = [] %}
    {% if purges %}
        {% set reorg -%}
            reorg table {{ scope }} apply (purge)
        {%- endset %}
        {% do steps.append({'label': 'purge dead rows', 'statements': [reorg]}) %}
    {% endif %}

    {% set order = dbt_ingest.spark_zorder(table, health, merges, options) %}
    {% set optimize -%}
        optimize {{ scope }}{% if order %} zorder by ({{ dbt_ingest.columns_sql(order) }}){% endif %}
    {%- endset %}
    {% if order %}
        {% set label = 'optimize in Z-order of ' ~ dbt_ingest.column_names(order) %}
        {% do steps.append({'label': label, 'statements': [optimize]}) %}
    {% elif merges %}
        {% do steps.append({'label': 'optimize', 'statements': [optimize]}) %}
    {% endif %}
    {% do return(steps) %}
{% endmacro %}


{# Delta refuses a retention below the table's delta.deletedFileRetentionDuration, and that guard stays on. #}
{% macro delta_expiry_sql(table, seconds) -%}
    vacuum {{ table }} retain {{ (seconds + 3599) // 3600 }} hours
{%- endmacro %}
