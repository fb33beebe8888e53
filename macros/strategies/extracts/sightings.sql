{#
    What the log and the batch have of each extract. A replay makes no extract of its own.

    __ingest_marked       the log has a marker for it
    __ingest_stored       that marker's checksum
    __ingest_hollow       as in `hollow_extracts_sql`
    __ingest_checksum     the checksum of its rows in the batch
    __ingest_rows         the number of those
    __ingest_accepted     of those that are not rejected
    __ingest_blanks       of those that stand for an empty extract
    __ingest_key_count    of their keys
#}
{% macro sighted_extracts_sql(plan, batch, log) -%}
    {% set extract = plan.version[0].quoted -%}
    {% set rows -%}
        {{ batch.rows }} as __batch where {{ extract }} is not null
    {%- endset -%}
    {% set keyed_rows -%}
        {{ rows }} and not ({{ dbt_ingest.all_null_sql(plan.key) }})
    {%- endset -%}

    {% set defaults = {
        '__ingest_marked': '0',
        '__ingest_stored': dbt_ingest.as_text_sql(none),
        '__ingest_hollow': '0',
        '__ingest_checksum': dbt_ingest.as_text_sql(none),
        '__ingest_rows': '0',
        '__ingest_accepted': '0',
        '__ingest_blanks': '0',
        '__ingest_key_count': '0'
    } -%}
    {% set in_log = {'__ingest_marked': '1', '__ingest_stored': '_ingest_checksum'} -%}
    {% set in_batch = dbt_ingest.batch_sightings(plan) -%}
    {% for arrival in dbt_ingest.other_columns(plan.arrival, plan.version) -%}
        {% set last_arrival %}max({{ arrival.quoted }}){% endset -%}
        {% do defaults.update({arrival.quoted: dbt_ingest.null_sql(arrival.type)}) -%}
        {% do in_log.update({arrival.quoted: arrival.quoted}) -%}
        {% do in_batch.update({arrival.quoted: last_arrival}) -%}
    {% endfor -%}

    select
        {%- for name in defaults %}
        max({{ name }}) as {{ name }},
        {%- endfor %}
        {{ extract }}
    from (
        select {{ dbt_ingest.sighting_sql(defaults, in_log) }}, {{ extract }}
        from {{ log.known }} as __events
        where _ingest_kind = {{ dbt_ingest.extract_kinds().marker }}
        union all
        select {{ dbt_ingest.sighting_sql(defaults, in_batch) }}, {{ extract }}
        from {{ rows }}
        group by {{ extract }}
        union all
        select {{ dbt_ingest.sighting_sql(defaults, {'__ingest_key_count': 'count(*)'}) }}, {{ extract }}
        from ({{ dbt_ingest.distinct_keys_sql(log.versioned_key, keyed_rows) }}) as __present
        group by {{ extract }}
        {%- if not plan.facts.prior.extracts_checked %}
        union all
        select {{ dbt_ingest.sighting_sql(defaults, {'__ingest_hollow': '1'}) }}, {{ extract }}
        from ({{ dbt_ingest.hollow_extracts_sql(plan, log) }}) as __hollow
        {%- endif %}
    ) as __sightings
    group by {{ extract }}
    {%- if plan.mode.reads == 'quarantine' %}
    having max(__sightings.__ingest_marked) = 1
    {%- endif %}
{%- endmacro %}


{% macro sighting_sql(defaults, values) -%}
    {% for name, default in defaults.items() -%}
        {{ values.get(name, default) }} as {{ name }}{{ ', ' if not loop.last }}
    {%- endfor %}
{%- endmacro %}


{# The aggregates over an extract's rows in the batch. A replay has only some of them, and so no checksum. #}
{% macro batch_sightings(plan) %}
    {% set blanks -%}
        count(
            case when {{ dbt_ingest.all_null_sql(plan.key) }} and {{ dbt_ingest.has_sound_date_sql(plan) }} then 1 end
        )
    {%- endset %}
    {% set aggregates = {
        '__ingest_rows': 'count(*)',
        '__ingest_accepted': 'count(*) - count(__ingest_reasons)',
        '__ingest_blanks': blanks
    } %}
    {% if dbt_ingest.engine().checksums and plan.mode.reads != 'quarantine' %}
        {% set summed = plan.key + plan.payload + dbt_ingest.own_columns({'__ingest_reasons': 'text'}) %}
        {% do aggregates.update({'__ingest_checksum': dbt_ingest.checksum_sql(summed)}) %}
    {% endif %}
    {% do return(aggregates) %}
{% endmacro %}


{# A row without a key stands for an empty extract, whatever its other values, unless a rule rejects its date. #}
{% macro has_sound_date_sql(plan) -%}
    true
    {%- for name, predicate in plan.spec.settings.expect.items() %}
    {%- if plan.version[0].id in dbt_ingest.mentioned_names(predicate) %}
    and {{ dbt.position(dbt_ingest.literal(', ' ~ name ~ ','), "(', ' || __ingest_reasons || ',')") | trim }} = 0
    {%- endif %}
    {%- endfor %}
{%- endmacro %}


{# The extracts of nothing but rejected rows that the log has as real ones, as an earlier release stored them. #}
{% macro hollow_extracts_sql(plan, log) -%}
    {% set kinds = dbt_ingest.extract_kinds() -%}
    {% set extract = plan.version[0].quoted -%}
    {% set in_order %}order by {{ dbt_ingest.oldest_first_sql(plan.version) }}{% endset -%}
    select {{ extract }}
    from (
        select
            {{ extract }},
            _ingest_kind,
            sum(
                case when {{ dbt_ingest.has_values_sql() }} then 1 else 0 end
                - case when {{ dbt_ingest.has_values_sql('__ingest_was') }} then 1 else 0 end
            ) over ({{ in_order }}) as __ingest_accepted,
            sum(
                case when _ingest_kind = {{ kinds.rejected }} then 1 else 0 end
                - case when __ingest_was = {{ kinds.rejected }} then 1 else 0 end
            ) over ({{ in_order }}) as __ingest_rejected
        from (
            select
                {{ extract }},
                _ingest_kind,
                lag(_ingest_kind) over ({{ dbt_ingest.key_history_sql(plan.key, plan.version[0]) }}) as __ingest_was
            from {{ dbt_ingest.without_markers_sql(log.known) }} as __events
            union all
            select {{ extract }}, _ingest_kind, _ingest_kind
            from {{ log.known }} as __events
            where _ingest_kind = {{ kinds.marker }}
        ) as __steps
    ) as __totals
    where _ingest_kind = {{ kinds.marker }} and __ingest_accepted = 0 and __ingest_rejected > 0
{%- endmacro %}
