{# A rename that is declared late finds both names in the table. The old column then fills the new one's gaps. #}

{# `written_since` is as from `written_since_sql`. #}
{% macro with_merged_columns(spec, table, merges, written_since={}) %}
    {% set merged = namespace(table=table) %}
    {% for old_id, new_id in merges %}
        {% set old = dbt_ingest.find_column(merged.table.columns, old_id) %}
        {% set new = dbt_ingest.find_column(merged.table.columns, new_id) %}
        {% if not dbt_ingest.holds_type(new, old) %}
            {% set message -%}
                renamed_columns would carry older values ({{ old.type }}) into "{{ new.name }}" ({{ new.type }}) of
                {{ table.relation }}, which cannot hold it. Cast the new column in the model to a type that can, and
                run once without the setting.
            {%- endset %}
            {% do dbt_ingest.fail(spec.name, 'type_conflict', message) %}
        {% endif %}
        {% set merged.table = dbt_ingest.with_merged_column(merged.table, old, new, written_since.get(old.id)) %}
    {% endfor %}
    {% do return(merged.table) %}
{% endmacro %}


{# The table with one more merge: the `old` column, the `new` one, and the condition on which a row `takes` the old. #}
{% macro with_merged_column(table, old, new, is_written_since) %}
    {% set takes -%}
        {{ new.quoted }} is null and {{ old.quoted }} is not null
        {%- if is_written_since %} and not {{ is_written_since }}{% endif %}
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
    {% do return(dict(table, columns=columns, merged=(table.merged or []) + [merge], renamed_rows=rows)) %}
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
{% macro guard_unequal_columns(spec, state, table, merges) %}
    {% if not state.materialization %}
        {% do return(none) %}
    {% endif %}
    {% set missing = state.missing_columns or [] %}
    {% for old_id, new_id in merges if old_id not in missing and new_id not in missing %}
        {% set old = dbt_ingest.find_column(table.columns, old_id) %}
        {% set new = dbt_ingest.find_column(table.columns, new_id) %}
        {% if dbt_ingest.holds_type(new, old) and dbt_ingest.has_rows(dbt_ingest.disagreeing_sql(table, old, new)) %}
            {% set problem -%}
                renamed_columns makes one column of "{{ old.name }}" and "{{ new.name }}", which hold different values.
                Only those of "{{ new.name }}" would stay.
            {%- endset %}
            {% set fix -%}
                To keep both, give the stored "{{ new.name }}" a new name too, and select it under that name.
            {%- endset %}
            {% do dbt_ingest.guard(spec, 'unequal_columns', problem, fix) %}
        {% endif %}
    {% endfor %}
{% endmacro %}


{% macro disagreeing_sql(table, old, new) -%}
    {% set converted %}cast({{ old.quoted }} as {{ new.type }}){% endset -%}
    {% set old_terms = dbt_ingest.terms([dict(new, quoted=converted)], none, 'exact') -%}
    {{ dbt_ingest.rows_of(table) }} as __stored
    where {{ old.quoted }} is not null
        and {{ new.quoted }} is not null
        and {{ dbt_ingest.differs_sql(dbt_ingest.terms([new], none, 'exact'), old_terms) }}
{%- endmacro %}


{#
    An update keeps the stale value of a column that has left. Where a column came in its place, a NULL that was
    written there since is a value, and no gap. Maps the old column's id to the condition that tells such rows.
#}
{% macro written_since_sql(spec, state, table, ids, work) %}
    {% set watermark = dbt_ingest.find_column(table.columns, spec.settings.watermark or '') %}
    {% if not watermark or state.logged %}
        {% do return({}) %}
    {% endif %}
    {% set stored_names = dict(zip(dbt_ingest.names_after(ids, work.steps), ids)) %}
    {% set conditions = {} %}
    {% for old, new in work.merges %}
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
