{#
    The model's settings with their defaults. `check` is a macro that gets them and returns further
    problems; all problems are raised together.
#}
{% macro read_settings(check=none) %}
    {% set name = dbt_ingest.dataset_name(model) %}
    {% set catalog = dbt_ingest.setting_catalog() %}
    {% set specs = {
        'unique_key': ('columns', []),
        'on_schema_change': (['append_new_columns', 'sync_all_columns', 'ignore', 'fail'], 'append_new_columns')
    } %}
    {% for setting, spec in catalog.items() if config.get('materialized') in spec[2] %}
        {% do specs.update({setting: spec}) %}
    {% endfor %}
    {% do dbt_ingest.warn_of_stray_settings(name, catalog, specs) %}

    {% set settings, problems = {}, [] %}
    {% set meta = config.get('meta') or {} %}
    {% for setting, spec in specs.items() %}
        {% set value = meta.get(setting) if setting in catalog else none %}
        {# dbt fills in a `lookback` and an `on_schema_change` of its own: take only what the user wrote. #}
        {% if value is none and (setting == 'unique_key' or model.unrendered_config.get(setting) is not none) %}
            {% set value = model.config.get(setting) %}
        {% endif %}
        {% set wanted = none if value is none else dbt_ingest.setting_complaint(spec[0], value) %}
        {% if wanted %}
            {% do problems.append(setting ~ ' is ' ~ value | pprint ~ '. Set it to ' ~ wanted ~ '.') %}
        {% elif spec[0] in ('columns', 'flag_or_columns') and value is string %}
            {% set value = dbt_ingest.name_list(value) %}
        {% endif %}
        {% do settings.update({setting: spec[1] if value is none else value}) %}
    {% endfor %}

    {% do problems.extend(check(settings) if check else []) %}
    {% if problems %}
        {% do dbt_ingest.fail(name, problems | join('\n')) %}
    {% endif %}
    {% do return(settings) %}
{% endmacro %}


{# `meta` is free-form, so a misspelt guard would otherwise be off without a word. #}
{% macro warn_of_stray_settings(name, catalog, specs) %}
    {% set meta = config.get('meta') or {} %}
    {% for key, value in meta.items() if value is not none %}
        {% if key in specs and key not in catalog %}
            {% do dbt_ingest.warn(name,
                key ~ " is dbt's own setting and has no effect under meta. Move it up a level.") %}
        {% elif key in catalog and key not in specs %}
            {% do dbt_ingest.warn(name, key ~ ' has no effect on ' ~ config.get('materialized')
                ~ '. It is a setting of ' ~ catalog[key][2] | join(' and ') ~ '.') %}
        {% endif %}
    {% endfor %}
    {% for key in (meta | list + model.unrendered_config | list)
        if key is string and key not in catalog and key not in specs %}
        {% for setting in specs
            if (key | length - setting | length) | abs <= 2 and dbt_ingest.is_near_miss(key, setting) %}
            {% do dbt_ingest.warn(name,
                '"' ~ key ~ '" is not a setting and is ignored. Did you mean "' ~ setting ~ '"?') %}
        {% endfor %}
    {% endfor %}
{% endmacro %}


{# True where, case and separators aside, the names differ in one stretch of at most two letters. #}
{% macro is_near_miss(key, setting) %}
    {% set a, b = modules.re.sub('[-_ ]', '', key | lower), setting | replace('_', '') %}
    {% for start in range(b | length + 1) if a[:start] == b[:start] %}
        {% for i, j in [(0, 0), (0, 1), (1, 0), (1, 1), (0, 2), (2, 0), (2, 2)] if a[start + i:] == b[start + j:] %}
            {% if i < 2 or j < 2 or a[start:start + 2] == b[start:start + 2] | reverse %}
                {% do return(true) %}
            {% endif %}
        {% endfor %}
    {% endfor %}
    {% do return(false) %}
{% endmacro %}
