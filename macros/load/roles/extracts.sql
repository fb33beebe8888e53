{# How cdc_merge reads its model's rows under snapshot_by: as full extracts, whose value is the version. #}
{% macro extract_roles(spec, facts) %}
    {% set named = dbt_ingest.named_columns(spec, facts.model_columns,
        'unique_key snapshot_by watermark exclude_columns track_history ignore_changes'.split()) %}
    {% set key, extract = named.unique_key, named.snapshot_by[0] %}
    {% do dbt_ingest.check_extract_settings(spec, facts.model_columns, key, extract) %}
    {% set roles = dbt_ingest.steered_roles(spec, facts, dbt_ingest.new_roles({
        'tracked': named.track_history,
        'key': key, 'version': [extract], 'operation': [], 'arrival': named.watermark, 'ignored': named.ignore_changes,
        'excluded': named.exclude_columns, 'kind_sql': '1', 'needs': [],
        'malformed': [
            ("'null snapshot_by'", extract.quoted ~ ' is null'),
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
    })) %}
    {% do return(dict(roles, logged=true, needs=['__quarantine', '__events'])) %}
{% endmacro %}


{% macro check_extract_settings(spec, columns, key, extract) %}
    {% set catalog = dbt_ingest.setting_catalog() %}
    {% for setting in ['sequence_by', 'operation', 'ignore_null_updates', 'tombstone_retention']
        if spec.settings[setting] != catalog[setting].default %}
        {% do dbt_ingest.fail(spec.name, 'UNNAMED', '%s is for a feed of changes, and snapshot_by for full extracts.'
            ' Keep one of them.' % setting) %}
    {% endfor %}
    {% if extract in key %}
        {% do dbt_ingest.fail(spec.name, 'UNNAMED', 'unique_key includes "%s", which is snapshot_by, so no row would outlast its'
            ' extract. Remove it from unique_key.' % extract.name) %}
    {% elif extract.family not in ('integer', 'decimal', 'float', 'text') and not dbt_ingest.is_time(extract) %}
        {% do dbt_ingest.fail(spec.name, 'UNNAMED', 'snapshot_by names "%s", which is %s. Choose a timestamp, date, number or text'
            ' column.' % (extract.name, extract.type)) %}
    {% endif %}
{% endmacro %}
