{# The options of `reconcile` and `reconciles_with`. docs/quality.md explains them. #}
{% macro reconcile_option_catalog() %}
    {% do return({
        'key': {'kind': 'columns', 'default': none},
        'sums': {'kind': 'columns', 'default': []},
        'columns': {'kind': 'columns', 'default': none},
        'exclude': {'kind': 'columns', 'default': []},
        'partition_by': {'kind': 'columns', 'default': []},
        'checks': {'kind': 'columns', 'default': ['count', 'sums', 'keys', 'content']},
        'mapping': {'kind': 'predicates', 'default': {}},
        'where': {'kind': 'predicate', 'default': none},
        'source_where': {'kind': 'predicate', 'default': none},
        'tolerance': {'kind': 'amount', 'default': 0},
        'apply_rules': {'kind': 'flag', 'default': true},
        'purged': {'kind': 'flag', 'default': false},
        'show': {'kind': 'count', 'default': 10}
    }) %}
{% endmacro %}


{# The `given` options with their defaults. All problems are raised together. #}
{% macro reconcile_options(name, given) %}
    {% set catalog = dbt_ingest.reconcile_option_catalog() %}
    {% set problems = [] %}
    {% for option in given | sort if option not in catalog %}
        {% set problem -%}
            "{{ option }}" is no option of a reconciliation. Use {{ catalog | join(', ') }}.
        {%- endset %}
        {% do problems.append(problem) %}
    {% endfor %}

    {% set options = {} %}
    {% for option, rule in catalog.items() %}
        {% set value = given.get(option) %}
        {% set wanted = dbt_ingest.option_complaint(option, rule.kind, value) %}
        {% if wanted %}
            {% do problems.append(option ~ ' is ' ~ dbt_ingest.shown(value) ~ '. Set it to ' ~ wanted ~ '.') %}
        {% endif %}
        {% if wanted or value is none %}
            {% set value = rule.default %}
        {% elif rule.kind == 'columns' %}
            {% set value = dbt_ingest.name_list(value) %}
        {% endif %}
        {% do options.update({option: value}) %}
    {% endfor %}

    {% set checks = catalog.checks.default %}
    {% if not options.checks or options.checks | reject('in', checks) | list %}
        {% do problems.append('checks is ' ~ options.checks ~ '. List some of ' ~ checks | join(', ') ~ '.') %}
    {% endif %}
    {% if problems %}
        {% do dbt_ingest.fail(name, 'bad_arguments', problems | join('\n')) %}
    {% endif %}
    {% do return(options) %}
{% endmacro %}


{# What the value should have been, or none if it is fine. #}
{% macro option_complaint(option, kind, value) %}
    {% if value is none %}
        {% do return(none) %}
    {% elif kind == 'amount' and value is not boolean and value is number and value >= 0 %}
        {% do return(none) %}
    {% elif kind == 'amount' %}
        {% do return('a number, 0 or more') %}
    {% elif option == 'mapping' and not dbt_ingest.is_of_kind(kind, value) %}
        {% do return("the model's columns with their SQL over the source, such as {amount: 'cents / 100'}") %}
    {% endif %}
    {% do return(dbt_ingest.setting_complaint(kind, value)) %}
{% endmacro %}
