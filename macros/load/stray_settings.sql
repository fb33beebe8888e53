{# `meta` is free-form, so a misspelt or misplaced setting would otherwise give another table without a word. #}
{% macro check_stray_settings(spec, node) %}
    {% set known = ['materialized', 'meta', 'pre-hook', 'post-hook', 'pre_hook', 'post_hook', 'tags', 'schema', 'alias',
        'indexes'] + spec.settings | list %}
    {% for key in node.unrendered_config if key not in known %}
        {% do dbt_ingest.check_stray_setting(spec, key, node.config.get(key)) %}
        {% do dbt_ingest.check_unused_dbt_setting(spec, key, node.config.get(key)) %}
    {% endfor %}

    {% set catalog = dbt_ingest.setting_catalog() %}
    {% for key, value in node.config.meta.items() if key is string and value is not none %}
        {% if key not in spec.settings %}
            {% do dbt_ingest.check_stray_setting(spec, key, value) %}
        {% elif key not in catalog and value != node.config.get(key) %}
            {% do dbt_ingest.fail(spec.name,
                key ~ " is dbt's own setting and has no effect under meta. Move it up a level.") %}
        {% endif %}
    {% endfor %}
{% endmacro %}


{# A key that this materialization does not read. One that only tunes a load may be set for a whole folder. #}
{% macro check_stray_setting(spec, key, value) %}
    {% set catalog = dbt_ingest.setting_catalog() %}
    {% if value is none %}
        {% do return(none) %}
    {% elif key not in catalog %}
        {% for setting in catalog | list + spec.settings | list if dbt_ingest.resembles_setting(key, setting) %}
            {% do dbt_ingest.fail(spec.name, '"%s" is not a setting. Did you mean "%s"? Correct it, or give a key of'
                ' your own a name that is less alike.' % (key, setting)) %}
        {% endfor %}
        {% do return(none) %}
    {% endif %}

    {% set _, default, readers = catalog[key] %}
    {% set problem = '%s has no effect on %s. It is a setting of %s.'
        % (key, spec.materialization, readers | join(' and ')) %}
    {% if value != default and key in dbt_ingest.deciding_settings(spec.materialization) %}
        {% do dbt_ingest.fail(spec.name, problem ~ ' Change the materialization, or set it to null for this model.') %}
    {% endif %}
    {% do dbt_ingest.warn(spec.name, problem) %}
{% endmacro %}


{# The settings without which a table would hold other than was asked for. Some tables are just their SELECT. #}
{% macro deciding_settings(materialization) %}
    {% if materialization in ('full_load', 'replicate', 'derived_load') %}
        {% do return(['exclude_columns', 'scd_type']) %}
    {% endif %}
    {% do return(['exclude_columns', 'scd_type', 'track_history', 'snapshot_by', 'deleted_when', 'detect_deletes',
        'replace_by', 'sequence_by', 'operation', 'ignore_null_updates']) %}
{% endmacro %}


{% macro check_unused_dbt_setting(spec, key, value) %}
    {% set merges = 'watermark' in spec.settings and spec.settings.unique_key %}
    {% set advice = dbt_ingest.unused_dbt_settings().get(key) %}
    {% set appends = 'replace_by' in spec.settings and not (spec.settings.unique_key or spec.settings.replace_by) %}
    {% if key == 'incremental_strategy' and value in ('insert_overwrite', 'microbatch', 'replace_where') and appends %}
        {% do dbt_ingest.fail(spec.name, 'incremental_strategy is %s, which %s does not read, so changed rows would be'
            ' there twice. Name the partition column in replace_by, or remove it to append.'
            % (value, spec.materialization)) %}
    {% elif value and key in ('incremental_predicates', 'predicates') and not merges %}
        {% do dbt_ingest.warn_of_unused_predicates(spec) %}
    {% elif value and advice %}
        {% do dbt_ingest.warn(spec.name, "dbt's %s has no effect on %s. %s" % (key, spec.materialization, advice)) %}
    {% endif %}
{% endmacro %}


{# The settings of dbt's `incremental` and of its adapters that no load reads, each with what to do instead. #}
{% macro unused_dbt_settings() %}
    {% set advice %}{
        "incremental_strategy": "Remove it: unique_key merges, replace_by overwrites partitions, and neither appends.",
        "batch_size begin concurrent_batches": "Remove it. The watermark, initial_watermark and backfills do this.",
        "merge_clauses merge_on_using_columns merge_update_condition merge_insert_condition merge_update_set_expressions merge_returning_columns": "Remove it. The load writes its own merge; filter in the model, or use expect or deleted_when.",
        "unlogged": "Remove it. A crash would empty the table, and lose the rows that the source no longer has."
    }{% endset %}
    {% set unused = {} %}
    {% for names, text in fromjson(advice).items() %}
        {% do unused.update(unused.fromkeys(names.split(), text)) %}
    {% endfor %}
    {% do return(unused) %}
{% endmacro %}


{# Also with "columns" cut short or added, as in exclude_cols and watermark_column. #}
{% macro resembles_setting(key, setting) %}
    {% set stem = modules.re.sub('(?i)[-_ ]?col(umn)?s?$', '', key) %}
    {% if stem != key and stem | lower in (setting, setting | replace('_columns', '')) %}
        {% do return(true) %}
    {% endif %}
    {% do return(dbt_ingest.is_near_miss(key, setting)) %}
{% endmacro %}


{# True where, case and separators aside, the names differ in one stretch of at most two letters. #}
{% macro is_near_miss(key, setting) %}
    {% set a, b = modules.re.sub('[-_ ]', '', key | lower), setting | replace('_', '') %}
    {% if (a | length - b | length) | abs > 2 %}
        {% do return(false) %}
    {% endif %}
    {% for start in range(b | length + 1) if a[:start] == b[:start] %}
        {% for i, j in [(0, 0), (0, 1), (1, 0), (1, 1), (0, 2), (2, 0), (2, 2)] if a[start + i:] == b[start + j:] %}
            {% do return(true) if i < 2 or j < 2 or a[start:start + 2] == b[start:start + 2] | reverse %}
        {% endfor %}
    {% endfor %}
    {% do return(false) %}
{% endmacro %}
