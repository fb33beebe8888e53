{# What the log and the batch have of each extract. A replay makes no extract of its own. #}
{% macro sighted_extracts_sql(plan, batch, log) -%}
    {% set extract = plan.version[0].quoted -%}
    {% set replay = plan.mode.reads == 'quarantine' -%}
    {% set keyless = dbt_ingest.all_null_sql(plan.key) -%}
    {% set rows %}{{ batch.rows }} as __batch where {{ extract }} is not null{% endset -%}
    {% set keyed_rows %}{{ rows }} and not ({{ keyless }}){% endset -%}
    {% set blanks %}count(case when {{ keyless }} and {{ dbt_ingest.has_sound_date_sql(plan) }} then 1 end){% endset -%}

    {% set no_text = dbt_ingest.as_text_sql(none) -%}
    {% set defaults = {
        '__ingest_marked': '0', '__ingest_hollow': '0', '__ingest_stored': no_text, '__ingest_checksum': no_text,
        '__ingest_rows': '0', '__ingest_accepted': '0', '__ingest_blanks': '0', '__ingest_keys': '0'
    } -%}
    {% set in_log = {'__ingest_marked': '1', '__ingest_stored': '_ingest_checksum'} -%}
    {% set in_batch = {
        '__ingest_rows': 'count(*)',
        '__ingest_accepted': 'count(*) - count(__ingest_reasons)',
        '__ingest_blanks': blanks
    } -%}
    {% if dbt_ingest.engine().checksums and not replay -%}
        {% set summed = plan.key + plan.payload + dbt_ingest.own_columns({'__ingest_reasons': 'text'}) -%}
        {% do in_batch.update({'__ingest_checksum': dbt_ingest.checksum_sql(summed)}) -%}
    {% endif -%}
    {% for arrival in dbt_ingest.other_columns(plan.arrival, plan.version) -%}
        {% do defaults.update({arrival.quoted: 'cast(null as ' ~ arrival.type ~ ')'}) -%}
        {% do in_log.update({arrival.quoted: arrival.quoted}) -%}
        {% do in_batch.update({arrival.quoted: 'max(' ~ arrival.quoted ~ ')'}) -%}
    {% endfor -%}

    select {% for name in defaults %}max({{ name }}) as {{ name }}, {% endfor %}{{ extract }}
    from (
        select {{ dbt_ingest.sighting_sql(defaults, in_log) }}, {{ extract }}
        from {{ log.known }} as __events
        where _ingest_kind = 4
        union all
        select {{ dbt_ingest.sighting_sql(defaults, in_batch) }}, {{ extract }}
        from {{ rows }}
        group by {{ extract }}
        union all
        select {{ dbt_ingest.sighting_sql(defaults, {'__ingest_keys': 'count(*)'}) }}, {{ extract }}
        from ({{ dbt_ingest.distinct_keys_sql(plan.key + plan.version, keyed_rows) }}) as __present
        group by {{ extract }}
        {%- if not plan.facts.prior.extracts_checked %}
        union all
        select {{ dbt_ingest.sighting_sql(defaults, {'__ingest_hollow': '1'}) }}, {{ extract }}
        from ({{ dbt_ingest.hollow_extracts_sql(plan, log) }}) as __hollow
        {%- endif %}
    ) as __sightings
    group by {{ extract }}
    {%- if replay %}
    having max(__sightings.__ingest_marked) = 1
    {%- endif %}
{%- endmacro %}


{% macro sighting_sql(defaults, values) -%}
    {% for name, default in defaults.items() -%}
        {{ values.get(name, default) }} as {{ name }}{{ ', ' if not loop.last }}
    {%- endfor %}
{%- endmacro %}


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
    {% set extract = plan.version[0].quoted -%}
    {% set in_order = 'over (order by ' ~ dbt_ingest.terms(plan.version)[0] ~ ' nulls first)' -%}
    select {{ extract }}
    from (
        select
            {{ extract }},
            _ingest_kind,
            sum(case when _ingest_kind in (1, 2) then 1 else 0 end
                - case when __ingest_was in (1, 2) then 1 else 0 end) {{ in_order }} as __ingest_accepted,
            sum(case when _ingest_kind = 0 then 1 else 0 end
                - case when __ingest_was = 0 then 1 else 0 end) {{ in_order }} as __ingest_rejected
        from (
            select {{ extract }}, _ingest_kind, lag(_ingest_kind) {{ dbt_ingest.key_history_sql(plan) }} as __ingest_was
            from {{ log.known }} as __events
            where _ingest_kind < 4
            union all
            select {{ extract }}, _ingest_kind, 4 from {{ log.known }} as __events where _ingest_kind = 4
        ) as __steps
    ) as __totals
    where _ingest_kind = 4 and __ingest_accepted = 0 and __ingest_rejected > 0
{%- endmacro %}
