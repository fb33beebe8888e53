{# From here on `run_sql` queues its statements, if the engine takes scripts. Returns whether this began the queue. #}
{% macro open_queue() %}
    {% set memory = dbt_ingest.node_memory() %}
    {% if 'queue' in memory or not dbt_ingest.engine().scripts %}
        {% do return(false) %}
    {% endif %}
    {% do memory.update({'queue': []}) %}
    {% do return(true) %}
{% endmacro %}


{% macro take_queue() %}
    {% set memory = dbt_ingest.node_memory() %}
    {% set statements = memory.get('queue', []) %}
    {% if statements %}
        {% do memory.update({'queue': []}) %}
    {% endif %}
    {% do return(statements) %}
{% endmacro %}


{# Sends what is queued, in one call. An atomic script ends here. #}
{% macro send_queue() %}
    {% do dbt_ingest.end_atomic_script() %}
    {% set statements = dbt_ingest.take_queue() %}
    {% if statements %}
        {% do adapter.execute(dbt_ingest.script_sql(statements), auto_begin=true) %}
    {% endif %}
{% endmacro %}


{# Sends what is queued, and from here on each statement as it comes. #}
{% macro close_queue() %}
    {% do dbt_ingest.send_queue() %}
    {% do dbt_ingest.node_memory().pop('queue', none) %}
{% endmacro %}


{# Whether writes are atomic only within one call, as on DuckDB under dbt 2. #}
{% macro needs_atomic_script() %}
    {% set engine = dbt_ingest.engine() %}
    {% do return(engine.scripts and not engine.transactions) %}
{% endmacro %}


{# What is queued from here to `end_atomic_script` takes effect together or not at all. The queue must be open. #}
{% macro begin_atomic_script() %}
    {# What was queued before, such as a scratch table, is for the queries in between to read. #}
    {% do dbt_ingest.send_queue() %}
    {% do dbt_ingest.run_sql('begin') %}
    {% do dbt_ingest.node_memory().update({'atomic': {}}) %}
{% endmacro %}


{% macro end_atomic_script() %}
    {% if dbt_ingest.node_memory().pop('atomic', none) is not none %}
        {% do dbt_ingest.run_sql('commit') %}
    {% endif %}
{% endmacro %}


{% macro in_atomic_script() %}
    {% do return('atomic' in dbt_ingest.node_memory()) %}
{% endmacro %}


{# A mapping for what an engine must know of the open script's statements. It goes when the script ends. #}
{% macro atomic_script_notes() %}
    {% do return(dbt_ingest.node_memory()['atomic']) %}
{% endmacro %}


{# From here on the node's statements are noted, for target/run/. #}
{% macro open_journal() %}
    {% do dbt_ingest.node_memory().update({'journal': []}) %}
{% endmacro %}


{% macro close_journal() %}
    {% do return(dbt_ingest.node_memory().pop('journal', [])) %}
{% endmacro %}
