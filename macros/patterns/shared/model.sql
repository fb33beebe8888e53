{# Adds the model's SQL and its columns to the load. #}
{% macro open_model(load, sql) %}
    {% do load.update(sql=modules.re.sub(';\\s*$', '', sql)) %}
    {% set columns = dbt_ingest.query_columns('select * from ' ~ dbt_ingest.bracketed(load.sql) ~ ' as model_rows') %}
    {% for column in columns %}
        {% if column.id.startswith('__ingest_') %}
            {% do dbt_ingest.fail(load.name,
                'the column "' ~ column.name ~ '" has a name that dbt_ingest reserves. Rename it.') %}
        {% elif column.id in columns[:loop.index0] | map(attribute='id') %}
            {% do dbt_ingest.fail(load.name, 'the model selects "' ~ column.name ~ '" twice. Rename or drop one.') %}
        {% endif %}
    {% endfor %}
    {% do load.update(model_columns=columns) %}
    {% do load.update(ignored=dbt_ingest.named_columns(load, 'ignore_changes')) %}
    {% do load.entry.update(source_snapshot=dbt_ingest.source_snapshot(load)) if load.backfill %}
    {% for note in modules.re.findall('/\\*ingest_note ("[^*]*")\\*/', sql) %}
        {% do load.notes.append(fromjson(note)) %}
    {% endfor %}
    {# They go with the watermark, which a backfill or a replay leaves alone. #}
    {% set feed_ids = load.prior.get('feed_ids') if load.backfill or load.replay
        else (modules.re.findall('/\\*ingest_feed ([\\w ]+)\\*/', sql) | join(' ')).split() %}
    {% do load.state.update(feed_ids=feed_ids) if feed_ids %}
{% endmacro %}


{# The model's columns that a setting names, as a list. #}
{% macro named_columns(load, setting) %}
    {% set names = load.settings[setting] or [] %}
    {% set columns = [] %}
    {% for name in ([names] if names is string else names) %}
        {% set column = dbt_ingest.find_column(load.model_columns, name) %}
        {% if not column %}
            {% do dbt_ingest.fail(load.name,
                setting ~ ' names "' ~ name ~ '", which the model does not select. Its columns are '
                ~ dbt_ingest.column_names(load.model_columns) ~ '.') %}
        {% endif %}
        {% do columns.append(column) if column not in columns %}
    {% endfor %}
    {% do return(columns) %}
{% endmacro %}


{# Asserts an enforced contract on `columns`, and returns them with the types that it declares. #}
{% macro contracted_columns(columns) %}
    {% if not config.get('contract').enforced %}
        {% do return(columns) %}
    {% endif %}
    {% do get_assert_columns_equivalent('select ' ~ dbt_ingest.aligned_sql([], columns)) %}
    {% do return(dbt_ingest.query_columns(get_empty_schema_sql(model.columns))) %}
{% endmacro %}


{# dbt's contract check overlooks precision and length, and the engine would round without a word. #}
{% macro assert_values_fit(load, declared, rows_sql) %}
    {% for column in dbt_ingest.same_columns(load.model_columns, declared) %}
        {% set wanted = dbt_ingest.find_column(declared, column.name) %}
        {% if not dbt_ingest.holds_type(wanted, column) %}
            {% set changed = dbt_ingest.count_rows(dbt_ingest.bracketed(rows_sql) ~ ' as model_rows where cast('
                ~ column.quoted ~ ' as ' ~ wanted.type ~ ') is distinct from ' ~ column.quoted) %}
            {% if changed %}
                {% do dbt_ingest.fail(load.name, 'the contract declares "' ~ column.name ~ '" as ' ~ wanted.type
                    ~ ', which would change ' ~ dbt_ingest.counted(changed, 'value')
                    ~ '. Declare a wider type, or cast the column in the model.') %}
            {% endif %}
        {% endif %}
    {% endfor %}
{% endmacro %}


{# Those of `columns` by which two rows count as the same. #}
{% macro compared_columns(load, columns, uncompared) %}
    {% do return(dbt_ingest.other_columns(dbt_ingest.same_columns(columns, load.model_columns), uncompared)) %}
{% endmacro %}


{# A SQL comment whose text the load copies into its ledger row. Escaped, so that no text can end it. #}
{% macro load_note(text) %}
    {% do return('/*ingest_note ' ~ tojson(text | string) | replace('*', '\\u002a') | replace('$', '\\u0024') ~ '*/') %}
{% endmacro %}


{# A SQL comment by which the load's state remembers which table a reader followed. #}
{% macro feed_ids_note(ids) %}
    {% do return('/*ingest_feed ' ~ ids | join(' ') ~ '*/') %}
{% endmacro %}
