{% macro duckdb__ingest_all_files_sql(options) -%}
    {% set glob = dbt_ingest.literal(options.glob) -%}
    {% if options.format in ('xlsx', 'avro') -%}
        {% do return(dbt_ingest.default__ingest_all_files_sql(options)) -%}
    {% endif -%}
    select *, timezone('UTC', now()) as _ingest_loaded_at
    {%- if options.format == 'csv' %}
    from read_csv({{ glob }}, union_by_name=true, all_varchar=true, filename='_ingest_file')
    {%- elif options.format == 'lines' %}
    from read_csv(
        {{ glob }},
        auto_detect=false, header=false, delim='', quote='', columns={'message': 'varchar'}, filename='_ingest_file'
    )
    {%- else %}
    from read_{{ options.format }}({{ glob }}, union_by_name=true, filename='_ingest_file')
    {%- endif %}
{%- endmacro %}


{% macro duckdb__ingest_listed_files_sql(reader) %}
    {% set options = reader.options %}
    {% if '://' not in options.glob %}
        {% do dbt_ingest.duckdb_refuse_unreadable_names(reader) %}
    {% endif %}
    {% set now = modules.datetime.datetime.now(modules.pytz.utc).timestamp() %}
    {% set below_root = '^.*?' ~ dbt_ingest.pattern_literal(options.root.lstrip('~')) ~ '(.*)$' %}
    {% set sql -%}
        select distinct
            file,
            size,
            {#- Where times are whole seconds, a file can change again within its second. So it is read once more. #}
            case
                when epoch_us(last_modified) % 1000000 = 0 and {{ now }} - epoch(last_modified) between -60 and 1
                    then version || ', unsettled at {{ now }}'
                else version
            end as version,
            {{ dbt_ingest.replace_pattern_sql('file', below_root, '\\1') }} as below_root
        from ({{ dbt_ingest.duckdb_listing_sql(dbt_ingest.duckdb_any_case_glob(options.glob)) }})
    {%- endset %}
    {% do return(sql) %}
{% endmacro %}


{# `*.csv` is also for ORDERS.CSV, as some programs write it. #}
{% macro duckdb_any_case_glob(glob) %}
    {% set start, wildcard, extension = glob.rpartition('*.') %}
    {% if not wildcard or not modules.re.search('^[A-Za-z]+$', extension) %}
        {% do return(glob) %}
    {% endif %}
    {% set letters = [] %}
    {% for letter in extension %}
        {% do letters.append('[' ~ letter | lower ~ letter | upper ~ ']') %}
    {% endfor %}
    {% do return(start ~ wildcard ~ ''.join(letters)) %}
{% endmacro %}


{# read_blob fetches no content unless it is selected. A name that is not UTF-8 would break any text function. #}
{% macro duckdb_listing_sql(glob) -%}
    {# A URL without a wildcard is not listed but opened, which fails if nothing is there. -#}
    {% set with_wildcard = modules.re.sub('^(s3://[^*?\\[]*)(\\w)$', '\\1[\\2]', glob) -%}
    select
        {{ dbt_ingest.duckdb_file_sql('try(decode(encode(filename)))') }} as file,
        cast(size as bigint) as size,
        concat(size, ' bytes at ', timezone('UTC', last_modified)) as version,
        last_modified
    from read_blob({{ dbt_ingest.literal(with_wildcard) }})
    where file is not null
{%- endmacro %}


{% macro duckdb_refuse_unreadable_names(reader) %}
    {% set folder, slash, name = reader.options.glob.rpartition('/') %}
    {# Since DuckDB 2.0, only a bare * matches such a name. #}
    {% set wildcard = '*' %}
    {% if name == '**' %}
        {% set wildcard = '**' %}
    {% endif %}
    {% set sql -%}
        select cast(encode(filename) as varchar) as file
        from read_blob({{ dbt_ingest.literal(folder ~ slash ~ wildcard) }})
        where try(decode(encode(filename))) is null
            and not {{ dbt_ingest.excluded_file_sql(reader.options) }}
            and {{ dbt_ingest.has_pattern_sql('file', '(^|/)' ~ dbt_ingest.glob_pattern(name) ~ '$') }}
    {%- endset %}
    {% set found = dbt_ingest.first_file(sql) %}
    {% if found %}
        {% do dbt_ingest.refuse_file(reader, found.file, 'has a name that is not UTF-8.', 'Rename it') %}
    {% endif %}
{% endmacro %}


{% macro duckdb__ingest_file_markers_sql(reader, files_sql) -%}
    select distinct regexp_replace(file, '[^/]+$', '') as folder, version as marker
    from ({{ dbt_ingest.duckdb_listing_sql(dbt_ingest.duckdb_marker_glob(reader.options)) }})
    where parse_filename(file) = {{ dbt_ingest.literal(reader.options.marker) }}
{%- endmacro %}


{# The marker is `marker_depth` folders above the files. A ** stands for any number of folders, so it stays. #}
{% macro duckdb_marker_glob(options) %}
    {% set folders = options.glob.split('/') %}
    {% if folders[-1] != '**' %}
        {% set folders = folders[:-1] %}
    {% endif %}
    {% set fewest = 0 %}
    {% if '**' in folders %}
        {% set fewest = folders.index('**') + 1 %}
    {% endif %}
    {% set depth = [folders | length - options.marker_depth, fewest] | max %}
    {% do return('/'.join(folders[:depth] + [options.marker])) %}
{% endmacro %}
