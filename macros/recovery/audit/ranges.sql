{#
    A range is a part of the source by its watermark. It begins where the one before it ends, and has:

    to          the watermark, as text, before which it ends
    rows        how many of the source's rows lie in it
    checksum    a sum of hashes of their watermarks, and of their keys where a row may move to another range
#}

{# The source's ranges as they are now: the `earlier` ones, and what has been loaded since. #}
{% macro summarized_source(plan, earlier) %}
    {% set span = dict(dbt_ingest.audited_span(plan), end=dbt_ingest.edge_sql(plan, plan.window.stored)) %}
    {% set rows = dbt_ingest.rows_behind_sql(plan, span) %}
    {% set edges = earlier | map(attribute='to') | list %}
    {% if not edges %}
        {% set edges = dbt_ingest.first_edges(plan, rows, plan.window.stored) %}
    {% elif edges[-1] != plan.window.stored %}
        {% do edges.append(plan.window.stored) %}
    {% endif %}
    {% do return(dbt_ingest.summarized_rows(plan, rows, edges)) %}
{% endmacro %}


{# The ranges of a batch that holds all of the source. #}
{% macro summarized_batch(plan, batch) %}
    {% set span = {'column': plan.watermark, 'end': dbt_ingest.edge_sql(plan, batch.watermark)} %}
    {% set rows -%}
        (select * from {{ batch.relation }} as __batch where {{ dbt_ingest.window_sql(span, '__batch') }})
    {%- endset %}
    {% do return(dbt_ingest.summarized_rows(plan, rows, dbt_ingest.first_edges(plan, rows, batch.watermark))) %}
{% endmacro %}


{% macro summarized_rows(plan, rows, edges) %}
    {% set sql -%}
        select __ingest_range as place, count(*) as n, {{ dbt_ingest.summary_checksum_sql(plan) }} as checksum
        from (
            select *, {{ dbt_ingest.range_number_sql(plan, edges) }} as __ingest_range from {{ rows }} as __source
        ) as __source
        group by __ingest_range
    {%- endset %}
    {% set ranges = [] %}
    {% for edge in edges %}
        {% do ranges.append({'to': edge, 'rows': 0, 'checksum': 0}) %}
    {% endfor %}
    {% for row in dbt_ingest.fetch_rows(sql) %}
        {% set checksum = dbt_ingest.short_checksum(row.checksum) %}
        {% do ranges[row.place | int].update({'rows': row.n | int, 'checksum': checksum}) %}
    {% endfor %}
    {% do return(ranges) %}
{% endmacro %}


{# An event stays where it arrived, so a feed's messages need not be decoded for its summaries. #}
{% macro summary_checksum_sql(plan) -%}
    {% set engine = dbt_ingest.engine() -%}
    {% set columns = plan.arrival -%}
    {% if not plan.operation -%}
        {% set columns = columns + plan.key -%}
    {% endif -%}
    {% if not engine.checksums -%}
        '0'
    {%- elif engine.number_hash and dbt_ingest.are_short_numbers(columns) -%}
        {% set hash = dbt_ingest.from_template(engine.number_hash, {'values': dbt_ingest.columns_sql(columns)}) -%}
        cast(sum({{ hash }}) as {{ engine.text_type }})
    {%- else -%}
        {{ dbt_ingest.checksum_sql(columns) }}
    {%- endif %}
{%- endmacro %}


{# Whether each is a whole number or a time of at most 64 bits. #}
{% macro are_short_numbers(columns) %}
    {% for column in columns %}
        {% if 'HUGE' in column.type | upper or not (column.family == 'integer' or dbt_ingest.is_time(column)) %}
            {% do return(false) %}
        {% endif %}
    {% endfor %}
    {% do return(true) %}
{% endmacro %}


{# Checksums are kept modulo this, so that Jinja can add them on both dbts. #}
{% macro checksum_modulus() %}
    {% do return(100000000000000000) %}
{% endmacro %}


{% macro short_checksum(text) %}
    {% set modulus = dbt_ingest.checksum_modulus() %}
    {% set last_digits = modules.re.search('(\\d{1,17})$', text.partition('.')[0]).group(1) | int %}
    {% if text.startswith('-') %}
        {% do return((modulus - last_digits) % modulus) %}
    {% endif %}
    {% do return(last_digits) %}
{% endmacro %}


{# The numbers of the ranges that may hold a row which no audit has seen. #}
{% macro changed_ranges(ranges, earlier) %}
    {% set changed = [] %}
    {% for part in ranges %}
        {% set is_known = dbt_ingest.engine().checksums and part in earlier %}
        {% if part.rows and not is_known %}
            {% do changed.append(loop.index0) %}
        {% endif %}
    {% endfor %}
    {% do return(changed) %}
{% endmacro %}


{# The audited span without what lies before the range `number`, so that the engine can skip it. #}
{% macro span_from_range(plan, ranges, number) %}
    {% set span = dbt_ingest.audited_span(plan) %}
    {% if number == 0 %}
        {% do return(span) %}
    {% endif %}
    {% do return(dict(span, start=dbt_ingest.edge_sql(plan, ranges[number - 1].to))) %}
{% endmacro %}


{% macro rows_in_ranges_sql(plan, rows, ranges, numbers) -%}
    {% set edges = ranges | map(attribute='to') | list -%}
    (
        select * from {{ rows }} as __source
        where {{ dbt_ingest.range_number_sql(plan, edges) }} in ({{ numbers | join(', ') }})
    )
{%- endmacro %}


{% macro range_number_sql(plan, edges) -%}
    case
        {%- for edge in edges %}
        when {{ dbt_ingest.terms(plan.arrival, '__source')[0] }} < {{ dbt_ingest.edge_sql(plan, edge) }}
            then {{ loop.index0 }}
        {%- endfor %}
    end
{%- endmacro %}


{% macro edge_sql(plan, edge) %}
    {% do return(dbt_ingest.stored_bound_sql(plan.watermark, edge)) %}
{% endmacro %}
