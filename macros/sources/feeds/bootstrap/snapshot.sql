{# The snapshot under the `columns` of the changes. No cast is made, which could round: the union widens the types. #}
{% macro snapshot_events_sql(snapshot_sql, columns, edge) %}
    {% set snapshot_columns = dbt_ingest.query_columns(snapshot_sql) %}
    {% set constants = dbt_ingest.snapshot_constants(snapshot_columns, columns, edge) %}
    {% set selected = {} %}
    {% for column in columns %}
        {% set own = dbt_ingest.find_column(snapshot_columns, column.name) %}
        {% if column.id in constants %}
            {% do selected.update({column.quoted: constants[column.id]}) %}
        {% elif own %}
            {% do selected.update({column.quoted: own.quoted}) %}
        {% else %}
            {% do selected.update({column.quoted: dbt_ingest.typed_literal(none, column.type)}) %}
            {% if not column.id.startswith('_') and not dbt_ingest.find_relation(this) %}
                {% set message -%}
                    finds that the snapshot has no column "{{ column.name }}", so its rows would hold NULL there.
                    If that is right, give the snapshot as a SELECT that adds the column as NULL.
                {%- endset %}
                {% do dbt_ingest.fail_reader('bootstrap_changes', 'missing_column', message) %}
            {% endif %}
        {% endif %}
    {% endfor %}
    {% set sql -%}
        select {{ dbt_ingest.named_values_sql(selected) }}
        from ({{ snapshot_sql }}) as snapshot_rows
    {%- endset %}
    {% do return(sql) %}
{% endmacro %}


{# By column id, the values that the snapshot cannot supply. #}
{% macro snapshot_constants(snapshot_columns, columns, edge) %}
    {% set constants = dict(zip(edge.columns | map(attribute='id') | list, edge.literals)) %}
    {% set operation = dbt_ingest.bootstrap_column(columns, dbt_ingest.caller_setting('operation') or '_operation') %}
    {% do constants.update({operation.id: "'insert'"}) %}

    {# With a NULL watermark every run would read the snapshot again. #}
    {% set watermark = dbt_ingest.find_column(columns, dbt_ingest.caller_setting('watermark') or '') %}
    {% if watermark and watermark.id not in constants %}
        {% if not dbt_ingest.find_column(snapshot_columns, watermark.name) %}
            {% do constants.update({watermark.id: dbt_ingest.earliest_watermark_sql(watermark)}) %}
        {% endif %}
    {% endif %}
    {% do return(constants) %}
{% endmacro %}


{% macro earliest_watermark_sql(column) %}
    {% if column.family == 'timestamptz' %}
        {% do return(dbt_ingest.time_literal('1970-01-01 00:00:00', column)) %}
    {% elif dbt_ingest.is_time(column) %}
        {% do return(dbt_ingest.typed_literal('1970-01-01', column.type)) %}
    {% elif column.family == 'text' %}
        {% do return(dbt_ingest.typed_literal('', column.type)) %}
    {% endif %}
    {% do return(dbt_ingest.typed_literal(0, column.type)) %}
{% endmacro %}
