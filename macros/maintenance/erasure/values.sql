{#
    How each group of matches fits a model: the `columns` matched, the `rows` of those people whose values they can
    hold, as a FROM item or none, and the positions of the `misfits`. `obstacle` says why anyone is left out.
#}
{% macro fit_matches(subject, groups) %}
    {% set fits = [] %}
    {% for group in groups %}
        {% set columns = dbt_ingest.all_named(subject.columns, group.names) %}
        {% if subject.foreign %}
            {% do fits.append({'obstacle': 'is a view of something else'}) %}
        {% elif not subject.tables %}
            {% do fits.append({'obstacle': 'is not built'}) %}
        {% elif not columns %}
            {% set missing = group.names | reject('in', dbt_ingest.ids_of(subject.columns)) | first %}
            {% do fits.append({'obstacle': 'has no column "' ~ missing ~ '"'}) %}
        {% else %}
            {# Most models share their types, and a long list is costly to convert. #}
            {% set types = columns | map(attribute='type') | join(' ') %}
            {% if types not in group.typed %}
                {% do group.typed.update({types: dbt_ingest.typed_matches(group, columns)}) %}
            {% endif %}
            {% do fits.append(dict(group.typed[types], group=group, columns=columns)) %}
        {% endif %}
    {% endfor %}
    {% do return(fits) %}
{% endmacro %}


{% macro typed_matches(group, columns) %}
    {% set by_column, obstacles = [], [] %}
    {% for column, texts in zip(columns, zip(*group.people)) %}
        {% do by_column.append(dbt_ingest.value_texts(texts, column)) %}
        {% if none in by_column[-1] %}
            {% do obstacles.append('has "' ~ column.id ~ '" as ' ~ column.type ~ ', which cannot hold the value') %}
        {% endif %}
    {% endfor %}
    {% set rows, misfits = [], [] %}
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
    {% set spelled = [] %}
    {% if column.family in ('integer', 'decimal', 'float') %}
        {% set pattern = modules.re.compile('(-?)0*(\\d+?)(?:(\\.\\d*[1-9])0*|\\.0+)?') %}
        {% for text in texts %}
            {% set number = pattern.fullmatch(text) %}
            {% if not number or (column.family == 'integer' and number.group(3)) %}
                {% do spelled.append(none) %}
            {% else %}
                {% do spelled.append(number.groups('') | join) %}
            {% endif %}
        {% endfor %}
    {% elif dbt_ingest.is_time(column) %}
        {% for text in texts %}
            {% do spelled.append(dbt_ingest.time_text(dbt_ingest.parse_time(text), column)) %}
        {% endfor %}
    {% elif dbt_ingest.nested_type(column.type) %}
        {% do spelled.extend([none] * texts | length) %}
    {% elif column.type | lower in ('uuid', 'boolean', 'bool') %}
        {% do spelled.extend(texts | map('lower')) %}
    {% else %}
        {% do spelled.extend(texts) %}
    {% endif %}
    {% do return(spelled) %}
{% endmacro %}


{% macro time_text(moment, column) %}
    {% if not moment or (column.family == 'date' and moment.time() != modules.datetime.time()) %}
        {% do return(none) %}
    {% elif column.family == 'date' %}
        {% do return(moment.date() | string) %}
    {% endif %}
    {% do return(moment ~ ('+00:00' if column.family == 'timestamptz' else '')) %}
{% endmacro %}


{# The digest under `rule` of one of a fit's `rows`. Only the engine knows how it spells a time. #}
{% macro matched_digest_sql(fit, rule) %}
    {% set texts = {} %}
    {% for column in fit.columns %}
        {% set text = 'text_' ~ loop.index %}
        {% if column.family in ('timestamp', 'timestamptz') %}
            {% set moment = 'cast(' ~ text ~ ' as ' ~ dbt_ingest.engine()[column.family ~ '_type'] ~ ')' %}
            {% set text = dbt_ingest.lasting_text_sql(moment, column) %}
        {% endif %}
        {% do texts.update({column.id: text}) %}
    {% endfor %}
    {% set ordered = [] %}
    {% for name in dbt_ingest.rule_names(rule) %}
        {% do ordered.append(texts[name]) %}
    {% endfor %}
    {% do return(dbt_ingest.digest_sql(rule, ordered)) %}
{% endmacro %}


{# The name of the erasure that one of a fit's `rows` begins. #}
{% macro matched_erasure_sql(fit) -%}
    {% set hash = dbt_ingest.matched_digest_sql(fit, dict(fit.rule, plain=false)) -%}
    {{ dbt_ingest.salted_sql(dbt_ingest.literal(fit.rule.column_names), hash) }}
{%- endmacro %}


{# The erasures that a fit begins. Given the `live` table, they say whether it had the value. #}
{% macro matched_rows_sql(fit, live=none) -%}
    {% set digest = dbt_ingest.matched_digest_sql(fit, fit.rule) -%}
    {% set shown = live and dbt_ingest.row_digest_sql(fit.rule, live.columns) -%}
    {% set had_rows = 'case when __ingest_shown is null then 0 else 1 end' if shown else 0 -%}
    select distinct {{ dbt_ingest.erasure_row_sql(fit.rule, dbt_ingest.matched_erasure_sql(fit), digest, had_rows) }}
    from {{ fit.rows }}
    {%- if shown %}
    left join (select {{ shown }} as __ingest_shown from {{ live.rows }} as __target) as __shown
        on __ingest_shown = {{ digest }}
    {%- endif %}
{%- endmacro %}
