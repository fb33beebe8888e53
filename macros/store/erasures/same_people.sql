{#
    A hash cannot say what its column meant. The people who were not erased can: these compare two tables of them,
    each given as its `rows` and their `columns`.
#}

{#
    Of the values of the columns `anchor` that both tables have, counts those that `kept` their values of `compared`
    and those that `moved` to others. `lost` counts the moved ones with a new row that `tests` would leave out.
    With `lenient`, case and surrounding spaces are no difference.
#}
{% macro compare_people(old, new, anchor, compared, tests=[], lenient=false) %}
    {% set anchors -%}
        (
            select max(in_old) * max(in_new) as is_shared, max(in_old * in_new) as is_kept, max(erased) as erased
            from (
                select anchor_text, max(is_old) as in_old, max(1 - is_old) as in_new, max(erased) as erased
                from (
                    {{ dbt_ingest.compared_people_sql(old, anchor, compared, [], lenient, 1) }}
                    union all
                    {{ dbt_ingest.compared_people_sql(new, anchor, compared, tests, lenient, 0) }}
                ) as __people
                where anchor_text is not null
                group by anchor_text, compared_text
            ) as __pairs
            group by anchor_text
        ) as __anchors
    {%- endset %}
    {% do return(dbt_ingest.tally(anchors, {
        'kept': 'is_kept = 1',
        'moved': 'is_shared = 1 and is_kept = 0',
        'lost': 'is_shared = 1 and is_kept = 0 and erased = 1'
    })) %}
{% endmacro %}


{% macro compared_people_sql(table, anchor, compared, tests, lenient, is_old) -%}
    {% set text = dbt_ingest.named_text_sql(table.columns, compared) -%}
    select
        {{ dbt_ingest.named_text_sql(table.columns, anchor) }} as anchor_text,
        {% if lenient %}lower(trim({{ text }})){% else %}{{ text }}{% endif %} as compared_text,
        {{ is_old }} as is_old,
        case when {{ dbt_ingest.is_kept_sql(tests) }} then 0 else 1 end as erased
    from {{ dbt_ingest.tested_rows_sql(tests, table.rows) }}
{%- endmacro %}


{% macro named_text_sql(columns, names) %}
    {% set texts = [] %}
    {% for column in dbt_ingest.all_named(columns, names) %}
        {% do texts.append(dbt_ingest.lasting_text_sql('__target.' ~ column.quoted, column)) %}
    {% endfor %}
    {% do return(dbt_ingest.comparable_sql(dbt_ingest.key_text_sql(texts), dbt_ingest.own_columns({'text': 'text'})[0])) %}
{% endmacro %}


{# The columns of these names, or [] if one is missing. #}
{% macro all_named(columns, names) %}
    {% set found = [] %}
    {% for name in names or [] %}
        {% do found.append(dbt_ingest.find_column(columns, name)) %}
    {% endfor %}
    {% do return([] if none in found else found) %}
{% endmacro %}


{# The names of the plain columns that both tables have, other than `names` and the package's own. #}
{% macro other_shared_names(old, new, names) %}
    {% set shared = [] %}
    {% for column in dbt_ingest.same_columns(new.columns, old.columns)
        if column.id not in names and not column.id.startswith('_') and not dbt_ingest.nested_type(column.type) %}
        {% do shared.append(column.id) %}
    {% endfor %}
    {% do return(shared) %}
{% endmacro %}


{#
    Whether a key has passed from one person to another between two versions of a table, as row numbers do. In a
    large table a few people come back under a new key, which is no such shift.
#}
{% macro have_keys_shifted(old, new, erasures, key_names) %}
    {% set tests = dbt_ingest.erasure_tests(dbt_ingest.erasures_by(erasures, ['key']), new.columns) %}
    {% for rule in erasures.rules if rule.basis == 'value' %}
        {% set names = dbt_ingest.rule_names(rule) %}
        {% set needed = names + key_names %}
        {% if dbt_ingest.all_named(old.columns, needed) and dbt_ingest.all_named(new.columns, needed) %}
            {% set found = dbt_ingest.compare_people(old, new, names, key_names, tests) %}
            {% if found.lost or found.moved * 20 > found.kept %}
                {% do return(true) %}
            {% endif %}
        {% endif %}
    {% endfor %}
    {% do return(false) %}
{% endmacro %}


{# Counts the rows that are erased `by_key` but have no erased value, and those that are only `by_value`. #}
{% macro count_half_matches(table, erasures) %}
    {% set keys = dbt_ingest.erasure_tests(dbt_ingest.erasures_by(erasures, ['key']), table.columns) %}
    {% set tests = keys + dbt_ingest.erasure_tests(dbt_ingest.erasures_by(erasures, ['value']), table.columns) %}
    {% set no_key = dbt_ingest.is_kept_sql(keys) %}
    {% set no_value -%}
        ({% for _ in tests %}{% if loop.index > keys | length -%}
            __erased_{{ loop.index }}.__ingest_digest is null and {% endif %}{% endfor %}true)
    {%- endset %}
    {% do return(dbt_ingest.tally(dbt_ingest.tested_rows_sql(tests, table.rows), {
        'by_key': no_value ~ ' and not ' ~ no_key,
        'by_value': no_key ~ ' and not ' ~ no_value
    })) %}
{% endmacro %}
