{#
    Every column has three forms, each a list of terms in which <v> stands for its value:

    keyed      equal as the type says, as 'Bob' and 'bob' are in citext. For keys.
    exact      equal only if nothing that a reader could see differs. For values; it also sorts.
    ordered    sorts as the type says, and text by its bytes. For sequences and watermarks.
#}
{% macro terms(columns, alias=none, form='ordered') %}
    {% set prefix = '' %}
    {% if alias %}
        {% set prefix = alias ~ '.' %}
    {% endif %}
    {% set terms = [] %}
    {% for column in columns %}
        {% for term in column[form] %}
            {% do terms.append(term | replace('<v>', prefix ~ column.quoted)) %}
        {% endfor %}
    {% endfor %}
    {% if terms | length > 400 and dbt_ingest.engine().row_text %}
        {% do return(dbt_ingest.packed_terms(terms)) %}
    {% endif %}
    {% do return(terms) %}
{% endmacro %}


{# Terms count towards an engine's limit on the width of a query, so very many are joined into a few. #}
{% macro packed_terms(terms) %}
    {% set packed = [] %}
    {% for some in terms | batch(100) %}
        {% do packed.append(dbt_ingest.from_template(dbt_ingest.engine().row_text, {'values': some | join(', ')})) %}
    {% endfor %}
    {% do return(packed) %}
{% endmacro %}


{# Any `value` of the column's type, in the form that sorts. #}
{% macro comparable_sql(value, column) %}
    {% do return(column.comparable | replace('<v>', value)) %}
{% endmacro %}


{#
    A join condition in which NULL equals NULL. A column marked `filled` has no NULL on one side, so plain
    equality serves and can use an index. Its `bounds`, if known, let the engine skip files of `right`.
#}
{% macro match_sql(columns, left, right, form='keyed') -%}
    {% for column in columns -%}
        {% for term in column[form] -%}
            {% set left_value = term | replace('<v>', left ~ '.' ~ column.quoted) -%}
            {% set right_value = term | replace('<v>', right ~ '.' ~ column.quoted) -%}
            {% if column.get('filled') -%}
                {{ left_value }} = {{ right_value }}
            {%- else -%}
                {{ dbt_ingest.null_safe_sql(left_value, right_value, column, term) }}
            {%- endif -%}
            {% if column.get('bounds') %} and {{ right_value }}{{ column.bounds }}{% endif %} and {% endfor -%}
    {% endfor -%}
    true
{%- endmacro %}


{# Whether the row `alias` has the key of any of `rows`, a table or a subquery. #}
{% macro has_match_sql(columns, alias, rows) -%}
    exists (select 1 from {{ rows }} as __matching where {{ dbt_ingest.match_sql(columns, '__matching', alias) }})
{%- endmacro %}


{% macro differs_sql(left_terms, right_terms) -%}
    ({% for left, right in zip(left_terms, right_terms) %}({{ left }} is distinct from {{ right }}) or {% endfor -%}
    false)
{%- endmacro %}


{# True where the left terms sort after the right ones, NULL lowest, as in `descending_sql`. Never NULL. #}
{% macro greater_sql(left_terms, right_terms, when_equal='false') -%}
    case
        {%- for left, right in zip(left_terms, right_terms) %}
        when {{ left }} is distinct from {{ right }} then coalesce({{ left }} > {{ right }}, {{ right }} is null)
        {%- endfor %}
        {%- if not left_terms or not right_terms %}
        when false then false
        {%- endif %}
        else {{ when_equal }}
    end
{%- endmacro %}


{# Whether the row `left` sorts after the row `right` in these columns. #}
{% macro after_sql(columns, left, right, form='ordered', when_equal='false') %}
    {% set left_terms = dbt_ingest.terms(columns, left, form) %}
    {% set right_terms = dbt_ingest.terms(columns, right, form) %}
    {% do return(dbt_ingest.greater_sql(left_terms, right_terms, when_equal)) %}
{% endmacro %}


{# Whether the rows `left` and `right` differ in these columns. #}
{% macro unequal_sql(columns, left, right, form='exact') %}
    {% set left_terms = dbt_ingest.terms(columns, left, form) %}
    {% set right_terms = dbt_ingest.terms(columns, right, form) %}
    {% do return(dbt_ingest.differs_sql(left_terms, right_terms)) %}
{% endmacro %}


{% macro descending_sql(terms) -%}
    {{ terms | join(' desc nulls last, ') }} desc nulls last
{%- endmacro %}


{# The terms of the greatest of `rows`, as scalar subqueries: warehouses refuse an EXISTS that only compares. #}
{% macro greatest_terms(columns, rows) %}
    {% set terms = dbt_ingest.terms(columns) %}
    {% set subqueries = [] %}
    {% for term in terms %}
        {% set subquery -%}
            (select {{ term }} from {{ rows }} as __marks order by {{ dbt_ingest.descending_sql(terms) }} limit 1)
        {%- endset %}
        {% do subqueries.append(subquery) %}
    {% endfor %}
    {% do return(subqueries) %}
{% endmacro %}


{# A watermark that `text_sql` wrote. Integers stay untyped, so that a lookback cannot underflow. #}
{% macro stored_bound_sql(column, text) -%}
    {% if column.family == 'text' -%}
        {{ dbt_ingest.literal(text) }}
    {%- elif column.family == 'integer' and dbt_ingest.is_whole_match('-?[0-9]+', text) -%}
        ({{ text }})
    {%- else -%}
        {{ dbt_ingest.typed_literal(text, column.type) }}
    {%- endif %}
{%- endmacro %}
