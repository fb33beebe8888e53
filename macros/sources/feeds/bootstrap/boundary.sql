{# The argument `boundary` as a list, with a value for each name in `sequence`. #}
{% macro bootstrap_boundary_values(boundary, sequence) %}
    {% set given = boundary | list if dbt_ingest.is_list(boundary) else [boundary] %}
    {% if given | select('none') | list or given | length != sequence | length %}
        {% set fix -%}
            Give the {{ sequence | join(' and ') }} of the last change that the snapshot holds.
        {%- endset %}
        {% do dbt_ingest.refuse_reader_argument('bootstrap_changes', 'boundary', boundary, fix) %}
    {% endif %}
    {% do return(given) %}
{% endmacro %}


{# Where the snapshot ends: the sequence's `columns`, and their values as `given` and as `literals`. #}
{% macro bootstrap_edge(columns, sequence, given) %}
    {% set edge = {'columns': [], 'given': given, 'literals': []} %}
    {% for name, value in zip(sequence, given) %}
        {% set column = dbt_ingest.bootstrap_column(columns, name) %}
        {% do edge.columns.append(column) %}
        {% do edge.literals.append(dbt_ingest.typed_literal(value, column.type)) %}
    {% endfor %}
    {% do return(edge) %}
{% endmacro %}


{% macro bootstrap_column(columns, name) %}
    {% set column = dbt_ingest.find_column(columns, name) %}
    {% if not column %}
        {% set message -%}
            needs "{{ name }}" among the changes. Their columns are {{ dbt_ingest.column_names(columns) }}.
        {%- endset %}
        {% do dbt_ingest.fail_reader('bootstrap_changes', 'missing_column', message) %}
    {% endif %}
    {% do return(column) %}
{% endmacro %}


{% macro after_boundary_sql(columns, literals) %}
    {% do return(dbt_ingest.greater_sql(dbt_ingest.terms(columns), literals)) %}
{% endmacro %}


{# As text, a bare position such as 48213 ranks above every zero-padded one, and all changes would be left out. #}
{% macro assert_boundary_padded(changes_sql, column, boundary) %}
    {% if column.family != 'text' or boundary[:1] in ('', '0') %}
        {% do return(none) %}
    {% endif %}
    {# The x keeps dbt from fetching the text as a number. #}
    {% set sql -%}
        select 'x' || {{ column.quoted }} as example
        from ({{ changes_sql }}) as __changes
        where {{ column.quoted }} is not null
        limit 1
    {%- endset %}
    {% set row = dbt_ingest.fetch_row(sql) %}
    {% set padded = row and modules.re.search('^x(0[0-9]{9,})', row.example) %}
    {% if not padded %}
        {% do return(none) %}
    {% endif %}
    {% set width = padded.group(1) | length %}
    {% if not modules.re.search('^[0-9A-Fa-f]{' ~ width ~ '}', boundary) %}
        {% set message -%}
            got boundary={{ boundary }}, but {{ column.name }} is zero-padded text, so every change would rank below it.
            Give the boundary in the form of this example, in quotes.
        {%- endset %}
        {% set example = {column.name: row.example[1:]} %}
        {% do dbt_ingest.fail_reader('bootstrap_changes', 'unpadded_boundary', message, example) %}
    {% endif %}
{% endmacro %}
