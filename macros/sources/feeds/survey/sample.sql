{#
    Which rows to survey: the select `rows`, the `order` that puts the newest first, or '', and a select of the
    `earlier` rows, or none. Where it is not known which messages are new, as in a view, all are surveyed.
#}
{% macro survey_scope(reading, state, was_surveyed) %}
    {% set watermark = dbt_ingest.caller_setting('watermark') %}
    {% set keeps_watermark = watermark and (watermark | lower) in (reading.keep | map('lower') | list) %}
    {% set arrival = none %}
    {% if keeps_watermark %}
        {% set arrival = dbt_ingest.find_column(reading.described, watermark) %}
    {% elif reading.keep %}
        {% set arrival = dbt_ingest.find_column(reading.described, reading.keep[0]) %}
    {% endif %}
    {% set start = none %}
    {% if keeps_watermark and arrival and was_surveyed and dbt_ingest.caller_resumes(state) %}
        {% set start = dbt_ingest.survey_start_sql(arrival, watermark, state.watermark) %}
    {% endif %}

    {% set order -%}
        {% if arrival %}order by {{ arrival.quoted }} desc{% endif %}
    {%- endset %}
    {% set all_rows = dbt_ingest.select_from_sql(reading.relation) %}
    {% if start is none %}
        {% do return({'rows': all_rows, 'order': order, 'earlier': none}) %}
    {% endif %}
    {% set rows -%}
        {{ all_rows }} where {{ dbt_ingest.window_sql({'column': arrival, 'start': start}, none, arrival.quoted) }}
    {%- endset %}
    {% set earlier -%}
        {{ all_rows }} where {{ dbt_ingest.terms([arrival])[0] }} < {{ start }}
    {%- endset %}
    {% do return({'rows': rows, 'order': order, 'earlier': earlier}) %}
{% endmacro %}


{# None if the model gives the watermark another kind of type, as its stored value then means nothing in the feed. #}
{% macro survey_start_sql(arrival, watermark, stored_value) %}
    {% set target_column = dbt_ingest.find_column(dbt_ingest.relation_columns(this), watermark) %}
    {% if not target_column or target_column.family != arrival.family %}
        {% do return(none) %}
    {% endif %}
    {% set start = dbt_ingest.stored_bound_sql(arrival, stored_value) %}
    {% if dbt_ingest.caller_setting('lookback') is none %}
        {% do return(start) %}
    {% endif %}
    {% do return(start ~ ' - ' ~ dbt_ingest.lookback_sql(dbt_ingest.node_spec(model, this), arrival)) %}
{% endmacro %}


{#
    The newest, the oldest and the furthest message of each kind, and the last 100 to arrive. A pattern that begins with
    a word is much the fastest. Where a column's name ends in that word too, and the row comes first, the last match
    counts.
#}
{% macro feed_sample_sql(reading, scope, format) -%}
    {% set time = reading.sql.captured(reading.message, '(' ~ format.time ~ '": *.? *[0-9]+)') -%}
    {% set position = reading.sql.captured(reading.message, format.position) if format.position else "''" -%}
    {% set dated -%}
        coalesce({{ time }}, '') || '|' || {{ reading.message }}
    {%- endset -%}
    {% set name_ends = reading.columns | map(attribute='name') | join('|') ~ '|' -%}
    {% set kinds = format.more_kinds(reading) if format.more_kinds else [] -%}
    {% for member in format.kinds -%}
        {% set skip = '(?s).*' if format.row_first and (member ~ '|') in name_ends else '' -%}
        {% do kinds.append(reading.sql.captured(reading.message, skip ~ '(' ~ member ~ '": *"[^"]*)')) -%}
    {% endfor -%}
    select * from (
        select
            max({{ dated }}) as newest,
            min({{ dated }}) as oldest,
            substr(max(lpad(coalesce({{ position }}, ''), 60, '0') || {{ dated }}), 61) as furthest
        from ({{ scope.rows }}) as __landed
        group by {{ kinds | join(', ') }}
        limit 1000
    ) as sorts
    union all
    select {{ dated }}, null, null
    from (select * from ({{ scope.rows }}) as __landed {{ scope.order }} limit 100) as __newest
{%- endmacro %}


{#
    Each value of `sql` is a message's time, if any, a bar and its JSON. A described message gains an `order`, which
    sorts by that time and then by its position.
#}
{% macro described_messages(sql, format) %}
    {% set messages = [] %}
    {% for row in dbt_ingest.fetch_rows(sql) %}
        {% for value in row.values() | select | unique(case_sensitive=true) %}
            {% set time, _, text = value.partition('|') %}
            {% set json = dbt_ingest.sampled_json(text) %}
            {% set message = format.describe(json) if json is mapping else none %}
            {% if message %}
                {% set digits = modules.re.sub('[^0-9]', '', time)[:20] or '0' %}
                {% do messages.append(dict(message, order=dbt_ingest.padded_digits(digits) ~ message.position)) %}
            {% endif %}
        {% endfor %}
    {% endfor %}
    {% do return(messages) %}
{% endmacro %}


{# A whole number as 20 digits, which sort as it does, or '' if it is none. #}
{% macro padded_digits(value) %}
    {% set text = value | string %}
    {% if not dbt_ingest.is_whole_match('[0-9]{1,20}', text) %}
        {% do return('') %}
    {% endif %}
    {% do return('00000000000000000000'[text | length:] ~ text) %}
{% endmacro %}


{# Python's parser raises on very deep nesting. #}
{% macro sampled_json(text) %}
    {% if text.count('[') + text.count('{') >= 700 %}
        {% do return(none) %}
    {% endif %}
    {% do return(fromjson(text)) %}
{% endmacro %}


{# The name of a message's table, from its database, schema and table, or none. #}
{% macro sampled_table_name(parts) %}
    {% if not parts[-1] %}
        {% do return(none) %}
    {% endif %}
    {% do return(parts | select | join('.')) %}
{% endmacro %}


{# An empty mapping stands in for a member that is missing or is no object. #}
{% macro sampled_object(json, name) %}
    {% if json.get(name) is mapping %}
        {% do return(json[name]) %}
    {% endif %}
    {% do return({}) %}
{% endmacro %}
