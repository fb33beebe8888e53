{#
    A var left in dbt_project.yml would override a guard on every run, so only the command line counts. Any
    change of --vars makes dbt parse the project again, so the dbt-ingest command passes JSON in the environment.
#}
{% macro command_line_var(name) %}
    {% set passed = fromjson(env_var('DBT_INGEST_VARS', '{}')) if execute else {} %}
    {% do return((invocation_args_dict.get('vars') or {}).get(name, passed.get(name))) %}
{% endmacro %}


{# Whether `names` (a name, a list, or true for the only ingest model selected) means this model. #}
{% macro names_this_model(variable, names) %}
    {% set name = dbt_ingest.dataset_name(model) %}
    {% if names is sameas true %}
        {% set selected = dbt_ingest.selected_ingest_nodes() %}
        {% if selected | length > 1 %}
            {% do dbt_ingest.fail(name, variable ~ ' names no model, and this run selects ' ~ selected | length
                ~ ' ingest models. Select one, or name them: '
                ~ ('models' if variable == 'ingest_backfill' else variable) ~ ': [' ~ name ~ '].') %}
        {% endif %}
        {% do return(true) %}
    {% endif %}
    {% if names and (names is mapping or names is not iterable) %}
        {% do dbt_ingest.fail(name, variable ~ ' is ' ~ names ~ '. Give a list of model names.') %}
    {% endif %}
    {% for candidate in ([names] if names is string else names or []) if dbt_ingest.is_named(model, candidate) %}
        {% do return(true) %}
    {% endfor %}
    {% do return(false) %}
{% endmacro %}


{% macro requested_backfill(request) %}
    {% if request is not mapping or request.get('from') is none or request.get('to') is none
        or request | reject('in', ['from', 'to', 'models']) | list or request.get('models') == [] %}
        {% do dbt_ingest.fail(dbt_ingest.dataset_name(model), 'ingest_backfill is ' ~ request
            ~ '. Give it as {from: ..., to: ...}, with models: [...] if the run selects several.') %}
    {% endif %}
    {% do return(request if dbt_ingest.names_this_model('ingest_backfill', request.get('models') or true) else none) %}
{% endmacro %}


{% macro has_requests() %}
    {% do return(modules.re.search('ingest_(force|replay|backfill)',
        invocation_args_dict.get('vars') ~ (env_var('DBT_INGEST_VARS', '') if execute))) %}
{% endmacro %}


{# What the command line asks of this model. `trial` is set under --empty and --sample. #}
{% macro read_requests() %}
    {% set requests = {
        'forced': false,
        'refresh': should_full_refresh(),
        'trial': 'empty' if flags.EMPTY else 'sample' if invocation_args_dict.get('sample') else none
    } %}
    {% do return(dbt_ingest.named_requests(requests) if dbt_ingest.has_requests() else requests) %}
{% endmacro %}


{% macro named_requests(requests) %}
    {% set force, replay = dbt_ingest.command_line_var('ingest_force'), dbt_ingest.command_line_var('ingest_replay') %}
    {% set backfill = dbt_ingest.command_line_var('ingest_backfill') %}
    {% set requests = dict(
        requests,
        forced=dbt_ingest.names_this_model('ingest_force', force),
        replay=dbt_ingest.names_this_model('ingest_replay', replay),
        backfill=none if backfill is none else dbt_ingest.requested_backfill(backfill)
    ) %}
    {% if [requests.replay, requests.backfill, requests.refresh] | select | list | length > 1 %}
        {% do dbt_ingest.fail(dbt_ingest.dataset_name(model),
            'a full refresh, ingest_backfill and ingest_replay cannot be combined. Run them one after another.') %}
    {% endif %}
    {% do return(requests) %}
{% endmacro %}


{# A misspelt name would otherwise turn a backfill or a replay into an ordinary run. #}
{% macro check_requested_names(selected) %}
    {% for variable in ['ingest_force', 'ingest_replay', 'ingest_backfill'] %}
        {% set request = dbt_ingest.command_line_var(variable) %}
        {% set names = request.get('models') if request is mapping else request %}
        {% if request is none and var(variable, none) %}
            {% do dbt_ingest.warn('dbt_ingest', variable ~ ' is ignored in dbt_project.yml. Pass it with --vars.') %}
        {% endif %}
        {% for name in ([names] if names is string else names if names is iterable else []) %}
            {% if variable != 'ingest_force' and not dbt_ingest.any_is_named(dbt_ingest.ingest_nodes(), name) %}
                {% do dbt_ingest.fail('dbt_ingest',
                    variable ~ ' names "' ~ name ~ '", which is no ingest model. Check its spelling.') %}
            {% elif not dbt_ingest.any_is_named(selected, name) %}
                {% do dbt_ingest.warn('dbt_ingest',
                    variable ~ ' names "' ~ name ~ '", which is no ingest model in this run.') %}
            {% endif %}
        {% endfor %}
    {% endfor %}
{% endmacro %}


{% macro any_is_named(nodes, name) %}
    {% for node in nodes if dbt_ingest.is_named(node, name) %}
        {% do return(true) %}
    {% endfor %}
    {% do return(false) %}
{% endmacro %}


{% macro is_trial_run() %}
    {% do return(true if flags.EMPTY or invocation_args_dict.get('sample') else false) %}
{% endmacro %}
