{# The rules of erasures name columns, so they move with `renamed_columns`. An old name is then free for other use. #}


{#
    Returns the erasures under the model's present names. A load without a transaction may fail after this, so a
    note says what was moved: a retry does not swap two names back, and a rename that was given up is undone.
#}
{% macro rename_erasures(spec, erasures, columns, moves) %}
    {% set note = erasures.notes | selectattr('basis', 'eq', 'renamed') | map(attribute='column_names') | first %}
    {% set moved = fromjson(note) if note else {} %}
    {% set names = dbt_ingest.stranded_names(spec, columns, moved) %}
    {% if moves != moved %}
        {% do names.update(moves) %}
    {% endif %}

    {% set renamed = {} %}
    {% for rule in erasures.rules %}
        {% set pairs = [] %}
        {% for name, caseless in fromjson(rule.column_names) %}
            {% do pairs.append([names.get(name, name), caseless]) %}
        {% endfor %}
        {% if tojson(pairs) != rule.column_names %}
            {% do renamed.update({rule.column_names: tojson(pairs)}) %}
        {% endif %}
    {% endfor %}
    {% if not renamed and (moves == moved or not moved or spec.trial) %}
        {% do return(erasures) %}
    {% endif %}
    {% set rows = dbt_ingest.erasure_scratch(spec, dbt_ingest.renamed_erasures_sql(erasures, renamed, moves)) %}
    {% do dbt_ingest.replace_side_table(erasures.rows, 'select * from ' ~ rows) %}
    {% do return(dbt_ingest.open_erasures(erasures.rows)) %}
{% endmacro %}


{# Where the names that the model no longer selects have gone: by the setting, or back from where they `moved`. #}
{% macro stranded_names(spec, columns, moved) %}
    {% set next = dict(zip(moved.values(), moved)) %}
    {% for old, new in (spec.settings.renamed_columns or {}).items() %}
        {% do next.update({old | lower | trim('"`'): new | lower | trim('"`')}) %}
    {% endfor %}
    {% set selected, names = dbt_ingest.ids_of(columns), {} %}
    {% for old in next if old not in selected %}
        {% set chain = [old] %}
        {% for _ in next if chain[-1] not in selected %}
            {% do chain.append(next.get(chain[-1], chain[-1])) %}
        {% endfor %}
        {% if chain[-1] in selected %}
            {% do names.update({old: chain[-1]}) %}
        {% endif %}
    {% endfor %}
    {% do return(names) %}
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
