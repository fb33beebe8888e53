{# A reader runs while its model is compiled, before the load. These macros tell it about that model. #}

{# A setting of the calling model if that is a cdc_merge, or none. #}
{% macro caller_setting(name) %}
    {% if model.config.materialized != 'cdc_merge' %}
        {% do return(none) %}
    {% endif %}
    {% do return(dbt_ingest.node_setting(model, name)) %}
{% endmacro %}


{% macro caller_key() %}
    {% set key = dbt_ingest.caller_setting('unique_key') or [] %}
    {% do return([key] if key is string else key | list) %}
{% endmacro %}


{# The state that the calling model last stored, whatever this run is asked to do. #}
{% macro caller_stored_state(reading) %}
    {% if reading.available is none or not dbt_ingest.is_ingest_node(model) %}
        {% do return({}) %}
    {% endif %}
    {% do return(dbt_ingest.open_ledger(model.name, this, lock=false).state) %}
{% endmacro %}


{# The state that this run builds on, which is empty if it starts over. `prior` spares reading it again. #}
{% macro caller_state(prior=none) %}
    {% set requests = dbt_ingest.read_requests() %}
    {% set existing = dbt_ingest.find_relation(this) %}
    {% if not existing or not existing.is_table or (requests.refresh and requests.get('forced')) %}
        {% do return({}) %}
    {% endif %}
    {% do return(prior or dbt_ingest.open_ledger(model.name, this, lock=false).state) %}
{% endmacro %}


{# Whether this run goes on from the stored watermark. #}
{% macro caller_resumes(state) %}
    {% if state.get('watermark') is none or state.get('rewind') is not none or state.get('provisional') %}
        {% do return(false) %}
    {% elif dbt_ingest.revises_from(state) %}
        {% do return(false) %}
    {% endif %}
    {% set requests = dbt_ingest.read_requests() %}
    {% do return(not requests.refresh and not requests.get('backfill')) %}
{% endmacro %}


{# The renames in the calling model's setting, after those that its state holds. #}
{% macro caller_renames(state) %}
    {% do return(dbt_ingest.later_renames(dbt_ingest.past_renames(state), dbt_ingest.caller_rename_entries())) %}
{% endmacro %}


{# The load itself refuses a setting that is no mapping, once the model is compiled. #}
{% macro caller_rename_entries() %}
    {% set setting = dbt_ingest.node_setting(model, 'renamed_columns') %}
    {% if setting is not mapping %}
        {% do return([]) %}
    {% endif %}
    {% do return(dbt_ingest.rename_entries(setting)) %}
{% endmacro %}


{# A query that only checks the feed is left out of commands that load nothing. #}
{% macro caller_is_loading() %}
    {% do return(flags.WHICH in ('run', 'build', 'retry') and not dbt_ingest.is_trial_run()) %}
{% endmacro %}
