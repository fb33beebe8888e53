{#
    Kafka follows a delete with a tombstone: the same key, and no message. A compacted topic may keep only that.

    Such a tombstone is read as its key's last message, turned into a delete that ranks just above it. If no message of
    the key is left in the feed, the tombstone is `lone`, and the sequence comes from the model's own row.

    The result is none where no tombstone needs this. Otherwise the reading gains a join, and the result has:

    message      SQL for the text to decode
    stands_in    the name of: this row is a tombstone that stands in for its delete
    is_unsure    the name of: it is lone, and may belong to another table or be older than the key's row
#}
{% macro join_tombstones(reading, survey) %}
    {% set kafka = dbt_ingest.kafka_columns(reading) %}
    {% if not kafka %}
        {% do return(none) %}
    {% endif %}
    {% set all_rows = dbt_ingest.select_from_sql(reading.relation) %}
    {% set new_rows = survey.scope.rows if survey.is_final else all_rows %}
    {# Most follow a delete among the new rows, and then the rest of the feed need not be searched. #}
    {% set unexplained = dbt_ingest.last_tombstones_sql(reading, kafka, new_rows, new_rows) %}
    {% if survey.is_final and not dbt_ingest.has_rows(unexplained) %}
        {% do return(none) %}
    {% endif %}

    {% set join -%}
        left join {{ dbt_ingest.last_tombstones_sql(reading, kafka, new_rows, all_rows) }}
            on __ingest_topic = {{ kafka.topic }}
            and __ingest_partition = {{ kafka.partition }}
            and __ingest_key = {{ kafka.key }}
            and __ingest_tombstone_offset = {{ kafka.offset }}
    {%- endset %}
    {% set is_unsure -%}
        __ingest_is_lone and (__ingest_is_elsewhere or not {{ dbt_ingest.is_wanted_topic_sql(survey.tables) }})
    {%- endset %}
    {% do reading.update({'join': join}) %}
    {% do reading.inputs.update({'__ingest_in_stands_in': '__ingest_key is not null'}) %}
    {% do reading.inputs.update({'__ingest_in_unsure': is_unsure}) %}

    {% set key = reading.sql.captured('__ingest_key', '(?s)"payload": *([{].*[}])\\s*[}]') %}
    {% set message -%}
        case
            when __ingest_key is null then {{ reading.message }}
            when not __ingest_is_lone then __ingest_message
            else '{"op":"u","source":{"lsn":0},"after":' || coalesce({{ key }}, __ingest_key) || '}'
        end
    {%- endset %}
    {% do return({'message': message, 'stands_in': '__ingest_in_stands_in', 'is_unsure': '__ingest_in_unsure'}) %}
{% endmacro %}


{# SQL for the columns that `listen` lands, as text, or none if the relation lacks one. Only `topic` may be missing. #}
{% macro kafka_columns(reading) %}
    {% set kafka = {'topic': "''"} %}
    {% for name in ['topic', 'partition', 'offset', 'key'] %}
        {% set column = dbt_ingest.find_column(reading.described or [], name) %}
        {% if column %}
            {% do kafka.update({name: dbt_ingest.text_sql(column.quoted, column)}) %}
        {% elif name != 'topic' %}
            {% do return(none) %}
        {% endif %}
    {% endfor %}
    {% do return(dict(kafka, offset=dbt_ingest.padded_sql(reading, kafka.offset))) %}
{% endmacro %}


{# A FROM item of the keys with a tombstone in `new_rows` that, in `rows`, comes last and follows no delete. #}
{% macro last_tombstones_sql(reading, kafka, new_rows, rows) -%}
    {% set is_tombstone = dbt_ingest.is_blank_message_sql(reading, reading.message) -%}
    {% set of_key = 'partition by __ingest_topic, __ingest_key' -%}
    (
        select * from (
            select
                *,
                row_number() over (
                    {{ of_key }}, __ingest_partition
                    order by case when __ingest_is_lone then 1 else 0 end, __ingest_offset desc
                ) as __ingest_place,
                max(case when __ingest_is_lone then __ingest_offset end) over ({{ of_key }}, __ingest_partition)
                    as __ingest_tombstone_offset,
                count(case when not __ingest_is_lone then 1 end) over ({{ of_key }}) > 0 as __ingest_is_elsewhere
            from (
                select
                    {{ kafka.topic }} as __ingest_topic,
                    {{ kafka.partition }} as __ingest_partition,
                    {{ kafka.offset }} as __ingest_offset,
                    {{ kafka.key }} as __ingest_key,
                    {{ reading.message }} as __ingest_message,
                    {#- A key's messages sort before its tombstones, so a tombstone in first place is lone. #}
                    {{ is_tombstone }} as __ingest_is_lone
                from ({{ rows }}) as landed
                where {{ kafka.key }} in (
                    select {{ kafka.key }} from ({{ new_rows }}) as arrived where {{ is_tombstone }}
                )
            ) as keyed
        ) as placed
        where __ingest_place = 1
            and __ingest_offset <= __ingest_tombstone_offset
            and coalesce({{ reading.sql.captured('__ingest_message', '(?s).*op": *"([a-z])"') }}, '') <> 'd'
            and {{ reading.sql.captured('__ingest_message', '(__deleted": *"?true)') }} is null
    ) as tombstones
{%- endmacro %}


{# A topic's name ends in the schema and the table, but it need not hold the database. #}
{% macro is_wanted_topic_sql(tables) -%}
    (
        {{ 'false' if tables else 'true' }}
        {%- for table in tables %}
        {%- set ending = modules.re.search('(?:[.][^.]*){1,2}$', table.ending).group(0) %}
        or {{ dbt_ingest.ends_with_sql('__ingest_topic', dict(table, ending=ending)) }}
        {%- endfor %}
    )
{%- endmacro %}


{# The `event` and its `sequence`, with each tombstone that stands in for a delete made one. #}
{% macro with_tombstones_as_deletes(reading, tombstones, event, sequence) %}
    {% set operation -%}
        case when {{ tombstones.stands_in }} then 'delete' else {{ event.operation }} end
    {%- endset %}
    {% set just_above -%}
        {{ sequence }} || case when {{ tombstones.stands_in }} then '.1' else '' end
    {%- endset %}
    {% set reason = 'a tombstone without its delete, which may belong to another table or partition' %}
    {% do dbt_ingest.reject_when(reading, tombstones.is_unsure, reason) %}
    {% do return([
        dict(event, operation=dbt_ingest.name_value(reading, operation)),
        dbt_ingest.name_value(reading, just_above)
    ]) %}
{% endmacro %}


{# The reader's `sql`, in which a lone tombstone ends the model's row of its key, and is left out if there is none. #}
{% macro with_lone_tombstones_sql(reading, survey, steering, sql) -%}
    {% set key = reading.columns | selectattr('is_key') | list -%}
    {% set stored = dbt_ingest.stored_sequences_sql(key) if survey.state else none -%}
    {% set builds_anew = model.config.materialized == 'cdc_merge' and not survey.state -%}
    {% set zero = dbt_ingest.padded_digits(0) -%}
    {% set is_lone -%}
        coalesce(decoded._sequence = '{{ zero }}.{{ zero }}.1', false)
    {%- endset -%}
    select
        {%- for column in dbt_ingest.reading_select_list(reading, steering, none) %}
        {%- set name = dbt_ingest.quoted(column.spelling) %}
        {%- if column.name == '_sequence' and stored %}
        case when {{ is_lone }} then __ingest_stored || '.1' else decoded.{{ name }} end as {{ name }}
        {%- elif column.name == '_error' and not stored %}
        case
            when {{ is_lone }} and decoded.{{ name }} is null
                then 'a tombstone without its delete or any other message of its key'
            else decoded.{{ name }}
        end as {{ name }}
        {%- else %}
        decoded.{{ name }}
        {%- endif %}
        {%- if not loop.last %},{% endif %}
        {%- endfor %}
    from ({{ sql }}) as decoded
    {%- if stored %}
    left join ({{ stored }}) as stored on {{ is_lone }}
        {%- for column in key %}
        and __ingest_key_{{ loop.index }} = decoded.{{ dbt_ingest.quoted(dbt_ingest.folded(column.name)) }}
        {%- endfor %}
    where not {{ is_lone }}
        or __ingest_stored is not null
        or decoded.{{ dbt_ingest.quoted(dbt_ingest.folded(key[0].name)) }} is null
    {%- elif builds_anew %}
    where not {{ is_lone }}
    {%- endif %}
{%- endmacro %}


{# The calling model's current keys with their sequences, or none if it does not store them as the reader gives them. #}
{% macro stored_sequences_sql(key) %}
    {% set unique_key = dbt_ingest.caller_key() | map('lower') | sort | list %}
    {% if unique_key != key | map(attribute='name') | map('lower') | sort | list %}
        {% do return(none) %}
    {% endif %}
    {% set columns = dbt_ingest.relation_columns(this) %}
    {% set sequence = dbt_ingest.find_column(columns, '_sequence') %}
    {% if not sequence or sequence.family != 'text' %}
        {% do return(none) %}
    {% endif %}
    {% set selected = {'__ingest_stored': sequence.quoted} %}
    {% for part in key %}
        {% set column = dbt_ingest.find_column(columns, part.name) %}
        {% if not column or column.family != dbt_ingest.column(part.name, part.type).family %}
            {% do return(none) %}
        {% endif %}
        {% do selected.update({'__ingest_key_' ~ loop.index: column.quoted}) %}
    {% endfor %}
    {% set sql -%}
        select {{ dbt_ingest.named_values_sql(selected) }}
        from {{ this }}
        {%- if dbt_ingest.caller_setting('scd_type') == 2 %}
        where _valid_to is null
        {%- endif %}
    {%- endset %}
    {% do return(sql) %}
{% endmacro %}
