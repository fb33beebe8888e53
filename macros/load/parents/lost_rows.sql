{# Whether a row may have left the model's SELECT since the last load. `found` is from `parent_news`. #}
{% macro may_have_lost_rows(spec, facts, inputs, found) %}
    {% set parents = dbt_ingest.deleting_parents(inputs) %}
    {% if not parents or parents | length < inputs.tables | length %}
        {# A source tells nothing of its deletes. #}
        {% do return(true) %}
    {% elif found.deleted or found.reset or found.unknown or not dbt_ingest.only_goes_on(spec, facts) %}
        {% do return(true) %}
    {% endif %}

    {% set code = dbt_ingest.derived_code(inputs) %}
    {% if dbt_ingest.combines_rows(code) or inputs.functions %}
        {% do return(true) %}
    {% elif dbt_ingest.undeclared_input(inputs, code) or dbt_ingest.change_by_hook(parents + inputs.views) %}
        {% do return(true) %}
    {% endif %}

    {% set filters = modules.re.search('\\bwhere\\b', code.words) %}
    {% if filters and dbt_ingest.clock_in(code, {}) %}
        {% do return(true) %}
    {% elif found.updated %}
        {% do return(filters is not none or not dbt_ingest.keeps_parent_keys(spec, parents, code)) %}
    {% endif %}
    {% do return(false) %}
{% endmacro %}


{% macro only_goes_on(spec, facts) %}
    {% if spec.refresh or facts.adopting or facts.prior.rewind is string or 'parent_stamps' not in facts.prior %}
        {% do return(false) %}
    {% endif %}
    {% do return(facts.stored.columns and facts.prior.code_version == spec.code_version) %}
{% endmacro %}


{# Whether a parent's new row can take another row out of the SELECT, as in an anti join or a ranking. #}
{% macro combines_rows(code) %}
    {% set words = [
        'join', 'group by', 'having', 'over', 'qualify', 'distinct', 'limit', 'top', 'fetch', 'except', 'intersect',
        'exists', 'pivot'
    ] %}
    {% set subquery = '(\\b(in|any|all|some)|[=<>,]) ?\\( ?(select|with|from)\\b' %}
    {% do return(modules.re.search('\\b(' ~ words | join('|') ~ ')\\b|' ~ subquery, code.words) is not none) %}
{% endmacro %}


{# Whether a parent's update is just an update here. Without its key, the old version is a row that is gone. #}
{% macro keeps_parent_keys(spec, parents, code) %}
    {% set key = spec.settings.unique_key | map('lower') | sort %}
    {% if spec.materialization != 'incremental_load' or not key %}
        {% do return(false) %}
    {% endif %}
    {% for name in key if modules.re.search('\\bas ' ~ modules.re.escape(name) ~ '\\b', code.words) %}
        {% do return(false) %}
    {% endfor %}
    {% for node in parents if dbt_ingest.name_list(node.config.get('unique_key') or []) | map('lower') | sort != key %}
        {% do return(false) %}
    {% endfor %}
    {% do return(true) %}
{% endmacro %}
