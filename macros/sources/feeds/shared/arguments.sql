{% macro fail_reader(reader, message) %}
    {% do dbt_ingest.fail(model.name, 'UNNAMED', reader ~ ' ' ~ message) %}
{% endmacro %}


{% macro listed_columns(reader, argument, names) %}
    {% set names = [] if names is none else [names] if names is string else names %}
    {% if names is mapping or names is not iterable or names | reject('string') | list %}
        {% do dbt_ingest.fail_reader(reader,
            'got ' ~ argument ~ '=' ~ names | pprint ~ '. Give a list of column names.') %}
    {% endif %}
    {% do return(names | list) %}
{% endmacro %}


{# False while parsing, before the relation is built, and for a CTE such as a unit test's input. #}
{% macro can_inspect(relation) %}
    {% do return(execute and relation is not string and not relation.is_cte and (load_relation(relation) is not none
        or dbt_ingest.engine().unlisted_views is true and dbt_ingest.find_relation(relation) is not none)) %}
{% endmacro %}


{# A column's name in the letter case that the relation has. #}
{% macro spelt_as_in_feed(reading, argument, name) %}
    {% if reading.available is none or name in reading.available %}
        {% do return(name if reading.available else dbt_ingest.folded(name)) %}
    {% endif %}
    {% for found in reading.available if found | lower == name | lower %}
        {% do return(found) %}
    {% endfor %}
    {% do dbt_ingest.fail_reader(reading.reader, 'got "' ~ name ~ '" as ' ~ argument ~ ', a column that '
        ~ reading.relation ~ ' lacks. Its columns are ' ~ reading.available | join(', ') ~ '.') %}
{% endmacro %}


{# The `columns` argument as a list of dicts, with `is_key` set on those that `key` names. #}
{% macro declared_columns(reading, columns, key) %}
    {% if columns is not mapping or not columns %}
        {% do dbt_ingest.fail_reader(reading.reader, 'got columns=' ~ columns | pprint
            ~ ". Give each column's type, as in columns={'id': 'bigint', 'name': 'text'}.") %}
    {% endif %}
    {% set key = dbt_ingest.listed_columns(reading.reader, 'key', key) %}
    {% if not key or key | map('lower') | reject('in', columns | map('lower') | list) | list %}
        {% do dbt_ingest.fail_reader(reading.reader, 'got key=' ~ key | pprint
            ~ '. List the primary key, from the columns ' ~ columns | join(', ') ~ '.') %}
    {% endif %}
    {% set declared = [] %}
    {% for name, type in columns.items() %}
        {% do declared.append(dict(
            dbt_ingest.declared_type(reading, name, type | string),
            name=name, declared=type, is_key=name | lower in key | map('lower')
        )) %}
    {% endfor %}
    {% set state = dbt_ingest.caller_stored_state(reading) %}
    {% set declared = dbt_ingest.with_former_names(reading, declared, dbt_ingest.caller_renames(state)) %}
    {% do reading.update(names=columns | list, declared=declared, state=state) %}
    {% do return(declared) %}
{% endmacro %}


{# A cdc_merge setting of the model that calls the reader, or none. #}
{% macro caller_setting(name) %}
    {% do return(dbt_ingest.node_setting(model, name) if model.config.materialized == 'cdc_merge' else none) %}
{% endmacro %}


{# The calling model's stored state, which may be `known`, with `resumes` set if this run goes on from its watermark. #}
{% macro caller_state(known=none) %}
    {% set requests, built = dbt_ingest.read_requests(), dbt_ingest.find_relation(this) %}
    {% if not built or not built.is_table or requests.refresh and requests.forced %}
        {% do return({}) %}
    {% endif %}
    {% set state = known or dbt_ingest.open_ledger(model.name, this, lock=false).state %}
    {% do return(dict(state, resumes=state.get('watermark') is not none and state.get('rewind') is none
        and not (requests.refresh or requests.backfill or state.get('provisional')))) %}
{% endmacro %}
