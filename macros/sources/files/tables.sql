{#
    The part for a table in CSV files or sheets. The `records` are all that the files hold, with their file, place and
    error, and the values c0, c1 and so on. Those of a sheet also say whether each value is typed, in t0, t1 and so on.
#}
{% macro table_part(reader, layout, records, header_place) %}
    {% set options = reader.options %}
    {% set headings = [] %}
    {% set first_place = header_place %}
    {% if options.header is not false %}
        {% set headings = dbt_ingest.fetch_headings(reader, layout, records, header_place) %}
        {% set first_place = header_place + 1 %}
        {% do dbt_ingest.check_header(reader, layout, headings) %}
    {% endif %}
    {% set names = dbt_ingest.field_names(reader, layout.file, options.names or headings or [''] * layout.width) %}

    {# Where the header has a space after each delimiter, that space is no part of the values. #}
    {% set is_spaced = headings | length > 1 and options.format == 'csv' and dbt_ingest.all_indented(headings[1:]) %}
    {% set fields = [] %}
    {% for name in names %}
        {% set cell = 'c' ~ loop.index0 %}
        {% if options.format == 'xlsx' %}
            {% do fields.append(dbt_ingest.file_field(name, cell, is_typed='t' ~ loop.index0)) %}
        {% elif is_spaced %}
            {% do fields.append(dbt_ingest.file_field(name, 'nullif(ltrim(' ~ cell ~ "), '')")) %}
        {% else %}
            {% do fields.append(dbt_ingest.file_field(name, cell)) %}
        {% endif %}
    {% endfor %}

    {% set text = dbt_ingest.joined_cells_sql(layout.width) %}
    {% set rows -%}
        select * from ({{ records }}) as records
        where place >= {{ first_place }}
            and case
                when c0 >= '!' or error is not null then true
                else {{ dbt_ingest.has_pattern_sql(text, '\\S') }}
            end
    {%- endset %}
    {% do return(dbt_ingest.new_part({
        'rows': rows,
        'fields': fields,
        'file': layout.file,
        'place': 'place',
        'error': dbt_ingest.table_error_sql(options, layout, headings)
    })) %}
{% endmacro %}


{% macro all_indented(headings) %}
    {% for heading in headings if not heading.startswith(' ') %}
        {% do return(false) %}
    {% endfor %}
    {% do return(true) %}
{% endmacro %}


{% macro joined_cells_sql(width) -%}
    concat_ws(chr(9){% for index in range(width) %}, coalesce(c{{ index }}, ''){% endfor %})
{%- endmacro %}


{# Each is fetched behind a dot, since dbt would turn a heading such as `null` into NULL. #}
{% macro fetch_headings(reader, layout, records, place) %}
    {% set sql -%}
        select
            {%- for index in range(layout.width) %}
            concat('.', coalesce(c{{ index }}, '')) as c{{ index }},
            {%- endfor %}
            coalesce(error, '') like 'a quote%' as is_broken
        from ({{ records }}) as records
        where file = {{ dbt_ingest.literal(layout.file) }} and place = {{ place }}
    {%- endset %}
    {% set row = dbt_ingest.fetch_row(sql) %}
    {% if not row or row.is_broken %}
        {% set problem = 'has an unreadable header on line ' ~ layout.line ~ '.' %}
        {% do dbt_ingest.refuse_file(reader, layout.file, problem, 'Check its quotes') %}
    {% endif %}
    {% set headings = [] %}
    {% for index in range(layout.width) %}
        {% do headings.append(row['c' ~ index][1:]) %}
    {% endfor %}
    {% do return(headings) %}
{% endmacro %}


{% macro table_error_sql(options, layout, headings) -%}
    case
        when error is not null then error
        {%- if headings and layout.width > 1 %}
        {#- Where files were joined, each may have brought its byte-order mark. #}
        when {% for heading in headings -%}
            {% if not loop.first %} and {% endif -%}
            lower(replace(coalesce(c{{ loop.index0 }}, ''), {{ dbt_ingest.literal('\ufeff') }}, ''))
                = lower({{ dbt_ingest.literal(heading) }})
        {%- endfor %} then 'it repeats the header'
        {%- endif %}
        {%- if options.total_rows != 'load' and layout.width > 1 %}
        {#- The first cell alone rules out most rows, as digits sort before letters. #}
        when c0 >= '0' and c0 < 'A' then null
        when {{ dbt_ingest.has_pattern_sql(dbt_ingest.joined_cells_sql(layout.width), dbt_ingest.total_pattern()) }}
            then 'it looks like a Total row (if it is data, set the option total_rows to load)'
        {%- endif %}
    end
{%- endmacro %}


{# A row with a word for a sum, a number, and no other word but a remark in brackets or a currency's code. #}
{% macro total_pattern() %}
    {% set of_pivot_tables = 'total (général|general|geral)|totale complessivo|eindtotaal|gesamtergebnis' %}
    {% set sums = of_pivot_tables ~ '|totals?|totale|totaal|sum|summe|gesamt|gesamtsumme' %}
    {% set word = '(?i:((grand|sub)[- ]?)?(' ~ sums ~ '))\\b' %}
    {% set rest = '([^\\pL]|\\([^)\\t]*\\)|\\b(USD|EUR|GBP|CHF|JPY|CAD|AUD)\\b)*' %}
    {% do return('^[^\\pL\\d]*' ~ word ~ rest ~ '\\d' ~ rest ~ '$') %}
{% endmacro %}
