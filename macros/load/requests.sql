{# What the command line asks of the running model, as a part of its spec. #}
{% macro read_requests() %}
    {% set given = dbt_ingest.command_line_vars() %}
    {% set requests = {'refresh': should_full_refresh(), 'trial': dbt_ingest.trial_kind()} %}
    {% if given.get('ingest_force') %}
        {% do requests.update({'forced': dbt_ingest.names_this_model('ingest_force', given.ingest_force)}) %}
    {% endif %}
    {% if given.get('ingest_replay') %}
        {% do requests.update({'replay': dbt_ingest.names_this_model('ingest_replay', given.ingest_replay)}) %}
    {% endif %}
    {% if given.get('ingest_restate') %}
        {% do requests.update({'restate': dbt_ingest.names_this_model('ingest_restate', given.ingest_restate)}) %}
    {% endif %}
    {% if given.get('ingest_backfill') is not none %}
        {% do requests.update({'backfill': dbt_ingest.requested_backfill(given.ingest_backfill)}) %}
    {% endif %}

    {% set modes = dbt_ingest.only_keys(requests, ['refresh', 'replay', 'restate', 'backfill']) %}
    {% if modes.values() | select | list | length > 1 %}
        {% set message -%}
            a full refresh, ingest_backfill, ingest_restate and ingest_replay cannot be combined.
            Run them one after another.
        {%- endset %}
        {% do dbt_ingest.fail(dbt_ingest.dataset_name(model), 'bad_request', message) %}
    {% endif %}
    {% do return(requests) %}
{% endmacro %}


{#
    A var left in dbt_project.yml would override a guard on every run, so only the command line counts. Any
    change of --vars makes dbt parse the project again, so the dbt-ingest command passes JSON in the environment.
#}
{% macro command_line_vars() %}
    {% set given = {} %}
    {% if execute %}
        {% do given.update(fromjson(env_var('DBT_INGEST_VARS', '{}'))) %}
    {% endif %}
    {% do given.update(invocation_args_dict.get('vars') or {}) %}
    {% do return(given) %}
{% endmacro %}


{% macro command_line_var(name) %}
    {% do return(dbt_ingest.command_line_vars().get(name)) %}
{% endmacro %}


{% macro trial_kind() %}
    {% if flags.EMPTY %}
        {% do return('empty') %}
    {% elif invocation_args_dict.get('sample') %}
        {% do return('sample') %}
    {% endif %}
    {% do return(none) %}
{% endmacro %}


{% macro is_trial_run() %}
    {% do return(dbt_ingest.trial_kind() is not none) %}
{% endmacro %}


{# Whether `names` (a name, a list, or true for the only ingest model selected) means this model. #}
{% macro names_this_model(variable, names) %}
    {% set name = dbt_ingest.dataset_name(model) %}
    {% if names is true %}
        {% do dbt_ingest.require_single_model(name, variable) %}
        {% do return(true) %}
    {% elif names is string %}
        {% do return(dbt_ingest.is_named(model, names)) %}
    {% elif not dbt_ingest.is_list(names) %}
        {% do dbt_ingest.fail(name, 'bad_request', variable ~ ' is ' ~ names ~ '. Give a list of model names.') %}
    {% endif %}
    {% do return(dbt_ingest.is_among(model, names)) %}
{% endmacro %}


{% macro require_single_model(name, variable) %}
    {% set selected = dbt_ingest.selected_ingest_nodes() | length %}
    {% if selected > 1 %}
        {% set key = 'models' if variable == 'ingest_backfill' else variable %}
        {% set message -%}
            {{ variable }} names no model, and this run selects {{ selected }} ingest models.
            Select one, or name them: {{ key }}: [{{ name }}].
        {%- endset %}
        {% do dbt_ingest.fail(name, 'bad_request', message) %}
    {% endif %}
{% endmacro %}


{# The range, if the request is for this model, or none. #}
{% macro requested_backfill(request) %}
    {% if not dbt_ingest.is_backfill_request(request) %}
        {% set message -%}
            ingest_backfill is {{ request }}. Give it as {from: ..., to: ...}, with models: [...] if the run selects
            several.
        {%- endset %}
        {% do dbt_ingest.fail(dbt_ingest.dataset_name(model), 'bad_request', message) %}
    {% endif %}
    {% if dbt_ingest.names_this_model('ingest_backfill', request.get('models') or true) %}
        {% do return(request) %}
    {% endif %}
    {% do return(none) %}
{% endmacro %}


{% macro is_backfill_request(request) %}
    {% if request is not mapping or request.get('from') is none or request.get('to') is none %}
        {% do return(false) %}
    {% endif %}
    {% set unknown = request | reject('in', ['from', 'to', 'models']) | list %}
    {% do return(not unknown and request.get('models') != []) %}
{% endmacro %}


{# on-run-start. A misspelt name would otherwise turn a backfill or a replay into an ordinary run. #}
{% macro check_requested_names(selected) %}
    {% for variable in ['ingest_force', 'ingest_replay', 'ingest_restate', 'ingest_backfill'] %}
        {% set request = dbt_ingest.command_line_var(variable) %}
        {% if request is none and var(variable, none) %}
            {% do dbt_ingest.warn('dbt_ingest', variable ~ ' is ignored in dbt_project.yml. Pass it with --vars.') %}
        {% endif %}
        {% for name in dbt_ingest.requested_names(request) %}
            {% set problem = variable ~ ' names "' ~ name ~ '", which is no ingest model' %}
            {% if variable != 'ingest_force' and not dbt_ingest.any_is_named(dbt_ingest.ingest_nodes(), name) %}
                {% do dbt_ingest.fail('dbt_ingest', 'bad_request', problem ~ '. Check its spelling.') %}
            {% elif not dbt_ingest.any_is_named(selected, name) %}
                {% do dbt_ingest.warn('dbt_ingest', problem ~ ' in this run.') %}
            {% endif %}
        {% endfor %}
    {% endfor %}
{% endmacro %}


{% macro requested_names(request) %}
    {% if request is mapping %}
        {% do return(dbt_ingest.requested_names(request.get('models'))) %}
    {% elif request is string %}
        {% do return([request]) %}
    {% elif request is not none and dbt_ingest.is_list(request) %}
        {% do return(request) %}
    {% endif %}
    {% do return([]) %}
{% endmacro %}


{% macro any_is_named(nodes, name) %}
    {% for node in nodes if dbt_ingest.is_named(node, name) %}
        {% do return(true) %}
    {% endfor %}
    {% do return(false) %}
{% endmacro %}


{% macro is_among(node, names) %}
    {% for name in names if dbt_ingest.is_named(node, name) %}
        {% do return(true) %}
    {% endfor %}
    {% do return(false) %}
{% endmacro %}
