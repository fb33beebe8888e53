{# The columns of a comparison, by their part in it. #}
{% macro compared_columns(comparison, node, model_side, source_side) %}
    {% set options = comparison.options %}
    {% set sides = [model_side, source_side] %}

    {% if options.key is none %}
        {% set names = dbt_ingest.name_list(node.config.get('unique_key')) %}
        {% if comparison.history == 'whole' %}
            {% set names = names + ['_valid_from'] %}
        {% endif %}
        {% set key = dbt_ingest.columns_on_both_sides('unique_key', names, *sides) %}
    {% else %}
        {% set key = dbt_ingest.columns_on_both_sides('key', options.key, *sides) %}
    {% endif %}
    {% set partition = dbt_ingest.columns_on_both_sides('partition_by', options.partition_by, *sides) %}

    {% set sums = [] %}
    {% if 'sums' in options.checks %}
        {% set sums = dbt_ingest.columns_on_both_sides('sums', options.sums, *sides) %}
    {% endif %}

    {% set shared = dbt_ingest.same_columns(model_side.columns, source_side.columns) | map(attribute='name') | list %}
    {% set content = dbt_ingest.columns_on_both_sides('columns', options.columns or shared, *sides) %}
    {% set left_out = dbt_ingest.uncompared_columns(comparison, model_side) %}
    {% set compared = [] %}
    {% if 'content' in options.checks %}
        {% set compared = key + dbt_ingest.other_columns(content, key + left_out) %}
    {% elif 'keys' in options.checks %}
        {% set compared = key %}
    {% endif %}

    {% do return({
        'key': key,
        'partition': partition,
        'sums': sums,
        'compared': compared,
        'unpaired': dbt_ingest.other_columns(model_side.columns, source_side.columns)
    }) %}
{% endmacro %}


{% macro columns_on_both_sides(option, names, model_side, source_side) %}
    {% set columns = [] %}
    {% for column in dbt_ingest.side_columns(model_side.name, option, names, model_side) %}
        {% set counterpart = dbt_ingest.side_columns(model_side.name, option, [column.name], source_side)[0] %}
        {% do columns.append(dict(column, counterpart=counterpart)) %}
    {% endfor %}
    {% do return(columns) %}
{% endmacro %}


{# The columns of `side` that `option` names, each once. #}
{% macro side_columns(model_name, option, names, side) %}
    {% set found = {} %}
    {% for name in names %}
        {% set column = dbt_ingest.find_column(side.columns, name) %}
        {% if not column %}
            {% set message -%}
                {{ option }} names "{{ name }}", which {{ side.name }} does not have.
                Its columns are {{ dbt_ingest.column_names(side.columns) }}.
                {% if side.name != model_name %}If it is named otherwise there, say so in `mapping`.{% endif %}
            {%- endset %}
            {% do dbt_ingest.fail(model_name, 'unknown_column', message) %}
        {% endif %}
        {% do found.update({column.name: column}) %}
    {% endfor %}
    {% do return(found.values() | list) %}
{% endmacro %}


{# Those of `exclude` and, unless `columns` chooses, those that the model says may vary or that a load adds. #}
{% macro uncompared_columns(comparison, model_side) %}
    {% set settings = comparison.settings %}
    {% set excluded = dbt_ingest.side_columns(comparison.name, 'exclude', comparison.options.exclude, model_side) %}
    {% if comparison.options.columns %}
        {% do return(excluded) %}
    {% endif %}
    {% set names = settings.get('ignore_changes', []) + ['_ingest_loaded_at'] %}
    {% if settings.snapshot_by %}
        {% set names = names + [settings.snapshot_by, settings.watermark] %}
    {% endif %}
    {% do return(excluded + dbt_ingest.present_columns(model_side.columns, names)) %}
{% endmacro %}


{# Those of `columns` that `names` has. A name may be none, or name no column. #}
{% macro present_columns(columns, names) %}
    {% set found = [] %}
    {% for name in names if name %}
        {% do found.append(dbt_ingest.find_column(columns, name)) %}
    {% endfor %}
    {% do return(found | select | list) %}
{% endmacro %}


{# A misspelt name would leave its column uncompared. A feed also has columns that the model does not store. #}
{% macro check_mapping(comparison, model_side) %}
    {% set settings = comparison.settings %}
    {% set unstored = [] %}
    {% if 'operation' in settings %}
        {% set singles = [settings.operation, settings.watermark, settings.snapshot_by] %}
        {% set steering = ['_unchanged', '_previous_key', '_error'] %}
        {% for name in settings.exclude_columns + settings.sequence_by + singles + steering if name %}
            {% do unstored.append(name.strip('"`') | lower) %}
        {% endfor %}
    {% endif %}
    {% for name in comparison.options.mapping if name.strip('"`') | lower not in unstored %}
        {% do dbt_ingest.side_columns(comparison.name, 'mapping', [name], model_side) %}
    {% endfor %}
{% endmacro %}


{# A check that could compare nothing must not pass. #}
{% macro check_comparison(comparison) %}
    {% set name = comparison.name %}
    {% set checks = comparison.options.checks %}
    {% for column in comparison.sums if not dbt_ingest.both_are_numeric(column, column.counterpart) %}
        {% set message -%}
            sums names "{{ column.name }}", which is {{ column.type }} in the model and {{ column.counterpart.type }}
            in the source. Name a number, or cast it in `mapping`.
        {%- endset %}
        {% do dbt_ingest.fail(name, 'bad_arguments', message) %}
    {% endfor %}

    {% set needs_key = 'needs a key, and it has no unique_key. Name the columns in `key`.' %}
    {% if 'content' in checks and not comparison.compared %}
        {% set message -%}
            it has no column to compare with {{ comparison.source_name }}.
            Pair columns in `mapping`, or set checks: [count].
        {%- endset %}
        {% do dbt_ingest.fail(name, 'nothing_to_compare', message) %}
    {% elif comparison.options.purged and not comparison.key %}
        {% do dbt_ingest.fail(name, 'nothing_to_compare', 'purged ' ~ needs_key) %}
    {% elif 'keys' in checks and 'content' not in checks and not comparison.key %}
        {% do dbt_ingest.fail(name, 'nothing_to_compare', 'the keys check ' ~ needs_key) %}
    {% elif checks == ['sums'] and not comparison.sums %}
        {% set message = 'the sums check has nothing to add up. Name the columns in `sums`.' %}
        {% do dbt_ingest.fail(name, 'nothing_to_compare', message) %}
    {% endif %}
{% endmacro %}
