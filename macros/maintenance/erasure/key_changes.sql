{# A row whose key changed is one person under several keys. Each key that is erased leads on to the next. #}
{% macro follow_key_changes(subject, erasures, tables) %}
    {% set links = dbt_ingest.stored_links(subject) %}
    {% set key_rule = dbt_ingest.erasure_rule(subject, 'key', subject.key) %}
    {% set rounds = [erasures] %}
    {% for _ in range(10000) %}
        {% set known = rounds[-1] %}
        {% set selects = dbt_ingest.linked_selects(subject, known, tables, links) %}
        {% if not dbt_ingest.has_new_erasures(known, selects) %}
            {% do return(known) %}
        {% endif %}
        {% do rounds.append(dbt_ingest.grown_erasures(
            subject, known, selects, [key_rule, dbt_ingest.heir_rule(key_rule)])) %}
    {% endfor %}
    {% do dbt_ingest.fail(subject.name, 'UNNAMED',
        'a row changed its key more than 10,000 times in a chain. Check _previous_key.') %}
{% endmacro %}


{% macro heir_rule(key_rule) %}
    {% do return(dict(key_rule, basis='heir', column_names=tojson([['_previous_key', false]]))) %}
{% endmacro %}


{% macro has_new_erasures(erasures, selects) %}
    {% if not selects %}
        {% do return(false) %}
    {% endif %}
    {% set new = dbt_ingest.new_erasures_sql(selects | join('\nunion all\n'), erasures.rows) %}
    {% do return(dbt_ingest.has_rows('(' ~ new ~ ') as reached')) %}
{% endmacro %}


{# Selects of the erasures one step on: from a key to those before and after it, and from an heir to its key. #}
{% macro linked_selects(subject, erasures, tables, links=none) %}
    {% set key_rule = dbt_ingest.erasure_rule(subject, 'key', subject.key) %}
    {% set heir_rule = dbt_ingest.heir_rule(key_rule) %}
    {% set selects = [] %}
    {% for rule in erasures.rules %}
        {% if rule.basis == 'heir' %}
            {% do selects.extend(dbt_ingest.key_selects(erasures, rule, key_rule, tables)) %}
        {% elif rule.column_names == key_rule.column_names %}
            {% for table in tables if dbt_ingest.row_digest_sql(rule, table.columns) %}
                {% set key = dbt_ingest.same_columns(table.columns, subject.key) %}
                {% set text = dbt_ingest.key_text_sql(key | map(attribute='quoted') | list) %}
                {% do selects.append(dbt_ingest.reached_sql(erasures, rule, dbt_ingest.keyed_rows_sql(table, key), key,
                    heir_rule, dbt_ingest.digest_sql(heir_rule, [text]))) %}
            {% endfor %}
            {% for near, far in ([(links.key, links.parent), (links.parent, links.key)] if links else []) %}
                {% do selects.append(dbt_ingest.reached_sql(erasures, rule, links.rows, near,
                    key_rule, dbt_ingest.row_digest_sql(key_rule, far))) %}
            {% endfor %}
        {% endif %}
    {% endfor %}
    {% do return(selects) %}
{% endmacro %}


{# The event log's pairs of keys that are one row's: their `rows`, with the columns of the `parent`. None if no log. #}
{% macro stored_links(subject) %}
    {% set log = subject.tables.get('__events', {'columns': []}) %}
    {% set key = dbt_ingest.all_named(log.columns, dbt_ingest.ids_of(subject.key)) %}
    {% set version = dbt_ingest.all_named(log.columns, (subject.cursor.state.identity or {}).get('sequence_by')) %}
    {% if not (key and version and dbt_ingest.find_column(log.columns, '_ingest_previous_key')) %}
        {% do return(none) %}
    {% endif %}
    {% set parent = [] %}
    {% for column in key %}
        {% do parent.append(dict(column, quoted='__ingest_parent_' ~ loop.index)) %}
    {% endfor %}
    {% set events = {
        'identity': key + dbt_ingest.other_columns(version, key) + dbt_ingest.own_columns({'_ingest_kind': 'integer'}),
        'known': log.rows,
        'fresh': dbt_ingest.no_rows_sql(log.columns)
    } %}
    {% set sql = dbt_ingest.key_links_sql({'key': key, 'version': version}, events, parent) %}
    {% set rows %}(select * from {{ dbt_ingest.erasure_scratch(subject, sql) }} where __ingest_found){% endset %}
    {% do return({'key': key, 'parent': parent, 'rows': rows}) %}
{% endmacro %}
