{# A stored table with its renames planned; see `new_stored_table`. The model's own has the suffix 'table'. #}
{% macro renamed_stored_table(spec, facts, state, moves, suffix, table) %}
    {% if not table.columns %}
        {% do return(table) %}
    {% endif %}
    {% set ids = dbt_ingest.ids_of(table.columns) %}
    {% set resumed = dbt_ingest.remaining_renames((facts.cursor.state.renaming or {}).get(suffix), ids) %}
    {% set planned = dbt_ingest.renames_after_resumed(spec, state, moves, ids, resumed) %}
    {% set work = {'steps': resumed.steps + planned.steps, 'merges': resumed.merges + planned.merges} %}
    {% if not work.steps and not work.merges %}
        {% do return(table) %}
    {% endif %}

    {% set swapped = not work.merges and dbt_ingest.names_after(ids, work.steps) | sort == ids | sort %}
    {% if swapped and spec.refresh and not dbt_ingest.engine().transactions %}
        {# A retry could not tell the rebuilt table from the old one, as they have the same columns. #}
        {% set message -%}
            renamed_columns swaps columns, which this engine cannot do safely in a refresh. Nothing was changed.
            Run once without --full-refresh first.
        {%- endset %}
        {% do dbt_ingest.fail(spec.name, 'swap_in_refresh', message) %}
    {% endif %}

    {% set table = dbt_ingest.with_renamed_columns(table, work.steps, facts.model_columns) %}
    {% set written_since = {} %}
    {% if suffix == 'table' %}
        {% do dbt_ingest.guard_unequal_columns(spec, state, table, planned.merges) %}
        {% set written_since = dbt_ingest.written_since_sql(spec, state, table, ids, work) %}
    {% endif %}
    {% set table = dbt_ingest.with_merged_columns(spec, table, work.merges, written_since) %}
    {% do return(dict(table, swapped=swapped, progress=dict(work, columns=ids))) %}
{% endmacro %}


{# The work that `moves` still call for once the `resumed` work is done. #}
{% macro renames_after_resumed(spec, state, moves, ids, resumed) %}
    {% set merged = resumed.merges | map('first') | list %}
    {% set names = dbt_ingest.names_after(ids, resumed.steps) | reject('in', merged) | list %}
    {% set planned = dbt_ingest.rename_work(names, moves, state.missing_columns or []) %}
    {% if planned.steps and resumed.merges %}
        {% set message -%}
            an unfinished load was renaming its columns, and renamed_columns has changed since.
            Run once with the model and the setting as they were.
        {%- endset %}
        {% do dbt_ingest.fail(spec.name, 'unfinished_rename', message) %}
    {% endif %}
    {% do return(planned) %}
{% endmacro %}


{% macro with_renamed_columns(table, steps, model_columns) %}
    {% if not steps %}
        {% do return(table) %}
    {% endif %}
    {% set columns = table.columns | list %}
    {% set renamed = [] %}
    {% for old_id, new_id in steps %}
        {% set place = dbt_ingest.ids_of(columns).index(old_id) %}
        {% set old = columns.pop(place) %}
        {% set new = dbt_ingest.column_under_name(old, new_id, model_columns) %}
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


{# The column with a new id, spelled as the model spells it. #}
{% macro column_under_name(column, id, model_columns) %}
    {% set named = dbt_ingest.find_column(model_columns, id) %}
    {% if not named %}
        {% set named = dbt_ingest.column(dbt_ingest.folded(id), column.type) %}
    {% endif %}
    {% set signature = named.name ~ column.signature[column.name | length:] %}
    {% do return(dict(column, name=named.name, id=named.id, quoted=named.quoted, signature=signature)) %}
{% endmacro %}


{# An event's `list` of the columns that it leaves alone, after the renames. #}
{% macro renamed_list_sql(list, renames) -%}
    {% for _ in renames %}replace({% endfor %}{{ list }}
    {%- for old, new in renames %}, {{ dbt_ingest.listed_name(old) }}, {{ dbt_ingest.listed_name(new) }}){% endfor %}
{%- endmacro %}


{# A name as it stands in such a list. #}
{% macro listed_name(id) %}
    {% do return(dbt_ingest.literal(',' ~ id ~ ',')) %}
{% endmacro %}


{# An event that is late, or was quarantined, may list a column under a former name that the model no longer uses. #}
{% macro with_present_names_sql(plan, list) %}
    {% if not plan.state.past_renames %}
        {% do return(list) %}
    {% endif %}
    {% set selected = dbt_ingest.ids_of(plan.facts.model_columns) %}
    {% set renames = [] %}
    {% for present in selected %}
        {% for former in dbt_ingest.names_of(present, plan.state.past_renames) if former not in selected %}
            {% do renames.append([former, present]) %}
        {% endfor %}
    {% endfor %}
    {% do return(dbt_ingest.renamed_list_sql(list, renames)) %}
{% endmacro %}
