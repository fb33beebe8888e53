{% macro duckdb__ingest_all_files_sql(spec) -%}
    {%- set glob, is_sheet = dbt_ingest.literal(spec.glob), spec.format == 'xlsx' -%}
    select *, {{ glob ~ ' as _ingest_file, ' if is_sheet }}timezone('UTC', now()) as _ingest_loaded_at
    from read_{{ spec.format | replace('lines', 'csv') }}({{ glob }}, {{ {
        'csv': 'union_by_name=true, all_varchar=true', 'xlsx': 'all_varchar=true',
        'lines': "auto_detect=false, header=false, delim='', quote='', columns={'message': 'varchar'}"
    }.get(spec.format, 'union_by_name=true') }}{{ ", filename='_ingest_file'" if not is_sheet }})
{%- endmacro %}


{# read_blob fetches no content unless it is selected. A name that is not UTF-8 would break any text function. #}
{% macro duckdb_listing_sql(glob) -%}
    select
        {{ dbt_ingest.duckdb_file_sql('try(decode(encode(filename)))') }} as file, cast(size as bigint) as size,
        concat(size, ' bytes at ', timezone('UTC', last_modified)) as version, last_modified
    {#- A URL without a wildcard is not listed but opened, which fails if nothing is there. #}
    from read_blob({{ dbt_ingest.literal(modules.re.sub('^(s3://[^*?\\[]*)(\\w)$', '\\1[\\2]', glob)) }})
    where file is not null
{%- endmacro %}


{% macro duckdb__ingest_listed_files_sql(reader) %}
    {%- set spec, now = reader.spec, modules.datetime.datetime.now(modules.pytz.utc).timestamp() %}
    {%- set folder, slash, name = spec.glob.rpartition('/') %}
    {%- if '://' not in spec.glob %}
        {%- call dbt_ingest.report_file(reader, 'is not loaded, as its name is not UTF-8. Rename it.') %}
            select cast(encode(filename) as varchar) as file
            {#- Since 2.0, only a bare * matches such a name. #}
            from read_blob({{ dbt_ingest.literal(folder ~ slash ~ ('**' if name == '**' else '*')) }})
            where try(decode(encode(filename))) is null and not {{ dbt_ingest.excluded_file_sql(spec) }}
                and regexp_matches(file, {{ dbt_ingest.literal('(^|/)%s$' % dbt_ingest.glob_pattern(name)) }})
        {%- endcall %}
    {%- endif -%}
    select distinct
        file, size,
        {#- Where times are whole seconds, a file can change again within its second. Such a one is read once more. #}
        version || if(epoch_us(last_modified) % 1000000 = 0 and {{ now }} - epoch(last_modified) between -60 and 1,
            ', unsettled at {{ now }}', '') as version,
        {{ dbt_ingest.replace_pattern_sql('file', '^.*?%s(.*)$' % modules.re.escape(spec.root.lstrip('~')), '\\1') }}
            as below_root
    from ({{ dbt_ingest.duckdb_listing_sql(spec.glob) }})
{%- endmacro %}


{% macro duckdb__ingest_file_markers_sql(reader, files_sql) -%}
    {%- set spec = reader.spec %}
    {%- set folders = spec.glob.split('/')[:-1] + (['**'] if spec.glob.split('/')[-1] == '**' else []) %}
    {%- set levels = [folders | length - spec.marker_depth, folders.index('**') + 1 if '**' in folders else 0, 0] -%}
    select distinct regexp_replace(file, '[^/]+$', '') as folder, version as marker
    from ({{ dbt_ingest.duckdb_listing_sql((folders[:levels | max] + [spec.marker]) | join('/')) }})
    where parse_filename(file) = {{ dbt_ingest.literal(spec.marker) }}
{%- endmacro %}
