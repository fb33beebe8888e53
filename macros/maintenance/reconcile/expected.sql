{#
    The `sql` of the rows that a first load of the source would leave: without the rejected ones, and for a keyed
    model the state of each key. It runs the strategies' own SQL, on the `load` plan of one that writes no data.
#}
{% macro expected_rows(comparison, node, ours, theirs) %}
    {% set settings = comparison.settings %}
    {% set dated = 'max_future' in settings and dbt_ingest.find_column(theirs.columns, settings.watermark or '') %}
    {% set key = settings.unique_key if comparison.feed or dated else [] %}
    {% if not (key or settings.expect or settings.deleted_when) %}
        {% do return({'sql': theirs.sql}) %}
    {% endif %}
    {% do dbt_ingest.require_rule_columns(comparison, ours, theirs) %}

    {% set plan = dbt_ingest.reconciling_load(comparison, node, ours, theirs, key) %}
    {% set relation = '(%s)' % dbt_ingest.classified_sql(plan, theirs.sql, theirs.columns) %}
    {% set batch = dbt_ingest.new_batch({'relation': relation, 'accepted': dbt_ingest.accepted_sql(relation), 'key': plan.key}) %}
    {% set columns = dbt_ingest.columns_sql(plan.columns) %}
    {% if comparison.feed %}
        {% do return({'load': plan, 'sql': dbt_ingest.feed_state_sql(dbt_ingest.folding_plan(plan), batch)}) %}
    {% endif %}
    {% set rows = '(%s)' % dbt_ingest.first_rows_sql(columns ~ ', __ingest_kind', batch.accepted ~ ' as __source',
        dbt_ingest.terms(plan.key, none, 'keyed'), dbt_ingest.row_rules(plan, batch, {'markers': []}).order) if key else batch.accepted %}
    {% do return({'sql': 'select %s from %s as __expected where __ingest_kind < 3' % (columns, rows)}) %}
{% endmacro %}


{#
    Settings that name a column which the source lacks are left out. The target is a name of its own, so that
    the plan meets no running load's scratch tables.
#}
{% macro reconciling_load(comparison, node, ours, theirs, key) %}
    {% set spec = dbt_ingest.node_spec(node, dbt_ingest.side_relation(dbt_ingest.node_relation(node), '__' ~ local_md5(model.unique_id)[:8])) %}
    {% do dbt_ingest.reconciled_columns(comparison, 'unique_key', key, theirs) %}
    {% if comparison.feed %}
        {% do dbt_ingest.reconciled_columns(comparison, 'sequence_by', comparison.settings.sequence_by, theirs) %}
    {% endif %}
    {% set settings = {
        'unique_key': key, 'expect': spec.settings.expect, 'on_violation': spec.settings.on_violation, 'lookback': none,
        'max_future': spec.settings.max_future, 'deleted_when': spec.settings.deleted_when, 'scd_type': 2 if comparison.history else 1
    } %}
    {% for setting in ['watermark', 'operation', 'sequence_by', 'ignore_changes', 'track_history', 'ignore_null_updates'] %}
        {% set names = spec.settings[setting] or [] %}
        {% do settings.update({setting: names if names is true else []}) %}
        {% for name in ([names] if names is string else [] if names is true else names) if dbt_ingest.find_column(theirs.columns, name) %}
            {% do settings[setting].append(name) %}
        {% endfor %}
    {% endfor %}
    {% set spec = dict(spec, settings=settings, contract=false, predicates=none) %}
    {% set facts = dbt_ingest.new_facts({'model_columns': theirs.columns}) %}
    {% set roles = (dbt_ingest.event_roles if comparison.feed else dbt_ingest.row_roles if key or settings.deleted_when
        else dbt_ingest.plain_roles)(spec, facts) %}
    {% do return(dbt_ingest.plan(spec, facts, dict(roles, outputs=dbt_ingest.same_columns(theirs.columns, ours.columns) + roles.derived))) %}
{% endmacro %}


{# A rule may name a column that the model computes. The engine's own error would not say what to do. #}
{% macro require_rule_columns(comparison, ours, theirs) %}
    {% set rules = (comparison.settings.expect.values() | list + [comparison.settings.get('deleted_when') or '']) | join(' ') %}
    {% set words = dbt_ingest.mentioned_names(rules) %}
    {% for column in dbt_ingest.other_columns(ours.columns, theirs.columns) if column.id in words %}
        {% do dbt_ingest.fail(comparison.name, 'UNNAMED', 'its rules use "' ~ column.name ~ '", which ' ~ theirs.name
            ~ ' does not have. Give its SQL in `mapping`, or set apply_rules: false.') %}
    {% endfor %}
{% endmacro %}
