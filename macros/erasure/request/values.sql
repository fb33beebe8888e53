{#
    How each group of matches fits a model. A fit has:

    group
    columns     the model's columns of the group's names
    rows        a FROM item of the texts of those people whose values the columns can hold, or none
    misfits     the positions in the group of the other people
    obstacle    why anyone is left out, or none
#}
{% macro fit_matches(subject, groups) %}
    {% set fits = [] %}
    {% for group in groups %}
        {% set columns = dbt_ingest.all_named(subject.columns, group.names) %}
        {% if subject.is_foreign %}
            {% do fits.append({'rows': none, 'obstacle': 'is a view of something else'}) %}
        {% elif not subject.tables %}
            {% do fits.append({'rows': none, 'obstacle': 'is not built'}) %}
        {% elif not columns %}
            {% set missing = group.names | reject('in', dbt_ingest.ids_of(subject.columns)) | first %}
            {% do fits.append({'rows': none, 'obstacle': 'has no column "' ~ missing ~ '"'}) %}
        {% else %}
            {# Most models share their types, and a long list is costly to convert. #}
            {% set types = columns | map(attribute='type') | join(' ') %}
            {% if types not in group.by_types %}
                {% do group.by_types.update({types: dbt_ingest.typed_matches(group.people, columns)}) %}
            {% endif %}
            {% do fits.append(dict(group.by_types[types], group=group, columns=columns)) %}
        {% endif %}
    {% endfor %}
    {% do return(fits) %}
{% endmacro %}


{% macro typed_matches(people, columns) %}
    {% set by_column = [] %}
    {% set obstacles = [] %}
    {% for column in columns %}
        {% set texts = dbt_ingest.value_texts(people | map(attribute=loop.index0) | list, column) %}
        {% do by_column.append(texts) %}
        {% if none in texts %}
            {% set obstacle %}has "{{ column.id }}" as {{ column.type }}, which cannot hold the value{% endset %}
            {% do obstacles.append(obstacle) %}
        {% endif %}
    {% endfor %}

    {% set rows = [] %}
    {% set misfits = [] %}
    {% for texts in zip(*by_column) %}
        {% if none in texts %}
            {% do misfits.append(loop.index0) %}
        {% else %}
            {% do rows.append(texts) %}
        {% endif %}
    {% endfor %}
    {% do return({
        'rows': dbt_ingest.text_rows_sql(rows) if rows else none,
        'misfits': misfits,
        'obstacle': obstacles[0] if obstacles else none
    }) %}
{% endmacro %}


{#
    Each text as the column spells that value, or none if the column cannot have it. A cast could round or cut the
    value, and so erase someone else.
#}
{% macro value_texts(texts, column) %}
    {% if column.family in ('integer', 'decimal', 'float') %}
        {% do return(dbt_ingest.matched_number_texts(texts, is_whole=column.family == 'integer')) %}
    {% elif column.type | lower in ('uuid', 'boolean', 'bool') %}
        {% do return(texts | map('lower') | list) %}
    {% elif not (dbt_ingest.is_time(column) or dbt_ingest.nested_type(column.type)) %}
        {% do return(texts) %}
    {% endif %}
    {% set spelled = [] %}
    {% for text in texts %}
        {% do spelled.append(dbt_ingest.matched_time_text(text, column)) %}
    {% endfor %}
    {% do return(spelled) %}
{% endmacro %}


{# Numbers without their leading and trailing zeros. #}
{% macro matched_number_texts(texts, is_whole) %}
    {% set pattern = modules.re.compile('^(-?)0*([0-9]+)(?:(\\.[0-9]*[1-9])0*|\\.0+)?$') %}
    {% set spelled = [] %}
    {% for text in texts %}
        {% set number = pattern.search(text) %}
        {% if not number or (is_whole and number.group(3)) %}
            {% do spelled.append(none) %}
        {% else %}
            {% do spelled.append(number.groups('') | join) %}
        {% endif %}
    {% endfor %}
    {% do return(spelled) %}
{% endmacro %}


{# None unless the text is a time, and the column one that can hold it. #}
{% macro matched_time_text(text, column) %}
    {% set moment = dbt_ingest.parse_time(text) %}
    {% if not moment %}
        {% do return(none) %}
    {% endif %}
    {% set day, _, clock = (moment | string).partition(' ') %}
    {% if column.family == 'timestamptz' %}
        {% do return(moment ~ '+00:00') %}
    {% elif column.family == 'timestamp' %}
        {% do return(moment | string) %}
    {% elif column.family == 'date' and clock == '00:00:00' %}
        {% do return(day) %}
    {% endif %}
    {% do return(none) %}
{% endmacro %}
