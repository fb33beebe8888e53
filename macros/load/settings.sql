{# Every setting: its kind of value (or its choices), its default, and the materializations that read it. #}
{% macro setting_catalog() %}
    {% set catalog %}{
        "keep_versions": ["count", 2, ["full_load", "replicate"]],
        "allow_empty": ["flag", false, ["full_load", "replicate", "incremental_load", "cdc_merge"]],
        "max_shrink": ["share", null, ["full_load", "replicate", "incremental_load", "cdc_merge"]],
        "test_before_publish": ["flag", false, ["full_load", "replicate"]],
        "transforms": ["columns", [], ["replicate"]],
        "watermark": ["column", null, ["incremental_load", "cdc_merge"]],
        "lookback": ["span", null, ["incremental_load", "cdc_merge"]],
        "initial_watermark": ["value", null, ["incremental_load"]],
        "max_future": ["duration", "1 day", ["incremental_load"]],
        "deleted_when": ["predicate", null, ["incremental_load"]],
        "detect_deletes": ["flag", false, ["incremental_load"]],
        "replace_by": ["column", null, ["incremental_load"]],
        "sequence_by": ["columns", ["_sequence"], ["cdc_merge"]],
        "operation": ["column", "_operation", ["cdc_merge"]],
        "on_tie": [["warn", "fail"], null, ["cdc_merge"]],
        "tombstone_retention": ["duration", null, ["cdc_merge"]],
        "ignore_null_updates": ["flag_or_columns", false, ["cdc_merge"]],
        "exclude_columns": ["columns", [], ["cdc_merge"]],
        "scd_type": [[1, 2], 1, ["cdc_merge"]],
        "track_history": ["columns", [], ["cdc_merge"]],
        "snapshot_by": ["column", null, ["cdc_merge"]],
        "snapshot_meta_column_names": ["renames", {}, ["cdc_merge"]],
        "renamed_columns": ["renames", {}, ["incremental_load", "cdc_merge", "file_load", "full_load", "replicate"]],
        "follows": ["mapping", {}, ["derived_load"]],
        "verify_follows": ["flag", false, ["derived_load"]],
        "change_feed": ["flag", false, "all"],
        "max_lag": ["duration", null, "all"],
        "ready_after": [["load", "tests"], "load", "all"],
        "expect": ["predicates", {}, "all"],
        "on_violation": [["quarantine", "fail", "warn"], "quarantine", "all"],
        "max_quarantine_ratio": ["share", null, "all"],
        "ignore_changes": ["columns", [], "all"]
    }{% endset %}
    {% do return(fromjson(catalog | replace('"all"', tojson(dbt_ingest.ingest_materializations())))) %}
{% endmacro %}


{# The node's settings with their defaults, dbt's own among them. All problems are raised together. #}
{% macro read_settings(name, node, problems=none) %}
    {% set own %}{
        "unique_key": ["columns", []],
        "on_schema_change": [["append_new_columns", "sync_all_columns", "ignore", "fail"], "append_new_columns"],
        "merge_exclude_columns": ["columns", []],
        "merge_update_columns": ["columns", []]
    }{% endset %}
    {% set settings, complaints = {}, [] %}
    {% for setting, rule in dict(dbt_ingest.setting_catalog(), **fromjson(own)).items()
        if not rule[2] or node.config.materialized in rule[2] %}
        {% set value = node.config.meta.get(setting) if rule[2] else none %}
        {# dbt fills in a `lookback` and an `on_schema_change` of its own: take only what the user wrote. #}
        {% if value is none and (setting == 'unique_key' or node.unrendered_config.get(setting) is not none) %}
            {% set value = node.config.get(setting) %}
        {% endif %}
        {% if value is not none and not (rule[0] in ('column', 'columns', 'predicate') and value is string and value | trim) %}
            {% do complaints.extend(dbt_ingest.setting_problems(setting, rule[0], value)) %}
        {% endif %}
        {% do settings.update({setting: rule[1] if value is none
            else dbt_ingest.name_list(value) if value is string and 'columns' in rule[0] else value}) %}
    {% endfor %}
    {% set complaints = complaints + (problems(settings) if problems else {}).items()
        | selectattr(1) | map('first') | list %}
    {% do dbt_ingest.fail(name, complaints | join('\n')) if complaints %}
    {% do return(settings) %}
{% endmacro %}
