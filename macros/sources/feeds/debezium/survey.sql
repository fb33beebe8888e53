{# survey/survey.sql describes these keys. #}
{% macro debezium_format() %}
    {% do return({
        'kinds': ['op', 'db', 'schema', 'table'],
        'more_kinds': dbt_ingest.debezium_origins_sql,
        'time': 'ts_ms',
        'position': '((?:sequence|lsn|file|scn)": *[^0-9,]*[0-9][0-9a-f:]*)',
        'row_first': true,
        'describe': dbt_ingest.describe_debezium
    }) %}
{% endmacro %}


{# These put each connector, each MySQL server and each snapshot that PostgreSQL took at start-up into the sample. #}
{% macro debezium_origins_sql(reading) %}
    {% set snapshot -%}
        case when {{ reading.sql.captured(reading.message, '(op": *"r")') }} is not null then coalesce(
            {{ reading.sql.captured(reading.message, '(sequence": *".(?: *null[^0-9]*[0-9]+)?)') }},
            {{ reading.sql.captured(reading.message, '(lsn": *[0-9]+)') }}
        ) end
    {%- endset %}
    {% do return([
        reading.sql.captured(reading.message, '(connector": *"[^"]*", *"name": *"[^"]*)'),
        reading.sql.captured(reading.message, '(server_id": *[0-9]+)'),
        snapshot
    ]) %}
{% endmacro %}


{#
    What a survey needs of one message, or none if it is no change. It follows `debezium_event`. Beside the keys that
    every format gives, and those of `sampled_position`:

    row           the row, with its names in lower case
    is_bare       it has no schema
    lacks_before  it is an update that says that the old row is not known
    stream        a hash of the connector's name and the database, within which positions can be compared
    server        MySQL's server_id
    changed_at    when the source made the change, in milliseconds since 1970, or none
    read_at       when the connector read it, or none
#}
{% macro describe_debezium(json) %}
    {% set is_wrapped = json.get('payload') is mapping and 'schema' in json
        and '__op' not in json and '__deleted' not in json %}
    {% set body = json['payload'] if is_wrapped else json %}
    {% if '__op' in body or '__deleted' in body %}
        {% set change = dbt_ingest.sampled_flat_change(body) %}
    {% else %}
        {% set change = dbt_ingest.sampled_nested_change(body) %}
    {% endif %}
    {% if change.op not in ['r', 'c', 'u', 'd', 't'] %}
        {% do return(none) %}
    {% endif %}

    {% set row = {} %}
    {% for name in change.row %}
        {% do row.update({name | lower: change.row[name]}) %}
    {% endfor %}
    {% set source = change.source %}
    {% do return(dict(
        dbt_ingest.sampled_position(source, change.op),
        op=change.op,
        table=dbt_ingest.sampled_table_name([source.get('db'), source.get('schema'), source.get('table')]),
        fields=[] if change.op == 'd' else change.fields,
        row=row,
        is_bare=not is_wrapped,
        lacks_before=change.op == 'u' and body.get('before', {}) is none,
        stream=local_md5((source.get('name') or '') ~ ' ' ~ (source.get('db') or ''))[:8],
        server=source.get('server_id'),
        changed_at=source['ts_ms'] if source.get('ts_ms') is integer else none,
        read_at=change.read_at if change.read_at is integer else none
    )) %}
{% endmacro %}


{% macro sampled_nested_change(body) %}
    {% set op = body.get('op') %}
    {% set row = dbt_ingest.sampled_object(body, 'before' if op == 'd' else 'after') %}
    {% set source = dbt_ingest.sampled_object(body, 'source') %}
    {% do return({'op': op, 'source': source, 'row': row, 'fields': row | list, 'read_at': body.get('ts_ms')}) %}
{% endmacro %}


{% macro sampled_flat_change(body) %}
    {% if body.get('__op') %}
        {% set op = body['__op'] %}
    {% elif body.get('__deleted') | string | lower == 'true' %}
        {% set op = 'd' %}
    {% else %}
        {% set op = 'u' %}
    {% endif %}
    {% set source = {} %}
    {% set fields = [] %}
    {% for name in body %}
        {% if name.startswith('__source_') %}
            {% do source.update({name[9:]: body[name]}) %}
        {% elif not name.startswith('__') %}
            {% do fields.append(name) %}
        {% elif name != '__ts_ms' %}
            {% do source.setdefault(name[2:], body[name]) %}
        {% endif %}
    {% endfor %}
    {% do return({'op': op, 'source': source, 'row': body, 'fields': fields, 'read_at': body.get('__ts_ms')}) %}
{% endmacro %}


{#
    Where a message lies in its source's log:

    log               'mysql', 'sqlserver', 'oracle' or 'postgres'
    position          text that sorts as the transactions do, or ''
    lacks_commit      the position is that of a PostgreSQL change, whose transaction may have committed much later
    snapshot          'incremental', 'start-up' if PostgreSQL took it before streaming, or none
    may_be_partition  changes of a partitioned table may name its partitions
#}
{% macro sampled_position(source, op) %}
    {% set found = {'lacks_commit': false, 'snapshot': none, 'may_be_partition': false} %}
    {% if source.get('snapshot') == 'incremental' %}
        {% do found.update({'snapshot': 'incremental'}) %}
    {% endif %}

    {% if source.get('file') is not none %}
        {% set file = dbt_ingest.padded_digits((source['file'] | string).split('.')[-1]) %}
        {% set pos = dbt_ingest.padded_digits(source.get('pos')) %}
        {% do return(dict(found, log='mysql', position=file ~ pos if file and pos else '')) %}
    {% elif source.get('commit_lsn') is not none %}
        {% set position = modules.re.sub('[^0-9a-f]', '', source['commit_lsn'] | string | lower) %}
        {% do return(dict(found, log='sqlserver', position=position)) %}
    {% elif source.get('scn') is not none %}
        {% set position = dbt_ingest.padded_digits(source.get('commit_scn') or source['scn']) %}
        {% do return(dict(found, log='oracle', position=position)) %}
    {% endif %}

    {% set pair = modules.re.findall('null|[0-9]+', source['sequence']) if source.get('sequence') is string else [] %}
    {% if pair | length != 2 %}
        {% set pair = [none, source.get('lsn')] %}
    {% endif %}
    {% set commit = dbt_ingest.padded_digits(pair[0]) %}
    {% set position = commit or dbt_ingest.padded_digits(pair[1]) %}
    {% if op == 'r' and position and not commit and not found.snapshot %}
        {% do found.update({'snapshot': 'start-up'}) %}
    {% endif %}
    {% do return(dict(
        found,
        log='postgres',
        position=position,
        lacks_commit=op != 'r' and not commit,
        may_be_partition=source.get('schema')
    )) %}
{% endmacro %}
