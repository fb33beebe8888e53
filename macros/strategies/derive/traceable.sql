{# Why the unread changes in the `feeds` cannot be traced to groups of the model, or none. #}
{% macro untraceable_change(facts, feeds, code) %}
    {% set parents = [] %}
    {% for feed in feeds %}
        {% set columns = dbt_ingest.input_columns(feed.relation) %}
        {% do parents.append(dict(feed, rows=dbt_ingest.all_rows(feed.relation), columns=columns)) %}
    {% endfor %}

    {% set followed = [] %}
    {% for parent in parents if parent.unread %}
        {% for route in parent.routes %}
            {% for column in dbt_ingest.same_columns(facts.stored.columns, route.columns) %}
                {% if not dbt_ingest.is_computable(parent, route.sources[column.id], column, parents, code) %}
                    {% do return('"' ~ column.name ~ '" may not be computable for every row that it reads') %}
                {% endif %}
                {% do followed.append(column) %}
            {% endfor %}
        {% endfor %}
    {% endfor %}

    {% if not dbt_ingest.texts_compare_alike(facts, followed, parents, code) %}
        {% do return('it follows text that its columns or its parents compare under different collations') %}
    {% endif %}
    {% do return(none) %}
{% endmacro %}


{#
    The SELECT may leave out a row before it casts one of its values. The search for a group casts that value in
    the feed, and the engine may move the group's filter ahead of the SELECT's own, so no row may raise an error.
#}
{% macro is_computable(parent, source, column, parents, code) %}
    {% if source.name and not dbt_ingest.find_column(parent.columns, source.name) %}
        {% do return(false) %}
    {% elif dbt_ingest.never_fails(source.expression or source.name, parent.columns, column) %}
        {% do return(not dbt_ingest.is_cast_from_text(column, parents, code)) %}
    {% elif source.expression and dbt_ingest.hides_errors(source.expression, code) %}
        {% do return(false) %}
    {% endif %}
    {% set can_evaluate = adapter.dispatch('ingest_can_evaluate', 'dbt_ingest') %}
    {% set value = dbt_ingest.route_value_sql(source, parent.columns, column) %}
    {% set images -%}
        (select * from {{ parent.table }} where {{ parent.unread }})
    {%- endset %}
    {% do return(can_evaluate(value, images) and can_evaluate(value, parent.rows)) %}
{% endmacro %}


{# Whether an expression over `parent_columns` plainly gives a value of the type of `column` for any row. #}
{% macro never_fails(expression, parent_columns, column) %}
    {% set named = dbt_ingest.find_column(parent_columns, expression | trim) %}
    {% if named %}
        {% set takes_any_text = column.family == 'text' and column.length is none %}
        {% set both_times = dbt_ingest.is_time(column) and dbt_ingest.is_time(named) %}
        {% do return(dbt_ingest.holds_type(column, named) or takes_any_text or both_times) %}
    {% endif %}

    {% set used = parent_columns | selectattr('id', 'in', dbt_ingest.mentioned_names(expression)) | list %}
    {% set families = used | map(attribute='family') | list %}
    {% if not families | reject('in', ['date', 'timestamp', 'timestamptz']) | list %}
        {% do return(true) %}
    {% endif %}

    {% set safe_functions = [
        'and', 'or', 'not', 'in', 'when', 'then', 'else', 'coalesce', 'nullif', 'least', 'greatest', 'mod', 'floor',
        'ceil', 'round', 'lower', 'upper', 'trim', 'concat', 'left', 'right', 'substr', 'replace', 'split_part', 'md5'
    ] %}
    {% set words = dbt_ingest.bare_sql(expression) %}
    {% if modules.re.findall('(\\w+) ?\\(', words) | reject('in', safe_functions) | list %}
        {% do return(false) %}
    {% elif modules.re.search('::|\\*|[/%](?! ?[1-9])|\\bmod ?\\((?![\\w ]+, ?[1-9])', words) %}
        {% do return(false) %}
    {% endif %}
    {% do return(column.family == 'text' or not families | reject('in', ['integer', 'decimal', 'float']) | list) %}
{% endmacro %}


{# Whether the SELECT makes `column` by converting a text of any parent, which need not be the one that changed. #}
{% macro is_cast_from_text(column, parents, code) %}
    {% if column.family == 'text' %}
        {% do return(false) %}
    {% endif %}
    {% set name = modules.re.escape(column.id) %}
    {% set brackets = '\\((?:[^()]|\\((?:[^()]|\\([^()]*\\))*\\))*\\)' %}
    {% set item = '(?:(?!\\bselect\\b)[^(),]|' ~ brackets ~ ')+?' %}
    {% set aliased = modules.re.findall('(?=(?:\\bselect |,)(' ~ item ~ ') as ' ~ name ~ '\\b)', code.words) %}
    {# Without an alias, PostgreSQL calls a cast by the name of its column. #}
    {% set cast = '\\b' ~ name ~ ' ?::|\\bcast ?\\((?:\\w+\\.)?' ~ name ~ ' as' %}
    {% set unaliased = [column.id] if modules.re.search(cast, code.words) else [] %}

    {% set columns = dbt_ingest.flattened(parents | map(attribute='columns')) %}
    {% set texts = dbt_ingest.ids_of(dbt_ingest.text_columns(columns)) %}
    {% for expression in aliased | list + unaliased %}
        {% if dbt_ingest.mentioned_names(expression) | select('in', texts) | list %}
            {% do return(true) %}
        {% endif %}
    {% endfor %}
    {% do return(false) %}
{% endmacro %}


{# An expression that guards itself, as with try_cast, says nothing of the SELECT's own unless that is the same. #}
{% macro hides_errors(expression, code) %}
    {% set words = dbt_ingest.bare_sql(expression) %}
    {% if not modules.re.search('\\b(try\\w*|safe\\w*|case|iff?|nullif|regexp\\w*)\\b', words) %}
        {% do return(false) %}
    {% endif %}
    {% set qualifiers_and_spaces = '\\b[a-z_]\\w*\\.| ' %}
    {% set wanted = modules.re.sub(qualifiers_and_spaces, '', words) %}
    {% do return(wanted not in modules.re.sub(qualifiers_and_spaces, '', code.words)) %}
{% endmacro %}
