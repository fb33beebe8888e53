{# Each line that is not blank is a row, with one column. #}
{% macro line_parts(reader) %}
    {% set hooks = dbt_ingest.file_hooks() %}
    {% set lines -%}
        select * from ({{ hooks.lines_sql(reader, hooks.survey(reader)) }}) as lines
        where error is not null or {{ dbt_ingest.has_pattern_sql('text', '\\S') }}
    {%- endset %}
    {% do return([{
        'rows': lines,
        'file': none,
        'notes': {'line': 'line', 'error': 'error', 'text': 'text'},
        'fields': [dbt_ingest.text_field('message', 'text')]
    }]) %}
{% endmacro %}
