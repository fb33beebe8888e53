{# The part of a plan that concerns the table and the state, for a load that is not just like the one before it. #}
{% macro with_planned_table(plan) %}
    {% set renames = plan.facts.renames or {'renamed': none, 'past_renames': dbt_ingest.past_renames(plan.facts.cursor.state)} %}
    {% if plan.facts.stored.columns and not plan.rebuild %}
        {% do dbt_ingest.guard_undone_renames(plan, renames.past_renames, plan.facts.stored.columns, plan.roles.outputs) %}
        {% do dbt_ingest.guard_misspelt_renames(plan, plan.facts.stored.columns, plan.roles.outputs) %}
    {% endif %}
    {% set table, settings = dbt_ingest.fitted_table(plan), plan.spec.settings %}
    {% set merging = settings.merge_exclude_columns or settings.merge_update_columns %}
    {% set own = table.state or {} %}
    {% set changed = {'adopting': false, 'trusted_sides': {} if plan.spec.forced or table.rekeyed else plan.facts.trusted_sides} %}
    {% do return(dict(
        dict(dbt_ingest.with_facts(plan, changed) if plan.rebuild else plan, **table),
        kept=dbt_ingest.kept_columns(dict(plan, **table)) if merging else table.kept,
        source_snapshot=dbt_ingest.source_snapshot(plan.spec) if plan.spec.backfill else none,
        state=dict(
            own,
            materialization=plan.spec.materialization,
            provisional=plan.spec.trial is string,
            code_version=plan.spec.code_version,
            identity=plan.roles.identity,
            absences=table.absences,
            layout=plan.spec.layout,
            renamed=renames.renamed,
            past_renames=renames.past_renames,
            renaming=none,
            plain=not (merging or plan.spec.contract or settings.renamed_columns or own.values() | select | list)
        )
    )) %}
{% endmacro %}


{% macro fitted_table(plan) %}
    {% set prior, stored = plan.facts.prior, plan.facts.stored %}
    {% if plan.facts.warning %}
        {% do dbt_ingest.warn(plan.spec.name, plan.facts.warning) %}
    {% endif %}
    {% if plan.facts.foreign %}
        {% do dbt_ingest.refuse_snapshot(plan, stored.columns) %}
    {% endif %}
    {% set changed = dbt_ingest.changed_identity(plan) %}
    {% set declared = dbt_ingest.contracted_columns(plan.roles.outputs) if plan.spec.contract else plan.roles.outputs %}
    {% set rekeyed = 'unique_key' in changed or 'sequence_by' in changed %}
    {% if plan.rebuild %}
        {% if prior.managed and stored.columns and not stored.traits %}
            {% do dbt_ingest.guard_managed_columns(plan, declared) %}
        {% endif %}
        {% do return({
            'columns': declared, 'declared': declared, 'target_rows': dbt_ingest.no_rows_sql(declared), 'schema': {},
            'kept': [], 'absent': [], 'absences': [], 'changed_settings': changed, 'rekeyed': rekeyed
        }) %}
    {% endif %}

    {% set probed = stored.relation.is_table and (plan.facts.adopting or stored.constrained or prior.managed
        or dbt_ingest.other_columns(stored.columns, declared)) %}
    {% set traits = dbt_ingest.table_traits(stored) if probed else {} %}
    {% set roles = plan.roles.key + plan.roles.version + plan.roles.arrival + plan.roles.operation + (plan.roles.partition or []) %}
    {% set generated = stored.columns | selectattr('id', 'in', traits.generated or []) | list %}
    {% set managed = dbt_ingest.other_columns(generated + stored.columns | selectattr('id', 'in', traits.identity or []) | list
        + dbt_ingest.other_columns(stored.columns | selectattr('id', 'in', traits.defaulted or []), declared), roles)
        | unique(attribute='id') | list %}
    {% set columns = [] %}
    {% for column in dbt_ingest.other_columns(stored.columns, managed) %}
        {% do columns.append(dict(column, collation=traits.collations[column.id]) if column.id in traits.collations else column) %}
    {% endfor %}
    {% set schema = dbt_ingest.plan_schema_change(plan, dict(stored, columns=columns), dbt_ingest.other_columns(declared, managed)) %}
    {% set absent = dbt_ingest.other_columns(schema.columns, declared) %}
    {% do dbt_ingest.warn_of_absent_columns(plan, absent, schema.added) %}
    {% do return({
        'columns': schema.columns,
        'declared': declared,
        'target_rows': dbt_ingest.planned_table_sql(stored, schema),
        'schema': dict(schema, managed=managed) if schema.changes else {},
        'readable': schema.readable,
        'traits': dict(traits, managed=managed),
        'unwritten': generated,
        'kept': absent,
        'absent': absent,
        'absences': dbt_ingest.absences_after(prior, dbt_ingest.ids_of(schema.added), dbt_ingest.ids_of(absent)),
        'state': dict(dbt_ingest.struct_changes(plan, schema, declared), missing_columns=dbt_ingest.ids_of(absent),
            departures=dbt_ingest.departures_after(plan, absent, schema.added),
            managed=true if managed or generated or traits.collations else false)
    }) %}
{% endmacro %}


{# A generated column can be computed again. What a default or an identity gave a row is nowhere else. #}
{% macro guard_managed_columns(plan, declared) %}
    {% set traits = dbt_ingest.table_traits(plan.facts.stored) if plan.facts.stored.relation.is_table else {} %}
    {% set filled = (traits.identity or []) + (traits.defaulted or []) %}
    {% set lost = dbt_ingest.other_columns(plan.facts.stored.columns, declared) | selectattr('id', 'in', filled) | list %}
    {% if lost and plan.facts.stored.count %}
        {% do dbt_ingest.guard(plan.spec, 'UNNAMED',
            'a rebuild would discard the values that the database gave to ' ~ dbt_ingest.column_names(lost) ~ '.',
            'Run without --full-refresh, or drop those columns first.') %}
    {% endif %}
    {% do dbt_ingest.warn(plan.spec.name, 'the table is built anew from the model, so it keeps no generated column,'
        ~ ' default or collation of its own.') %}
{% endmacro %}


{# The `narrower` types that structs had before they gained fields, and those that have `lost_fields`, of which it warns once. #}
{% macro struct_changes(plan, schema, declared) %}
    {% set narrower, lost = plan.facts.prior.get('narrower', []) | list, [] %}
    {% for column in schema.columns if modules.re.search('(?i)struct|row\\(', column.type) %}
        {% set old, new = dbt_ingest.find_column(schema.readable, column.name), dbt_ingest.find_column(declared, column.name) %}
        {% if old and dbt_ingest.shared_fields_type(column.type, old.type) != column.type %}
            {% do narrower.append([column.id, old.type]) %}
        {% endif %}
        {% if new and dbt_ingest.shared_fields_type(column.type, new.type) != column.type %}
            {% do lost.append(column.id) %}
            {% if column.id not in plan.facts.prior.lost_fields %}
                {% do dbt_ingest.warn(plan.spec.name, '"%s" is stored as %s and the model now gives %s. Rows written from now on hold NULL'
                    ' in the other fields.' % (column.name, column.type, new.type)) %}
            {% endif %}
        {% endif %}
    {% endfor %}
    {% do return({'narrower': narrower, 'lost_fields': lost}) %}
{% endmacro %}


{% macro changed_identity(plan) %}
    {% set changed = [] %}
    {% for setting, names in (plan.facts.prior.identity or {}).items() if names != plan.roles.identity.get(setting) %}
        {% do changed.append(setting) %}
        {% if not plan.spec.refresh %}
            {% do dbt_ingest.fail(plan.spec.name, 'UNNAMED', '%s was %s when the table was built and is now %s, so its stored state no longer'
                ' applies. Set it back, or rebuild with --full-refresh.'
                % (setting, names | join(', ') or 'unset', plan.roles.identity[setting] | join(', ') or 'unset')) %}
        {% endif %}
    {% endfor %}
    {% do return(changed) %}
{% endmacro %}


{# The sets of columns that the model has at some time lacked. #}
{% macro absences_after(prior, added, absent) %}
    {% set earlier, absences = prior.get('absences', []) | list, [] %}
    {% set lacked = prior.get('missing_columns', []) %}
    {% for names in earlier + ([lacked] if added or lacked != absent else []) %}
        {% set names = (names + added) | unique | sort %}
        {% if names and names not in absences %}
            {% do absences.append(names) %}
        {% endif %}
    {% endfor %}
    {% do return(absences) %}
{% endmacro %}


{#
    How a surveyed `table` takes rows with the columns `incoming`. `columns` is the result, `readable` the stored
    columns worth reading, and `conflicts` the pairs that no type holds. `changes` says whether it must be altered.
#}
{% macro plan_columns(table, incoming, dropped=[]) %}
    {% set schema = {
        'columns': [], 'readable': [], 'widened': [], 'conflicts': [],
        'added': dbt_ingest.other_columns(incoming, table.columns),
        'dropped': dbt_ingest.same_columns(table.columns, dropped | unique(attribute='id')),
        'renamed': table.renamed or [], 'merged': table.merged or [], 'swapped': table.swapped is true
    } %}
    {% set by_id = dict(zip(incoming | map(attribute='id'), incoming)) %}
    {% for old in dbt_ingest.other_columns(table.columns, schema.dropped) %}
        {% set new = by_id.get(old.id, old) %}
        {% set type = old.type if new.signature == old.signature else dbt_ingest.common_type(old, new) %}
        {# A column that has only ever held NULL, such as a placeholder, can take any type. #}
        {% set blank = not type and not dbt_ingest.has_rows(dbt_ingest.rows_of(table) ~ ' as __stored where ' ~ dbt_ingest.terms([old])[0] ~ ' is not null') %}
        {% if blank or type and type != old.type %}
            {% set wider = dbt_ingest.column(old.name, type or new.type) %}
            {% do schema.widened.append(dict(wider, blank=blank, collation=old.collation or '' if wider.family == old.family else '')) %}
        {% elif not type %}
            {% do schema.conflicts.append((old, new)) %}
        {% endif %}
        {% do schema.columns.append(wider or old) %}
        {% if not blank %}
            {% do schema.readable.append(old) %}
        {% endif %}
    {% endfor %}
    {% do return(dict(schema, columns=schema.columns + schema.added,
        changes=schema.added or schema.widened or schema.dropped or schema.renamed or schema.merged)) %}
{% endmacro %}


{# A surveyed table's rows under their present names. #}
{% macro rows_of(table) -%}
    {{ table.renamed_rows or table.all_rows or table.relation }}
{%- endmacro %}


{# These two give a table's rows as they will read once `schema` is carried out. #}
{% macro planned_table_sql(table, schema) -%}
    (select {{ dbt_ingest.aligned_sql(schema.readable, schema.columns) }} from {{ dbt_ingest.rows_of(table) }} as __stored)
{%- endmacro %}

{% macro planned_rows_sql(relation, schema) -%}
    {% set managed = schema.managed or [] -%}
    select {{ dbt_ingest.aligned_sql(schema.readable + managed, schema.columns + managed) }} from {{ dbt_ingest.all_rows(relation) }}
{%- endmacro %}


{# The schema of the model's own table under on_schema_change. The roles' columns are added even under `ignore`. #}
{% macro plan_schema_change(plan, table, incoming) %}
    {% set policy = plan.spec.settings.on_schema_change %}
    {% if policy == 'fail' %}
        {% do dbt_ingest.refuse_schema_change(plan.spec, table.columns, incoming) %}
    {% elif policy == 'ignore' %}
        {% set needed = table.columns + plan.roles.key + plan.roles.version + plan.roles.arrival + plan.roles.operation + plan.roles.derived + (plan.roles.partition or []) %}
        {% set incoming = incoming | selectattr('id', 'in', dbt_ingest.ids_of(needed)) | list %}
    {% endif %}
    {% set schema = dbt_ingest.plan_columns(table, incoming,
        dbt_ingest.other_columns(table.columns, incoming) if policy == 'sync_all_columns' else plan.roles.excluded) %}
    {% for old, new in schema.conflicts %}
        {% do dbt_ingest.fail(plan.spec.name, 'UNNAMED', 'the column "%s" is stored as %s and the model now gives %s. No type holds both'
            ' without loss, so nothing was changed. Cast it in the model, or rebuild with --full-refresh.'
            % (old.name, old.type, new.type)) %}
    {% endfor %}
    {% do return(schema) %}
{% endmacro %}


{% macro refuse_schema_change(spec, stored, incoming) %}
    {% set changes = [] %}
    {% for new in incoming %}
        {% set old = dbt_ingest.find_column(stored, new.name) %}
        {% if not old %}
            {% do changes.append('"%s" is new' % new.name) %}
        {% elif old.type != new.type and new.family != 'null' %}
            {% do changes.append('"%s" went from %s to %s' % (new.name, old.type, new.type)) %}
        {% endif %}
    {% endfor %}
    {% for old in dbt_ingest.other_columns(stored, incoming) %}
        {% do changes.append('"%s" is gone' % old.name) %}
    {% endfor %}
    {% if changes %}
        {% do dbt_ingest.fail(spec.name, 'UNNAMED', 'on_schema_change is fail, and the columns changed: %s. Restore them in the model,'
            ' choose another on_schema_change, or run with --full-refresh.' % changes | join(', ')) %}
    {% endif %}
{% endmacro %}


{% macro warn_of_absent_columns(plan, absent, added) %}
    {% for column in absent if column.id not in plan.facts.prior.missing_columns %}
        {% set heir = added | selectattr('type', 'eq', column.type) | first %}
        {% do dbt_ingest.warn(plan.spec.name, 'the model no longer selects "%s". The table keeps it with its values, and new rows'
            ' hold NULL there. To drop it, set on_schema_change: sync_all_columns.' % column.name
            ~ (' If it is now "%s", carry its values over with renamed_columns: {%s: %s}.'
                % (heir.name, column.name, heir.name) if heir)) %}
    {% endfor %}
{% endmacro %}
