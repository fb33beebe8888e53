{# The arguments of `erase` and `lift_erasure`. No error here repeats a value, as errors are logged. #}

{# dbt also renders a hook or a model to parse and to compile it, and the value would stay in the project. #}
{% macro require_operation(operation) %}
    {% if not execute or flags.WHICH != 'run-operation' %}
        {% set message -%}
            it is an operation, not for a hook or a model. Use dbt run-operation dbt_ingest.{{ operation }}.
        {%- endset %}
        {% do dbt_ingest.fail(operation, 'not_an_operation', message) %}
    {% endif %}
    {% do dbt_ingest.require_dialect(operation) %}
{% endmacro %}


{# An `unknown` argument may be a misspelt dry_run or model, so it is refused. #}
{% macro check_erasure_switches(operation, switches, unknown) %}
    {% for name in unknown | sort %}
        {% set message -%}
            it takes no argument "{{ name }}". Use match, model, {{ switches | join(', ') }}.
        {%- endset %}
        {% do dbt_ingest.fail(operation, 'unknown_argument', message) %}
    {% endfor %}
    {% for name, value in switches.items() if value is not boolean %}
        {% set message %}{{ name }} is {{ dbt_ingest.shown(value) }}. Set it to true or false.{% endset %}
        {% do dbt_ingest.fail(operation, 'bad_argument', message) %}
    {% endfor %}
{% endmacro %}


{# The models of these `names`, or with none all ingest models. #}
{% macro erasure_nodes(operation, names) %}
    {% if names is none %}
        {% do return(dbt_ingest.ingest_nodes() | sort(attribute='unique_id') | list) %}
    {% endif %}
    {# An empty list must not come to mean every model. No model has the empty name, so that is refused. #}
    {% set wanted = [''] %}
    {% if names and names is iterable %}
        {% set wanted = dbt_ingest.name_list(names) %}
    {% endif %}
    {% set by_id = {} %}
    {% for name in wanted %}
        {% set node = dbt_ingest.find_ingest_node(name, operation) %}
        {% do by_id.update({node.unique_id: node}) %}
    {% endfor %}
    {% do return(by_id.values() | sort(attribute='unique_id') | list) %}
{% endmacro %}


{#
    The people of `match`, in a group for each set of columns. A list may have thousands, so here and wherever the
    people are walked, no macro is called for each of them.

    names       the columns, in lower case
    people      for each person, a list of the texts of their values
    by_types    the conversions that `fit_matches` has made so far
    by_word     the index of `likely_people`, empty until it is needed
#}
{% macro read_matches(operation, match) %}
    {% set people = [match] %}
    {% if match and dbt_ingest.is_list(match) %}
        {% set people = match %}
    {% endif %}

    {% set groups = {} %}
    {% for person in people %}
        {% if person is not mapping or not person %}
            {% do dbt_ingest.refuse_match(operation, 'no_mapping') %}
        {% endif %}
        {% set texts = {} %}
        {% for name, value in person.items() %}
            {% if name is not string or name | lower in texts %}
                {% do dbt_ingest.refuse_match(operation, 'bad_name', name) %}
            {% elif value is none or not value | string | trim %}
                {% do dbt_ingest.refuse_match(operation, 'no_value', name) %}
            {% elif value is boolean %}
                {% do texts.update({name | lower: value | string | lower}) %}
            {% elif value is iterable and value is not string %}
                {% do dbt_ingest.refuse_match(operation, 'several_values', name) %}
            {% else %}
                {% do texts.update({name | lower: value | string}) %}
            {% endif %}
        {% endfor %}
        {% set columns = texts | join('\n') %}
        {% if columns not in groups %}
            {% do groups.update({columns: {'names': texts | list, 'people': [], 'by_types': {}, 'by_word': {}}}) %}
        {% endif %}
        {% do groups[columns].people.append(texts.values() | list) %}
    {% endfor %}
    {% do return(groups.values() | list) %}
{% endmacro %}


{% macro refuse_match(operation, problem, name=none) %}
    {% set message -%}
        {% if problem == 'no_mapping' %}
            match is empty or no mapping. Give columns with their values, as in
            --args '{match: {email: ann@example.com}}', or a list of such mappings.
        {% elif problem == 'bad_name' %}
            match has "{{ name }}", which is no name or is there twice. Name each column once.
        {% elif problem == 'no_value' %}
            match gives "{{ name }}" no value. Give each column one text, number or time.
        {% else %}
            match gives "{{ name }}" a list or a mapping. Give each column one text, number or time, and several people
            as match: [{...}, {...}].
        {% endif %}
    {%- endset %}
    {% do dbt_ingest.fail(operation, 'bad_match', message) %}
{% endmacro %}


{% macro people_of(groups) %}
    {% do return(dbt_ingest.flattened(groups | map(attribute='people'))) %}
{% endmacro %}
