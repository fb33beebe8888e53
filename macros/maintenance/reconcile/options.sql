{# The options of `reconcile` and `reconciles_with` with their defaults. All problems are raised together. #}
{% macro reconcile_options(name, given) %}
    {% set checks = ['count', 'sums', 'keys', 'content'] %}
    {% set specs = {
        'key': ('columns', none), 'sums': ('columns', []), 'columns': ('columns', none), 'exclude': ('columns', []),
        'partition_by': ('columns', []), 'checks': ('columns', checks), 'mapping': ('predicates', {}),
        'where': ('predicate', none), 'source_where': ('predicate', none), 'tolerance': ('amount', 0),
        'apply_rules': ('flag', true), 'purged': ('flag', false), 'show': ('count', 10)
    } %}
    {% set options, problems = {}, [] %}
    {% for option in given if option not in specs %}
        {% do problems.append('"' ~ option ~ '" is no option of a reconciliation. Use ' ~ specs | join(', ') ~ '.') %}
    {% endfor %}
    {% for option, (kind, default) in specs.items() %}
        {% set value = given.get(option) %}
        {% set wanted = none if value is none else dbt_ingest.option_complaint(option, kind, value) %}
        {% if wanted %}
            {% do problems.append(option ~ ' is ' ~ value | pprint ~ '. Set it to ' ~ wanted ~ '.') %}
        {% endif %}
        {% do options.update({option: default if value is none or wanted
            else dbt_ingest.name_list(value) if kind == 'columns' else value}) %}
    {% endfor %}
    {% if not options.checks or options.checks | reject('in', checks) | list %}
        {% do problems.append('checks is ' ~ options.checks ~ '. List some of ' ~ checks | join(', ') ~ '.') %}
    {% endif %}
    {% if problems %}
        {% do dbt_ingest.fail(name, 'UNNAMED', problems | join('\n')) %}
    {% endif %}
    {% do return(options) %}
{% endmacro %}


{% macro option_complaint(option, kind, value) %}
    {% if kind == 'amount' %}
        {% do return(none if value is number and value is not boolean and value >= 0 else 'a number, 0 or more') %}
    {% endif %}
    {% set wanted = dbt_ingest.setting_complaint(kind, value) %}
    {% do return("the model's columns with their SQL over the source, such as {amount: 'cents / 100'}"
        if wanted and option == 'mapping' else wanted) %}
{% endmacro %}


{# The columns of `side` (its `name` and `columns`) that `option` names. #}
{% macro reconciled_columns(comparison, option, names, side) %}
    {% set found = [] %}
    {% for name in names %}
        {% set column = dbt_ingest.find_column(side.columns, name) %}
        {% if not column %}
            {% do dbt_ingest.fail(comparison.name, 'UNNAMED', option ~ ' names "' ~ name ~ '", which ' ~ side.name ~ ' does not have.'
                ~ ' Its columns are ' ~ dbt_ingest.column_names(side.columns) ~ '.'
                ~ (' If it is named otherwise there, say so in `mapping`.' if side.name != comparison.name else '')) %}
        {% endif %}
        {% if column not in found %}
            {% do found.append(column) %}
        {% endif %}
    {% endfor %}
    {% do return(found) %}
{% endmacro %}
