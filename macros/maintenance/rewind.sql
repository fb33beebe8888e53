{# An operation has no compiled model to read, so this records a request that the next load carries out. #}
{% macro rewind(model=none, to=none, cancel=false) %}
    {% set node = dbt_ingest.find_ingest_node(model, 'rewind', ['incremental_load', 'cdc_merge']) %}
    {% set spec = dbt_ingest.operation_spec(node) %}
    {% do dbt_ingest.require_dialect(spec.name) %}
    {% if (to is none) != cancel %}
        {% set message = 'rewind needs either `to`, a value of the watermark column, or `cancel: true`.' %}
        {% do dbt_ingest.fail(spec.name, 'bad_argument', message) %}
    {% endif %}
    {% set cursor = dbt_ingest.open_ledger(spec.name, spec.target) %}
    {% set identity = cursor.state.get('identity', {}) %}
    {% set watermark = identity.get('watermark') or identity.get('snapshot_by') %}
    {% if not watermark or not dbt_ingest.find_relation(spec.target) %}
        {% set message = 'it has no stored watermark to rewind. Its next run reads the whole source anyway.' %}
        {% do dbt_ingest.fail(spec.name, 'nothing_to_rewind', message) %}
    {% endif %}

    {% if cancel %}
        {% set message = 'The rewind is cancelled.' %}
        {% set state = dict(cursor.state, rewind=none) %}
    {% else %}
        {% set column = dbt_ingest.find_column(dbt_ingest.relation_columns(spec.target), watermark[0]) %}
        {% if column %}
            {% do dbt_ingest.parse_bound(spec, column, 'to', to) %}
        {% endif %}
        {% set message = 'The next load reads again from ' ~ to ~ '.' %}
        {% set state = dict(cursor.state, rewind=to | string) %}
    {% endif %}

    {% set request = dbt_ingest.write_step(dbt_ingest.record_rewind, spec, cursor, message, state) %}
    {% do dbt_ingest.commit_writes(spec, cursor, {'intent': [request]}) %}
    {% do adapter.commit() %}
    {% do log(spec.name ~ ': ' ~ message, info=true) %}
{% endmacro %}


{# The request carries the whole state, and so must not follow a load that has moved that on. #}
{% macro record_rewind(spec, cursor, message, state) %}
    {% if dbt_ingest.writes_one_by_one() %}
        {% do dbt_ingest.assert_sole_writer(cursor) %}
    {% endif %}
    {% set entry = {'mode': 'rewind', 'finished_at': dbt_ingest.utc_now(), 'message': message} %}
    {% do dbt_ingest.append_record(spec, cursor, 'requested', {'entry': entry, 'state': state}) %}
{% endmacro %}
