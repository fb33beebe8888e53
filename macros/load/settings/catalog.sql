{#
    Every setting under `meta`: its `kind` of value (see kinds.sql), its `default`, and the materializations that it
    is `for`. A new setting is declared here, and is then read as `spec.settings.<name>`.
#}
{% macro setting_catalog() %}
    {% set all = dbt_ingest.ingest_materializations() %}
    {% set published = ['full_load', 'replicate'] %}
    {% set merged = ['incremental_load', 'cdc_merge'] %}
    {% set rows = ['incremental_load'] %}
    {% set events = ['cdc_merge'] %}
    {% do return({
        'keep_versions': {'kind': 'count', 'default': 2, 'for': published},
        'allow_empty': {'kind': 'flag', 'default': false, 'for': published + merged},
        'max_shrink': {'kind': 'share', 'default': none, 'for': published + merged},
        'test_before_publish': {'kind': 'flag', 'default': false, 'for': published},
        'transforms': {'kind': 'columns', 'default': [], 'for': ['replicate']},

        'watermark': {'kind': 'column', 'default': none, 'for': merged},
        'lookback': {'kind': 'span', 'default': none, 'for': merged},
        'initial_watermark': {'kind': 'value', 'default': none, 'for': rows},
        'max_future': {'kind': 'duration', 'default': '1 day', 'for': rows},
        'deleted_when': {'kind': 'predicate', 'default': none, 'for': rows},
        'detect_deletes': {'kind': 'flag', 'default': none, 'for': merged},
        'replace_by': {'kind': 'column', 'default': none, 'for': rows},

        'sequence_by': {'kind': 'columns', 'default': ['_sequence'], 'for': events},
        'operation': {'kind': 'column', 'default': '_operation', 'for': events},
        'on_tie': {'kind': ['warn', 'fail'], 'default': none, 'for': events},
        'tombstone_retention': {'kind': 'duration', 'default': none, 'for': events},
        'ignore_null_updates': {'kind': 'flag_or_columns', 'default': false, 'for': events},
        'exclude_columns': {'kind': 'columns', 'default': [], 'for': events},
        'scd_type': {'kind': [1, 2], 'default': 1, 'for': events},
        'track_history': {'kind': 'columns', 'default': [], 'for': events},
        'snapshot_by': {'kind': 'column', 'default': none, 'for': events},
        'valid_from': {'kind': 'column', 'default': none, 'for': events},
        'snapshot_meta_column_names': {'kind': 'renames', 'default': {}, 'for': events},

        'renamed_columns': {'kind': 'renames', 'default': {}, 'for': merged + ['file_load'] + published},
        'retain': {'kind': 'retention', 'default': none, 'for': merged + ['file_load']},
        'on_logic_change': {'kind': ['fail', 'restate', 'keep'], 'default': 'fail', 'for': merged + ['file_load']},
        'follows': {'kind': 'mapping', 'default': {}, 'for': ['derived_load']},
        'verify_follows': {'kind': 'flag', 'default': false, 'for': ['derived_load']},

        'audit_every': {'kind': 'duration_or_false', 'default': '1 day', 'for': all},
        'change_feed': {'kind': 'flag', 'default': false, 'for': all},
        'max_lag': {'kind': 'duration', 'default': none, 'for': all},
        'ready_after': {'kind': ['load', 'tests'], 'default': 'load', 'for': all},
        'expect': {'kind': 'predicates', 'default': {}, 'for': all},
        'on_violation': {'kind': ['quarantine', 'fail', 'warn'], 'default': 'quarantine', 'for': all},
        'max_quarantine_ratio': {'kind': 'share', 'default': none, 'for': all},
        'ignore_changes': {'kind': 'columns', 'default': [], 'for': all}
    }) %}
{% endmacro %}


{# dbt's own settings that every load reads. They stand beside `meta`, not under it. #}
{% macro dbt_settings() %}
    {% set schema_changes = ['append_new_columns', 'sync_all_columns', 'ignore', 'fail'] %}
    {% do return({
        'unique_key': {'kind': 'columns', 'default': []},
        'on_schema_change': {'kind': schema_changes, 'default': 'append_new_columns'},
        'merge_exclude_columns': {'kind': 'columns', 'default': []},
        'merge_update_columns': {'kind': 'columns', 'default': []}
    }) %}
{% endmacro %}


{# The node's settings with their defaults. The macro `check` finds conflicts. All problems are raised together. #}
{% macro read_settings(name, node, check=none) %}
    {% set rules = dbt_ingest.dbt_settings() %}
    {% for setting, rule in dbt_ingest.setting_catalog().items() if node.config.materialized in rule['for'] %}
        {% do rules.update({setting: rule}) %}
    {% endfor %}

    {% set written = dbt_ingest.written_settings(node) %}
    {% set settings = {} %}
    {% set problems = [] %}
    {% for setting, rule in rules.items() %}
        {% set value = written.get(setting, rule.default) %}
        {% if setting in written %}
            {% do problems.extend(dbt_ingest.setting_problems(setting, rule.kind, value)) %}
        {% endif %}
        {% if value is string and rule.kind in ('columns', 'flag_or_columns') %}
            {% set value = dbt_ingest.name_list(value) %}
        {% endif %}
        {% do settings.update({setting: value}) %}
    {% endfor %}

    {% if check %}
        {% do problems.extend(check(settings)) %}
    {% endif %}
    {% if problems %}
        {% do dbt_ingest.fail(name, 'bad_settings', problems | join('\n')) %}
    {% endif %}
    {% do return(settings) %}
{% endmacro %}


{# What the user wrote under `meta` or beside it. dbt fills in a `lookback` and an `on_schema_change` of its own. #}
{% macro written_settings(node) %}
    {% set written = {} %}
    {% for key in node.unrendered_config | list + ['unique_key'] if node.config.get(key) is not none %}
        {% do written.update({key: node.config.get(key)}) %}
    {% endfor %}
    {% set own = dbt_ingest.dbt_settings() %}
    {% for key, value in (node.config.get('meta') or {}).items() if value is not none and key not in own %}
        {% do written.update({key: value}) %}
    {% endfor %}
    {% do return(written) %}
{% endmacro %}
