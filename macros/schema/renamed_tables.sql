{#
    One table under renames. It takes `steps`, each a rename of one column to a name that is free at that point, and
    then `merges`, each of a column into one that has since taken its place.
#}

{# A surveyed table with its renames planned. Its `progress` lets a retry see how far an unfinished load got. #}
{% macro renamed_stored_table(spec, table, suffix, context) %}
    {% if not table.columns %}
        {% do return(table) %}
    {% endif %}
    {% set ids = dbt_ingest.ids_of(table.columns) %}
    {% set resumed = dbt_ingest.remaining_renames(context.unfinished.get(suffix), ids) %}
    {% set merged = resumed.merges | map('first') | list %}
    {% set names = dbt_ingest.names_after(ids, resumed.steps) | reject('in', merged) | list %}
    {% set planned = dbt_ingest.rename_steps(names, context.moves, context.state.missing_columns or []) %}
    {% if planned.steps and resumed.merges %}
        {% do dbt_ingest.fail(spec.name, 'UNNAMED', 'an unfinished load was renaming its columns, and renamed_columns has changed'
            ~ ' since. Run once with the model and the setting as they were.') %}
    {% endif %}
    {% set work = {'steps': resumed.steps + planned.steps, 'merges': resumed.merges + planned.merges} %}
    {% if not (work.steps or work.merges) %}
        {% do return(table) %}
    {% endif %}

    {% set swapped = not work.merges and dbt_ingest.names_after(ids, work.steps) | sort == ids | sort %}
    {% if swapped and spec.refresh and not dbt_ingest.engine().transactions %}
        {# A retry could not tell the rebuilt table from the old one, as they have the same columns. #}
        {% do dbt_ingest.fail(spec.name, 'UNNAMED', 'renamed_columns swaps columns, which this engine cannot do safely in a'
            ~ ' refresh. Nothing was changed. Run once without --full-refresh first.') %}
    {% endif %}
    {% set table = dbt_ingest.with_renamed_columns(table, work.steps, context.model_columns) %}
    {% if suffix == 'table' and context.state.materialization %}
        {% do dbt_ingest.guard_unequal_columns(spec, table, planned.merges, context.state) %}
    {% endif %}
    {% set written = dbt_ingest.written_since_sql(spec, table, ids, work, context.state) if suffix == 'table' else {} %}
    {% do return(dict(
        dbt_ingest.with_merged_columns(spec, table, work.merges, written),
        swapped=swapped,
        progress=dict(work, columns=ids)
    )) %}
{% endmacro %}


{# A rename keeps a column's place, so the order of the names shows which of the steps were taken. #}
{% macro remaining_renames(progress, ids) %}
    {% if not progress %}
        {% do return({'steps': [], 'merges': []}) %}
    {% endif %}
    {% for _ in progress.steps %}
        {% if ids == dbt_ingest.names_after(progress.columns, progress.steps[:loop.index0]) %}
            {% do return({'steps': progress.steps[loop.index0:], 'merges': progress.merges}) %}
        {% endif %}
    {% endfor %}
    {% do return({'steps': [], 'merges': progress.merges | selectattr(0, 'in', ids) | list}) %}
{% endmacro %}


{% macro names_after(ids, steps) %}
    {% set names = ids | list %}
    {% for old, new in steps %}
        {% set place = names.index(old) %}
        {% do names.pop(place) %}
        {% do names.insert(place, new) %}
    {% endfor %}
    {% do return(names) %}
{% endmacro %}


{#
    The steps and merges that carry out `moves` on a table with the columns `ids`. Where several columns are to get
    one name, the one with the newest values gets it: that which is not `missing` from the model, or else the nearest.
#}
{% macro rename_steps(ids, moves, missing) %}
    {% set due = [] %}
    {% for move in moves if move.old in ids and not (move.repeated and move.new in ids) %}
        {% do due.append(move) %}
    {% endfor %}
    {% set leaving = due | map(attribute='old') | list %}
    {% set targets = due | map(attribute='new') | unique | list %}
    {% set planned = {'steps': [], 'merges': []} %}
    {% set wanted = {} %}
    {% for target in targets %}
        {% set sources = due | selectattr('new', 'eq', target) | sort(attribute='distance')
            | map(attribute='old') | list %}
        {% if target in ids and target not in leaving %}
            {% do sources.insert(0, target) %}
        {% endif %}
        {% set sources = sources | reject('in', missing) | list + sources | select('in', missing) | list %}
        {% if sources[0] != target %}
            {% do wanted.update({sources[0]: target}) %}
        {% endif %}
        {% for source in sources[1:] %}
            {% if source in targets %}
                {% do planned.steps.append([source, dbt_ingest.spare_name(source)]) %}
                {% do planned.merges.append([dbt_ingest.spare_name(source), target]) %}
            {% else %}
                {% do planned.merges.append([source, target]) %}
            {% endif %}
        {% endfor %}
    {% endfor %}

    {# Each round takes a rename whose name is free. In a swap none is, so one column steps aside first. #}
    {% for _ in range(2 * wanted | length) if wanted %}
        {% set taken = dbt_ingest.names_after(ids, planned.steps) %}
        {% set free = wanted.items() | rejectattr(1, 'in', taken) | map('first') | list %}
        {% if free %}
            {% do planned.steps.append([free[0], wanted.pop(free[0])]) %}
        {% elif wanted %}
            {% set old = wanted | first %}
            {% do planned.steps.append([old, dbt_ingest.spare_name(old)]) %}
            {% do wanted.update({dbt_ingest.spare_name(old): wanted.pop(old)}) %}
        {% endif %}
    {% endfor %}
    {% do return(planned) %}
{% endmacro %}


{% macro spare_name(id) %}
    {% do return('_ingest_renamed_' ~ local_md5(id)[:8]) %}
{% endmacro %}


{# The table with `renamed`, its steps as pairs of columns, and with `renamed_rows`, which reads it as after them. #}
{% macro with_renamed_columns(table, steps, model_columns) %}
    {% if not steps %}
        {% do return(table) %}
    {% endif %}
    {% set columns = table.columns | list %}
    {% set renamed = [] %}
    {% for old_id, new_id in steps %}
        {% set place = dbt_ingest.ids_of(columns).index(old_id) %}
        {% set old = columns.pop(place) %}
        {% set named = dbt_ingest.find_column(model_columns, new_id)
            or dbt_ingest.column(dbt_ingest.folded(new_id), old.type) %}
        {% set new = dict(old, name=named.name, id=named.id, quoted=named.quoted,
            signature=named.name ~ old.signature[old.name | length:]) %}
        {% do columns.insert(place, new) %}
        {% do renamed.append((old, new)) %}
    {% endfor %}
    {% set rows -%}
        (
            select
                {%- for old, new in zip(table.columns, columns) %}
                {% if old.id == '_ingest_unchanged' -%}
                    {{ dbt_ingest.renamed_list_sql(old.quoted, steps) }}
                {%- else -%}
                    {{ old.quoted }}
                {%- endif %} as {{ new.quoted }}{{ ',' if not loop.last }}
                {%- endfor %}
            from {{ dbt_ingest.rows_of(table) }} as __renamed
        )
    {%- endset %}
    {% do return(dict(table, columns=columns, renamed=renamed, renamed_rows=rows)) %}
{% endmacro %}


{% macro renamed_list_sql(list, steps) -%}
    {{ 'replace(' * steps | length }}{{ list }}
    {%- for old, new in steps %}, {{ dbt_ingest.listed_name(old) }}, {{ dbt_ingest.listed_name(new) }}){% endfor %}
{%- endmacro %}


{# A name as it stands in an event's list of the columns that it leaves alone. #}
{% macro listed_name(id) %}
    {% do return(dbt_ingest.literal(',' ~ id ~ ',')) %}
{% endmacro %}


{# The table with `merged`: each `old` column, the `new` one, and the condition on which a row `takes` the old value. #}
{% macro with_merged_columns(spec, table, merges, written={}) %}
    {% if not merges %}
        {% do return(table) %}
    {% endif %}
    {% set old = dbt_ingest.find_column(table.columns, merges[0][0]) %}
    {% set new = dbt_ingest.find_column(table.columns, merges[0][1]) %}
    {% if not dbt_ingest.holds_type(new, old) %}
        {% do dbt_ingest.fail(spec.name, 'UNNAMED', 'renamed_columns would carry older values (' ~ old.type ~ ') into "' ~ new.name
            ~ '" (' ~ new.type ~ ') of ' ~ table.relation ~ ', which cannot hold it. Cast the new column in the'
            ~ ' model to a type that can, and run once without the setting.') %}
    {% endif %}
    {% set takes -%}
        {{ new.quoted }} is null and {{ old.quoted }} is not null and not {{ written.get(old.id, 'false') }}
    {%- endset %}
    {% set merge = {'old': old, 'new': new, 'takes': takes} %}
    {% set columns = dbt_ingest.other_columns(table.columns, [old]) %}
    {% set rows -%}
        (
            select
                {%- for column in columns %}
                {% if column.id == new.id -%}
                    {{ dbt_ingest.merged_value_sql(merge) }}
                {%- elif column.id == '_ingest_unchanged' -%}
                    {{ dbt_ingest.merged_list_sql(column.quoted, old, new) }}
                {%- else -%}
                    {{ column.quoted }}
                {%- endif %} as {{ column.quoted }}{{ ',' if not loop.last }}
                {%- endfor %}
            from {{ dbt_ingest.rows_of(table) }} as __merged
        )
    {%- endset %}
    {% set table = dict(table, columns=columns, merged=(table.merged or []) + [merge], renamed_rows=rows) %}
    {% do return(dbt_ingest.with_merged_columns(spec, table, merges[1:], written)) %}
{% endmacro %}


{#
    An event that came after the old column had left lists it as left alone, which says nothing of the new one.
    Those events have a `*` in the list if they were whole rows, so that their NULL is a value.
#}
{% macro merged_list_sql(list, old, new) -%}
    replace({{ list }}, {{ dbt_ingest.listed_name(old.id) }}, case
        when {{ new.quoted }} is null and {{ list }} not like '%,*,%' then {{ dbt_ingest.listed_name(new.id) }}
        else ','
    end)
{%- endmacro %}


{# Two columns that the last load both wrote are one column only if they agree. #}
{% macro guard_unequal_columns(spec, table, merges, state) %}
    {% set missing = state.missing_columns or [] %}
    {% for old_id, new_id in merges if old_id not in missing and new_id not in missing %}
        {% set old = dbt_ingest.find_column(table.columns, old_id) %}
        {% set new = dbt_ingest.find_column(table.columns, new_id) %}
        {% set converted = dict(new, quoted='cast(' ~ old.quoted ~ ' as ' ~ new.type ~ ')') %}
        {% set unequal -%}
            {{ dbt_ingest.rows_of(table) }} as __stored
            where {{ old.quoted }} is not null and {{ new.quoted }} is not null and {{ dbt_ingest.differs_sql(
                dbt_ingest.terms([new], none, 'exact'), dbt_ingest.terms([converted], none, 'exact')) }}
        {%- endset %}
        {% if dbt_ingest.holds_type(new, old) and dbt_ingest.has_rows(unequal) %}
            {% do dbt_ingest.guard(spec, 'UNNAMED',
                'renamed_columns makes one column of "' ~ old.name ~ '" and "' ~ new.name ~ '", which hold different'
                    ~ ' values. Only those of "' ~ new.name ~ '" would stay.',
                'To keep both, give the stored "' ~ new.name ~ '" a new name too, and select it under that name.') %}
        {% endif %}
    {% endfor %}
{% endmacro %}


{#
    An update keeps the stale value of a column that has left. Where a column came in its place, a NULL that was
    written there since is a value, and no gap. Maps the old column's id to the condition that tells such rows.
#}
{% macro written_since_sql(spec, table, ids, work, state) %}
    {% set watermark = dbt_ingest.find_column(table.columns, spec.settings.watermark or '') %}
    {% set stored_names = dict(zip(dbt_ingest.names_after(ids, work.steps), ids)) %}
    {% set conditions = {} %}
    {% for old, new in work.merges if watermark and not state.logged %}
        {% for departure in state.departures or [] %}
            {% if stored_names[old] in departure.left and stored_names[new] in departure.added %}
                {% set bound = dbt_ingest.stored_bound_sql(watermark, departure.watermark) %}
                {% set is_later -%}
                    coalesce({{ dbt_ingest.terms([watermark])[0] }} > {{ bound }}, false)
                {%- endset %}
                {% do conditions.update({old: is_later}) %}
            {% endif %}
        {% endfor %}
    {% endfor %}
    {% do return(conditions) %}
{% endmacro %}


{# The state's `departures`: the columns that `left` as others were `added`, and the greatest `watermark` then. #}
{% macro departures_after(plan, absent, added) %}
    {% set departures = [] %}
    {% set watermark = dbt_ingest.same_columns(plan.facts.stored.columns, plan.roles.arrival) | first %}
    {# Under these settings an update may not write the new column. #}
    {% if not (plan.roles.key and watermark) or plan.spec.settings.merge_exclude_columns or plan.spec.settings.merge_update_columns %}
        {% do return(departures) %}
    {% endif %}
    {% for departure in plan.facts.prior.departures or [] %}
        {% set left = departure.left | select('in', dbt_ingest.ids_of(absent)) | list %}
        {% if left %}
            {% do departures.append(dict(departure, left=left)) %}
        {% endif %}
    {% endfor %}
    {% set left = dbt_ingest.ids_of(absent) | reject('in', plan.facts.prior.missing_columns or []) | list %}
    {% if left and added %}
        {% set sql -%}
            select {{ dbt_ingest.text_sql('max(' ~ dbt_ingest.terms([watermark])[0] ~ ')', watermark) }} as newest
            from {{ dbt_ingest.rows_of(plan.facts.stored) }} as __stored
        {%- endset %}
        {% set newest = dbt_ingest.fetch_row(sql).newest %}
        {% if newest is not none %}
            {% do departures.append({'left': left, 'added': dbt_ingest.ids_of(added), 'watermark': newest | string}) %}
        {% endif %}
    {% endif %}
    {% do return(departures) %}
{% endmacro %}


{# An event that is late, or was quarantined, may `list` a column under a former name that the model no longer uses. #}
{% macro with_present_names_sql(plan, list) -%}
    {% set selected = dbt_ingest.ids_of(plan.facts.model_columns) -%}
    {% set renames = plan.state.past_renames if plan.state and plan.state.past_renames else [] -%}
    {% set pairs = [] -%}
    {% for present in selected if renames -%}
        {% for former in dbt_ingest.names_of(present, renames) if former not in selected -%}
            {% do pairs.append([former, present]) -%}
        {% endfor -%}
    {% endfor -%}
    {{ dbt_ingest.renamed_list_sql(list, pairs) }}
{%- endmacro %}
