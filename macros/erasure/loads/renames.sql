{# The rules of erasures name columns, so they move with `renamed_columns`. An old name is then free for other use. #}

{#
    The erasures under the model's present names. A load without a transaction may fail after this, so a note says
    what was moved: a retry does not swap two names back, and a rename that was given up is undone.
#}
{% macro renamed_erasures(spec, facts, erasures, moves) %}
    {% set notes = erasures.notes | selectattr('basis', 'eq', 'renamed') | list %}
    {% set moved = fromjson(notes[0].column_names) if notes else {} %}
    {% set new_names = dbt_ingest.stranded_names(spec, facts.model_columns, moved) %}
    {% if moves != moved %}
        {% do new_names.update(moves) %}
    {% endif %}
    {% set renamed = dbt_ingest.renamed_rule_columns(erasures, new_names) %}
    {% set is_note_outdated = moved and moves != moved and not spec.trial %}
    {% if not (renamed or is_note_outdated) %}
        {% do return(erasures) %}
    {% endif %}

    {% set scratch = dbt_ingest.erasure_scratch(spec, dbt_ingest.renamed_erasures_sql(erasures, renamed, moves)) %}
    {% set sql %}select * from {{ scratch }}{% endset %}
    {% set step = dbt_ingest.write_step(dbt_ingest.replace_side_table, erasures.rows, sql) %}
    {% do dbt_ingest.commit_erasure_steps(spec, facts.cursor, [step]) %}
    {% do return(dbt_ingest.open_erasures(erasures.rows)) %}
{% endmacro %}


{# Where the names that the model no longer selects have gone: by the setting, or back from where they `moved`. #}
{% macro stranded_names(spec, columns, moved) %}
    {% set next_name = {} %}
    {% for old, new in moved.items() %}
        {% do next_name.update({new: old}) %}
    {% endfor %}
    {% for pair in (spec.settings.renamed_columns or {}).items() %}
        {% set old, new = dbt_ingest.written_ids(pair) %}
        {% do next_name.update({old: new}) %}
    {% endfor %}

    {% set selected = dbt_ingest.ids_of(columns) %}
    {% set new_names = {} %}
    {% for old in next_name if old not in selected %}
        {% set chain = [old] %}
        {# Renames may form a circle, so no chain is followed further than there are renames. #}
        {% for _ in next_name %}
            {% do chain.append(next_name.get(chain[-1], chain[-1])) %}
        {% endfor %}
        {% set reached = chain | select('in', selected) | list %}
        {% if reached %}
            {% do new_names.update({old: reached[0]}) %}
        {% endif %}
    {% endfor %}
    {% do return(new_names) %}
{% endmacro %}


{# The `column_names` that change, each with what it becomes. #}
{% macro renamed_rule_columns(erasures, new_names) %}
    {% set renamed = {} %}
    {% for rule in erasures.rules if dbt_ingest.rule_names(rule) | select('in', new_names) | list %}
        {% set pairs = [] %}
        {% for name, ignores_case in fromjson(rule.column_names) %}
            {% do pairs.append([new_names.get(name, name), ignores_case]) %}
        {% endfor %}
        {% do renamed.update({rule.column_names: dbt_ingest.column_names_json(pairs)}) %}
    {% endfor %}
    {% do return(renamed) %}
{% endmacro %}


{% macro renamed_erasures_sql(erasures, renamed, moves) -%}
    select distinct
        erasure,
        basis,
        cast(case
            {%- for old, new in renamed.items() %}
            when column_names = {{ dbt_ingest.literal(old) }} then {{ dbt_ingest.literal(new) }}
            {%- endfor %}
            when column_names is not null then column_names
        end as {{ dbt_ingest.engine().text_type }}) as column_names,
        salt,
        digest,
        had_rows
    from {{ erasures.rows }} as erasures
    where basis <> 'renamed'
    {%- if moves %}
    union all
    {{ dbt_ingest.erasure_note_sql('renamed', tojson(moves), '-') }}
    {%- endif %}
{%- endmacro %}


{# A stored table's columns under the names that they are about to get. Their SQL still reads the old ones. #}
{% macro moved_columns(columns, moves) %}
    {% set taken = [] %}
    {% for column in columns if column.id in moves %}
        {% do taken.append(moves[column.id]) %}
    {% endfor %}
    {% set moved = [] %}
    {% for column in columns %}
        {% if column.id in moves %}
            {% do moved.append(dict(column, id=moves[column.id], name=moves[column.id])) %}
        {% elif column.id not in taken %}
            {% do moved.append(column) %}
        {% endif %}
    {% endfor %}
    {% do return(moved) %}
{% endmacro %}
