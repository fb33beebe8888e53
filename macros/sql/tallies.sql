{#
    A tally is one scan of `from_sql` that counts the rows which meet each of `conditions`, and computes each of the
    aggregates `values`. Both map a name to SQL. With a `key`, it also finds what a join on these rows may rely on.
#}
{% macro new_tally(from_sql, conditions, values={}, key=[]) %}
    {% set conditions = dict(conditions) %}
    {% set values = dict(values) %}
    {% for column in key %}
        {% do conditions.update({'nulls_' ~ loop.index: column.quoted ~ ' is null'}) %}
        {% if dbt_ingest.engine().distributed and dbt_ingest.can_bound(column) %}
            {% do values.update({
                'least_' ~ loop.index: dbt_ingest.text_sql('min(' ~ column.quoted ~ ')', column),
                'greatest_' ~ loop.index: dbt_ingest.text_sql('max(' ~ column.quoted ~ ')', column)
            }) %}
        {% endif %}
    {% endfor %}
    {% do return({'from_sql': from_sql, 'conditions': conditions, 'aggregates': values, 'key': key}) %}
{% endmacro %}


{# The results of several tallies, by one query. Each is a mapping of its names, with its `key` if it has one. #}
{% macro fetch_tallies(tallies) %}
    {% set sql -%}
        {%- if tallies | length == 1 %}
        {{ dbt_ingest.tally_sql(tallies[0], 0) }}
        {%- else %}
        select * from
            {%- for tally in tallies %}
            {% if not loop.first %}cross join {% endif -%}
            ({{ dbt_ingest.tally_sql(tally, loop.index0) }}) as tally_{{ loop.index0 }}
            {%- endfor %}
        {%- endif %}
    {%- endset %}
    {% set row = dbt_ingest.fetch_row(sql) %}
    {% set results = [] %}
    {% for tally in tallies %}
        {% do results.append(dbt_ingest.tally_result(tally, row, 'n' ~ loop.index0 ~ '_')) %}
    {% endfor %}
    {% do return(results) %}
{% endmacro %}


{% macro fetch_tally(tally) %}
    {% do return(dbt_ingest.fetch_tallies([tally])[0]) %}
{% endmacro %}


{% macro tally(from_sql, conditions, values={}) %}
    {% do return(dbt_ingest.fetch_tally(dbt_ingest.new_tally(from_sql, conditions, values))) %}
{% endmacro %}


{% macro tally_keyed(from_sql, key, conditions, values={}) %}
    {% set result = dbt_ingest.fetch_tally(dbt_ingest.new_tally(from_sql, conditions, values, key)) %}
    {% do return(dict({'key': []}, **result)) %}
{% endmacro %}


{% macro tally_sql(tally, number) -%}
    select
        {%- for name, condition in tally.conditions.items() %}
        count(case when {{ condition }} then 1 end) as n{{ number }}_{{ name }},
        {%- endfor %}
        {%- for name, aggregate in tally.aggregates.items() %}
        {{ aggregate }} as n{{ number }}_{{ name }},
        {%- endfor %}
        count(*) as n{{ number }}
    from {{ tally.from_sql }}
{%- endmacro %}


{% macro tally_result(tally, row, prefix) %}
    {% set result = {} %}
    {% for name in tally.conditions %}
        {% do result.update({name: row[prefix ~ name | lower] | int}) %}
    {% endfor %}
    {% for name in tally.aggregates %}
        {% do result.update({name: row[prefix ~ name | lower]}) %}
    {% endfor %}
    {% if not tally.key %}
        {% do return(result) %}
    {% endif %}

    {% set key = [] %}
    {% for column in tally.key %}
        {% set nulls = result.pop('nulls_' ~ loop.index) %}
        {% set least = result.pop('least_' ~ loop.index, none) %}
        {% set greatest = result.pop('greatest_' ~ loop.index, none) %}
        {% if nulls %}
            {% do key.append(dict(column, filled=false, bounds=none)) %}
        {% else %}
            {% do key.append(dict(column, filled=true, bounds=dbt_ingest.bounds_sql(column, least, greatest))) %}
        {% endif %}
    {% endfor %}
    {% do return(dict(result, key=key)) %}
{% endmacro %}


{% macro can_bound(column) %}
    {% do return(column.family in ('integer', 'decimal', 'text') or dbt_ingest.is_time(column)) %}
{% endmacro %}


{# Literal bounds let an engine skip files. Text other than ASCII might not come back as it was, so it has none. #}
{% macro bounds_sql(column, least, greatest) %}
    {% if least is none or greatest is none or not modules.re.search('^[ -~]{2,400}$(?!\\n)', least ~ greatest) %}
        {% do return(none) %}
    {% endif %}
    {% set lower = dbt_ingest.stored_bound_sql(column, least) %}
    {% set upper = dbt_ingest.stored_bound_sql(column, greatest) %}
    {% do return(' between ' ~ lower ~ ' and ' ~ upper) %}
{% endmacro %}
