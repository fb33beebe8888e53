{% macro spark__ingest_has_pattern_sql(value, pattern) -%}
    ({{ value }} rlike {{ dbt_ingest.literal(pattern) }})
{%- endmacro %}


{% macro spark__ingest_replace_pattern_sql(value, pattern, replacement) -%}
    {% set replacement = replacement | replace('\\', '$') -%}
    regexp_replace({{ value }}, {{ dbt_ingest.literal(pattern) }}, {{ dbt_ingest.literal(replacement) }})
{%- endmacro %}


{% macro spark__ingest_share_a_value_sql(first, second) -%}
    arrays_overlap(array_remove(split({{ first }}, '\r'), ''), split({{ second }}, '\r'))
{%- endmacro %}


{% macro spark__ingest_joined_lines_sql(text, line) -%}
    array_join(sort_array(collect_list(struct({{ line }} as line, {{ text }} as text))).text, chr(10))
{%- endmacro %}


{# As on DuckDB, a plain timestamp has no zone, so that a model means the same on both. #}
{% macro spark__ingest_file_type(type) %}
    {% set names = {'varchar': 'string', 'text': 'string', 'timestamp': 'timestamp_ntz', 'timestamptz': 'timestamp'} %}
    {% do return(names.get(type | lower | trim, type)) %}
{% endmacro %}


{# Spark would read text without an offset in the session's zone, where some times do not exist. #}
{% macro spark__ingest_formatted_time_sql(text, format) %}
    {% set has_zone = modules.re.search('[XxZzVO]', modules.re.sub("'[^']*'", '', format)) %}
    {% set instant -%}
        {% if has_zone -%}
            try_to_timestamp({{ text }}, {{ dbt_ingest.literal(format) }})
        {%- else -%}
            try_to_timestamp(concat({{ text }}, ' Z'), {{ dbt_ingest.literal(format ~ ' X') }})
        {%- endif %}
    {%- endset %}
    {% do return(dbt_ingest.file_hooks().utc_time_sql(instant)) %}
{% endmacro %}


{% macro spark__ingest_worded_time_sql(text) -%}
    coalesce(
        {%- for day in ['d MMM yyyy', 'd MMMM yyyy', 'MMM d yyyy', 'MMMM d yyyy'] %}
        {{ dbt_ingest.file_hooks().formatted_time_sql(text, day ~ '[ H:mm[:ss]]') }}{% if not loop.last %},{% endif %}
        {%- endfor %}
    )
{%- endmacro %}


{% macro spark__ingest_utc_time_sql(instant) -%}
    (timestamp_ntz '1970-01-01 00:00:00' + unix_micros({{ instant }}) * interval '0.000001' second)
{%- endmacro %}


{% macro spark__ingest_instant_sql(utc_time) -%}
    cast(concat(cast({{ utc_time }} as string), '+00:00') as timestamp)
{%- endmacro %}


{# In a path, a plus is not a space. #}
{% macro spark__ingest_url_decoded_sql(text) -%}
    coalesce(try_url_decode(replace({{ text }}, '+', '%2B')), {{ text }})
{%- endmacro %}
