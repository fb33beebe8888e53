{#
    xxhash64 skips NULLs, so each value is followed by whether it is one. It also refuses maps and takes some unequal
    values for equal, so other than plain ones go in as JSON, which is slow and would stop at milliseconds.
#}
{% macro spark__ingest_row_hash_sql(columns) -%}
    {% set time = 'yyyy-MM-dd HH:mm:ss.SSSSSS' -%}
    xxhash64(
        {%- for column in columns %}
        {%- if column.family == 'integer' %}
        cast({{ column.quoted }} as bigint)
        {%- elif column.family == 'decimal' %}
        cast({{ column.quoted }} as string)
        {%- elif column.type in ('string', 'boolean', 'date', 'timestamp', 'timestamp_ntz') %}
        {{ column.quoted }}
        {%- else %}
        to_json(named_struct('v', {{ column.quoted }}),
            map('timestampFormat', '{{ time }}', 'timestampNTZFormat', '{{ time }}', 'timeZone', 'UTC'))
        {%- endif %}, {{ column.quoted }} is null{% if not loop.last %},{% endif %}
        {%- endfor %}
    )
{%- endmacro %}
