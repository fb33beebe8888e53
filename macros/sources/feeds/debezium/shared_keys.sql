{#
    Where a key is checked only as a statement or a transaction ends, two rows can hold it for a moment. The log of
    `set id = id + 1` then creates key 2 before it deletes the old key 2, and that delete must not end the new row.

    Finding such deletes takes a second decoding. So it is tried only where deletes hold old rows, and enters the model
    only once there has been one. From then on it stays, as a message must mean the same whenever it is read.
#}
{% macro without_displaced_deletes_sql(reading, survey, snapshots, placeholder, sql) %}
    {% if not dbt_ingest.has_shared_keys(reading, survey, snapshots, placeholder) %}
        {% do return(sql) %}
    {% endif %}
    {% set rows = dbt_ingest.select_from_sql(reading.relation) %}
    {% set kept -%}
        select decoded.*
        from ({{ sql }}) as decoded
        left join {{ dbt_ingest.displaced_deletes_sql(reading, survey, snapshots, placeholder, rows) }}
            on __ingest_sequence = decoded._sequence and decoded._operation = 'delete'
        where __ingest_sequence is null
    {%- endset %}
    {% do return(kept) %}
{% endmacro %}


{% macro has_shared_keys(reading, survey, snapshots, placeholder) %}
    {% if not reading.columns | rejectattr('is_key') | list %}
        {% do return(false) %}
    {% elif dbt_ingest.recalled(survey.findings, 'shared') %}
        {% do return(true) %}
    {% elif not dbt_ingest.deletes_hold_old_rows(reading, survey.sample) %}
        {% do return(false) %}
    {% endif %}

    {# A transaction may have begun to arrive before the last load. #}
    {% set rows -%}
        {{ survey.scope.rows }}
        {%- if survey.scope.earlier %}
        union all
        select * from ({{ survey.scope.earlier }} {{ survey.scope.order }} limit 1000) as earlier
        {%- endif %}
    {%- endset %}
    {% if not dbt_ingest.has_rows(dbt_ingest.displaced_deletes_sql(reading, survey, snapshots, placeholder, rows)) %}
        {% do return(false) %}
    {% endif %}
    {% do dbt_ingest.remember(survey.findings, 'shared', ['yes']) %}
    {% do return(true) %}
{% endmacro %}


{# MySQL checks a key at each row, and PostgreSQL publishes a deferrable one only under REPLICA IDENTITY FULL. #}
{% macro deletes_hold_old_rows(reading, sample) %}
    {% if sample | selectattr('lacks_before') | list %}
        {% do return(false) %}
    {% endif %}
    {% set key = reading.columns | selectattr('is_key') | map(attribute='name') | map('lower') | list %}
    {% for message in sample if message.op == 'd' and message.log != 'mysql' %}
        {% if dbt_ingest.real_fields(message.row) | reject('in', key) | list %}
            {% do return(true) %}
        {% endif %}
    {% endfor %}
    {% do return(false) %}
{% endmacro %}


{#
    A FROM item with the sequence of each delete whose old row is not the one that its own transaction put at that key.

    Under its default identity, PostgreSQL fills an old row with NULLs, zeros and defaults, which would differ too. So
    there the old row must prove real: it differs from that of another delete, or it held the key before.
#}
{% macro displaced_deletes_sql(reading, survey, snapshots, placeholder, rows) -%}
    {% set values = [] -%}
    {% for _ in reading.columns | rejectattr('is_key') | list -%}
        {% do values.append('__ingest_value_' ~ loop.index) -%}
    {% endfor -%}
    {% set sequence = dbt_ingest.feed_sequence_term(reading) -%}
    {% set in_order -%}
        partition by __ingest_key order by {{ sequence }}
    {%- endset -%}
    {% set deleted_row = "case when __ingest_op = 'd' then __ingest_row end" -%}
    (
        select distinct _sequence as __ingest_sequence
        from (
            select
                *,
                lag(__ingest_op) over ({{ in_order }}) as __ingest_last_op,
                max(case when __ingest_op = 'c' then __ingest_transaction end)
                    over ({{ in_order }} rows unbounded preceding) as __ingest_created_in,
                lag(case when __ingest_op <> 'd' then __ingest_row end, 2) over ({{ in_order }})
                    as __ingest_earlier_row,
                min({{ deleted_row }}) over (partition by __ingest_transaction)
                    <> max({{ deleted_row }}) over (partition by __ingest_transaction) as __ingest_deletes_differ,
                {%- for value in values %}
                {{ value }} <> lag({{ value }}) over ({{ in_order }}){% if not loop.last %} or{% endif %}
                {%- endfor %} as __ingest_is_another_row
            from (
                select distinct
                    _sequence, __ingest_op, __ingest_log, __ingest_transaction, __ingest_key, {{ values | join(', ') }},
                    {{ dbt_ingest.key_text_sql(values) }} as __ingest_row
                from ({{ dbt_ingest.row_images_sql(reading, survey, snapshots, placeholder, rows, values) }}) as images
                where _error is null and __ingest_op <> 't'
            ) as events
        ) as compared
        where __ingest_op = 'd'
            and __ingest_last_op <> 'd'
            and __ingest_created_in = __ingest_transaction
            and __ingest_is_another_row
            and (
                __ingest_log <> 'postgres'
                or __ingest_deletes_differ
                or __ingest_last_op = 'c' and __ingest_earlier_row = __ingest_row
            )
    ) as displaced
{%- endmacro %}


{# The events of `rows`, with their key and their other `values` as text. A value that was not sent is NULL. #}
{% macro row_images_sql(outer, survey, snapshots, placeholder, rows, values) %}
    {% set reading = dbt_ingest.emptied_reading(dbt_ingest.reading_of_rows(outer, rows)) %}
    {% set event = dbt_ingest.debezium_event(reading, dbt_ingest.parsed_message(reading, reading.message)) %}
    {% set sequence = dbt_ingest.debezium_sequence(reading, event, snapshots) %}
    {% set placeholders = dbt_ingest.placeholder_literals(placeholder) %}

    {% set key = [] %}
    {% set images = [] %}
    {% for column in reading.columns %}
        {% set member = dbt_ingest.name_value(reading, dbt_ingest.sent_member_sql(reading, column, event.row)) %}
        {% set text = dbt_ingest.name_value(reading, reading.sql.text(member)) %}
        {# The other sources send NULL for a large value in an old row. #}
        {% set image -%}
            case
                when {{ text }} not in ({{ placeholders | join(', ') }}) then '=' || {{ text }}
                when {{ text }} is null and {{ event.log }} = 'postgres' then 'null'
            end
        {%- endset %}
        {% if column.is_key %}
            {% do key.append(text) %}
        {% else %}
            {% do images.append(image) %}
        {% endif %}
    {% endfor %}

    {# Without a commit, a PostgreSQL sequence begins with the change's own position. #}
    {% set transaction -%}
        coalesce(
            lpad({{ dbt_ingest.debezium_source_sql(reading, event, 'txId') }}, 20, '0'),
            substr({{ sequence }}, 1, 20)
        )
    {%- endset %}
    {% set steering = dict(zip(values, images)) %}
    {% do steering.update({
        '_sequence': sequence,
        '__ingest_op': event.op,
        '__ingest_log': event.log,
        '__ingest_transaction': transaction,
        '__ingest_key': dbt_ingest.key_text_sql(key)
    }) %}
    {% set is_row = dbt_ingest.debezium_is_row_sql(reading, event, survey.tables) %}
    {% do return(dbt_ingest.reading_sql(reading, steering, "''", is_row)) %}
{% endmacro %}
