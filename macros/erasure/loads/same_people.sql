{#
    A hash cannot say what its column meant. The people who were not erased can: these macros compare two tables of
    them, each given as its `rows` and their `columns`.
#}

{% macro source_people(facts) %}
    {% do return({'columns': facts.model_columns, 'rows': dbt_ingest.bracketed(facts.sql)}) %}
{% endmacro %}


{# The rows that readers see now, in the columns that the model last selected, under their new names. #}
{% macro stored_people(facts, moves) %}
    {% set state = facts.cursor.state %}
    {% set columns = facts.stored.columns %}
    {% if not columns and facts.existing and state.versions %}
        {% set live = dbt_ingest.version_relation(facts.existing, state.versions[0].number) %}
        {% if dbt_ingest.find_relation(live) %}
            {% set columns = dbt_ingest.relation_columns(live) %}
        {% endif %}
    {% endif %}
    {% if not columns %}
        {% do return({'columns': [], 'rows': none}) %}
    {% endif %}
    {% set selected = columns | rejectattr('id', 'in', state.missing_columns or []) | list %}
    {% do return({'columns': dbt_ingest.moved_columns(selected, moves), 'rows': dbt_ingest.all_rows(facts.existing)}) %}
{% endmacro %}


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
                    {{ dbt_ingest.compared_people_sql(old, anchor, compared, [], lenient, is_old=1) }}
                    union all
                    {{ dbt_ingest.compared_people_sql(new, anchor, compared, tests, lenient, is_old=0) }}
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
    {% set text = dbt_ingest.key_text_sql(dbt_ingest.lasting_texts(dbt_ingest.all_named(columns, names))) %}
    {% do return(dbt_ingest.comparable_sql(text, dbt_ingest.own_columns({'text': 'text'})[0])) %}
{% endmacro %}


{# The names of the plain columns that both tables have, other than `names` and the package's own. #}
{% macro other_shared_names(old, new, names) %}
    {% set shared = [] %}
    {% for column in dbt_ingest.same_columns(new.columns, old.columns) if column.id not in names %}
        {% if not column.id.startswith('_') and not dbt_ingest.nested_type(column.type) %}
            {% do shared.append(column.id) %}
        {% endif %}
    {% endfor %}
    {% do return(shared) %}
{% endmacro %}


{% macro both_have_columns(old, new, names) %}
    {% do return(dbt_ingest.all_named(old.columns, names) and dbt_ingest.all_named(new.columns, names)) %}
{% endmacro %}


{# Whether most of the keys or values that both have go with the same texts. None if they share none. #}
{% macro are_same_people(home, source, erasures) %}
    {% set relation = dbt_ingest.find_relation(home) %}
    {% if not relation %}
        {% do return(none) %}
    {% endif %}
    {% set old = {'columns': dbt_ingest.relation_columns(relation), 'rows': dbt_ingest.all_rows(relation)} %}
    {% for rule in erasures.rules if rule.basis in ('key', 'value') %}
        {% set names = dbt_ingest.rule_names(rule) %}
        {% set others = dbt_ingest.other_shared_names(old, source, names) %}
        {% if others and dbt_ingest.both_have_columns(old, source, names) %}
            {% set texts = dbt_ingest.all_named(old.columns, others) | selectattr('family', 'eq', 'text') | list %}
            {% set compared = dbt_ingest.ids_of(texts) or others %}
            {% set found = dbt_ingest.compare_people(old, source, names, compared, lenient=true) %}
            {% if found.kept or found.moved %}
                {% do return(found.kept > found.moved) %}
            {% endif %}
        {% endif %}
    {% endfor %}
    {% do return(none) %}
{% endmacro %}


{#
    Whether most of the stored rows now have other values in `names`. A row is known by all its other columns, or
    else by the `anchor`.
#}
{% macro has_new_meaning(stored, source, names, anchor, lenient=false) %}
    {% if not dbt_ingest.all_named(stored.columns, names) %}
        {% do return(false) %}
    {% endif %}
    {% set shared = dbt_ingest.other_shared_names(stored, source, names) %}
    {% for known_by in [shared, anchor | select('in', shared) | list] if known_by %}
        {% set found = dbt_ingest.compare_people(stored, source, known_by, names, lenient=lenient) %}
        {% if found.kept or found.moved %}
            {% do return(found.moved > found.kept) %}
        {% endif %}
    {% endfor %}
    {% do return(false) %}
{% endmacro %}


{#
    Whether a key has passed from one person to another between two versions of a table, as row numbers do. In a
    large table a few people come back under a new key, which is no such shift.
#}
{% macro have_keys_shifted(old, new, erasures, key_names) %}
    {% set tests = dbt_ingest.erasure_tests(dbt_ingest.erasures_by(erasures, 'key'), new.columns) %}
    {% for rule in erasures.rules if rule.basis == 'value' %}
        {% set names = dbt_ingest.rule_names(rule) %}
        {% if dbt_ingest.both_have_columns(old, new, names + key_names) %}
            {% set found = dbt_ingest.compare_people(old, new, names, key_names, tests) %}
            {% if found.lost or found.moved * 20 > found.kept %}
                {% do return(true) %}
            {% endif %}
        {% endif %}
    {% endfor %}
    {% do return(false) %}
{% endmacro %}
