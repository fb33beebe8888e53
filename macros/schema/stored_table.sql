{#
    A stored table: the model's own or one of its side tables, as the survey found it. A survey gives only the keys
    that it has something to say of.

    relation
    columns           empty if there is no table
    count             its size; only the model's own table has one
    counter           the engine's count of its inserts and deletes, or none
    all_rows          a FROM item of all its rows, where the relation alone is not that
    constrained       it has more to it than columns, so its traits are looked up
    traits            those, where the survey has them already
    repair            a statement that must run before it is written, or none

    Under renamed_columns, `columns` are those that it will have, and it gains:

    renamed           the (old, new) pairs of columns to rename, in order
    merged            the columns to merge after that, as in `with_merged_column`
    renamed_rows      a FROM item that reads it as it will be
    swapped           its columns only trade names
    progress          what the state keeps so that a retry can resume, as in `remaining_renames`
#}
{% macro new_stored_table(values) %}
    {% set defaults = {
        'relation': none,
        'columns': [],
        'count': 0,
        'counter': none,
        'all_rows': none,
        'constrained': false,
        'traits': {},
        'repair': none,

        'renamed': [],
        'merged': [],
        'renamed_rows': none,
        'swapped': false,
        'progress': none
    } %}
    {% do return(dict(defaults, **values)) %}
{% endmacro %}


{# A stored table's rows under their present names. #}
{% macro rows_of(table) -%}
    {{ table.renamed_rows or table.all_rows or table.relation }}
{%- endmacro %}


{# Whether any of its rows has a value in the column. #}
{% macro has_stored_values(table, column) %}
    {% set rows -%}
        {{ dbt_ingest.rows_of(table) }} as __stored
        where {{ column.quoted }} is not null
    {%- endset %}
    {% do return(dbt_ingest.has_rows(rows)) %}
{% endmacro %}
