{#
    The side that a first load of the source would leave: without the rejected rows, and for a keyed model with the
    state of each key. It runs the strategies' own SQL, on the plan of a load that writes no data.
#}
{% macro expected_side(comparison, node, model_side, source_side, caller_id) %}
    {% set settings = comparison.settings %}
    {% set key = dbt_ingest.merging_key_names(comparison, source_side) %}
    {% if not comparison.options.apply_rules or not (key or settings.expect or settings.deleted_when) %}
        {% do return(source_side) %}
    {% endif %}
    {% do dbt_ingest.require_rule_columns(comparison, model_side, source_side) %}
    {% do dbt_ingest.side_columns(comparison.name, 'unique_key', key, source_side) %}
    {% if comparison.from_events %}
        {% do dbt_ingest.side_columns(comparison.name, 'sequence_by', settings.sequence_by, source_side) %}
    {% endif %}

    {% set spec = dbt_ingest.reconciling_spec(comparison, node, key, source_side.columns, caller_id) %}
    {% set plan = dbt_ingest.reconciling_plan(comparison, spec, model_side, source_side) %}
    {% set rows -%}
        ({{ dbt_ingest.classified_sql(plan, source_side.sql, source_side.columns) }})
    {%- endset %}
    {% set accepted = dbt_ingest.accepted_sql(rows) %}
    {% set batch = dbt_ingest.new_batch({'relation': rows, 'accepted': accepted, 'key': plan.key}) %}
    {% if not comparison.from_events %}
        {% do return(dict(source_side, sql=dbt_ingest.surviving_rows_sql(plan, batch))) %}
    {% endif %}

    {% set side = dict(source_side, sql=dbt_ingest.feed_state_sql(dbt_ingest.folding_plan(plan), batch), spec=spec) %}
    {% if comparison.history == 'whole' %}
        {% do side.update({'columns': side.columns + dbt_ingest.other_columns(plan.columns, side.columns)}) %}
    {% endif %}
    {% do return(side) %}
{% endmacro %}


{# The model's key, if the source has what decides between the rows of one key. #}
{% macro merging_key_names(comparison, side) %}
    {% set settings = comparison.settings %}
    {% if comparison.from_events %}
        {% do return(settings.unique_key) %}
    {% elif 'max_future' in settings and dbt_ingest.present_columns(side.columns, [settings.watermark]) %}
        {% do return(settings.unique_key) %}
    {% endif %}
    {% do return([]) %}
{% endmacro %}


{# The model's spec with only the settings that decide rows, less those that name a column which the source lacks. #}
{% macro reconciling_spec(comparison, node, key, columns, caller_id) %}
    {% set kept = dbt_ingest.only_keys(comparison.settings, ['expect', 'on_violation', 'max_future', 'deleted_when']) %}
    {% set settings = dict(kept, unique_key=key, lookback=none, scd_type=1) %}
    {% if comparison.history == 'whole' and comparison.from_events %}
        {% do settings.update({'scd_type': 2}) %}
    {% endif %}
    {% for setting in [
        'watermark', 'operation', 'sequence_by', 'ignore_changes', 'track_history', 'ignore_null_updates'
    ] %}
        {% do settings.update({setting: dbt_ingest.present_names(comparison.settings.get(setting), columns)}) %}
    {% endfor %}

    {# A target of its own keeps the plan off the scratch tables of a running load. #}
    {% set relation = dbt_ingest.side_relation(dbt_ingest.node_relation(node), '__' ~ local_md5(caller_id)[:8]) %}
    {% do return(dict(dbt_ingest.node_spec(node, relation), settings=settings, contract=false, predicates=none)) %}
{% endmacro %}


{# `names` is a setting's value: one name, several, none, or true for all columns. #}
{% macro present_names(names, columns) %}
    {% if names is true %}
        {% do return(true) %}
    {% elif names is string %}
        {% set names = [names] %}
    {% endif %}
    {% set present = [] %}
    {% for name in names or [] if dbt_ingest.find_column(columns, name) %}
        {% do present.append(name) %}
    {% endfor %}
    {% do return(present) %}
{% endmacro %}


{% macro reconciling_plan(comparison, spec, model_side, source_side) %}
    {% set facts = dbt_ingest.new_facts({'model_columns': source_side.columns}) %}
    {% if comparison.from_events %}
        {% set roles = dbt_ingest.event_roles(spec, facts) %}
    {% elif spec.settings.unique_key or spec.settings.deleted_when %}
        {% set roles = dbt_ingest.row_roles(spec, facts) %}
    {% else %}
        {% set roles = dbt_ingest.plain_roles(spec, facts) %}
    {% endif %}
    {% set outputs = dbt_ingest.same_columns(source_side.columns, model_side.columns) + roles.derived %}
    {% do return(dbt_ingest.plan(spec, facts, dict(roles, outputs=outputs))) %}
{% endmacro %}


{# The batch's accepted rows, or with a key the winner of each, unless it is a delete. #}
{% macro surviving_rows_sql(plan, batch) -%}
    {% set columns = dbt_ingest.columns_sql(plan.columns) -%}
    select {{ columns }}
    {% if plan.key -%}
    from (
        {{ dbt_ingest.first_rows_sql(
            columns ~ ', __ingest_kind',
            batch.accepted ~ ' as __source',
            dbt_ingest.terms(plan.key, none, 'keyed'),
            dbt_ingest.row_rules(plan, batch, {'markers': []}).order
        ) }}
    ) as __expected
    {%- else -%}
    from {{ batch.accepted }} as __expected
    {%- endif %}
    where __ingest_kind < {{ dbt_ingest.event_kinds().delete }}
{%- endmacro %}


{# A rule may name a column that the model computes. The engine's own error would not say what to do. #}
{% macro require_rule_columns(comparison, model_side, source_side) %}
    {% set conditions = comparison.settings.expect.values() | list + [comparison.settings.get('deleted_when') or ''] %}
    {% set names = dbt_ingest.mentioned_names(conditions | join(' ')) %}
    {% for column in dbt_ingest.other_columns(model_side.columns, source_side.columns) if column.id in names %}
        {% set message -%}
            its rules use "{{ column.name }}", which {{ source_side.name }} does not have.
            Give its SQL in `mapping`, or set apply_rules: false.
        {%- endset %}
        {% do dbt_ingest.fail(comparison.name, 'unknown_column', message) %}
    {% endfor %}
{% endmacro %}
