{# How cdc_merge reads its model's rows under snapshot_by: as full extracts, whose value is the version. #}
{% macro extract_roles(spec, facts) %}
    {% set named = dbt_ingest.named_columns(spec, facts.model_columns, [
        'unique_key', 'snapshot_by', 'watermark', 'exclude_columns', 'track_history', 'ignore_changes'
    ]) %}
    {% set key = named.unique_key %}
    {% set extract = named.snapshot_by[0] %}
    {% do dbt_ingest.check_extract_settings(spec, facts.model_columns, key, extract) %}
    {% set roles = dbt_ingest.new_roles({
        'key': key,
        'version': [extract],
        'arrival': named.watermark,
        'ignored': named.ignore_changes,
        'excluded': named.exclude_columns,
        'tracked': named.track_history,
        'malformed': [
            ("'null snapshot_by'", dbt_ingest.any_null_sql([extract])),
            ("'snapshot_by in the future'", dbt_ingest.after_tomorrow_sql(spec, extract)),
            ("'null key'", dbt_ingest.all_null_sql(key))
        ],
        'identity': {
            'snapshot_by': [extract.id],
            'unique_key': dbt_ingest.ids_of(key) | sort,
            'sequence_by': [],
            'watermark': dbt_ingest.ids_of(named.watermark),
            'track_history': dbt_ingest.ids_of(named.track_history),
            'scd_type': [spec.settings.scd_type]
        }
    }) %}
    {% do return(dict(dbt_ingest.steered_roles(spec, facts, roles), logged=true, needs=['__quarantine', '__events'])) %}
{% endmacro %}


{% macro check_extract_settings(spec, columns, key, extract) %}
    {% set catalog = dbt_ingest.setting_catalog() %}
    {% for setting in ['sequence_by', 'operation', 'ignore_null_updates', 'tombstone_retention'] %}
        {% if spec.settings[setting] != catalog[setting].default %}
            {% set message -%}
                {{ setting }} is for a feed of changes, and snapshot_by for full extracts. Keep one of them.
            {%- endset %}
            {% do dbt_ingest.fail(spec.name, 'bad_settings', message) %}
        {% endif %}
    {% endfor %}
    {% if 'unchanged' in dbt_ingest.steering_columns(columns) %}
        {% set message = '_unchanged is for a feed of changes, and snapshot_by for whole rows. Keep one of them.' %}
        {% do dbt_ingest.fail(spec.name, 'bad_settings', message) %}
    {% endif %}

    {% if extract in key %}
        {% set message -%}
            unique_key includes "{{ extract.name }}", which is snapshot_by, so no row would outlast its extract.
            Remove it from unique_key.
        {%- endset %}
        {% do dbt_ingest.fail(spec.name, 'bad_settings', message) %}
    {% elif extract.family not in ('integer', 'decimal', 'float', 'text') and not dbt_ingest.is_time(extract) %}
        {% set message -%}
            snapshot_by names "{{ extract.name }}", which is {{ extract.type }}. Choose a timestamp, date, number or
            text column.
        {%- endset %}
        {% do dbt_ingest.fail(spec.name, 'wrong_type', message) %}
    {% endif %}
{% endmacro %}
