{#
    A condition on the rows `__target` that holds wherever `column` has one of its `count` values in the scratch
    table `relation`, or none. An engine pushes constants through joins, aggregates and windows, down to an index or to
    the files to skip, as it would not push a subquery. The values must not be written into the SQL, which dbt logs.
#}
{% macro default__ingest_listed_values_sql(relation, column, count) %}
    {% if column.bounds %}
        {% do return('__target.' ~ column.quoted ~ column.bounds) %}
    {% endif %}
    {% do return(none) %}
{% endmacro %}


{# Whether the expression `value` is known to raise no error on any of `rows`, a table or a subquery. #}
{% macro default__ingest_can_evaluate(value, rows) %}
    {% do return(false) %}
{% endmacro %}


{# The code of a dbt function as the database has it, or none if that is not known. #}
{% macro default__ingest_function_definition(node) %}
    {% do return(none) %}
{% endmacro %}


{# Texts of which the first equals one of the others under any collation that does not compare bytes. #}
{% macro default__ingest_look_alike_texts() %}
    {% do return(['a\u00e9', 'A\u00e9', 'ae', 'ae\u0301', 'a\u00e9 ']) %}
{% endmacro %}
