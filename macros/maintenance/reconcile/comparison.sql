{#
    A comparison: what one reconciliation compares. Its columns are the model's, each with its `counterpart` in the
    source.

    name          the model's
    options       as in `reconcile_options`
    settings      those of the model's materialization, or {} if it is not one of ours
    from_events   the source is a change feed, whose events are folded into rows
    history       `current` if only the current rows of a history are compared, `whole` if all are, or none
    source_name   the source, for messages
    key           the columns that pair rows
    partition     those by which every check is broken down
    sums          those that are added up
    compared      the key, and then the others by which two rows must be the same
    unpaired      those that the source lacks
    model_sql     a SELECT of the model's rows
    source_sql    a SELECT of the rows that it should have
    spec          the owner of the scratch tables that `source_sql` reads, or none
#}
{% macro new_comparison(values) %}
    {% set defaults = {
        'name': none,
        'options': {},
        'settings': {},
        'from_events': false,
        'history': none,
        'source_name': none,
        'key': [],
        'partition': [],
        'sums': [],
        'compared': [],
        'unpaired': [],
        'model_sql': none,
        'source_sql': none,
        'spec': none
    } %}
    {% do return(dict(defaults, **values)) %}
{% endmacro %}


{# `rows` are the model's, and `caller_id` keeps this comparison's scratch tables apart from any other's. #}
{% macro plan_comparison(node, rows, source, options, caller_id) %}
    {% set name = dbt_ingest.dataset_name(node) %}
    {% set comparison = dbt_ingest.new_comparison({'name': name, 'options': options}) %}
    {% if dbt_ingest.is_ingest_node(node) %}
        {% do comparison.update({'settings': dbt_ingest.read_settings(name, node)}) %}
    {% endif %}
    {% set model_side = dbt_ingest.new_side(name, dbt_ingest.select_all_sql(rows)) %}
    {% set source_side = dbt_ingest.source_side(comparison, node, source) %}
    {% do dbt_ingest.check_mapping(comparison, model_side) %}

    {% do comparison.update({'from_events': dbt_ingest.is_feed_side(comparison, source_side)}) %}
    {% do comparison.update({'history': dbt_ingest.compared_history(comparison, source_side)}) %}
    {% set expected = dbt_ingest.expected_side(comparison, node, model_side, source_side, caller_id) %}

    {% do comparison.update(dbt_ingest.compared_columns(comparison, node, model_side, expected)) %}
    {% do comparison.update({'source_name': source_side.name, 'spec': expected.spec}) %}
    {% do dbt_ingest.check_comparison(comparison) %}

    {% set model_sql = model_side.sql %}
    {% if comparison.history == 'current' %}
        {% set model_sql = dbt_ingest.filtered_sql(model_sql, '_valid_to is null') %}
    {% endif %}
    {% if options.purged %}
        {% set model_sql = dbt_ingest.mentioned_rows_sql(comparison.key, model_sql, source_side.sql) %}
    {% endif %}
    {% do return(dict(
        comparison,
        model_sql=dbt_ingest.filtered_sql(model_sql, options.where),
        source_sql=dbt_ingest.filtered_sql(expected.sql, options.where)
    )) %}
{% endmacro %}


{# A source without the operation column is a table of present rows. #}
{% macro is_feed_side(comparison, side) %}
    {% set settings = comparison.settings %}
    {% if not comparison.options.apply_rules or 'operation' not in settings or settings.snapshot_by %}
        {% do return(false) %}
    {% elif dbt_ingest.is_history_side(settings, side) %}
        {% do return(false) %}
    {% endif %}
    {% do return(dbt_ingest.find_column(side.columns, settings.operation) is not none) %}
{% endmacro %}


{% macro is_history_side(settings, side) %}
    {% do return(settings.get('scd_type') == 2 and dbt_ingest.find_column(side.columns, '_valid_to') is not none) %}
{% endmacro %}


{# Only a whole feed, or a copy of the history, says what the closed versions should be. #}
{% macro compared_history(comparison, side) %}
    {% if comparison.settings.get('scd_type') != 2 %}
        {% do return(none) %}
    {% elif dbt_ingest.is_history_side(comparison.settings, side) %}
        {% do return('whole') %}
    {% elif comparison.from_events and not comparison.options.purged %}
        {% do return('whole') %}
    {% endif %}
    {% do return('current') %}
{% endmacro %}


{# The model's rows whose key the source still mentions, if only in a delete. #}
{% macro mentioned_rows_sql(key, model_sql, source_sql) -%}
    {% set pairs = dbt_ingest.paired_columns(key, '__ingest_key') -%}
    select *
    from (
        select *{% for pair in pairs %}, {{ pair.in_model }} as {{ pair.quoted }}{% endfor %}
        from {{ dbt_ingest.bracketed(model_sql) }} as __target
    ) as __target
    where exists (
        select 1
        from (
            select
                {%- for pair in pairs %}
                {{ pair.in_source }} as {{ pair.quoted }}{% if not loop.last %},{% endif %}
                {%- endfor %}
            from {{ dbt_ingest.bracketed(source_sql) }} as __source
        ) as __source
        where {{ dbt_ingest.match_sql(pairs, '__source', '__target') }}
    )
{%- endmacro %}
