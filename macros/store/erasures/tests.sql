{#
    How the erasures apply to rows (alias `__target`) with `columns`. Each test has the erased `digests` as a select,
    and the row's `digest`. Those of keys come first. A row on which the condition `spared` holds has no digest.
#}
{% macro erasure_tests(erasures, columns, spared=none) %}
    {% set of_keys = erasures.rules | selectattr('basis', 'eq', 'key') | list %}
    {% set others = erasures.rules | rejectattr('basis', 'eq', 'key') | list %}
    {% set tests = [] %}
    {% for rule in of_keys + others %}
        {% set digest = dbt_ingest.row_digest_sql(rule, columns) %}
        {% if digest %}
            {% if spared %}
                {% set digest %}case when {{ spared }} then null else {{ digest }} end{% endset %}
            {% endif %}
            {% set test = {'digest': digest, 'digests': dbt_ingest.erased_digests_sql(erasures, rule.column_names)} %}
            {% if test not in tests %}
                {% do tests.append(test) %}
            {% endif %}
        {% endif %}
    {% endfor %}
    {% do return(tests) %}
{% endmacro %}


{# Rules on the same columns share their digests, so that a match on the key costs one join. #}
{% macro erased_digests_sql(erasures, column_names) -%}
    {% set alike = erasures.rules | selectattr('column_names', 'eq', column_names) | list -%}
    select distinct digest as __ingest_digest
    from {{ erasures.rows }} as erasures
    where column_names = {{ dbt_ingest.literal(column_names) }}
        and basis in ('{{ alike | map(attribute='basis') | unique | join("', '") }}')
{%- endmacro %}


{# Joins, as not every engine takes a correlated subquery on an expression. `rows` is a table or a subquery. #}
{% macro tested_rows_sql(tests, rows) -%}
    {{ rows }} as __target
    {%- for test in tests %}
    left join ({{ test.digests }}) as __erased_{{ loop.index }}
        on __erased_{{ loop.index }}.__ingest_digest = {{ test.digest }}
    {%- endfor %}
{%- endmacro %}


{# The condition that a tested row passes the tests, other than the first `skipped` ones. #}
{% macro is_kept_sql(tests, skipped=0) -%}
    (
        {%- for number in range(skipped + 1, tests | length + 1) %}
        __erased_{{ number }}.__ingest_digest is null and
        {%- endfor %}
        true
    )
{%- endmacro %}


{# The rows of the select `sql` that pass the tests, or those that are `erased`. #}
{% macro screened_sql(tests, sql, erased=false) -%}
    select __target.*
    from {{ dbt_ingest.tested_rows_sql(tests, dbt_ingest.bracketed(sql)) }}
    where {% if erased %}not {% endif %}{{ dbt_ingest.is_kept_sql(tests) }}
{%- endmacro %}


{# A truncate is about every row, whatever key it happens to carry. None if the model can have no truncate. #}
{% macro is_truncate_event_sql(settings, columns) %}
    {% if not settings.operation or settings.snapshot_by %}
        {% do return(none) %}
    {% endif %}
    {% set operation = dbt_ingest.find_column(columns, settings.operation) %}
    {% if not operation %}
        {% do return(none) %}
    {% endif %}
    {% do return(dbt_ingest.is_truncate_sql(dbt_ingest.event_kind_sql('__target.' ~ operation.quoted))) %}
{% endmacro %}


{# A `table` is its `columns`, and its `rows` as a FROM item. #}
{% macro has_erased_rows(table, erasures) %}
    {% set tests = dbt_ingest.erasure_tests(erasures, table.columns) %}
    {% if not tests %}
        {% do return(false) %}
    {% endif %}
    {% set erased -%}
        {{ dbt_ingest.tested_rows_sql(tests, table.rows) }}
        where not {{ dbt_ingest.is_kept_sql(tests) }}
    {%- endset %}
    {% do return(dbt_ingest.has_rows(erased)) %}
{% endmacro %}


{# Counts the rows that are erased `by_key` but have no erased value, and those that are only `by_value`. #}
{% macro count_half_matches(table, erasures) %}
    {% set of_keys = dbt_ingest.erasure_tests(dbt_ingest.erasures_by(erasures, 'key'), table.columns) %}
    {% set tests = of_keys + dbt_ingest.erasure_tests(dbt_ingest.erasures_by(erasures, 'value'), table.columns) %}
    {% set no_key = dbt_ingest.is_kept_sql(of_keys) %}
    {% set no_value = dbt_ingest.is_kept_sql(tests, skipped=of_keys | length) %}
    {% set by_key %}{{ no_value }} and not {{ no_key }}{% endset %}
    {% set by_value %}{{ no_key }} and not {{ no_value }}{% endset %}
    {% set rows = dbt_ingest.tested_rows_sql(tests, table.rows) %}
    {% do return(dbt_ingest.tally(rows, {'by_key': by_key, 'by_value': by_value})) %}
{% endmacro %}
