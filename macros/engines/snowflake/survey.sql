{# The adapter's own description has neither precision nor length. #}
{% macro snowflake__ingest_describe_query(sql) %}
    {% set probe = adapter.execute('select * from %s as described limit 0' % dbt_ingest.bracketed(sql))[0] %}
    {% set described = [] %}
    {% for row in dbt_ingest.fetch_rows('describe result ' ~ dbt_ingest.literal(probe.query_id)) %}
        {% set type, _, collation = row.type.partition(' COLLATE ') %}
        {% do described.append(dbt_ingest.snowflake_column(row.name, type, collation | trim("'"))) %}
    {% endfor %}
    {% do return(described) %}
{% endmacro %}


{# A collation decides which keys are equal, but values and sequences go by their bytes. #}
{% macro snowflake_column(name, type, collation) %}
    {% set bytes = ["collate(<v>, 'utf8')"] %}
    {% set type = dbt_ingest.engine().text_type if type in ('VARCHAR', 'VARCHAR(0)')
        else 'BINARY(%d)' % [type[7:-1] | int, 8388608] | max if type.startswith('BINARY') else type %}
    {% do return((name, type,
        collation and {'collation': ' collate ' ~ dbt_ingest.literal(collation), 'ordered': bytes, 'exact': bytes})) %}
{% endmacro %}


{# Two statements for the model's columns, one for those of all its tables, and one for its state and size. #}
{% macro snowflake__ingest_survey(relations, query) %}
    {% set found = {} %}
    {% for suffix, wanted in relations.items() %}
        {% set relation = dbt_ingest.find_relation(wanted) %}
        {% if relation %}
            {% do found.update({suffix: {'relation': relation}}) %}
        {% endif %}
    {% endfor %}
    {% set tables = found.values() | selectattr('relation.is_table') | list %}
    {% set listed = dbt_ingest.snowflake_listed_columns(tables | map(attribute='relation') | list) if tables else {} %}
    {% for table in tables %}
        {% set described = listed.get(dbt_ingest.snowflake_name(table.relation, 'identifier'), [none]) %}
        {% do table.update(columns=dbt_ingest.relation_columns(table.relation) if none in described
            else dbt_ingest.described_columns(described)) %}
    {% endfor %}
    {% set newest = dbt_ingest.newest_entry_sql(relations['']) %}
    {% set row = dbt_ingest.fetch_row(
        "select *, get_ddl('table', %s) as ddl from (select count(*) as n from %s) as counted left join (%s) as newest on true"
        % (dbt_ingest.literal(relations['']), relations[''], newest))
        if newest and '' in found and found[''].relation.is_table else newest and dbt_ingest.fetch_row(newest) %}
    {% do return({
        'newest': row, 'tables': found, 'rows': (row or {}).get('n'), 'model': query and dbt_ingest.query_columns(query)
    }) %}
{% endmacro %}


{# By table. A column is none if the information schema may not show all of its type, such as an array's members. #}
{% macro snowflake_listed_columns(relations) %}
    {% set sql -%}
        select
            table_name,
            column_name,
            case
                when data_type = 'NUMBER' then 'NUMBER(' || numeric_precision || ',' || numeric_scale || ')'
                when data_type = 'TEXT' then 'VARCHAR(' || character_maximum_length || ')'
                when data_type like 'TIME%' then data_type || '(' || datetime_precision || ')'
                when data_type in ('FLOAT', 'BOOLEAN', 'DATE', 'VARIANT') then data_type
            end as full_type,
            collation_name
        from {{ dbt_ingest.snowflake_catalog_sql(relations[0], 'columns', relations) }}
        order by ordinal_position
    {%- endset %}
    {% set listed = {} %}
    {% for row in dbt_ingest.fetch_rows(sql) %}
        {% do listed.setdefault(row.table_name, []).append(
            row.full_type and dbt_ingest.snowflake_column(row.column_name, row.full_type, row.collation_name)) %}
    {% endfor %}
    {% do return(listed) %}
{% endmacro %}


{# Each database has its own information schema, which is quick only under a filter on plain names. #}
{% macro snowflake_catalog_sql(neighbour, view, relations=[]) -%}
    {{ neighbour.include(schema=false, identifier=false) }}.information_schema.{{ view }}
    where table_schema = {{ dbt_ingest.literal(dbt_ingest.snowflake_name(neighbour, 'schema')) }}
    {%- for relation in relations %}
    {{- ' and table_name in (' if loop.first }}{{ dbt_ingest.literal(dbt_ingest.snowflake_name(relation, 'identifier')) }}
    {{- ')' if loop.last else ', ' }}
    {%- endfor %}
{%- endmacro %}


{# A part of a relation's name as Snowflake stores it. #}
{% macro snowflake_name(relation, part) %}
    {% set name = relation[part] %}
    {% do return(name | trim('"') if relation.quote_policy[part] or '"' in name else name | upper) %}
{% endmacro %}


{% macro snowflake__ingest_table_names(relation) %}
    {% do return(dbt_ingest.fetch_rows("select table_name from %s and table_type = 'BASE TABLE'"
        % dbt_ingest.snowflake_catalog_sql(relation, 'tables')) | map(attribute='table_name') | list) %}
{% endmacro %}


{% macro snowflake__ingest_relation_types(relation) %}
    {% do return(dbt_ingest.listed_types(dbt_ingest.snowflake_catalog_sql(relation, 'tables'))) %}
{% endmacro %}


{# Snowflake keeps the whole statement, with the comment that dbt appended to it. #}
{% macro snowflake__ingest_view_definition(relation) %}
    {% set view = dbt_ingest.fetch_row('select view_definition from '
        ~ dbt_ingest.snowflake_catalog_sql(relation, 'views', [relation])) %}
    {% do return(view and modules.re.sub('(?s)/\\*.*?\\*/', '', view.view_definition or '')) %}
{% endmacro %}


{% macro snowflake__ingest_table_traits(table) %}
    {% set traits = {'generated': [], 'identity': [], 'defaulted': []} %}
    {% for row in dbt_ingest.fetch_rows('describe table ' ~ table.relation) if row.kind == 'VIRTUAL' or row.default %}
        {% do traits['generated' if row.kind == 'VIRTUAL' else 'identity' if row.default.startswith('IDENTITY')
            else 'defaulted'].append(row.name | lower) %}
    {% endfor %}
    {% do return(traits) %}
{% endmacro %}
