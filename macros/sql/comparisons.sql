{#
    Every column has three forms, each a list of terms:

    keyed      equal as the type says, as 'Bob' and 'bob' are in citext. For keys.
    exact      equal only if nothing that a reader could see differs. For values; it also sorts.
    ordered    sorts as the type says, and text by its bytes. For sequences and watermarks.
#}
{% macro terms(columns, alias=none, form='ordered') %}
    {% set terms = [] %}
    {% for column in columns %}
        {% do terms.extend(column[form] | map('replace', '<v>', (alias ~ '.' if alias else '') ~ column.quoted)) %}
    {% endfor %}
    {% do return(dbt_ingest.packed_terms(terms) if terms[400:] else terms) %}
{% endmacro %}


{# Terms count towards an engine's limit on the width of a query, so very many are joined into a few. #}
{% macro packed_terms(terms) %}
    {% set template, packed = dbt_ingest.engine().get('row_text'), [] %}
    {% for some in terms | batch(100) if template %}
        {% do packed.append(template % (some | join(', '))) %}
    {% endfor %}
    {% do return(packed or terms) %}
{% endmacro %}


{#
    A join condition in which NULL equals NULL. A column marked `filled` has no NULL on one side, so plain
    equality serves and can use an index. Its `bounds`, if known, let the engine skip files of `right`.
#}
{% macro match_sql(columns, left, right, form='keyed') -%}
    {% for column in columns -%}
        {% for term in column[form] -%}
            {% set a, b = term | replace('<v>', left ~ '.' ~ column.quoted),
                term | replace('<v>', right ~ '.' ~ column.quoted) -%}
            {{ a ~ ' = ' ~ b if column.filled else dbt_ingest.null_safe_sql(a, b, column, term) }}
            {{- ' and ' ~ b ~ column.bounds if column.bounds }} and {% endfor -%}
    {% endfor -%}
    true
{%- endmacro %}


{# Whether the row `alias` has the key of any of `rows`, a table or a subquery. #}
{% macro has_match_sql(columns, alias, rows) -%}
    exists (select 1 from {{ rows }} as __matching where {{ dbt_ingest.match_sql(columns, '__matching', alias) }})
{%- endmacro %}


{% macro differs_sql(left_terms, right_terms) -%}
    ({% for a, b in zip(left_terms, right_terms) %}({{ a }} is distinct from {{ b }}) or {% endfor %}false)
{%- endmacro %}


{# True where the left terms sort after the right ones, NULL lowest, as in `descending_sql`. Never NULL. #}
{% macro greater_sql(left_terms, right_terms, when_equal='false') -%}
    case
        {%- for a, b in zip(left_terms, right_terms) %}
        when {{ a }} is distinct from {{ b }} then coalesce({{ a }} > {{ b }}, {{ b }} is null)
        {%- else %} when false then false
        {%- endfor %}
        else {{ when_equal }}
    end
{%- endmacro %}


{# These two compare the same columns of two aliases. #}
{% macro after_sql(columns, left, right, form='ordered', when_equal='false') -%}
    {{ dbt_ingest.greater_sql(dbt_ingest.terms(columns, left, form), dbt_ingest.terms(columns, right, form),
        when_equal) }}
{%- endmacro %}

{% macro unequal_sql(columns, left, right, form='exact') -%}
    {{ dbt_ingest.differs_sql(dbt_ingest.terms(columns, left, form), dbt_ingest.terms(columns, right, form)) }}
{%- endmacro %}


{% macro descending_sql(terms) -%}
    {{ terms | join(' desc nulls last, ') }} desc nulls last
{%- endmacro %}


{# The terms of the greatest of `rows`, as scalar subqueries: warehouses refuse an EXISTS that only compares. #}
{% macro greatest_terms(columns, rows) %}
    {% set terms, found = dbt_ingest.terms(columns), [] %}
    {% for term in terms %}
        {% do found.append('(select %s from %s as __marks order by %s limit 1)'
            % (term, rows, dbt_ingest.descending_sql(terms))) %}
    {% endfor %}
    {% do return(found) %}
{% endmacro %}


{% macro key_list_sql(columns, alias=none) -%}
    {{ dbt_ingest.terms(columns, alias, 'keyed') | join(', ') }}
{%- endmacro %}


{# The first row of each group. `from_sql` may end in a WHERE clause. #}
{% macro first_rows_sql(select_list, from_sql, group_terms, order_sql) -%}
    {% if dbt_ingest.engine().qualify -%}
        select {{ select_list }} from {{ from_sql }}
        qualify row_number() over (partition by {{ group_terms | join(', ') }} order by {{ order_sql }}) = 1
    {%- else -%}
        {{ dbt_ingest.without_qualify_sql(select_list, from_sql, group_terms | join(', '), order_sql) }}
    {%- endif %}
{%- endmacro %}


{% macro without_qualify_sql(select_list, from_sql, group, order_sql) -%}
    {% if dbt_ingest.engine().distinct_on -%}
        select * from (
            select distinct on ({{ group }}) {{ select_list }} from {{ from_sql }} order by {{ group }}, {{ order_sql }}
        ) as __firsts
    {%- else -%}
        select {{ select_list }}
        from (
            select
                {{ select_list }},
                row_number() over (partition by {{ group }} order by {{ order_sql }}) as __ingest_position
            from {{ from_sql }}
        ) as __numbered
        where __ingest_position = 1
    {%- endif %}
{%- endmacro %}


{# One row for each key, in any of its spellings. DISTINCT would need the type to have an equality of its own. #}
{% macro distinct_keys_sql(columns, from_sql) -%}
    {% if columns | selectattr('keyed', 'ne', ['<v>']) | list -%}
        {{ dbt_ingest.first_rows_sql(dbt_ingest.columns_sql(columns), from_sql, dbt_ingest.terms(columns, none, 'keyed'),
            dbt_ingest.key_list_sql(columns)) }}
    {%- else -%}
        select distinct {{ dbt_ingest.columns_sql(columns) }} from {{ from_sql }}
    {%- endif %}
{%- endmacro %}


{# Joins the texts that are not NULL, and is NULL if all are. Snowflake's concat_ws skips none. #}
{% macro listed_sql(texts, separator=', ') -%}
    nullif(substr(
        {%- for text in texts %}coalesce('{{ separator }}' || {{ text }}, '') || {% endfor %}'', {{ separator | length + 1 }}), '')
{%- endmacro %}


{# A watermark that `text_sql` wrote. Integers stay untyped, so that a lookback cannot underflow. #}
{% macro stored_bound_sql(column, text) %}
    {% do return(dbt_ingest.literal(text) if column.family == 'text'
        else '(' ~ text ~ ')' if column.family == 'integer' and text.lstrip('-').isdigit()
        else dbt_ingest.typed_literal(text, column.type)) %}
{% endmacro %}


{# The key of each group of several rows. Where keys are grouped by their text, every spelling of it. #}
{% macro repeated_keys_sql(key, from_sql) -%}
    {% set columns = dbt_ingest.columns_sql(key) -%}
    {% set terms = dbt_ingest.key_list_sql(key) -%}
    {% if columns == terms -%}
        select {{ columns }} from {{ from_sql }} group by {{ columns }} having count(*) > 1
    {%- else -%}
        select {{ columns }}
        from (
            select {{ columns }}, count(*) over (partition by {{ terms }}) as __ingest_copies from {{ from_sql }}
        ) as __copies
        where __ingest_copies > 1
    {%- endif %}
{%- endmacro %}
