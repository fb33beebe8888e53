{# Compares the sampled fields with the declared columns. `steering` and `is_row` are as for `reading_sql`. #}
{% macro check_surveyed_fields(reading, survey, steering, is_row) %}
    {% set writes = survey.sample | selectattr('fields') | list %}
    {% if not writes %}
        {% do return(none) %}
    {% endif %}
    {% set columns = [] %}
    {% for column in reading.columns if (column.name | lower) not in survey.ignored %}
        {% do columns.append(column) %}
    {% endfor %}
    {% set never_carried = dbt_ingest.never_carried_columns(survey.findings, columns, writes) %}

    {% set newest = dbt_ingest.newest_writes(survey.findings, writes) %}
    {% set lacking = [] %}
    {% for column in columns if column not in never_carried %}
        {% if dbt_ingest.count_carrying(column, newest) < dbt_ingest.distinct_field_lists(newest) | length %}
            {% do lacking.append(column) %}
        {% endif %}
    {% endfor %}
    {% if lacking %}
        {% do dbt_ingest.refuse_lost_fields(reading, survey, lacking, steering, is_row) %}
    {% endif %}

    {% do dbt_ingest.warn_of_extra_fields(reading.columns, writes, survey.ignored) %}
    {% if never_carried %}
        {% set message -%}
            messages lack {{ dbt_ingest.shown_feed_names(never_carried | map(attribute='name') | list) }}, which
            columns lists, and none has had them yet. That is right for a new column. Otherwise correct columns.
        {%- endset %}
        {% do dbt_ingest.warn(model.name, message) %}
    {% endif %}
{% endmacro %}


{% macro never_carried_columns(findings, columns, writes) %}
    {% set earlier = dbt_ingest.recalled(findings, 'carried') %}
    {% set carried = [] %}
    {% set never_carried = [] %}
    {% for column in columns %}
        {% set hash = local_md5(column.name | lower)[:8] %}
        {% if hash in earlier or dbt_ingest.count_carrying(column, writes) %}
            {% do carried.append(hash) %}
        {% else %}
            {% do never_carried.append(column) %}
        {% endif %}
    {% endfor %}
    {% do dbt_ingest.remember(findings, 'carried', carried) %}
    {% do return(never_carried) %}
{% endmacro %}


{# The newest of this and all earlier loads, if they are here. An older one may be from before a column was added. #}
{% macro newest_writes(findings, writes) %}
    {% set newest = (writes | map(attribute='order') | list + dbt_ingest.recalled(findings, 'newest')) | max %}
    {% do dbt_ingest.remember(findings, 'newest', [newest]) %}
    {% do return(writes | selectattr('order', 'eq', newest) | list) %}
{% endmacro %}


{# How many of the messages' different lists of fields have the column, under any of its names. #}
{% macro count_carrying(column, messages) %}
    {% set carrying = [] %}
    {% for fields in dbt_ingest.distinct_field_lists(messages) %}
        {% if fields | map('lower') | select('in', column.names) | list %}
            {% do carrying.append(fields) %}
        {% endif %}
    {% endfor %}
    {% do return(carrying | length) %}
{% endmacro %}


{# The sample may hold a message that will be quarantined anyway, so the decoded rows have the last word. #}
{% macro refuse_lost_fields(reading, survey, columns, steering, is_row) %}
    {% set flags = {} %}
    {% for column in columns %}
        {% do flags.update({'__ingest_lacks_' ~ loop.index: reading.members[column.name] ~ ' is null'}) %}
    {% endfor %}
    {% set surveyed = dbt_ingest.reading_of_rows(reading, survey.scope.rows) %}
    {% set sequence = dbt_ingest.feed_sequence_term(reading) %}
    {% set sql -%}
        select
            {%- for flag in flags %}
            case when max(case when {{ flag }} then {{ sequence }} end)
                > coalesce(max(case when not {{ flag }} then {{ sequence }} end), '')
            then 1 else 0 end as lost_{{ loop.index }}{% if not loop.last %},{% endif %}
            {%- endfor %}
        from ({{ dbt_ingest.reading_sql(surveyed, dict(steering, **flags), reading.raw, is_row) }}) as decoded
        where _error is null and _operation in ('insert', 'update', 'patch')
    {%- endset %}
    {% set found = dbt_ingest.fetch_row(sql) %}

    {% set lost = [] %}
    {% for column in columns %}
        {% if found['lost_' ~ loop.index] | int %}
            {% do lost.append(column.name) %}
        {% endif %}
    {% endfor %}
    {% if lost %}
        {% set message -%}
            finds that messages no longer carry {{ dbt_ingest.shown_feed_names(lost) }}, so NULL would replace the
            stored values. If the source renamed a column, give its new name in columns and set renamed_columns.
            If it dropped one, take it out of columns, or list it in ignore to load NULL.
        {%- endset %}
        {% do dbt_ingest.fail_reader(reading.reader, 'lost_field', message) %}
    {% endif %}
{% endmacro %}


{% macro warn_of_extra_fields(columns, sample, ignored) %}
    {% set known = dbt_ingest.flattened(columns | map(attribute='names') | list) + ignored %}
    {% set extra = [] %}
    {% for fields in dbt_ingest.distinct_field_lists(sample) %}
        {% for name in fields if (name | lower) not in known %}
            {% do extra.append(name) %}
        {% endfor %}
    {% endfor %}
    {% if extra %}
        {% set message -%}
            messages carry {{ dbt_ingest.shown_feed_names(extra) }}, which columns lacks, so they are not loaded.
            Add them to columns, or to ignore.
        {%- endset %}
        {% do dbt_ingest.warn(model.name, message) %}
    {% endif %}
{% endmacro %}


{# Most messages have the same fields, which need checking only once. #}
{% macro distinct_field_lists(messages) %}
    {% set lists = [] %}
    {% for message in messages %}
        {% if message.fields not in lists %}
            {% do lists.append(message.fields) %}
        {% endif %}
    {% endfor %}
    {% do return(lists) %}
{% endmacro %}
