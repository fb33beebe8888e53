{#
    The code that decides the model's rows, as the database will run it: the definitions of the `views` and dbt
    `functions` on the way to its parents, and all of it with the model's own SQL as `text`, or as `words` to search.
    A function whose definition the engine does not give is listed as `unknown`.
#}
{% macro derived_code(inputs) %}
    {% set views = [] %}
    {% for node in inputs.views %}
        {% set relation = dbt_ingest.find_relation(dbt_ingest.input_relation(node)) %}
        {% set definition = relation and relation.is_view and dbt_ingest.view_definition(relation) %}
        {# An engine may show a view's definition only to its owner. #}
        {% do views.append(definition or node.raw_code) %}
    {% endfor %}

    {% set functions = [] %}
    {% set unknown = [] %}
    {% for node in inputs.functions %}
        {% set definition = adapter.dispatch('ingest_function_definition', 'dbt_ingest')(node) %}
        {% if definition and node.config.get('volatility') != 'non-deterministic' %}
            {% do functions.append(definition) %}
        {% else %}
            {% do unknown.append(node.name) %}
        {% endif %}
    {% endfor %}

    {% set pieces = [model.compiled_code, config.get('sql_header') or ''] + views + functions %}
    {% set words = [] %}
    {% for piece in pieces %}
        {% do words.append(dbt_ingest.bare_sql(piece)) %}
    {% endfor %}
    {% do return({
        'views': views, 'functions': functions, 'unknown': unknown,
        'text': pieces | join('\n;\n'), 'words': words | join(' ; ')
    }) %}
{% endmacro %}


{# A fingerprint of all that decides the model's rows, other than its parents' rows. #}
{% macro derived_basis(spec, facts, code) %}
    {% set settings = spec.settings %}
    {% set parts = [
        facts.sql,
        facts.model_columns | map(attribute='signature') | list,
        config.get('sql_header'),
        settings.follows,
        settings.expect,
        settings.on_violation,
        spec.contract and model.columns.values() | map(attribute='data_type') | list
    ] %}
    {# A pre-hook may set what the SELECT depends on, such as the time zone. #}
    {% set hooks = pre_hooks | map(attribute='sql') | list %}
    {% do return(local_md5(tojson(parts + code.views + code.functions + hooks, sort_keys=true))[:16]) %}
{% endmacro %}
