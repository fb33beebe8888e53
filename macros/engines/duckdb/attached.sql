{#
    DuckDB reads a PostgreSQL numeric as a DOUBLE unless it has a precision of at most 38. Only the server can tell
    whether that loses digits, so it is asked, for each such column that the model may read.
#}
{% macro duckdb__ingest_check_engine_config(spec) %}
    {% if not dbt_ingest.duckdb_credentials().attach %}
        {% do return(none) %}
    {% endif %}
    {% set catalogs = dbt_ingest.fetch_rows("select database_name from duckdb_databases() where type = 'postgres'") %}
    {% set attached = catalogs | map(attribute='database_name') | list %}
    {% set code = model.compiled_code or '' %}
    {% set names = dbt_ingest.mentioned_names(code) %}
    {% set takes_all = modules.re.search('(?i)(select|distinct|[,.])\\s*\\*|columns\\s*\\(', code) %}
    {% for source in dbt_ingest.upstream_relations() if source.database in attached %}
        {% for column in dbt_ingest.duckdb_unsized_numerics(source) if takes_all or column | lower in names %}
            {% if dbt_ingest.duckdb_rounds_numeric(source, column) %}
                {% set problem -%}
                    DuckDB reads the numeric "{{ column }}" of {{ source }} as a DOUBLE, which cannot hold all of its
                    values.
                {%- endset %}
                {% set fix -%}
                    Read it through a view on the server that casts it to text, or to a numeric of at most 38 digits.
                {%- endset %}
                {% do dbt_ingest.guard(spec, 'rounded_numeric', problem, fix) %}
            {% endif %}
        {% endfor %}
    {% endfor %}
{% endmacro %}


{% macro duckdb_unsized_numerics(source) %}
    {% set sql -%}
        select cast(column_name as text) as name from information_schema.columns
        where table_schema = {{ dbt_ingest.literal(source.schema) }}
            and table_name = {{ dbt_ingest.literal(source.identifier) }}
            and data_type = 'numeric' and coalesce(numeric_precision, 39) > 38
    {%- endset %}
    {% do return(dbt_ingest.duckdb_ask_postgres(source, sql) | map(attribute='name') | list) %}
{% endmacro %}


{% macro duckdb_rounds_numeric(source, column) %}
    {% set value = dbt_ingest.quoted(column) %}
    {% set sql -%}
        select 1 as n from {{ source.include(database=false) }}
        where {{ value }} <> cast(cast(cast({{ value }} as double precision) as text) as numeric)
        limit 1
    {%- endset %}
    {% do return(dbt_ingest.duckdb_ask_postgres(source, sql) | length > 0) %}
{% endmacro %}


{% macro duckdb_ask_postgres(source, sql) %}
    {% set query -%}
        select * from postgres_query({{ dbt_ingest.literal(source.database) }}, {{ dbt_ingest.literal(sql) }})
    {%- endset %}
    {% do return(dbt_ingest.fetch_rows(query)) %}
{% endmacro %}
