{#
    A temporary table ends with its job, so scratch rows go beside the model. Those of a killed load expire. Where
    the model has a policy, the table is closed before it is filled.
#}
{% macro bigquery__ingest_create_scratch(spec, name, sql) %}
    {% set scratch = dbt_ingest.bigquery_scratch(spec.target, name) %}
    {% set surveyed = dbt_ingest.run_memory('protections').get(spec.target | string) %}
    {% set protections = dbt_ingest.bigquery_with_configured_tags(surveyed) %}
    {% if protections.values() | select | list %}
        {% set no_rows -%}
            select * from {{ dbt_ingest.bracketed(sql) }} limit 0
        {%- endset %}
        {% set fill -%}
            {{ dbt_ingest.call_header() }}insert into {{ scratch }}
            {{ sql }}
        {%- endset %}
        {% do dbt_ingest.run_sql(dbt_ingest.bigquery_scratch_sql(scratch, no_rows)) %}
        {% do dbt_ingest.bigquery_close(scratch, protections) %}
        {% do dbt_ingest.run_sql(fill) %}
    {% else %}
        {% do dbt_ingest.run_sql(dbt_ingest.bigquery_scratch_sql(scratch, sql)) %}
    {% endif %}
    {% do return(scratch | string) %}
{% endmacro %}


{% macro bigquery_scratch_sql(scratch, sql) -%}
    {% set expiry = {'expiration_timestamp': 'timestamp_add(current_timestamp(), interval 1 day)'} -%}
    {{ dbt_ingest.call_header() }}create or replace table {{ scratch }} {{ dbt_ingest.bigquery_own_options(expiry) }} as
    {{ sql }}
{%- endmacro %}


{% macro bigquery__ingest_drop_scratch(spec) %}
    {% set names = spec.scratch %}
    {% if not spec.name %}
        {# After a failure there is no list of them. #}
        {% set names = dbt_ingest.table_names(spec.target) %}
    {% endif %}
    {% set prefix = dbt_ingest.bigquery_scratch(spec.target, '').identifier %}
    {% for name in modules.re.findall(prefix ~ '\\w+', names | join(' ')) | unique %}
        {% do adapter.drop_relation(dbt_ingest.table_beside(spec.target, name)) %}
    {% endfor %}
{% endmacro %}


{% macro bigquery_scratch(target, name) %}
    {% set tag = local_md5(target.identifier ~ invocation_id)[:16] %}
    {% do return(dbt_ingest.table_beside(target, '_ingest_scratch_' ~ tag ~ '_' ~ name)) %}
{% endmacro %}
