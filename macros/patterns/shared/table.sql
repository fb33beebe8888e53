{#
    Decides how a load meets the table that it keeps up to date, and sets:

    mode       initial, incremental, adopt, refresh, rewind, backfill or replay
    rebuild    whether the table is built anew
    adopting   whether its rows were written by something other than our last load
    columns    the table's columns after this load; `batch_columns` adds those it does not store
    held       a subquery of the stored rows that the batch is merged with

    `identity` maps each setting that gives stored state its meaning to the model's columns, and
    `choices` does so for settings that name none.
#}
{% macro open_table(load, outputs, identity, choices={}) %}
    {% set names = dict(choices) %}
    {% for setting, columns in identity.items() %}
        {% set ids = columns | map(attribute='id') | list %}
        {% do names.update({setting: ids | sort if setting == 'unique_key' else ids}) %}
    {% endfor %}
    {% do load.state.update(identity=names) %}
    {% do dbt_ingest.inspect_table(load) %}
    {% do dbt_ingest.choose_mode(load) %}

    {% set declared = dbt_ingest.contracted_columns(outputs) %}
    {% set required = identity.values() | sum(start=[]) + load.get('required', []) %}
    {% set plan = none if load.rebuild else dbt_ingest.plan_schema_change(load, declared, required) %}
    {% set columns = plan.columns if plan else declared %}
    {% do load.update(
        plan=plan,
        declared=declared,
        columns=columns,
        batch_columns=columns + dbt_ingest.other_columns(load.model_columns, columns),
        held='(' ~ dbt_ingest.planned_rows_sql(load.target, plan) ~ ')' if plan else dbt_ingest.no_rows_sql(columns)
    ) %}
    {% set added = [plan.added | map(attribute='id') | list] if plan and plan.added else [] %}
    {% set earlier = load.prior.get('added_columns', []) if plan else [] %}
    {% do load.state.update(added_columns=earlier + added | reject('in', earlier) | list) %}
{% endmacro %}


{# Trusts the ledger only as far as the table bears it out, so that stale state never skips rows. #}
{% macro inspect_table(load) %}
    {% set existing, prior = load.existing, load.prior %}
    {% set origin = dbt_ingest.clone_origin(load) if existing and existing.is_view else none %}
    {% set has_rows = existing and (existing.is_table or origin or prior.get('versions')) %}
    {% set count = dbt_ingest.count_rows(existing) if has_rows else 0 %}
    {% set recorded = prior.get('row_count') %}
    {% set ours = has_rows and existing.is_table and prior.get('materialization') == load.state.materialization %}
    {% set emptied = ours and count == 0 and recorded %}
    {% if not has_rows or emptied or prior.get('provisional') and recorded in (none, count) %}
        {% do load.update(stored_columns=[], held_count=0, adopting=false, keeps_tombstones=false, prior={}) %}
    {% else %}
        {% set intact = ours and 'identity' in prior and not prior.get('adopting')
            and (count > 0 if recorded is none else count == recorded) %}
        {% if ours and recorded not in (none, count) and not load.refresh %}
            {% do dbt_ingest.warn(load.name,
                'the table holds ' ~ dbt_ingest.counted(count, 'row') ~ ' and the last load left ' ~ recorded
                ~ ', so something else changed it. This load reads the whole source again.') %}
        {% endif %}
        {% do load.update(
            stored_columns=dbt_ingest.relation_columns(existing),
            held_count=count,
            adopting=not intact,
            keeps_tombstones=ours or origin is not none or not prior,
            prior=prior if intact else dict(prior, watermark=none) if ours else {}
        ) %}
    {% endif %}
    {% do load.update(origin=origin, old_state=prior) %}
{% endmacro %}


{% macro choose_mode(load) %}
    {% set built = load.stored_columns | length > 0 %}
    {% set changed = [] %}
    {% for setting, names in load.prior.get('identity', {}).items() if names != load.state.identity.get(setting) %}
        {% do changed.append(setting) %}
        {% if not load.refresh %}
            {% do dbt_ingest.fail(load.name, setting ~ ' was ' ~ (names | join(', ') or 'unset')
                ~ ' when the table was built and is now ' ~ (load.state.identity[setting] | join(', ') or 'unset')
                ~ ', so its stored state no longer applies.' ~ ' Set it back, or rebuild with --full-refresh.') %}
        {% endif %}
    {% endfor %}
    {% do load.update(
        mode='backfill' if load.backfill
            else 'replay' if load.replay and built
            else 'initial' if not built
            else 'refresh' if load.refresh
            else 'rewind' if load.prior.get('rewind') is not none
            else 'adopt' if load.adopting
            else 'incremental',
        rebuild=not built or load.refresh,
        same_code=load.prior.get('code_version') == load.state.code_version,
        resettled=changed | length > 0,
        rekeyed='unique_key' in changed or 'sequence_by' in changed
    ) %}
    {% if load.refresh %}
        {% do load.update(adopting=false) %}
        {% do load.update(keeps_tombstones=false) if load.forced or load.rekeyed %}
    {% endif %}
{% endmacro %}


{# Readies the table for `apply_changes`, or with `rows_sql` builds it anew. #}
{% macro write_table(load, rows_sql=none) %}
    {% do dbt_ingest.take_over_table(load) if load.adopting and load.existing.is_table %}
    {% if not rows_sql and load.existing.is_view %}
        {% set rows_sql = 'select * from '
            ~ dbt_ingest.create_scratch(load, 'copy', 'select * from ' ~ load.held ~ ' as __held') %}
    {% endif %}
    {% if not rows_sql %}
        {% do dbt_ingest.alter_columns(load, load.target, load.plan) %}
    {% elif not load.in_place %}
        {% do dbt_ingest.build_table(load, load.target, load.existing, load.columns, rows_sql) %}
    {% endif %}
    {% do dbt_ingest.drop_versions(load, load.old_state.tables) if load.old_state.get('tables') %}
{% endmacro %}


{# The state to keep while writes are under way: no row count, and after a rebuild no watermark. #}
{% macro safe_state(load) %}
    {% set state = dict(load.prior, row_count=none, tables=load.old_state.get('tables', [])) %}
    {% if load.rebuild or load.adopting %}
        {% do state.update(watermark=none, adopting=load.adopting) %}
    {% endif %}
    {% if not load.stored_columns %}
        {% do state.update(provisional=load.state.provisional or load.old_state.get('provisional', false)) %}
    {% endif %}
    {% if load.plan %}
        {% do state.update(added_columns=load.state.added_columns) %}
    {% endif %}
    {% do state.setdefault('materialization', load.state.materialization) %}
    {% do state.update(versions=load.old_state.versions) if load.old_state.get('versions') %}
    {% do return(state) %}
{% endmacro %}


{% macro table_outcome(load, label, counts, quarantine) %}
    {% do return(dict(
        counts,
        label=label,
        relation=load.target,
        read=dbt_ingest.rows_read(load),
        quarantined=quarantine.count,
        row_count=(0 if load.rebuild else load.held_count) + counts.inserted - counts.deleted
    )) %}
{% endmacro %}
