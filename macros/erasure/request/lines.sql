{#
    The quarantined lines and messages of a fit's people, where `value_rule` is the rule on the fit's columns.
    Returns the `selects` and `rules` that erase them, and the number of lines that are `unsure`, and stay.
#}
{% macro mentioning_lines(subject, fit, value_rule) %}
    {% set headings = (subject.cursor.state.file_columns or []) | map('first') | map('lower') | list %}
    {% set lines = {'selects': [], 'rules': []} %}
    {% set unsure = [] %}
    {% for suffix, table in subject.tables.items() if suffix.startswith('__quarantine') %}
        {% set texts = table.columns | selectattr('family', 'eq', 'text') | list %}
        {% for column in texts if column.id in ('_ingest_text', '_error', '_ingest_reasons') %}
            {% set rule = dbt_ingest.erasure_rule(subject, 'text', [column]) %}
            {% set digest = dbt_ingest.row_digest_sql(dict(rule, plain=false), [column]) %}
            {% set rows = dbt_ingest.fetch_rows(dbt_ingest.likely_lines_sql(table, column, digest, fit.group.people)) %}
            {% set judged = dbt_ingest.judged_lines(rows, fit, headings, is_raw=column.id != '_ingest_reasons') %}
            {% do unsure.extend(judged.unsure) %}
            {% if judged.theirs %}
                {% set erasure = dbt_ingest.matched_erasure_sql(fit, value_rule) %}
                {% do lines.selects.append(dbt_ingest.line_erasures_sql(table, rule, erasure, digest, judged.theirs)) %}
                {% do lines.rules.append(rule) %}
            {% endif %}
        {% endfor %}
    {% endfor %}
    {% do return(dict(lines, unsure=unsure | unique | list | length)) %}
{% endmacro %}


{% macro likely_lines_sql(table, column, digest, people) -%}
    select distinct {{ column.quoted }} as line, {{ digest }} as digest
    from {{ table.rows }} as __target
    where {{ column.quoted }} is not null
    {%- if people | length <= dbt_ingest.most_searched() %}
        and {{ dbt_ingest.contains_any_sql(column.quoted, people) }}
    {%- endif %}
{%- endmacro %}


{#
    The lines that are `theirs`, each as a person's texts and then its digest, and the digests of the `unsure` ones.
    A number counts only in a raw line, not in the reason for a rejection.
#}
{% macro judged_lines(rows, fit, headings, is_raw) %}
    {% set judged = {'theirs': [], 'unsure': []} %}
    {% for row in rows %}
        {% set line = row.line | string %}
        {% for person in dbt_ingest.likely_people(fit.group, line) if is_raw or dbt_ingest.telling_texts(person) %}
            {% set verdict = dbt_ingest.line_verdict(line, fit.group.names, person, headings) %}
            {% set texts = dbt_ingest.person_texts(person, fit.columns) %}
            {% if verdict == 'theirs' and none not in texts %}
                {% do judged.theirs.append(texts + [row.digest | string]) %}
            {% elif verdict %}
                {% do judged.unsure.append(row.digest | string) %}
            {% endif %}
        {% endfor %}
    {% endfor %}
    {% do return(judged) %}
{% endmacro %}


{% macro person_texts(person, columns) %}
    {% set texts = [] %}
    {% for text, column in zip(person, columns) %}
        {% do texts.extend(dbt_ingest.value_texts([text], column)) %}
    {% endfor %}
    {% do return(texts) %}
{% endmacro %}


{#
    Whose a raw line is: `theirs`, someone else's (none), or `unsure`. A number may be anyone's quantity or price,
    so numbers alone take a line only where they stand in their own fields.
#}
{% macro line_verdict(line, names, person, headings) %}
    {% for value in person if not dbt_ingest.has_word(line, value) %}
        {% do return(none) %}
    {% endfor %}
    {% set telling = dbt_ingest.telling_texts(person) %}
    {% set unplaced = [] %}
    {% for name, value in zip(names, person) if value not in telling %}
        {% set field = dbt_ingest.line_field(line, name, headings) %}
        {% if field is none %}
            {% do unplaced.append(name) %}
        {% elif field | lower != value %}
            {% do return(none) %}
        {% endif %}
    {% endfor %}
    {% if unplaced and not telling %}
        {% do return('unsure') %}
    {% endif %}
    {% do return('theirs') %}
{% endmacro %}


{# What a raw line has in the column `name`, or none if that cannot be told. `headings` are its file's columns. #}
{% macro line_field(line, name, headings) %}
    {% if modules.re.search('\\{\\s*\\\\*"', line) %}
        {% do return(dbt_ingest.json_line_field(line, name)) %}
    {% elif name not in headings %}
        {% do return(none) %}
    {% endif %}
    {% set fields = modules.re.split('[,;|\\t]', line) %}
    {# A field too many or too few, or a quoted separator, may have shifted all but the first. #}
    {% if name == headings[0] or (fields | length == headings | length and '"' not in line) %}
        {% do return(fields[headings.index(name)] | trim('" ')) %}
    {% endif %}
    {% do return(none) %}
{% endmacro %}


{% macro json_line_field(line, name) %}
    {# An object inside the row, other than a feed's envelope, is about something else. #}
    {% set nested = '"(?!(?:before|after|payload|data|key|value)\\\\*")\\w+\\\\*"\\s*:\\s*(?:\\{[^}]*|\\[[^\\]]*)' %}
    {% set field = '(?i)"' ~ modules.re.escape(name) ~ '\\\\*"\\s*:[\\s\\\\"]*([\\w.+-]+)' %}
    {% set values = modules.re.findall(field, modules.re.sub(nested, '', line)) | unique | list %}
    {% if values | length != 1 %}
        {% do return(none) %}
    {% endif %}
    {% do return(values[0]) %}
{% endmacro %}


{# The erasures of the `lines` that are theirs. They are found by their `digest`, so their text stays out of the SQL. #}
{% macro line_erasures_sql(table, rule, erasure, digest, lines) -%}
    {% set searched_digest = dbt_ingest.row_digest_sql(rule, table.columns) -%}
    select {{ dbt_ingest.erasure_row_sql(rule, '__ingest_erasure', searched_digest, 0) }}
    from {{ table.rows }} as __target
    inner join (
        select {{ erasure }} as __ingest_erasure, text_{{ lines[0] | length }} as __ingest_line
        from {{ dbt_ingest.text_rows_sql(lines) }}
    ) as __lines on __ingest_line = {{ digest }}
{%- endmacro %}
