{#
    The files' rows have every column that any file has had, so the names that a renamed column has had are made one.
    A name is `reused` once a file has it beside a later name of that column. It is then a column of its own.
#}

{% macro file_renames(spec, state) %}
    {% set entries = dbt_ingest.rename_entries(spec.settings.renamed_columns) %}
    {% set past = dbt_ingest.past_renames(state) %}
    {% do return(dbt_ingest.later_renames(past, entries | reject('in', past) | list)) %}
{% endmacro %}


{# The lines of names that renames have made, newest first, among those that the files have had. #}
{% macro file_name_lines(reader, parts, prior) %}
    {% set names = prior.get('file_columns', []) | map('first') | list %}
    {% for part in parts %}
        {% do names.extend(dbt_ingest.ids_of(part.fields)) %}
    {% endfor %}
    {% do return(dbt_ingest.name_lines(reader.renames, names)) %}
{% endmacro %}


{% macro reused_file_names(parts, lines, prior) %}
    {% set reused = prior.get('reused_names', []) | list %}
    {% for line in lines %}
        {% for part in parts %}
            {% set fields = dbt_ingest.fields_named(part, line) %}
            {% if fields | length > 1 and dbt_ingest.has_both_fields(part, fields[0], fields[1]) %}
                {% do reused.extend(line[1:fields | length] | reject('in', reused) | list) %}
            {% endif %}
        {% endfor %}
    {% endfor %}
    {% do return(reused) %}
{% endmacro %}


{# Where a name is reused, a record's newest name is the newest of its line, its next the second, and so on. #}
{% macro with_shifted_names(part, lines, reused) %}
    {% set shifted = {} %}
    {% for line in lines if line[1] in reused %}
        {% set fields = dbt_ingest.fields_named(part, line) %}
        {% for field, name in zip(fields, line) %}
            {% set value = field.value %}
            {% if field.spellings %}
                {% set value = dbt_ingest.nth_field_sql(fields, loop.index0) %}
            {% endif %}
            {% do shifted.update({field.id: dbt_ingest.renamed_field(field, name, value)}) %}
        {% endfor %}
    {% endfor %}
    {% set fields = [] %}
    {% for field in part.fields %}
        {% do fields.append(shifted.get(field.id, field)) %}
    {% endfor %}
    {% do return(dict(part, fields=fields)) %}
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
