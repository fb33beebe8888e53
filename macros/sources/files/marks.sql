{# The arguments travel in a comment, as JSON that is escaped so that no glob can open or end a comment. #}
{% macro marked_files_sql(arguments, spec) %}
    {% set escaped = tojson(arguments) | replace('*', '\\u002a') | replace('$', '\\u0024') %}
    {% do return('/*new_files ' ~ escaped ~ '*/ (' ~ dbt_ingest.file_reader().all_sql(spec) ~ ') /*end new_files*/') %}
{% endmacro %}


{# The model's SQL `before` and `after` its call of `new_files`, and the call's `spec`. #}
{% macro split_at_new_files(name, sql) %}
    {% set parts = modules.re.split('(?s)/\\*new_files (\\{[^*]*\\})\\*/.*?/\\*end new_files\\*/', sql) %}
    {% if parts | length != 3 %}
        {% do dbt_ingest.fail(name, 'UNNAMED', 'a file_load model calls new_files once, and this one does so '
            ~ dbt_ingest.counted(parts | length // 2, 'time') ~ '. Write it as'
            ~ " select * from {{ dbt_ingest.new_files('landing/*.csv') }}, with one model for each glob.") %}
    {% endif %}
    {% do return({'before': parts[0], 'spec': dbt_ingest.file_spec(name, fromjson(parts[1])), 'after': parts[2]}) %}
{% endmacro %}


{# The rows of the first files, whatever is loaded already. #}
{% macro previewed_files_sql(name, spec) %}
    {% set reader = {
        'name': name, 'target': this, 'spec': spec, 'started_at': dbt_ingest.utc_now(), 'trial': 'preview',
        'scratch': [], 'statements': [], 'settings': {}
    } %}
    {% do dbt_ingest.plan_files(reader, dbt_ingest.no_rows_sql(dbt_ingest.known_file_columns())) %}
    {% do return(dbt_ingest.read_files(reader, {}).good) %}
{% endmacro %}
