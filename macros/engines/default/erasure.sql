{# A FROM item, with its alias, of rows of texts. Its columns are text_1, text_2 and so on. #}
{% macro text_rows_sql(rows) %}
    {% do return(adapter.dispatch('ingest_text_rows_sql', 'dbt_ingest')(rows)) %}
{% endmacro %}

{% macro default__ingest_text_rows_sql(rows) -%}
    (values {{ dbt_ingest.text_tuples(rows) | join(', ') }}) as __given (
        {%- for _ in rows[0] %}text_{{ loop.index }}{% if not loop.last %}, {% endif %}{% endfor -%}
    )
{%- endmacro %}


{# A macro call costs more than all else here, so a text that no engine escapes is quoted on the spot. #}
{% macro text_tuples(rows) %}
    {% set special = modules.re.compile('[^\\w@.+: -]') %}
    {% set tuples = [] %}
    {% for row in rows %}
        {% if not special.search(row | join) %}
            {% set values %}('{{ row | join("', '") }}'){% endset %}
        {% else %}
            {% set values -%}
                ({% for text in row %}{{ dbt_ingest.literal(text) }}{% if not loop.last %}, {% endif %}{% endfor %})
            {%- endset %}
        {% endif %}
        {% do tuples.append(values) %}
    {% endfor %}
    {% do return(tuples) %}
{% endmacro %}


{# The tables whose names end in `suffix`, in any schema of the relation's database. A dialect need not find any. #}
{% macro tables_ending_in(relation, suffix) %}
    {% set tables = [] %}
    {% set listed = adapter.dispatch('ingest_tables_ending_in', 'dbt_ingest')(relation, suffix) %}
    {# In a LIKE pattern, the suffix's underscores stand for any character. #}
    {% for database, schema, name in listed if (name | lower).endswith(suffix) %}
        {% set path = {'database': database, 'schema': schema, 'identifier': name} %}
        {% do tables.append(relation.incorporate(path=path, type='table')) %}
    {% endfor %}
    {% do return(tables) %}
{% endmacro %}

{% macro default__ingest_tables_ending_in(relation, suffix) %}
    {% do return([]) %}
{% endmacro %}


{# The same from `tables`, a FROM item like the standard information_schema.tables. #}
{% macro listed_tables_ending_in(tables, suffix, condition='true') %}
    {% set sql -%}
        select table_catalog, table_schema, table_name
        from {{ tables }}
        where table_type = 'BASE TABLE' and lower(table_name) like '%{{ suffix }}' and {{ condition }}
        order by 1, 2, 3
    {%- endset %}
    {% set found = [] %}
    {% for row in dbt_ingest.fetch_rows(sql) %}
        {% do found.append([row.table_catalog, row.table_schema, row.table_name]) %}
    {% endfor %}
    {% do return(found) %}
{% endmacro %}


{# Takes deleted rows out of the samples that the engine keeps of these tables. Returns the names of any that stay. #}
{% macro renew_statistics(relations) %}
    {% do return(adapter.dispatch('ingest_renew_statistics', 'dbt_ingest')(relations)) %}
{% endmacro %}

{% macro default__ingest_renew_statistics(relations) %}
    {% do return([]) %}
{% endmacro %}
