{# The adapter's own description has neither precision nor length. #}
{% macro snowflake__ingest_describe_query(sql) %}
    {% set probe -%}
        select * from {{ dbt_ingest.bracketed(sql) }} as described limit 0
    {%- endset %}
    {% set response, _ = adapter.execute(probe) %}
    {% set describe -%}
        describe result {{ dbt_ingest.literal(response.query_id) }}
    {%- endset %}
    {% set described = [] %}
    {% for row in dbt_ingest.fetch_rows(describe) %}
        {% set type, _, collation = row.type.partition(' COLLATE ') %}
        {% do described.append(dbt_ingest.snowflake_column(row.name, type, collation.strip("'"))) %}
    {% endfor %}
    {% do return(described) %}
{% endmacro %}


{# A column as `described_columns` takes it. A collation decides which keys are equal, but values go by their bytes. #}
{% macro snowflake_column(name, type, collation) %}
    {% if type in ('VARCHAR', 'VARCHAR(0)') %}
        {% set type = dbt_ingest.engine().text_type %}
    {% elif type.startswith('BINARY') and type.removeprefix('BINARY').strip('()') | int < 8388608 %}
        {% set type = 'BINARY(8388608)' %}
    {% endif %}
    {% if not collation %}
        {% do return([name, type]) %}
    {% endif %}
    {% set clause %} collate {{ dbt_ingest.literal(collation) }}{% endset %}
    {% set by_bytes = ["collate(<v>, 'utf8')"] %}
    {% do return([name, type, {'collation': clause, 'ordered': by_bytes, 'exact': by_bytes}]) %}
{% endmacro %}


{# Two statements for the model's columns, one for those of all its tables, and one for its state and size. #}
{% macro snowflake__ingest_survey(relations, query) %}
    {% set tables = dbt_ingest.existing_relations(relations) %}
    {% set real = dbt_ingest.real_tables(tables) %}
    {% set listed = dbt_ingest.snowflake_listed_columns(real.values() | list) %}
    {% for suffix, relation in real.items() %}
        {% set described = listed.get(dbt_ingest.snowflake_name(relation, 'identifier')) %}
        {% if described and none not in described %}
            {% do tables[suffix].update({'columns': dbt_ingest.described_columns(described)}) %}
        {% else %}
            {% do tables[suffix].update({'columns': dbt_ingest.relation_columns(relation)}) %}
        {% endif %}
    {% endfor %}

    {% set row = dbt_ingest.snowflake_state_and_size(relations[''], real) %}
    {% if 'quarantined' in row %}
        {% do tables['__quarantine'].update({'has_rows': row.quarantined | int > 0}) %}
    {% endif %}
    {% set found = {'newest': row or none, 'model': none, 'rows': row.get('n'), 'tables': tables} %}
    {% if query %}
        {% do found.update({'model': dbt_ingest.query_columns(query)}) %}
    {% endif %}
    {% do return(found) %}
{% endmacro %}


{# The newest entry, or an empty mapping. For a table it has the counts, which come from metadata, and the `ddl`. #}
{% macro snowflake_state_and_size(target, real) %}
    {% set newest = dbt_ingest.newest_entry_sql(target) %}
    {% if not newest %}
        {% do return({}) %}
    {% elif '' not in real %}
        {% do return(dbt_ingest.fetch_row(newest) or {}) %}
    {% endif %}
    {% set sql -%}
        select *, get_ddl('table', {{ dbt_ingest.literal(target) }}) as ddl
        from (select count(*) as n from {{ target }}) as counted
        {%- if '__quarantine' in real %}
        cross join (select count(*) as quarantined from {{ real['__quarantine'] }}) as rejected
        {%- endif %}
        left join ({{ newest }}) as newest on true
    {%- endset %}
    {% do return(dbt_ingest.fetch_row(sql)) %}
{% endmacro %}


{# By table. A column is none if the information schema may not show all of its type, such as an array's members. #}
{% macro snowflake_listed_columns(relations) %}
    {% if not relations %}
        {% do return({}) %}
    {% endif %}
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
        {% set column = none %}
        {% if row.full_type %}
            {% set column = dbt_ingest.snowflake_column(row.column_name, row.full_type, row.collation_name) %}
        {% endif %}
        {% do listed.update({row.table_name: listed.get(row.table_name, []) + [column]}) %}
    {% endfor %}
    {% do return(listed) %}
{% endmacro %}


{# Each database has its own information schema, which is quick only under a filter on plain names. #}
{% macro snowflake_catalog_sql(neighbour, view, relations=[]) -%}
    {{ neighbour.include(schema=false, identifier=false) }}.information_schema.{{ view }}
    where table_schema = {{ dbt_ingest.literal(dbt_ingest.snowflake_name(neighbour, 'schema')) }}
    {%- if relations %} and table_name in (
        {%- for relation in relations -%}
            {{ dbt_ingest.literal(dbt_ingest.snowflake_name(relation, 'identifier')) }}
            {%- if not loop.last %}, {% endif %}
        {%- endfor -%}
    )
    {%- endif %}
{%- endmacro %}


{# A part of a relation's name as Snowflake stores it. #}
{% macro snowflake_name(relation, part) %}
    {% set name = relation[part] %}
    {% if relation.quote_policy[part] or '"' in name %}
        {% do return(name.strip('"')) %}
    {% endif %}
    {% do return(name | upper) %}
{% endmacro %}


{% macro snowflake__ingest_table_names(relation) %}
    {% do return(dbt_ingest.listed_table_names(dbt_ingest.snowflake_catalog_sql(relation, 'tables'))) %}
{% endmacro %}


{% macro snowflake__ingest_relation_types(relation) %}
    {% do return(dbt_ingest.listed_types(dbt_ingest.snowflake_catalog_sql(relation, 'tables'))) %}
{% endmacro %}


{# Snowflake keeps the whole statement, with the comment that dbt appended to it. #}
{% macro snowflake__ingest_view_definition(relation) %}
    {% set sql -%}
        select view_definition from {{ dbt_ingest.snowflake_catalog_sql(relation, 'views', [relation]) }}
    {%- endset %}
    {% set view = dbt_ingest.fetch_row(sql) %}
    {% if not view %}
        {% do return(none) %}
    {% endif %}
    {% do return(modules.re.sub('(?s)/\\*.*?\\*/', '', view.view_definition or '')) %}
{% endmacro %}


{% macro snowflake__ingest_table_traits(table) %}
    {% set describe -%}
        describe table {{ table.relation }}
    {%- endset %}
    {% set traits = {'generated': [], 'identity': [], 'defaulted': []} %}
    {% for column in dbt_ingest.fetch_rows(describe) %}
        {% if column.kind == 'VIRTUAL' %}
            {% do traits.generated.append(column.name | lower) %}
        {% elif column.default and column.default.startswith('IDENTITY') %}
            {% do traits.identity.append(column.name | lower) %}
        {% elif column.default %}
            {% do traits.defaulted.append(column.name | lower) %}
        {% endif %}
    {% endfor %}
    {% do return(traits) %}
{% endmacro %}
