{#
    Scratch rows go into temporary tables, with two exceptions. A write to MotherDuck cannot read those, so there they
    go beside the model. And where a connection lasts for one call, they go into a database in memory, which lasts for
    the run. An atomic script is one call, and could not write to a second database.
#}
{% macro duckdb__ingest_create_scratch(spec, name, sql) %}
    {% if dbt_ingest.duckdb_is_remote(spec.target) %}
        {% set scratch = dbt_ingest.duckdb_remote_scratch(spec, name) %}
    {% elif dbt_ingest.engine().sessionless and not dbt_ingest.in_atomic_script() %}
        {% set scratch = dbt_ingest.duckdb_scratch_schema() ~ '.' ~ dbt_ingest.scratch_name(spec.target, name) %}
    {% else %}
        {% do return(dbt_ingest.default__ingest_create_scratch(spec, name, sql)) %}
    {% endif %}
    {% do dbt_ingest.run_sql(dbt_ingest.create_as_sql('or replace table', scratch, sql)) %}
    {% do return(scratch) %}
{% endmacro %}


{# Temporary tables go with the connection, which dbt closes after each model. #}
{% macro duckdb__ingest_drop_scratch(spec) %}
    {% if dbt_ingest.duckdb_is_remote(spec.target) %}
        {% do dbt_ingest.duckdb_sweep_remote_scratch(spec.target, '_' ~ dbt_ingest.run_tag()) %}
    {% elif dbt_ingest.engine().sessionless and dbt_ingest.node_memory().get('queue') != [] %}
        {# A load with nothing left to send is spared the call, and leaves them to the next one in its thread. #}
        {% for scratch in spec.scratch %}
            {% do dbt_ingest.run_sql('drop table if exists ' ~ scratch) %}
        {% endfor %}
    {% endif %}
{% endmacro %}


{# on-run-start calls this first, so that no two threads race to attach it. #}
{% macro duckdb_attach_scratch() %}
    {% if dbt_ingest.engine().sessionless %}
        {% do dbt_ingest.run_sql("attach if not exists ':memory:' as __ingest_scratch") %}
    {% endif %}
{% endmacro %}


{# A failed load cannot tidy up. So each thread has one schema, which a node empties before it first uses it. #}
{% macro duckdb_scratch_schema() %}
    {% set memory = dbt_ingest.node_memory() %}
    {% if 'scratch schema' not in memory %}
        {% set schema = '__ingest_scratch.thread_' ~ local_md5(thread_id | string)[:12] %}
        {% do dbt_ingest.duckdb_attach_scratch() %}
        {% do dbt_ingest.run_sql(['drop schema if exists ' ~ schema ~ ' cascade', 'create schema ' ~ schema]) %}
        {% do memory.update({'scratch schema': schema}) %}
    {% endif %}
    {% do return(memory['scratch schema']) %}
{% endmacro %}


{# Before 1.12 the adapter does not tell the catalogs apart. #}
{% macro duckdb_is_remote(relation) %}
    {% set credentials = dbt_ingest.duckdb_credentials() %}
    {% if not (credentials.is_motherduck or credentials.capabilities or credentials.attach) %}
        {% do return(false) %}
    {% elif adapter.uses_remote_temp_schema is defined %}
        {% do return(adapter.uses_remote_temp_schema(relation)) %}
    {% endif %}
    {% do return(credentials.is_motherduck) %}
{% endmacro %}


{# The name of a scratch table beside the model. Those of a killed load go before the first is made. #}
{% macro duckdb_remote_scratch(spec, name) %}
    {% if spec.clears_scratch and not spec.scratch %}
        {% do dbt_ingest.duckdb_sweep_remote_scratch(spec.target, '') %}
    {% endif %}
    {% set identifier = dbt_ingest.scratch_prefix(spec.target) ~ name ~ '_' ~ dbt_ingest.run_tag() %}
    {% do return(dbt_ingest.table_beside(spec.target, identifier) | string) %}
{% endmacro %}


{# Drops the model's scratch tables whose names have this `ending`. #}
{% macro duckdb_sweep_remote_scratch(target, ending) %}
    {% for name in dbt_ingest.table_names(target) %}
        {% if name.startswith(dbt_ingest.scratch_prefix(target)) and name.endswith(ending) %}
            {% do dbt_ingest.run_sql('drop table ' ~ dbt_ingest.table_beside(target, name)) %}
        {% endif %}
    {% endfor %}
{% endmacro %}
