{#
    From a value to the keys that are the person's. Returns the `erasures` with the keys that they reach in the model's
    tables and in a load's `incoming` ones, and how many keys are `spared`, as they once had a value and are now
    someone else's. Nothing is stored yet.
#}
{% macro reach_keys(subject, erasures, incoming=[]) %}
    {% if not subject.key %}
        {% do return({'erasures': erasures, 'spared': 0}) %}
    {% endif %}
    {% set key_rule = dbt_ingest.erasure_rule(subject, 'key', subject.key) %}
    {% set tables = incoming + subject.tables.values() | list %}
    {% set selects = [] %}
    {% set spared = [] %}
    {% for rule in erasures.rules if rule.basis == 'value' %}
        {% if rule.column_names == key_rule.column_names %}
            {% do selects.append(dbt_ingest.value_as_key_sql(erasures, rule)) %}
        {% elif not (incoming or dbt_ingest.keeps_old_rows(subject)) %}
            {% do selects.extend(dbt_ingest.key_selects(erasures, rule, key_rule, tables)) %}
        {% else %}
            {% set claims = dbt_ingest.claimed_keys(subject, erasures, rule, key_rule, incoming) %}
            {% if claims %}
                {% do selects.append(dbt_ingest.owned_keys_sql(claims.rows, key_rule)) %}
                {% do spared.append(claims.spared) %}
            {% endif %}
        {% endif %}
    {% endfor %}

    {% set grown = dbt_ingest.grown_erasures(subject.spec, erasures, selects, [key_rule]) %}
    {% if subject.linked %}
        {% set grown = dbt_ingest.follow_key_changes(subject, grown, key_rule, tables) %}
    {% endif %}
    {% do return({'erasures': grown, 'spared': spared | sum}) %}
{% endmacro %}


{# Whether the tables have any row with values beside the present one of each key. #}
{% macro keeps_old_rows(subject) %}
    {% if subject.tables | reject('in', [subject.live, '__tombstones']) | list %}
        {% do return(true) %}
    {% endif %}
    {% do return('_valid_to' in dbt_ingest.ids_of(subject.columns)) %}
{% endmacro %}


{# A match on the key is stored as a key too, which tells a later load what the key was. #}
{% macro value_as_key_sql(erasures, rule) -%}
    select {{ dbt_ingest.erasure_row_sql(dict(rule, basis='key'), 'erasure', 'digest', 'had_rows') }}
    from {{ dbt_ingest.rule_rows_sql(erasures, rule) }}
{%- endmacro %}


{% macro owned_keys_sql(claims, key_rule) -%}
    select {{ dbt_ingest.erasure_row_sql(key_rule, 'erasure', 'digest', 1) }}
    from {{ claims }} as claims
    where has_value = 1
{%- endmacro %}


{# The erasures with the rows of `selects`, which are of the `added_rules`. #}
{% macro grown_erasures(spec, erasures, selects, added_rules) %}
    {% if not selects %}
        {% do return(erasures) %}
    {% endif %}
    {% set sql -%}
        select distinct *
        from (
            {{ dbt_ingest.erasure_rows_sql(erasures.rows) }}
            {%- for select in selects %}
            union all
            {{ select }}
            {%- endfor %}
        ) as __grown
    {%- endset %}
    {% set all_rules = erasures.rules + added_rules | reject('in', erasures.rules) | list %}
    {% do return(dict(erasures, rows=dbt_ingest.erasure_scratch(spec, sql), rules=all_rules)) %}
{% endmacro %}


{# Selects of the keys of the rows that have a value of `rule`, one for each of the `tables` that has the columns. #}
{% macro key_selects(erasures, rule, key_rule, tables) %}
    {% set selects = [] %}
    {% for table in tables %}
        {% set key = dbt_ingest.all_named(table.columns, dbt_ingest.rule_names(key_rule)) %}
        {% if key and dbt_ingest.all_named(table.columns, dbt_ingest.rule_names(rule)) %}
            {% set keyed = dbt_ingest.rows_with_a_key(table, key) %}
            {% set digest = dbt_ingest.row_digest_sql(key_rule, key) %}
            {% do selects.append(dbt_ingest.reached_sql(erasures, rule, keyed, key_rule, digest)) %}
        {% endif %}
    {% endfor %}
    {% do return(selects) %}
{% endmacro %}


{# Rows without a key, such as unreadable lines, have nothing to do with one another. #}
{% macro rows_with_a_key(table, key) %}
    {% set rows -%}
        (select * from {{ table.rows }} as __keyed where not ({{ dbt_ingest.all_null_sql(key) }}))
    {%- endset %}
    {% do return({'columns': table.columns, 'rows': rows}) %}
{% endmacro %}


{# For each row of `table` that `rule` erases, a row of the same erasure under `next_rule`, with the SQL `digest`. #}
{% macro reached_sql(erasures, rule, table, next_rule, digest) -%}
    select {{ dbt_ingest.erasure_row_sql(next_rule, '__ingest_erasure', digest, 1) }}
    from {{ table.rows }} as __target
    inner join (
        select erasure as __ingest_erasure, digest as __ingest_digest
        from {{ dbt_ingest.rule_rows_sql(erasures, rule) }}
    ) as __erased on __ingest_digest = {{ dbt_ingest.row_digest_sql(rule, table.columns) }}
{%- endmacro %}
