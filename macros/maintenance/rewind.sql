{# An operation has no compiled model to read, so this records a request that the next load carries out. #}
{% macro rewind(model=none, to=none, cancel=false) %}
    {% set node = dbt_ingest.find_ingest_node(model, 'rewind', ['incremental_load', 'cdc_merge']) %}
    {% set name, relation = dbt_ingest.dataset_name(node), dbt_ingest.node_relation(node) %}
    {% do dbt_ingest.require_dialect(name) %}
    {% if (to is none) != cancel %}
        {% do dbt_ingest.fail(name, 'UNNAMED', "rewind needs either `to`, a value of the watermark column, or `cancel: true`.") %}
    {% endif %}
    {% set cursor = dbt_ingest.open_ledger(name, relation) %}
    {% set watermark = cursor.state.get('identity', {}).get('watermark') %}
    {% if not watermark or not dbt_ingest.find_relation(relation) %}
        {% do dbt_ingest.fail(name, 'UNNAMED',
            'it has no stored watermark to rewind. Its next run reads the whole source anyway.') %}
    {% endif %}
    {% if not cancel %}
        {% set column = dbt_ingest.find_column(dbt_ingest.relation_columns(relation), watermark[0]) %}
        {% if column %}
            {% do dbt_ingest.parse_bound({'name': name}, column, 'to', to) %}
        {% endif %}
    {% endif %}

    {% set message = 'The rewind is cancelled.' if cancel else 'The next load reads again from ' ~ to ~ '.' %}
    {% do dbt_ingest.append_entry(
        cursor,
        {'mode': 'rewind', 'status': 'requested', 'finished_at': dbt_ingest.utc_now(), 'message': message},
        dict(cursor.state, rewind=none if cancel else to | string)
    ) %}
    {% do adapter.commit() %}
    {% do log(name ~ ': ' ~ message, info=true) %}
{% endmacro %}
