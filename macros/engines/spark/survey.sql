{# `typeof` does not evaluate its argument, and a count comes from the table's metadata, so one statement tells all. #}
{% macro spark__ingest_survey(relations, query) %}
    {% set found, shapes = {}, {'model': query} if query else {} %}
    {% for suffix, wanted in relations.items() %}
        {% set relation = (dbt_ingest.default__ingest_find_relation if suffix else dbt_ingest.find_relation)(wanted) %}
        {% if relation %}
            {% do found.update({suffix: {'relation': relation}}) %}
        {% endif %}
        {% if relation and relation.is_table %}
            {% do shapes.update({suffix: 'select * from ' ~ relation}) %}
        {% endif %}
    {% endfor %}
    {% set sql -%}
        select
            {%- for name, select in shapes.items() %}
            typeof((select struct(*) from ({{ select }}) as shape limit 0)) as shape_{{ name }},
            {%- endfor %}
            {%- if '' in shapes %}
            (select count(*) from {{ found[''].relation }}) as n,
            {%- endif %}
            newest.*
        from (select 1) as one
        left join ({{ dbt_ingest.newest_entry_sql(relations['']) or 'select 0 as last_entry' }}) as newest on true
    {%- endset %}
    {% set row, columns = dbt_ingest.fetch_row(sql), {} %}
    {% for name, select in shapes.items() %}
        {# Names are not quoted in a type, so only plain ones with plain types can be told apart. #}
        {% set text = row['shape_' ~ name][7:-1] %}
        {% set fields = modules.re.findall('(\\w+):(\\w+(?:\\([\\d,]+\\))?)', text) %}
        {% do found.get(name, columns).update(columns=dbt_ingest.described_columns(fields)
            if fields | map('join', ':') | join(',') == text else dbt_ingest.query_columns(select)) %}
    {% endfor %}
    {# A bare NULL has the type void, which Iceberg cannot store. #}
    {% set outputs = columns.get('columns') %}
    {% set typed = 'null' in (outputs or []) | map(attribute='family')
        and 'select %s from (%s) as model_rows' % (dbt_ingest.converted_sql(outputs, outputs), query) %}
    {% do return({'newest': row, 'tables': found, 'rows': row.get('n'), 'model': outputs, 'sql': typed}) %}
{% endmacro %}


{# DESCRIBE cuts a struct short after 25 fields. #}
{% macro spark__ingest_describe_query(sql) %}
    {% set described = [] %}
    {% for row in dbt_ingest.fetch_rows('describe query ' ~ sql) %}
        {% do described.append((row.col_name, dbt_ingest.fetch_row(
            'select typeof((select %s from (%s\n) as shape limit 0)) as type' % (dbt_ingest.quoted(row.col_name), sql)
        ).type if ' more field' in row.data_type else row.data_type)) %}
    {% endfor %}
    {% do return(described) %}
{% endmacro %}


{# dbt lists a schema's tables, and an Iceberg catalog keeps its views apart from those. #}
{% macro spark__ingest_find_relation(relation) %}
    {% do return(dbt_ingest.default__ingest_find_relation(relation) or dbt_ingest.iceberg_view(relation)) %}
{% endmacro %}


{% macro iceberg_view(relation) %}
    {% set name, schema = relation.identifier | lower, relation.without_identifier() %}
    {% if modules.re.search('^_ingest_|__v\\d+$', name) or dbt_ingest.spark_own_format(relation) != 'iceberg'
        or not (load_cached_relation(dbt_ingest.ledger_relation(relation))
            or dbt_ingest.fetch_row('show schemas like ' ~ dbt_ingest.literal(relation.schema))) %}
        {% do return(none) %}
    {% endif %}
    {% for view in dbt_ingest.fetch_rows('show views in ' ~ schema)
        if view.viewname | lower == name and not view.istemporary %}
        {% do adapter.cache_added(relation.incorporate(type='view')) %}
    {% endfor %}
    {% do return(dbt_ingest.default__ingest_find_relation(relation)) %}
{% endmacro %}
