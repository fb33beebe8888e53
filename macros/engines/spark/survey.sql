{# `typeof` does not evaluate its argument, and a count comes from the table's metadata, so one statement tells all. #}
{% macro spark__ingest_survey(relations, query) %}
    {% set tables = dbt_ingest.existing_relations({'': relations['']}) %}
    {# A side table is never a view, so dbt's list is enough to find it. #}
    {% for suffix, wanted in relations.items() if suffix %}
        {% set relation = dbt_ingest.default__ingest_find_relation(wanted) %}
        {% if relation %}
            {% do tables.update({suffix: {'relation': relation, 'columns': []}}) %}
        {% endif %}
    {% endfor %}

    {% set selects = dbt_ingest.surveyed_selects(tables, query) %}
    {% set sql -%}
        select
            {%- for name, select in selects.items() %}
            typeof((select struct(*) from ({{ select }}) as shape limit 0)) as shape_{{ name }},
            {%- endfor %}
            {%- if '' in selects %}
            (select count(*) from {{ tables[''].relation }}) as n,
            {%- endif %}
            newest.*
        from (select 1) as one
        left join ({{ dbt_ingest.newest_entry_sql(relations['']) or 'select 0 as last_entry' }}) as newest on true
    {%- endset %}
    {% set row = dbt_ingest.fetch_row(sql) %}

    {% set found = {'newest': row, 'model': none, 'rows': row.get('n'), 'tables': tables} %}
    {% for name, select in selects.items() %}
        {% set columns = dbt_ingest.spark_struct_columns(row['shape_' ~ name], select) %}
        {% if name == 'model' %}
            {% do found.update({'model': columns, 'sql': dbt_ingest.spark_storable_sql(query, columns)}) %}
        {% else %}
            {% do tables[name].update({'columns': columns}) %}
        {% endif %}
    {% endfor %}
    {% do return(found) %}
{% endmacro %}


{# Names are not quoted in a type, so only plain ones with plain types can be told apart. Others are asked for. #}
{% macro spark_struct_columns(struct_type, select) %}
    {% set text = struct_type.removeprefix('struct<').removesuffix('>') %}
    {% set fields = modules.re.findall('(\\w+):(\\w+(?:\\([\\d,]+\\))?)', text) %}
    {% if fields | map('join', ':') | join(',') == text %}
        {% do return(dbt_ingest.described_columns(fields)) %}
    {% endif %}
    {% do return(dbt_ingest.query_columns(select)) %}
{% endmacro %}


{# The query with a type for each bare NULL, as Iceberg cannot store a void. None if it has no such column. #}
{% macro spark_storable_sql(query, columns) %}
    {% if not columns | selectattr('family', 'eq', 'null') | list %}
        {% do return(none) %}
    {% endif %}
    {% set sql -%}
        select {{ dbt_ingest.converted_sql(columns, columns) }} from ({{ query }}) as model_rows
    {%- endset %}
    {% do return(sql) %}
{% endmacro %}


{% macro spark__ingest_describe_query(sql) %}
    {% set describe -%}
        describe query {{ sql }}
    {%- endset %}
    {% set described = [] %}
    {% for row in dbt_ingest.fetch_rows(describe) %}
        {# DESCRIBE cuts a struct short after 25 fields. #}
        {% if ' more field' in row.data_type %}
            {% do described.append([row.col_name, dbt_ingest.spark_whole_type(sql, row.col_name)]) %}
        {% else %}
            {% do described.append([row.col_name, row.data_type]) %}
        {% endif %}
    {% endfor %}
    {% do return(described) %}
{% endmacro %}


{% macro spark_whole_type(query, name) %}
    {% set sql -%}
        select typeof((
            select {{ dbt_ingest.quoted(name) }} from {{ dbt_ingest.bracketed(query) }} as shape limit 0
        )) as type
    {%- endset %}
    {% do return(dbt_ingest.fetch_row(sql).type) %}
{% endmacro %}


{# dbt lists a schema's tables, and an Iceberg catalog keeps its views apart from those. #}
{% macro spark__ingest_find_relation(relation) %}
    {% set found = dbt_ingest.default__ingest_find_relation(relation) %}
    {% if found or not dbt_ingest.may_be_iceberg_view(relation) %}
        {% do return(found) %}
    {% endif %}
    {% set show_views -%}
        show views in {{ relation.without_identifier() }}
    {%- endset %}
    {% for view in dbt_ingest.fetch_rows(show_views) %}
        {% if view.viewname | lower == relation.identifier | lower and not view.istemporary %}
            {% do adapter.cache_added(relation.incorporate(type='view')) %}
        {% endif %}
    {% endfor %}
    {% do return(dbt_ingest.default__ingest_find_relation(relation)) %}
{% endmacro %}


{# Our own tables are never views, and SHOW VIEWS fails in a schema that does not exist. #}
{% macro may_be_iceberg_view(relation) %}
    {% if modules.re.search('^_ingest_|__v\\d+$', relation.identifier | lower) %}
        {% do return(false) %}
    {% elif dbt_ingest.spark_own_format(relation) != 'iceberg' %}
        {% do return(false) %}
    {% elif load_cached_relation(dbt_ingest.ledger_relation(relation)) %}
        {% do return(true) %}
    {% endif %}
    {% set show_schema -%}
        show schemas like {{ dbt_ingest.literal(relation.schema) }}
    {%- endset %}
    {% do return(dbt_ingest.fetch_row(show_schema) is not none) %}
{% endmacro %}
