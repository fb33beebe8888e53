{#
    `<model>__erased` says which rows must stay out of a model, without their values. Each of its rows has:

    erasure         the same for all that one `match` led to
    basis           `value`, as matched; `key`, of a row that had it; `heir`, the `_previous_key` that continues
                    such a key; or `text`, a raw line or message that mentions the value
    column_names    a JSON list of each column's name, and whether it ignores case
    salt, digest    the hash of the salt and those columns
    had_rows        1 if the model's table held rows to erase

    Two more bases are notes on the table, and belong to no erasure: `owner` has `erasure_owner` as its salt, and
    `renamed` has the renames last carried out as its column names.
#}
{% macro erasure_columns() %}
    {% do return(dbt_ingest.own_columns({
        'erasure': 'text',
        'basis': 'text',
        'column_names': 'text',
        'salt': 'text',
        'digest': 'text',
        'had_rows': 'integer'
    })) %}
{% endmacro %}


{#
    The erasures: the rows of such a table, stored or not, with what it takes to apply them.

    rows              a FROM item of them, to be aliased
    rules             each combination of `basis`, `column_names` and `salt`, as in rules.sql
    notes             the same of the notes

    In a load:

    sql               the model's own SELECT, with its erased rows
    tests             how those rows are found, as from `erasure_tests`
    moves             the new names of the columns that the load renames, by their old ones
    new_keys          the key's columns have come to hold other values for the same people
#}
{% macro new_erasures(values) %}
    {% set defaults = {
        'rows': none,
        'rules': [],
        'notes': [],

        'sql': none,
        'tests': [],
        'moves': {},
        'new_keys': false
    } %}
    {% do return(dict(defaults, **values)) %}
{% endmacro %}


{# The erasures that a table stores. Without a table there are none. #}
{% macro open_erasures(relation) %}
    {% if not relation %}
        {% do return(dbt_ingest.new_erasures({'rows': dbt_ingest.no_rows_sql(dbt_ingest.erasure_columns())})) %}
    {% endif %}
    {% set sql -%}
        select distinct basis, column_names, salt from {{ relation }} order by 1, 2, 3
    {%- endset %}
    {% set found = [] %}
    {% for row in dbt_ingest.fetch_rows(sql) %}
        {% do found.append(dict(row, plain=false)) %}
    {% endfor %}
    {% do return(dbt_ingest.new_erasures({
        'rows': relation,
        'rules': found | rejectattr('basis', 'in', ['owner', 'renamed']) | list,
        'notes': found | selectattr('basis', 'in', ['owner', 'renamed']) | list
    })) %}
{% endmacro %}


{# The rows of a table of erasures without its notes. #}
{% macro erasure_rows_sql(relation) -%}
    select {{ dbt_ingest.columns_sql(dbt_ingest.erasure_columns()) }}
    from {{ relation }} as erasures
    where basis not in ('owner', 'renamed')
{%- endmacro %}


{# A FROM item that ends in its WHERE clause. #}
{% macro rule_rows_sql(erasures, rule) -%}
    {{ erasures.rows }} as erasures
    where basis = '{{ rule.basis }}' and column_names = {{ dbt_ingest.literal(rule.column_names) }}
{%- endmacro %}


{# The select list of a rule's row. The other arguments are SQL. #}
{% macro erasure_row_sql(rule, erasure, digest, had_rows) -%}
    {% set engine = dbt_ingest.engine() -%}
    cast({{ erasure }} as {{ engine.text_type }}) as erasure,
    cast('{{ rule.basis }}' as {{ engine.text_type }}) as basis,
    cast({{ dbt_ingest.literal(rule.column_names) }} as {{ engine.text_type }}) as column_names,
    cast({{ dbt_ingest.literal(rule.salt) }} as {{ engine.text_type }}) as salt,
    cast({{ digest }} as {{ engine.text_type }}) as digest,
    cast({{ had_rows }} as {{ engine.integer_type }}) as had_rows
{%- endmacro %}


{% macro erasure_note_sql(basis, column_names, salt) -%}
    {% set note = {'basis': basis, 'column_names': column_names, 'salt': salt} -%}
    select {{ dbt_ingest.erasure_row_sql(note, "'-'", "'-'", 0) }}
{%- endmacro %}


{# The rows of the `selects` that the FROM item `known` lacks. #}
{% macro unknown_erasures_sql(selects, known) -%}
    select distinct {{ dbt_ingest.columns_sql(dbt_ingest.erasure_columns(), '__source') }}
    from (
        {{ selects | join('\nunion all\n') }}
    ) as __source
    left join {{ known }} as __target
        on __target.digest = __source.digest
        and __target.erasure = __source.erasure
        and __target.column_names = __source.column_names
        and __target.basis = __source.basis
        and __target.salt = __source.salt
    where __target.digest is null
{%- endmacro %}


{% macro has_unknown_erasures(erasures, selects) %}
    {% if not selects %}
        {% do return(false) %}
    {% endif %}
    {% set unknown -%}
        ({{ dbt_ingest.unknown_erasures_sql(selects, erasures.rows) }}) as reached
    {%- endset %}
    {% do return(dbt_ingest.has_rows(unknown)) %}
{% endmacro %}


{# A macro of the user's may erase many people on one connection, so no name is used twice. #}
{% macro erasure_scratch(spec, sql) %}
    {% set name = 'erasing_' ~ local_md5(spec.scratch | length ~ dbt_ingest.utc_now())[:8] %}
    {% do return(dbt_ingest.create_scratch(spec, name, sql)) %}
{% endmacro %}


{# Writes that only concern the table of erasures. They leave no ledger entry, as the load that needs them does. #}
{% macro commit_erasure_steps(spec, cursor, steps) %}
    {% if steps %}
        {% do dbt_ingest.commit_writes(spec, cursor, {'intent': steps}) %}
    {% endif %}
{% endmacro %}


{# A write step: gives the model's table of erasures the rows of the `selects` that it lacks. #}
{% macro store_erasures(target, table_exists, selects) %}
    {% set relation = dbt_ingest.side_relation(target, '__erased') %}
    {% if table_exists %}
        {% set unknown = dbt_ingest.unknown_erasures_sql(selects, relation) %}
        {% do dbt_ingest.insert_rows(relation, dbt_ingest.erasure_columns(), unknown) %}
    {% else %}
        {% do dbt_ingest.create_side_table(relation, selects | join('\nunion all\n')) %}
    {% endif %}
{% endmacro %}


{# A write step: deletes the stored rows of a rule, or those of them that meet `condition`. #}
{% macro forget_rule(erasures, rule, condition='true') %}
    {% set forgotten -%}
        select distinct basis, column_names, digest
        from {{ dbt_ingest.rule_rows_sql(erasures, rule) }} and {{ condition }}
    {%- endset %}
    {% set is_same_row -%}
        __source.basis = __target.basis
        and __source.column_names = __target.column_names
        and __source.digest = __target.digest
    {%- endset %}
    {% do dbt_ingest.delete_matching(erasures.rows, forgotten, is_same_row) %}
{% endmacro %}
