{#
    Creates the model's indexes that are not among those `built`. Each of those has its `columns` as text, whether it
    `is_unique`, and its `method`.
#}
{% macro missing_index_statements(relation, built) %}
    {% set statements = [] %}
    {% for index in config.get('indexes') or [] if not dbt_ingest.index_is_built(index, built) %}
        {% do statements.append(dbt_ingest.create_index_sql(relation, index)) %}
    {% endfor %}
    {% do return(statements | select | list) %}
{% endmacro %}


{% macro index_is_built(index, built) %}
    {% set words = dbt_ingest.index_words(index.columns | join(' ')) %}
    {% set method = (index.get('type') or 'btree') | lower %}
    {% for other in built if other.method == method and dbt_ingest.index_words(other.columns) == words %}
        {% if other.is_unique or not index.get('unique') %}
            {% do return(true) %}
        {% endif %}
    {% endfor %}
    {% do return(false) %}
{% endmacro %}


{# An engine spells an index's columns in its own way, so only the words are compared. #}
{% macro index_words(columns) %}
    {% do return(modules.re.findall('\\w+', columns | lower) | reject('in', ['asc', 'desc']) | list) %}
{% endmacro %}


{# Sees to it that the next loads can look their keys up in this many `rows`. Returns what to keep in the state. #}
{% macro tune_table(plan, rows) %}
    {% do return(adapter.dispatch('ingest_tune_table', 'dbt_ingest')(plan, rows)) %}
{% endmacro %}

{% macro default__ingest_tune_table(plan, rows) %}
    {% do return({}) %}
{% endmacro %}


{# Gives a ledger the indexes for `last_entries_sql`, where the engine has any. The caller commits. #}
{% macro index_ledger(ledger) %}
    {% do adapter.dispatch('ingest_index_ledger', 'dbt_ingest')(ledger) %}
{% endmacro %}

{% macro default__ingest_index_ledger(ledger) %}{% endmacro %}
