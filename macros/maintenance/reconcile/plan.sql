{#
    What to compare: the SQL of the `model` and `source` sides, and the `key`, `partition`, `sums` and
    `compared` columns. Each column is the model's, with its counterpart as `theirs`.
#}
{% macro plan_reconciliation(node, rows, source, given) %}
    {% set name = dbt_ingest.dataset_name(node) %}
    {% set comparison = dict(dbt_ingest.reconcile_options(name, given),
        name=name, settings=dbt_ingest.read_settings(name, node) if dbt_ingest.is_ingest_node(node) else {}) %}
    {% set ours = dbt_ingest.reconciled_side(name, 'select * from ' ~ dbt_ingest.all_rows(rows)) %}
    {% set theirs = dbt_ingest.source_side(comparison, source) %}
    {% set theirs = dbt_ingest.newest_extract_side(comparison, theirs) if comparison.settings.snapshot_by else theirs %}
    {% set theirs = dbt_ingest.unerased_side(comparison, node, theirs) if comparison.settings else theirs %}
    {% do dbt_ingest.check_mapping(comparison, ours) %}

    {# A source without the operation column is a table of present rows. Only a whole feed gives history too. #}
    {% set versioned = comparison.settings.get('scd_type') == 2 %}
    {% set copied = versioned and dbt_ingest.find_column(theirs.columns, '_valid_to') %}
    {% do comparison.update(feed=comparison.apply_rules and not copied and 'operation' in comparison.settings and not comparison.settings.snapshot_by
        and dbt_ingest.find_column(theirs.columns, comparison.settings.operation)) %}
    {% do comparison.update(history=versioned and comparison.feed and not comparison.purged) %}
    {% set expected = dbt_ingest.expected_rows(comparison, node, ours, theirs) if comparison.apply_rules else theirs %}
    {% do comparison.update(load=expected.load) %}
    {% set columns = theirs.columns
        + (dbt_ingest.other_columns(comparison.load.columns, theirs.columns) if comparison.history else []) %}

    {% set own_key = dbt_ingest.name_list(node.config.get('unique_key'))
        + (['_valid_from'] if comparison.history or copied else []) %}
    {% do dbt_ingest.pair_reconciled_columns(comparison, own_key, ours, dict(theirs, columns=columns)) %}
    {% do comparison.update(source_name=theirs.name, compared=dbt_ingest.reconciled_content(comparison, ours)) %}
    {% do comparison.update(unpaired=dbt_ingest.other_columns(ours.columns, columns)) %}
    {% do dbt_ingest.check_reconciliation(comparison) %}

    {% set held = dbt_ingest.filtered_sql(ours.sql,
        '_valid_to is null' if versioned and not (comparison.history or copied)) %}
    {% set held = dbt_ingest.mentioned_rows_sql(comparison, held, theirs.sql) if comparison.purged else held %}
    {% do return(dict(comparison, sides=[
        dbt_ingest.filtered_sql(held, comparison.where), dbt_ingest.filtered_sql(expected.sql, comparison.where)
    ])) %}
{% endmacro %}


{# A misspelt name would leave its column uncompared. A feed also has columns that the model does not store. #}
{% macro check_mapping(comparison, ours) %}
    {% set settings, unstored = comparison.settings, [] %}
    {% for name in (settings.exclude_columns + settings.sequence_by + [settings.operation, settings.watermark, settings.snapshot_by]
        + ['_unchanged', '_previous_key', '_error'] if 'operation' in settings else []) if name %}
        {% do unstored.append(dbt_ingest.column(name.strip('"`'), dbt_ingest.engine().text_type)) %}
    {% endfor %}
    {% for name in comparison.mapping if not dbt_ingest.find_column(unstored, name) %}
        {% do dbt_ingest.reconciled_columns(comparison, 'mapping', [name], ours) %}
    {% endfor %}
{% endmacro %}


{% macro pair_reconciled_columns(comparison, own_key, ours, theirs) %}
    {% set shared = dbt_ingest.same_columns(ours.columns, theirs.columns) | map(attribute='name') | list %}
    {% for role, option, names in [
        ('key', 'unique_key', own_key) if comparison.key is none else ('key', 'key', comparison.key),
        ('partition', 'partition_by', comparison.partition_by),
        ('sums', 'sums', comparison.sums if 'sums' in comparison.checks else []),
        ('content', 'columns', comparison.columns or shared)
    ] %}
        {% set paired = [] %}
        {% for column in dbt_ingest.reconciled_columns(comparison, option, names, ours) %}
            {% set counterpart = dbt_ingest.reconciled_columns(comparison, option, [column.name], theirs)[0] %}
            {% do paired.append(dict(column, theirs=counterpart)) %}
        {% endfor %}
        {% do comparison.update({role: paired}) %}
    {% endfor %}
{% endmacro %}


{# The columns by which rows are matched. Those that the model says vary, or that a load adds, are left out. #}
{% macro reconciled_content(comparison, ours) %}
    {% set left_out = dbt_ingest.reconciled_columns(comparison, 'exclude', comparison.exclude, ours) %}
    {% set dating = [comparison.settings.snapshot_by, comparison.settings.watermark] if comparison.settings.snapshot_by else [] %}
    {% for name in comparison.settings.get('ignore_changes', []) + dating + ['_ingest_loaded_at'] if name and not comparison.columns %}
        {% do left_out.extend([dbt_ingest.find_column(ours.columns, name)] | select) %}
    {% endfor %}
    {% set content = dbt_ingest.other_columns(comparison.content, left_out + comparison.key) if 'content' in comparison.checks else [] %}
    {% do return(comparison.key + content if 'keys' in comparison.checks or 'content' in comparison.checks else []) %}
{% endmacro %}


{# A check that could compare nothing must not pass. #}
{% macro check_reconciliation(comparison) %}
    {% for column in comparison.sums if not (dbt_ingest.is_numeric(column) and dbt_ingest.is_numeric(column.theirs)) %}
        {% do dbt_ingest.fail(comparison.name, 'UNNAMED', 'sums names "' ~ column.name ~ '", which is ' ~ column.type
            ~ ' in the model and '
            ~ column.theirs.type ~ ' in the source. Name a number, or cast it in `mapping`.') %}
    {% endfor %}
    {% if 'content' in comparison.checks and not comparison.compared %}
        {% do dbt_ingest.fail(comparison.name, 'UNNAMED', 'it has no column to compare with ' ~ comparison.source_name
            ~ '. Pair columns in `mapping`, or set checks: [count].') %}
    {% elif not comparison.key and (comparison.purged or 'keys' in comparison.checks and 'content' not in comparison.checks) %}
        {% do dbt_ingest.fail(comparison.name, 'UNNAMED', ('purged' if comparison.purged else 'the keys check')
            ~ ' needs a key, and it has no unique_key. Name the columns in `key`.') %}
    {% elif comparison.checks == ['sums'] and not comparison.sums %}
        {% do dbt_ingest.fail(comparison.name, 'UNNAMED', 'the sums check has nothing to add up. Name the columns in `sums`.') %}
    {% endif %}
{% endmacro %}


{% macro is_numeric(column) %}
    {% do return(column.family in ('integer', 'decimal', 'float')) %}
{% endmacro %}
