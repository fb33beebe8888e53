{#
    By suffix, each of the subject's tables, with what one scan of it finds:

    erased      the number of its rows that go
    kept        the number that stay
    tests       those that it takes to find the erased ones
    mentions    by column, the number of kept rows that contain the values of one of the `people`
#}
{% macro find_erased(subject, erasures, people=[]) %}
    {% set found = {} %}
    {% for suffix, table in subject.tables.items() %}
        {% do found.update({suffix: dbt_ingest.scanned_for_erasure(table, erasures, people)}) %}
    {% endfor %}
    {% do return(found) %}
{% endmacro %}


{% macro scanned_for_erasure(table, erasures, people) %}
    {% set tests = dbt_ingest.erasure_tests(erasures, table.columns) %}
    {% set searched = table.columns | selectattr('family', 'eq', 'text') | list if people else [] %}
    {% set is_kept = dbt_ingest.is_kept_sql(tests) %}
    {% set is_erased %}not {{ is_kept }}{% endset %}
    {% set conditions = {'kept': is_kept, 'erased': is_erased} %}
    {% for _ in tests %}
        {% set is_first_hit -%}
            __erased_{{ loop.index }}.__ingest_digest is not null and {{ dbt_ingest.is_kept_sql(tests[:loop.index0]) }}
        {%- endset %}
        {% do conditions.update({'test_' ~ loop.index: is_first_hit}) %}
    {% endfor %}
    {% for column in searched %}
        {% set is_mention -%}
            {{ is_kept }} and {{ dbt_ingest.contains_any_sql('__target.' ~ column.quoted, people) }}
        {%- endset %}
        {% do conditions.update({'text_' ~ loop.index: is_mention}) %}
    {% endfor %}
    {% set counts = dbt_ingest.tally(dbt_ingest.tested_rows_sql(tests, table.rows), conditions) %}

    {% set hits = [] %}
    {% for test in tests %}
        {% if counts['test_' ~ loop.index] %}
            {% do hits.append(test) %}
        {% endif %}
    {% endfor %}
    {% set mentions = {} %}
    {% for column in searched %}
        {% if counts['text_' ~ loop.index] %}
            {% do mentions.update({column.name: counts['text_' ~ loop.index]}) %}
        {% endif %}
    {% endfor %}
    {% do return(dict(table, erased=counts.erased, kept=counts.kept, tests=hits, mentions=mentions)) %}
{% endmacro %}


{# The numbers of `erased` and `kept` rows of the table that readers see. #}
{% macro live_counts(subject, found) %}
    {% if subject.live is none %}
        {% do return({'erased': 0, 'kept': 0}) %}
    {% endif %}
    {% do return(found[subject.live]) %}
{% endmacro %}


{% macro purge_text(found) %}
    {% set parts = [] %}
    {% for table in found.values() if table.erased %}
        {% do parts.append(dbt_ingest.counted(table.erased, 'row') ~ ' of ' ~ table.relation.identifier) %}
    {% endfor %}
    {% if not parts %}
        {% do return('No stored row matched.') %}
    {% endif %}
    {% do return(parts | join(', ') ~ '.') %}
{% endmacro %}
