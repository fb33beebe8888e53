{# A row whose key changed is one person under several keys. Each key that is erased leads on to the next. #}
{% macro follow_key_changes(subject, erasures, key_rule, tables) %}
    {% set links = dbt_ingest.stored_key_links(subject) %}
    {% set added_rules = [key_rule, dbt_ingest.previous_key_rule(key_rule)] %}
    {% set known = namespace(erasures=erasures) %}
    {% for _ in range(10000) %}
        {% set selects = dbt_ingest.linked_selects(known.erasures, key_rule, subject.key, tables, links) %}
        {% if not dbt_ingest.has_unknown_erasures(known.erasures, selects) %}
            {% do return(known.erasures) %}
        {% endif %}
        {% set known.erasures = dbt_ingest.grown_erasures(subject.spec, known.erasures, selects, added_rules) %}
    {% endfor %}
    {% set message = 'a row changed its key more than 10,000 times in a chain. Check _previous_key.' %}
    {% do dbt_ingest.fail(subject.spec.name, 'endless_key_changes', message) %}
{% endmacro %}


{# The rule for the rows that name an erased key as their `_previous_key`. Its stored basis is `heir`. #}
{% macro previous_key_rule(key_rule) %}
    {% do return(dict(key_rule, basis='heir', column_names=dbt_ingest.column_names_json([['_previous_key', false]]))) %}
{% endmacro %}


{# Selects of the erasures one step on: to the keys before and after a key, and to a key as a `_previous_key`. #}
{% macro linked_selects(erasures, key_rule, key, tables, links=none) %}
    {% set selects = [] %}
    {% for rule in erasures.rules %}
        {% if rule.basis == 'heir' %}
            {% do selects.extend(dbt_ingest.key_selects(erasures, rule, key_rule, tables)) %}
        {% elif rule.column_names == key_rule.column_names %}
            {% for table in tables if dbt_ingest.row_digest_sql(rule, table.columns) %}
                {% do selects.append(dbt_ingest.as_previous_key_sql(erasures, rule, key_rule, key, table)) %}
            {% endfor %}
            {% if links %}
                {% for near, far in [(links.key, links.parent), (links.parent, links.key)] %}
                    {% set table = {'columns': near, 'rows': links.rows} %}
                    {% set digest = dbt_ingest.row_digest_sql(key_rule, far) %}
                    {% do selects.append(dbt_ingest.reached_sql(erasures, rule, table, key_rule, digest)) %}
                {% endfor %}
            {% endif %}
        {% endif %}
    {% endfor %}
    {% do return(selects) %}
{% endmacro %}


{# The erased keys of a table, spelled as a later row's `_previous_key` would spell them. #}
{% macro as_previous_key_sql(erasures, rule, key_rule, key, table) %}
    {% set next_rule = dbt_ingest.previous_key_rule(key_rule) %}
    {% set stored_key = dbt_ingest.same_columns(table.columns, key) %}
    {% set text = dbt_ingest.key_text_sql(stored_key | map(attribute='quoted') | list) %}
    {% set keyed = dbt_ingest.rows_with_a_key(table, stored_key) %}
    {% do return(dbt_ingest.reached_sql(erasures, rule, keyed, next_rule, dbt_ingest.digest_sql(next_rule, [text]))) %}
{% endmacro %}


{# The event log's pairs of keys of one row: their `rows`, with the columns `key` and `parent`. None without a log. #}
{% macro stored_key_links(subject) %}
    {% set log = subject.tables.get('__events', {'columns': []}) %}
    {% set key = dbt_ingest.all_named(log.columns, dbt_ingest.ids_of(subject.key)) %}
    {% set sequence = dbt_ingest.identity_names(subject.cursor.state, ['sequence_by']) %}
    {% set version = dbt_ingest.all_named(log.columns, sequence) %}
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
    {% set rows %}(select * from {{ dbt_ingest.erasure_scratch(subject.spec, sql) }} where __ingest_found){% endset %}
    {% do return({'key': key, 'parent': parent, 'rows': rows}) %}
{% endmacro %}
