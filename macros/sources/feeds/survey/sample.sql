{#
    Which rows to survey: the select `rows`, and the `order` that puts the newest first, or ''. Where it is not known
    which messages are new, as in a view, the last 10,000 stand in, and the survey is not `complete`.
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
    {% set complete = model.config.materialized not in ('view', 'ephemeral') %}
    {% if watermark and was_surveyed and state.get('watermark') is not none and not should_full_refresh() %}
        {% if keeps_watermark and arrival %}
            {% set start = dbt_ingest.survey_start_sql(arrival, watermark, state.watermark) %}
        {% endif %}
        {% set complete = start is not none %}
    {% endif %}

    {% set order -%}
        {% if arrival %}order by {{ arrival.quoted }} desc{% endif %}
    {%- endset %}
    {% set rows -%}
        select * from {{ reading.relation }}
        {%- if start is not none %}
        where {{ arrival.quoted }} >= {{ start }}
        {%- elif not complete %}
        {{ order }} limit 10000
        {%- endif %}
    {%- endset %}
    {% do return({'rows': rows, 'order': order, 'complete': complete}) %}
{% endmacro %}


{# None if the model gives the watermark another kind of type, as its stored value then means nothing in the feed. #}
{% macro survey_start_sql(arrival, watermark, stored_value) %}
    {% set target_column = dbt_ingest.find_column(dbt_ingest.relation_columns(this), watermark) %}
    {% if not target_column or target_column.family != arrival.family %}
        {% do return(none) %}
    {% endif %}
    {% do return(dbt_ingest.stored_bound_sql(arrival, stored_value)) %}
{% endmacro %}


{#
    The newest message of each kind, and the last 100 to arrive. A pattern that begins with a word is much the
    fastest. Where a column's name ends in that word too, and the row comes first, the last match counts.
#}
{% macro feed_sample_sql(reading, scope, format) -%}
    {% set time = reading.sql.captured(reading.message, '(' ~ format.time ~ '": *.? *[0-9]+)') -%}
    {% set name_ends = reading.columns | map(attribute='name') | join('|') ~ '|' -%}
    select * from (
        select max(coalesce({{ time }}, '') || '|' || {{ reading.message }}) as message
        from ({{ scope.rows }}) as __landed
        group by
            {%- for member in format.kinds %}
            {%- set skip = '(?s).*' if format.row_first and (member ~ '|') in name_ends else '' %}
            {{ reading.sql.captured(reading.message, skip ~ '(' ~ member ~ '": *"[^"]*)') }}
            {%- if not loop.last %},{% endif %}
            {%- endfor %}
        limit 1000
    ) as sorts
    union all
    select '|' || {{ reading.message }}
    from (select * from ({{ scope.rows }}) as __landed {{ scope.order }} limit 100) as __newest
{%- endmacro %}


{# Each `message` of `sql` has its time, if any, a bar and its JSON. The time is returned as `at`, or 0. #}
{% macro described_messages(sql, format) %}
    {% set messages = [] %}
    {% for row in dbt_ingest.fetch_rows(sql) if row.message %}
        {% set time, _, text = row.message.partition('|') %}
        {% set json = dbt_ingest.sampled_json(text) %}
        {% set message = format.describe(json) if json is mapping else none %}
        {% if message %}
            {% set digits = '0' ~ modules.re.sub('[^0-9]', '', time) %}
            {% do messages.append(dict(message, at=digits[:30] | int)) %}
        {% endif %}
    {% endfor %}
    {% do return(messages) %}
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
