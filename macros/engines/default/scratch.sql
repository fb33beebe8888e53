{# Evaluates `sql` once into a table that lasts for this load, and returns its name. #}
{% macro create_scratch(spec, name, sql) %}
    {% set scratch = adapter.dispatch('ingest_create_scratch', 'dbt_ingest')(spec, name, sql) %}
    {% do spec.scratch.append(scratch) %}
    {% do return(scratch) %}
{% endmacro %}

{% macro default__ingest_create_scratch(spec, name, sql) %}
    {% set scratch = dbt_ingest.scratch_name(spec.target, name) %}
    {% do dbt_ingest.run_sql(dbt_ingest.create_as_sql('temporary table', scratch, sql)) %}
    {% do return(scratch) %}
{% endmacro %}


{# A spec without a name is that of a failed load, whose tables the engine has to look for. #}
{% macro drop_scratch(spec) %}
    {% do adapter.dispatch('ingest_drop_scratch', 'dbt_ingest')(spec) %}
{% endmacro %}

{% macro default__ingest_drop_scratch(spec) %}
    {% for scratch in spec.scratch %}
        {% do dbt_ingest.run_sql('drop table ' ~ scratch) %}
    {% endfor %}
{% endmacro %}


{% macro scratch_name(target, name) -%}
    __ingest_{{ name }}_{{ local_md5(target | string)[:8] }}
{%- endmacro %}


{# How the names of a model's scratch tables begin, on the engines that keep them beside it. #}
{% macro scratch_prefix(target) -%}
    _ingest_scratch_{{ local_md5(target.identifier | lower)[:12] }}_
{%- endmacro %}


{# Tells this run's scratch tables from those of another. #}
{% macro run_tag() %}
    {% do return(local_md5(invocation_id)[:8]) %}
{% endmacro %}
