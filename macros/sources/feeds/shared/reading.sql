{#
    A reading is a reader's SELECT in the making. `derive` gives an expression a name, so that later
    expressions share its value; `reject` adds a reason for which a row cannot be used. Users group
    by that reason, so it holds no value of the row, and no colon.
#}
{% macro open_reading(reader, relation, keep) %}
    {% set described = dbt_ingest.relation_columns(relation) if dbt_ingest.can_inspect(relation) else none %}
    {% set reading = {
        'reader': reader, 'relation': relation, 'joined': '',
        'described': described, 'available': described and described | map(attribute='name') | list,
        'sql': dbt_ingest.decoding(), 'text_type': dbt_ingest.engine().text_type,
        'inputs': {}, 'layers': [], 'depths': {}, 'outputs': {}, 'rejections': []
    } %}
    {% do reading.update(keep=dbt_ingest.listed_columns(reader, 'keep', keep)) %}
    {% do return(reading) %}
{% endmacro %}


{# The name under which expressions read a column of the relation. #}
{% macro feed_column(reading, argument, name) %}
    {% set alias = '__ingest_in_' ~ reading.inputs | length %}
    {% do reading.inputs.update({alias: dbt_ingest.quoted(dbt_ingest.spelt_as_in_feed(reading, argument, name))}) %}
    {% do return(alias) %}
{% endmacro %}


{% macro feed_text(reading, argument, name) %}
    {% do return('cast(' ~ dbt_ingest.feed_column(reading, argument, name) ~ ' as ' ~ reading.text_type ~ ')') %}
{% endmacro %}


{% macro derive(reading, expression) %}
    {% set depths = [0] %}
    {% for used in modules.re.findall('__ingest_\\d+', expression) %}
        {% do depths.append(reading.depths.get(used, 0)) %}
    {% endfor %}
    {% set depth, name = depths | max, '__ingest_' ~ reading.depths | length %}
    {% if depth == reading.layers | length %}
        {% do reading.layers.append({}) %}
    {% endif %}
    {% do reading.layers[depth].update({name: expression}) %}
    {% do reading.depths.update({name: depth + 1}) %}
    {% do return(name) %}
{% endmacro %}


{% macro reject(reading, condition, reason) %}
    {% do reading.rejections.append('when ' ~ condition ~ ' then ' ~ dbt_ingest.literal(reason)) %}
{% endmacro %}


{# The SELECT: the columns, the kept ones, `steering`, and `_error` with the first reason and the `raw` text. #}
{% macro reading_sql(reading, steering, raw, is_row='true') %}
    {% set error = 'case ' ~ reading.rejections | join('\n        ') ~ " end || ': ' || " ~ raw %}
    {% set last, items, names = {'__ingest_is_row': is_row}, [], [] %}
    {% set kept = [] %}
    {% for name in reading.keep %}
        {% do kept.append((dbt_ingest.spelt_as_in_feed(reading, 'keep', name),
            dbt_ingest.feed_column(reading, 'keep', name))) %}
    {% endfor %}
    {% for name, value in reading.outputs.items() | list + kept + steering.items() | list + [('_error', error)] %}
        {% if name | lower in names %}
            {% do dbt_ingest.fail_reader(reading.reader, 'would yield "' ~ name
                ~ '" twice. Name it once, in columns or in keep, and not as one of the reader\'s own columns.') %}
        {% endif %}
        {% do names.append(name | lower) %}
        {# A column that is passed through stays out of the layers, so that a filter on it reaches the scan. #}
        {% set alias = value if value in reading.inputs else '__ingest_out_' ~ loop.index %}
        {% if alias != value %}
            {% do last.update({alias: value}) %}
        {% endif %}
        {% do items.append(alias ~ ' as ' ~ dbt_ingest.quoted(name if (name, value) in kept else dbt_ingest.folded(name))) %}
    {% endfor %}
    {% set rows = 'select ' ~ dbt_ingest.named_values_sql(reading.inputs) ~ '\nfrom ' ~ reading.relation
        ~ reading.joined %}
    {% do return('select\n    ' ~ items | join(',\n    ')
        ~ '\nfrom ' ~ dbt_ingest.layered_sql(rows, reading.layers + [last]) ~ '\nwhere __ingest_is_row') %}
{% endmacro %}
