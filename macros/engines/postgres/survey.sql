{#
    The columns of the pg_class row `c`, as JSON. The driver reports no precision, length or collation. An enum
    is a label, as text holds it exactly.
#}
{% macro postgres_columns_sql() -%}
    (
        select json_agg(json_build_array(
            attname,
            case when typtype = 'd' then format_type(typbasetype, typtypmod) else format_type(atttypid, atttypmod) end,
            json_strip_nulls(json_build_object(
                'collation', ' collate ' || cast(cast(nullif(attcollation, typcollation) as regcollation) as text),
                'family', case when typtype = 'e' then 'label' end
            ))
        ) order by attnum)
        from pg_attribute
        inner join pg_type on pg_type.oid = atttypid
        where attrelid = c.oid and attnum > 0 and not attisdropped
    )
{%- endmacro %}


{% macro postgres__ingest_describe_query(sql) %}
    {% set describe -%}
        create temporary view __ingest_described as {{ dbt_ingest.bracketed(sql) }};
        select cast({{ dbt_ingest.postgres_columns_sql() }} as text) as columns
        from pg_class as c where oid = cast('pg_temp.__ingest_described' as regclass)
    {%- endset %}
    {% set described = fromjson(dbt_ingest.fetch_row(describe).columns) %}
    {% do dbt_ingest.run_sql('drop view pg_temp.__ingest_described') %}
    {% do return(described) %}
{% endmacro %}


{#
    The `row_counter` of the pg_class row `c`, over its partitions if it has any. Other sessions report their
    counts up to ten seconds late, and a change that a load misses for that reason shows at the next.
#}
{% macro postgres_counter_sql() -%}
    (
        select json_build_array(
            md5(string_agg(cast(pg_relation_filenode(relid) as text), ' ' order by relid)),
            sum(pg_stat_get_tuples_inserted(relid) + pg_stat_get_xact_tuples_inserted(relid)
                - pg_stat_get_tuples_deleted(relid) - pg_stat_get_xact_tuples_deleted(relid))
        )
        from (select cast(c.oid as regclass) as relid union select relid from pg_partition_tree(c.oid)) as parts
        having cast(current_setting('track_counts') as boolean)
            and (c.relkind = 'p' or c.relkind = 'r' and not c.relhassubclass)
    )
{%- endmacro %}


{% macro postgres__ingest_row_counter(relation) %}
    {% set sql -%}
        select cast({{ dbt_ingest.postgres_counter_sql() }} as text) as reading
        from pg_class as c where oid = {{ dbt_ingest.postgres_oid_sql(relation) }}
    {%- endset %}
    {% do return(fromjson(dbt_ingest.fetch_row(sql).reading or 'null')) %}
{% endmacro %}


{# dbt's cache dates from before the lock, so the catalog is asked. #}
{% macro postgres__ingest_survey(relations, query) %}
    {% set row = dbt_ingest.fetch_row(dbt_ingest.postgres_survey_sql(relations, query)) %}
    {% set tables = {} %}
    {% for suffix, table in fromjson(row.tables or '{}').items() %}
        {% if table.hiding %}
            {% do dbt_ingest.postgres_refuse_hidden_rows(relations[''].identifier, table.hiding) %}
        {% endif %}
        {% set relation = dbt_ingest.postgres_typed(relations[suffix], table.kind) %}
        {% set columns = [] %}
        {% if relation.is_table %}
            {% set columns = dbt_ingest.described_columns(table.columns) %}
        {% endif %}
        {% set constrained = table.traits.values() | select | list %}
        {% do tables.update({suffix: dict(table, relation=relation, columns=columns, constrained=constrained)}) %}
    {% endfor %}

    {% set own = tables.get('', {}) %}
    {% set found = {'newest': row, 'rows': own.get('rows'), 'reading': own.get('reading'), 'tables': tables} %}
    {% if not query %}
        {% do return(dict(found, model=none)) %}
    {% endif %}
    {% do return(dict(found, model=dbt_ingest.described_columns(fromjson(row.model)))) %}
{% endmacro %}


{% macro postgres_survey_sql(relations, query) -%}
    {% set target = relations[''] -%}
    {% set shape = dbt_ingest.scratch_name(target, 'shape') -%}
    {% set newest = dbt_ingest.newest_entry_sql(target, load_cached_relation(dbt_ingest.ledger_relation(target))) -%}
    {% if query -%}
    create temporary table {{ shape }} on commit drop as {{ query }} with no data;
    {% endif -%}
    select
        {%- if query %}
        (
            select cast({{ dbt_ingest.postgres_columns_sql() }} as text)
            from pg_class as c where oid = cast('pg_temp.{{ shape }}' as regclass)
        ) as model,
        {%- endif %}
        (
            select cast(json_object_agg(suffix, {{ dbt_ingest.postgres_surveyed_table_sql() }}) as text)
            from (values
                {%- for suffix, relation in relations.items() %}
                ('{{ suffix }}', {{ dbt_ingest.postgres_oid_sql(relation) }}){% if not loop.last %},{% endif %}
                {%- endfor %}
            ) as wanted (suffix, oid)
            inner join pg_class as c on c.oid = wanted.oid
            inner join pg_class as live on live.oid = {{ dbt_ingest.postgres_live_oid_sql() }}
        ) as tables,
        newest.*
    from (select 1) as one
    left join ({{ newest or 'select null as last_entry' }}) as newest on true
{%- endmacro %}


{# The pg_class row `c` as JSON. A table of under a megabyte is simply counted. #}
{% macro postgres_surveyed_table_sql() -%}
    json_build_object(
        'kind', c.relkind,
        'pages', pg_relation_size(c.oid) / 8192,
        'columns', {{ dbt_ingest.postgres_columns_sql() }},
        'reading', case when suffix = '' then {{ dbt_ingest.postgres_counter_sql() }} end,
        'rows', case when suffix = '' and c.relkind = 'r' and not c.relhassubclass and pg_relation_size(c.oid) < 1e6
            then {{ dbt_ingest.postgres_count_sql('all') }}
        end,
        'has_rows', case when suffix = '__quarantine' and c.relkind = 'r'
            then {{ dbt_ingest.postgres_count_sql(1) }} > 0
        end,
        'definition', case when suffix = '' and c.relkind = 'v' then pg_get_viewdef(c.oid) end,
        'indexed', array(
            select lower(attname)
            from pg_index inner join pg_attribute on attrelid = indrelid and attnum = indkey[0]
            where indrelid = c.oid and indpred is null and indisvalid
        ),
        'repair', {{ dbt_ingest.postgres_repair_sql() }},
        'restricted', suffix = '' and {{ dbt_ingest.postgres_restricted_sql() }},
        'hiding', case when {{ dbt_ingest.postgres_hides_rows_from_us_sql() }} then cast(live.oid as regclass) end,
        'traits', {{ dbt_ingest.postgres_traits_sql() }}
    )
{%- endmacro %}


{# The rows of the pg_class row `c`, up to a `limit`. Only query_to_xml can read a table that may not exist. #}
{% macro postgres_count_sql(limit) -%}
    cast(substring(
        cast(query_to_xml(
            format('select count(*) as n from (select from %s limit {{ limit }}) as counted', cast(c.oid as regclass)),
            false, true, ''
        ) as text)
        from '<n>([0-9]+)'
    ) as bigint)
{%- endmacro %}
