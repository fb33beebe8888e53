{# Everything that has to differ between dbt 1 and dbt 2. No other file asks for the version. #}
{% macro is_dbt2() %}
    {% do return(not dbt_version.startswith('1.')) %}
{% endmacro %}


{# dbt 2 gives each call to DuckDB a connection of its own, and begins no transaction. #}
{% macro duckdb_connection_traits() %}
    {% if dbt_ingest.is_dbt2() %}
        {% do return({'transactions': false, 'sessionless': true}) %}
    {% endif %}
    {% do return({'transactions': not adapter.config.credentials.disable_transactions, 'sessionless': false}) %}
{% endmacro %}


{# The profile's settings for DuckDB. dbt 2 shows only those of `target`. #}
{% macro duckdb_credentials() %}
    {% if dbt_ingest.is_dbt2() %}
        {% do return(target) %}
    {% endif %}
    {% do return(adapter.config.credentials) %}
{% endmacro %}


{% macro require_supported_dbt(name) %}
    {% do dbt_ingest.refuse_dbt2_without_adapter(name) %}
    {% if not dbt_ingest.is_dbt2() %}
        {% do dbt_ingest.require_adapter_version(name) %}
    {% endif %}
{% endmacro %}


{# dbt 2 would begin no transaction, so PostgreSQL's locks would be void. It is safe to call while dbt parses. #}
{% macro refuse_dbt2_without_adapter(name) %}
    {% set engine_name = {'postgres': 'PostgreSQL', 'trino': 'Trino'}.get(adapter.type()) %}
    {% if engine_name and dbt_ingest.is_dbt2() %}
        {% set message -%}
            dbt 2 has no supported adapter for {{ engine_name }}, and a load could not keep its guarantees there.
            Run this project with dbt 1, which is the package dbt-core below 2.0.
        {%- endset %}
        {% do dbt_ingest.fail(name, 'needs_dbt_1', message) %}
    {% endif %}
{% endmacro %}


{# The ids of the macros that a project's or another package's macro calls. dbt 2 does not tell. #}
{% macro called_macro_ids(id) %}
    {% set package, _, name = id.removeprefix('macro.').partition('.') %}
    {% if dbt_ingest.is_dbt2() or package in ('dbt', 'dbt_ingest') or name not in context.get(package, {}) %}
        {% do return([]) %}
    {% endif %}
    {% do return(context[package][name].macro.depends_on.macros) %}
{% endmacro %}


{# dbt 2 applies the project's quoting by itself. #}
{% macro quote_policy() %}
    {% if dbt_ingest.is_dbt2() %}
        {% do return(none) %}
    {% endif %}
    {% do return(adapter.config.quoting) %}
{% endmacro %}


{# A node's 'pre' or 'post' hooks, each with its `sql` and `transaction`. dbt 2 keeps them as they were written. #}
{% macro node_hooks(node, moment) %}
    {% set written = node.config.get(moment ~ '-hook') or node.config.get(moment ~ '_hook') or [] %}
    {% if written is string or written is mapping %}
        {% set written = [written] %}
    {% endif %}
    {% set hooks = [] %}
    {% for hook in written %}
        {% if hook is string and hook.lstrip().startswith('{"') %}
            {% do hooks.append(dict({'transaction': true}, **fromjson(hook))) %}
        {% elif hook is string %}
            {% do hooks.append({'sql': hook, 'transaction': true}) %}
        {% else %}
            {% do hooks.append({'sql': hook.sql, 'transaction': hook.transaction is not false}) %}
        {% endif %}
    {% endfor %}
    {% do return(hooks) %}
{% endmacro %}


{# dbt 2 shows no result line of a materialization's own. #}
{% macro show_result(name, line) %}
    {% if dbt_ingest.is_dbt2() %}
        {% do log(name ~ ': ' ~ line, info=true) %}
    {% endif %}
{% endmacro %}


{# The statement for one entry of `indexes`, or '' if the engine has none. dbt 2's own macro ends dbt on DuckDB. #}
{% macro create_index_sql(relation, index) %}
    {% if not (dbt_ingest.is_dbt2() and adapter.type() == 'duckdb') %}
        {% do return((get_create_index_sql(relation, index) or '').strip().rstrip(';')) %}
    {% endif %}
    {% set name = local_md5(relation ~ ' ' ~ index ~ ' ' ~ dbt_ingest.utc_now()) %}
    {% set sql -%}
        create {% if index.get('unique') %}unique {% endif %}index "{{ name }}"
        on {{ relation }} ({{ index.columns | join(', ') }})
    {%- endset %}
    {% do return(sql) %}
{% endmacro %}


{% macro shows_macro_code() %}
    {% do return(not dbt_ingest.is_dbt2()) %}
{% endmacro %}


{# The source of the macro that is called as `name`. None if it is not one of the user's, or dbt does not show it. #}
{% macro user_macro_code(name) %}
    {% if not dbt_ingest.shows_macro_code() %}
        {% do return(none) %}
    {% endif %}
    {% set package, _, macro_name = name.rpartition('.') %}
    {% set macros = context.get(package) if package else context %}
    {% if macros is not mapping or not macros.get(macro_name) or not macros[macro_name].macro %}
        {% do return(none) %}
    {% endif %}
    {% set found = macros[macro_name].macro %}
    {% if found.package_name in ('dbt', 'dbt_ingest', 'dbt_' ~ adapter.type()) %}
        {% do return(none) %}
    {% endif %}
    {% do return(found.macro_sql) %}
{% endmacro %}


{# Renders `text` with these `names` in place of dbt's own. On dbt 2 the macros that it calls do not see them. #}
{% macro render_with(text, names) %}
    {% if dbt_ingest.is_dbt2() %}
        {% do dbt_ingest.node_memory().update({'names': names}) %}
        {% set bindings = [] %}
        {% for name in names %}
            {% set assignment = name ~ " = dbt_ingest.node_memory().names['" ~ name ~ "']" %}
            {% do bindings.append('{' ~ '% set ' ~ assignment ~ ' %' ~ '}') %}
        {% endfor %}
        {% do return(render(bindings | join ~ text)) %}
    {% endif %}
    {# Every macro looks its globals up in `context`, which belongs to this node alone. #}
    {% set saved = dbt_ingest.only_keys(context, names) %}
    {% do context.update(names) %}
    {% set rendered = render(text) %}
    {% do context.update(saved) %}
    {% do return(rendered) %}
{% endmacro %}


{# The names for `render_with` under which get_where_subquery applies the `where` of a test, not of the model. #}
{% macro test_config_names(test) %}
    {% if dbt_ingest.is_dbt2() %}
        {% do return({'get_where_subquery': dbt_ingest.candidate_where_subquery}) %}
    {% endif %}
    {% do return({'config': test.config}) %}
{% endmacro %}


{# The rows that the running test's `where` leaves, as dbt's get_where_subquery gives them. #}
{% macro candidate_where_subquery(relation) %}
    {% set condition = dbt_ingest.node_memory().test.node.config.get('where') %}
    {% if not condition %}
        {% do return(relation) %}
    {% endif %}
    {% set rows -%}
        (select * from {{ relation }} where {{ condition }}) dbt_subquery
    {%- endset %}
    {% do return(rows) %}
{% endmacro %}


{# On dbt 2 a `ref` inside a test's macro has named the running model itself, and must name its `candidate`. #}
{% macro with_macro_refs_redirected(sql, candidate) %}
    {% if not dbt_ingest.is_dbt2() %}
        {% do return(sql) %}
    {% endif %}
    {% set parts = modules.re.split(modules.re.escape(this | string) ~ '(?!\\w)', sql) %}
    {% do return((candidate | string).join(parts)) %}
{% endmacro %}


{# The CTEs that dbt has put into the running model's `sql` for its ephemeral parents, or ''. #}
{% macro ephemeral_ctes(sql) %}
    {% if not dbt_ingest.is_dbt2() %}
        {% do return((model.get('extra_ctes') or []) | map(attribute='sql') | join(', ') | trim) %}
    {% endif %}
    {% set found = modules.re.search('(?s)with (__dbt__cte__.*)--EPHEMERAL-SELECT-WRAPPER-START', sql) %}
    {% if not found %}
        {% do return('') %}
    {% endif %}
    {% do return(found.group(1) | trim) %}
{% endmacro %}
