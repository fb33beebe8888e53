{#
    The code that decides the model's rows, as the database will run it: the definitions of the `views` and dbt
    `functions` on the way to its parents, and all of it with the model's own SQL as `text`, or as `words` to search.
    A function whose definition the engine does not give is listed as `unknown`.
#}
{% macro derived_code(inputs) %}
    {% set views = [] %}
    {% for node in inputs.views %}
        {% do views.append(dbt_ingest.view_code(node)) %}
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
        'views': views,
        'functions': functions,
        'unknown': unknown,
        'text': pieces | join('\n;\n'),
        'words': words | join(' ; ')
    }) %}
{% endmacro %}


{% macro view_code(node) %}
    {% set relation = dbt_ingest.find_relation(dbt_ingest.input_relation(node)) %}
    {% if not (relation and relation.is_view) %}
        {% do return(node.raw_code) %}
    {% endif %}
    {# An engine may show a view's definition only to its owner. #}
    {% do return(dbt_ingest.view_definition(relation) or node.raw_code) %}
{% endmacro %}


{# All that decides the model's rows, other than its parents' rows. The state keeps its fingerprint as `basis`. #}
{% macro basis_parts(spec, facts, code) %}
    {% set contract_types = false %}
    {% if spec.contract %}
        {% set contract_types = model.columns.values() | map(attribute='data_type') | list %}
    {% endif %}
    {% set parts = [
        facts.sql | trim,
        facts.model_columns | map(attribute='signature') | list,
        config.get('sql_header'),
        spec.settings.follows,
        spec.settings.expect,
        spec.settings.on_violation,
        contract_types
    ] %}
    {# A pre-hook may set what the SELECT depends on, such as the time zone. #}
    {% set hooks = pre_hooks | map(attribute='sql') | list %}
    {% do return(parts + code.views + code.functions + hooks) %}
{% endmacro %}


{% macro has_same_basis(facts, parts) %}
    {% if facts.prior.basis == dbt_ingest.fingerprint(parts) %}
        {% do return(true) %}
    {% endif %}
    {# Release 0.2.0 hashed them as JSON. Only the model can give them, so `read_state` cannot renew that. #}
    {% for text in [facts.sql, facts.sql.rstrip()] %}
        {% set json = tojson([text] + parts[1:], sort_keys=true) %}
        {% if facts.prior.basis == local_md5(json)[:16] %}
            {% do return(true) %}
        {% endif %}
    {% endfor %}
    {% do return(false) %}
{% endmacro %}
