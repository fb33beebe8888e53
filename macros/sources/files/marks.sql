{# The options travel in a comment, as JSON that is escaped so that no glob can open or end a comment. #}
{% macro marked_files_sql(options) -%}
    {% set escaped = tojson(options) | replace('*', '\\u002a') | replace('$', '\\u0024') -%}
    /*new_files {{ escaped }}*/ ({{ dbt_ingest.file_hooks().all_sql(options) }}) /*end new_files*/
{%- endmacro %}


{# The model's SQL `before` and `after` its call of `new_files`, and the call's `options`. #}
{% macro split_at_new_files(name, sql) %}
    {% set parts = modules.re.split('(?s)/\\*new_files (\\{[^*]*\\})\\*/.*?/\\*end new_files\\*/', sql) %}
    {% if parts | length != 3 %}
        {% set example = "select * from {{ dbt_ingest.new_files('landing/*.csv') }}" %}
        {% set message -%}
            a file_load model calls new_files once, and this one does so
            {{ dbt_ingest.counted(parts | length // 2, 'time') }}.
            Write it as {{ example }}, with one model for each glob.
        {%- endset %}
        {% do dbt_ingest.fail(name, 'new_files_calls', message) %}
    {% endif %}
    {% do return({'before': parts[0], 'options': fromjson(parts[1]), 'after': parts[2]}) %}
{% endmacro %}


{# The rows of the first files, whatever is loaded already. #}
{% macro previewed_files_sql(name, options) %}
    {% set spec = dbt_ingest.new_spec({'name': name, 'target': this, 'trial': 'preview'}) %}
    {% set reader = dbt_ingest.new_file_reader(spec, options) %}
    {% do dbt_ingest.open_queue() %}
    {% set files = dbt_ingest.plan_files(reader, dbt_ingest.no_rows_sql(dbt_ingest.known_file_columns())) %}
    {% set rows = dbt_ingest.read_files(dict(reader, files=files), {}) %}
    {% do dbt_ingest.close_queue() %}
    {% do return(rows.good) %}
{% endmacro %}
