{# `meta` is free-form, so a misspelt or misplaced setting would otherwise give another table without a word. #}
{% macro check_stray_settings(spec, node) %}
    {% set everyday = [
        'materialized', 'meta', 'pre-hook', 'post-hook', 'pre_hook', 'post_hook', 'tags', 'schema', 'alias', 'indexes'
    ] %}
    {% for key in node.unrendered_config if key not in everyday and key not in spec.settings %}
        {% do dbt_ingest.check_stray_setting(spec, key, node.config.get(key)) %}
        {% do dbt_ingest.check_unused_dbt_setting(spec, key, node.config.get(key)) %}
    {% endfor %}

    {% for key, value in (node.config.get('meta') or {}).items() if key is string and value is not none %}
        {% if key not in spec.settings %}
            {% do dbt_ingest.check_stray_setting(spec, key, value) %}
        {% elif key in dbt_ingest.dbt_settings() and value != node.config.get(key) %}
            {% set message = key ~ " is dbt's own setting and has no effect under meta. Move it up a level." %}
            {% do dbt_ingest.fail(spec.name, 'misplaced_setting', message) %}
        {% endif %}
    {% endfor %}

    {% set deletes_by_absence = spec.settings.snapshot_by or spec.settings.detect_deletes %}
    {% if spec.settings.max_shrink and spec.materialization == 'cdc_merge' and not deletes_by_absence %}
        {% do dbt_ingest.warn(spec.name, 'max_shrink has no effect on a cdc_merge without snapshot_by. Remove it.') %}
    {% endif %}
{% endmacro %}


{# A key that this materialization does not read. One that only tunes a load may be set for a whole folder. #}
{% macro check_stray_setting(spec, key, value) %}
    {% set catalog = dbt_ingest.setting_catalog() %}
    {% if value is none %}
        {% do return(none) %}
    {% elif key not in catalog %}
        {% set meant = spec.settings | list + dbt_ingest.deciding_settings(spec.materialization) %}
        {% do return(dbt_ingest.refuse_near_miss(spec, key, meant)) %}
    {% endif %}

    {% set readers = catalog[key]['for'] | join(' and ') %}
    {% set problem = key ~ ' has no effect on ' ~ spec.materialization ~ '. It is a setting of ' ~ readers ~ '.' %}
    {% if value and value != catalog[key].default and key in dbt_ingest.deciding_settings(spec.materialization) %}
        {% set fix = 'Change the materialization, or set it to null for this model.' %}
        {% do dbt_ingest.fail(spec.name, 'misplaced_setting', problem ~ ' ' ~ fix) %}
    {% endif %}
    {% do dbt_ingest.warn(spec.name, problem) %}
{% endmacro %}


{# The settings without which a table would hold other than was asked for. Some tables are just their SELECT. #}
{% macro deciding_settings(materialization) %}
    {% if materialization in ('full_load', 'replicate', 'derived_load') %}
        {% do return(['exclude_columns', 'scd_type', 'retain']) %}
    {% endif %}
    {% do return([
        'exclude_columns', 'scd_type', 'track_history', 'snapshot_by', 'deleted_when', 'detect_deletes',
        'replace_by', 'sequence_by', 'operation', 'ignore_null_updates', 'valid_from'
    ]) %}
{% endmacro %}


{% macro check_unused_dbt_setting(spec, key, value) %}
    {% set settings = spec.settings %}
    {% set merges = 'watermark' in settings and settings.unique_key %}
    {% set appends = 'replace_by' in settings and not (settings.unique_key or settings.replace_by) %}
    {% set overwriting = ['insert_overwrite', 'microbatch', 'replace_where'] %}
    {% set advice = dbt_ingest.advice_on_dbt_setting(key) %}
    {% if key == 'incremental_strategy' and value in overwriting and appends %}
        {% set message -%}
            incremental_strategy is {{ value }}, which {{ spec.materialization }} does not read, so changed rows would
            be there twice. Name the partition column in replace_by, or remove it to append.
        {%- endset %}
        {% do dbt_ingest.fail(spec.name, 'misplaced_setting', message) %}
    {% elif value and key in ('incremental_predicates', 'predicates') and not merges %}
        {% do dbt_ingest.warn_of_unused_predicates(spec) %}
    {% elif value and advice %}
        {% set message -%}
            dbt's {{ key }} has no effect on {{ spec.materialization }}. {{ advice }}
        {%- endset %}
        {% do dbt_ingest.warn(spec.name, message) %}
    {% endif %}
{% endmacro %}


{# What to do instead of a setting of dbt's `incremental`, or of an adapter's, that no load reads. #}
{% macro advice_on_dbt_setting(key) %}
    {% set of_merges = [
        'merge_clauses', 'merge_on_using_columns', 'merge_update_condition', 'merge_insert_condition',
        'merge_update_set_expressions', 'merge_returning_columns'
    ] %}
    {% if key == 'incremental_strategy' %}
        {% do return('Remove it: unique_key merges, replace_by overwrites partitions, and neither appends.') %}
    {% elif key in ('batch_size', 'begin', 'concurrent_batches') %}
        {% do return('Remove it. The watermark, initial_watermark and backfills do this.') %}
    {% elif key in of_merges %}
        {% do return('Remove it. The load writes its own merge; filter in the model, or use expect or deleted_when.') %}
    {% elif key == 'unlogged' %}
        {% do return('Remove it. A crash would empty the table, and lose the rows that the source no longer has.') %}
    {% endif %}
    {% do return(none) %}
{% endmacro %}
