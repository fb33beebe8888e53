{#
    The files' rows have every column that any file has had, so the names that a renamed column has had are made one.
    A name is `reused` once a file has it beside a later name of that column. It is then a column of its own.
#}

{% macro file_renames(spec, state) %}
    {% set entries = dbt_ingest.rename_entries(spec.settings.renamed_columns) %}
    {% set past = dbt_ingest.past_renames(state) %}
    {% do return(dbt_ingest.later_renames(past, entries | reject('in', past) | list)) %}
{% endmacro %}


{# Where a name is reused, gives the fields of files from before the rename their new names. Returns those reused. #}
{% macro rename_reused_fields(parts, renames, prior) %}
    {% set names = prior.get('file_columns', []) | map('first') | list %}
    {% for part in parts %}
        {% do names.extend(dbt_ingest.ids_of(part.fields)) %}
    {% endfor %}
    {% set reused = prior.get('reused_names', []) | list %}
    {% for line in dbt_ingest.name_lines(renames, names) %}
        {% for part in parts %}
            {% set fields = dbt_ingest.fields_named(part, line) %}
            {% if fields | length > 1 and dbt_ingest.has_both_fields(part, fields[0], fields[1]) %}
                {% do reused.extend(line[1:fields | length] | reject('in', reused) | list) %}
            {% endif %}
        {% endfor %}
        {% for part in parts if line[1] in reused %}
            {% do dbt_ingest.shift_fields(dbt_ingest.fields_named(part, line), line) %}
        {% endfor %}
    {% endfor %}
    {% do return(reused) %}
{% endmacro %}


{# The newest name that a record has is the newest of the `line`, the next is the second, and so on. #}
{% macro shift_fields(fields, line) %}
    {% set values = [] %}
    {% for field in fields %}
        {% if field.spellings %}
            {% do values.append(dbt_ingest.nth_field_sql(fields, loop.index0)) %}
        {% else %}
            {% do values.append(field.value) %}
        {% endif %}
    {% endfor %}
    {% for field, name, value in zip(fields, line, values) %}
        {% do field.update(dict(dbt_ingest.column(name, field.type), value=value)) %}
    {% endfor %}
{% endmacro %}


{% macro fields_named(part, names) %}
    {% set fields = [] %}
    {% for name in names %}
        {% do fields.extend(part.fields | selectattr('id', 'eq', name)) %}
    {% endfor %}
    {% do return(fields) %}
{% endmacro %}


{# Whether a record has the field. JSON has no header, so the fields of a part may be those of different records. #}
{% macro has_field_sql(field) -%}
    {% if field.spellings -%}
        (
            {{ field.value }} is not null
            {%- for key in field.spellings %}
            or {{ dbt_ingest.has_pattern_sql('text', '"' ~ dbt_ingest.pattern_literal(key) ~ '"\\s*:\\s*null') }}
            {%- endfor %}
        )
    {%- else -%}
        true
    {%- endif %}
{%- endmacro %}


{% macro has_both_fields(part, first, second) %}
    {% set both -%}
        ({{ part.rows }}) as records
        where {{ dbt_ingest.has_field_sql(first) }} and {{ dbt_ingest.has_field_sql(second) }}
    {%- endset %}
    {% do return(not first.spellings or dbt_ingest.has_rows(both)) %}
{% endmacro %}


{# Of the `fields` that a record has, the value of the one at `place`. #}
{% macro nth_field_sql(fields, place) -%}
    case
    {%- for field in fields %}
        when {{ dbt_ingest.has_field_sql(field) }} and 0
            {%- for earlier in fields[:loop.index0] %}
            + case when {{ dbt_ingest.has_field_sql(earlier) }} then 1 else 0 end
            {%- endfor %} = {{ place }} then {{ field.value }}
    {%- endfor %}
    end
{%- endmacro %}


{% macro renamed_files_sql(spec, rows, renames) %}
    {% set merges = [] %}
    {% for line in dbt_ingest.name_lines(renames, dbt_ingest.ids_of(rows.columns)) %}
        {% for name in line[1:] if name not in rows.state.reused_names %}
            {% do merges.append([name, line[0]]) %}
        {% endfor %}
    {% endfor %}
    {% set files = {'relation': 'the files', 'all_rows': rows.good, 'columns': rows.columns} %}
    {% do return(dbt_ingest.rows_of(dbt_ingest.with_merged_columns(spec, files, merges))) %}
{% endmacro %}
