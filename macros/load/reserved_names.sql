{# Every column name that a model may not select, in one place. #}

{# Names that no model may use, and none twice. #}
{% macro check_column_names(spec, columns) %}
    {% set seen = {} %}
    {% for column in columns %}
        {% if column.id.startswith('__ingest_') or column.id in ('__source', '__target') %}
            {% do dbt_ingest.refuse_reserved_name(spec, column, 'dbt_ingest reserves') %}
        {% elif column.id in seen %}
            {% set message -%}
                the model selects "{{ column.name }}" twice. Rename or drop one.
            {%- endset %}
            {% do dbt_ingest.fail(spec.name, 'repeated_column', message) %}
        {% endif %}
        {% do seen.update({column.id: true}) %}
    {% endfor %}
{% endmacro %}


{# Names that this load adds to the model's columns, in its table or in a side table. #}
{% macro check_side_table_names(spec, facts, roles) %}
    {% set columns = facts.model_columns %}
    {% if '__quarantine' in roles.needs %}
        {% set names = ['_ingest_reasons', '_ingest_load_id', '_ingest_quarantined_at'] %}
        {% do dbt_ingest.refuse_names(spec, columns, names, 'its quarantine table needs') %}
    {% endif %}
    {% if spec.materialization == 'file_load' %}
        {% do dbt_ingest.refuse_names(spec, columns, ['_ingest_line', '_ingest_text'], 'its quarantine table needs') %}
    {% endif %}
    {% if roles.derived %}
        {% do dbt_ingest.refuse_names(spec, columns, ['_valid_from', '_valid_to'], 'scd_type 2 adds itself') %}
    {% endif %}
    {% if spec.settings.snapshot_by %}
        {% set names = ['_unchanged', '_previous_key', '_ingest_kind', '_ingest_checksum'] %}
        {% do dbt_ingest.refuse_names(spec, columns, names, 'is reserved under snapshot_by') %}
    {% elif roles.logged or roles.had_log %}
        {% set names = ['_ingest_kind', '_ingest_unchanged', '_ingest_previous_key'] %}
        {% do dbt_ingest.refuse_names(spec, columns, names, 'its event log needs') %}
    {% elif roles.key %}
        {% set names = ['_ingest_marker', '_ingest_buried_at'] %}
        {% do dbt_ingest.refuse_names(spec, roles.key + roles.version, names, 'its tombstones need') %}
    {% endif %}
{% endmacro %}


{# `columns` are the table's, as one that has left the model is in the feed too. #}
{% macro check_feed_names(spec, columns) %}
    {% set names = ['_change_type', '_ingest_change', '_load_id'] %}
    {% do dbt_ingest.refuse_names(spec, columns, names, 'its change feed needs') %}
{% endmacro %}


{% macro refuse_names(spec, columns, names, reason) %}
    {% for column in columns if column.id in names %}
        {% do dbt_ingest.refuse_reserved_name(spec, column, reason) %}
    {% endfor %}
{% endmacro %}


{% macro refuse_reserved_name(spec, column, reason) %}
    {% set message -%}
        the model selects "{{ column.name }}", a name that {{ reason }}. Rename it, or leave it out.
    {%- endset %}
    {% do dbt_ingest.fail(spec.name, 'reserved_column', message) %}
{% endmacro %}
