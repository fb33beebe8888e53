{#
    A model's logic is the fingerprints of the code that decides its rows. Compiled SQL may hold values of the run,
    so it counts only where the written code does not tell all.

    sql         the model as written, with the views and ephemeral models that it reads through
    macros      the source of the user's macros that those call, which dbt 2 does not show
    compiled    the compiled model, if it calls such a macro
    var <name>  the value of each var that those read, unless the command line gives it
#}
{% macro model_logic(spec) %}
    {% set texts = dbt_ingest.written_texts() %}
    {% set logic = {'sql': dbt_ingest.written_fingerprint(texts, spec.settings.get('deleted_when'))} %}
    {% set macro_ids = [] %}
    {% for node, text in zip([model] + dbt_ingest.logic_parents(), texts) %}
        {% do macro_ids.extend(dbt_ingest.named_macro_ids(node, text)) %}
    {% endfor %}

    {% set macros = [] %}
    {% if macro_ids and dbt_ingest.shows_macro_code() %}
        {% set macros = dbt_ingest.macro_texts(macro_ids) %}
        {% do logic.update({'macros': dbt_ingest.fingerprint(macros)}) %}
    {% endif %}

    {% set own_code = ';'.join(texts[:1] + macros) %}
    {% if macro_ids and not dbt_ingest.compiles_by_run(own_code) %}
        {% do logic.update({'compiled': dbt_ingest.run_free_fingerprint(model.compiled_code)}) %}
    {% endif %}

    {% set read_code = [own_code] %}
    {% for node, text in zip(dbt_ingest.logic_parents(), texts[1:]) if dbt_ingest.names_its_parents(node, text) %}
        {% do read_code.append(text) %}
    {% endfor %}
    {% for name in dbt_ingest.var_names(';'.join(read_code)) if name not in dbt_ingest.command_line_vars() %}
        {% set value = tojson(dbt_ingest.json_ready(var(name, none)), sort_keys=true) %}
        {% do logic.update({'var ' ~ name: dbt_ingest.run_free_fingerprint(value)}) %}
    {% endfor %}
    {% do return(logic) %}
{% endmacro %}


{% macro var_names(code) %}
    {% do return(modules.re.findall('\\bvar\\([\'"](\\w+)', code) | unique | list) %}
{% endmacro %}


{# Otherwise one of the view's vars may hold a `ref`, which dbt renders as it is read, and refuses in another model. #}
{% macro names_its_parents(node, text) %}
    {% for id in dbt_ingest.parent_ids(node.unique_id) if id in graph.nodes and graph.nodes[id].name not in text %}
        {% do return(false) %}
    {% endfor %}
    {% do return(true) %}
{% endmacro %}


{# A table whose state has no logic is from an earlier release or from elsewhere, and is taken as it is. #}
{% macro has_new_logic(spec, facts) %}
    {% set before = facts.prior.logic %}
    {% if not (before and spec.logic) %}
        {% do return(false) %}
    {% endif %}
    {% set unneeded = 'compiled' if 'macros' in before and 'macros' in spec.logic else none %}
    {% for part in before if part != unneeded and part in spec.logic and before[part] != spec.logic[part] %}
        {% do return(true) %}
    {% endfor %}
    {% do return(false) %}
{% endmacro %}


{# The logic of a table to which new code has written without a comparison. It equals no other. #}
{% macro mixed_logic() %}
    {% do return({'sql': 'mixed'}) %}
{% endmacro %}


{# The code of the running model, and then that of its `logic_parents`. #}
{% macro written_texts() %}
    {% set texts = [] %}
    {% for node in [model] + dbt_ingest.logic_parents() %}
        {% do texts.append(dbt_ingest.written_code(node.unique_id)) %}
    {% endfor %}
    {% do return(texts) %}
{% endmacro %}


{% macro written_fingerprint(texts, deleted_when=none) %}
    {% do return(local_md5(';'.join(texts + [deleted_when or '']))[:16]) %}
{% endmacro %}


{% macro logic_parents() %}
    {% set nodes = [] %}
    {% for id in dbt_ingest.ids_through_views() | sort if dbt_ingest.ids_behind_view(id) %}
        {% do nodes.append(graph.nodes[id]) %}
    {% endfor %}
    {% do return(nodes) %}
{% endmacro %}


{# The running model's parents, and what lies behind those that store nothing. #}
{% macro ids_through_views() %}
    {% set ids = dbt_ingest.reachable_ids(dbt_ingest.parent_ids(model.unique_id), dbt_ingest.ids_behind_view) %}
    {% do return(ids | unique | list) %}
{% endmacro %}


{% macro ids_behind_view(id) %}
    {% if id in graph.nodes and graph.nodes[id].config.get('materialized') in ('view', 'ephemeral') %}
        {% do return(dbt_ingest.parent_ids(id)) %}
    {% endif %}
    {% do return([]) %}
{% endmacro %}


{# A model's code without its config, so that a setting can change freely. #}
{% macro written_code(id) %}
    {% set string = "'(?:[^'\\\\]|\\\\.)*'" ~ '|"(?:[^"\\\\]|\\\\.)*"' %}
    {% set config_call = '(?s)\\{\\{-?\\s*config\\s*\\((?:' ~ string ~ '|[^\'"])*?\\)\\s*-?\\}\\}' %}
    {% do return(dbt_ingest.without_layout(modules.re.sub(config_call, '', graph.nodes[id].raw_code))) %}
{% endmacro %}


{# SQL or Jinja without comments and white space. One pass, as a string may hold what looks like those. #}
{% macro without_layout(code) %}
    {% set comment = '\\{#.*?#\\}|--[^\\n]*|/\\*.*?\\*/' %}
    {% set token = '\'[^\']*\'|"[^"]*"|[^\\s\'"{/\\-]+|\\S' %}
    {% do return(modules.re.findall('(?s)(?:' ~ comment ~ '|\\s+)*(' ~ token ~ '|$)', code) | join) %}
{% endmacro %}


{# The user's macros that a node calls in its `text`, and not only in its hooks. #}
{% macro named_macro_ids(node, text) %}
    {% set builtin = ['dbt', 'dbt_ingest', 'dbt_spark', 'dbt_' ~ adapter.type()] %}
    {% set ids = [] %}
    {% for id in node.depends_on.get('macros') or [] %}
        {% set _, package, name = id.split('.') %}
        {% if package not in builtin and name.rpartition('__')[2] in text %}
            {% do ids.append(id) %}
        {% endif %}
    {% endfor %}
    {% do return(ids) %}
{% endmacro %}


{% macro macro_texts(ids) %}
    {% set texts = [] %}
    {% for id in dbt_ingest.reachable_ids(ids, dbt_ingest.called_macro_ids) | unique | sort %}
        {% set code = dbt_ingest.user_macro_code(id.removeprefix('macro.')) %}
        {% if code %}
            {% do texts.append(dbt_ingest.without_layout(code)) %}
        {% endif %}
    {% endfor %}
    {% do return(texts) %}
{% endmacro %}


{# A var on the command line is a value of the run, and a reader of table versions writes its position into the SQL. #}
{% macro compiles_by_run(code) %}
    {% if dbt_ingest.var_names(code) | select('in', dbt_ingest.command_line_vars()) | list %}
        {% do return(true) %}
    {% endif %}
    {% do return('delta_changes(' in code or 'ducklake_changes(' in code) %}
{% endmacro %}


{# It leaves out the run's id and time, and the schemas, which differ in a rehearsal. #}
{% macro run_free_fingerprint(code) %}
    {% set today = run_started_at.strftime('%Y-?%m-?%d') ~ '[ T_]?[0-9:.+Z]*' %}
    {% set schema = '(?:(?:"[^"]*"|`[^`]*`|\\w+)\\.){2}' %}
    {% set sql = modules.re.sub(invocation_id ~ '|' ~ today ~ '|' ~ schema, '', code) %}
    {% do return(local_md5(dbt_ingest.without_layout(sql))[:16]) %}
{% endmacro %}


{# For a reader, which runs before the load: whether that is to be a revision, and so needs all of the feed. #}
{% macro revises_from(state) %}
    {% if dbt_ingest.read_requests().get('restate') %}
        {% do return(true) %}
    {% elif not state.logic or dbt_ingest.node_setting(model, 'on_logic_change') == 'keep' %}
        {% do return(false) %}
    {% endif %}
    {% do return(state.logic.sql != dbt_ingest.written_fingerprint(dbt_ingest.written_texts())) %}
{% endmacro %}
