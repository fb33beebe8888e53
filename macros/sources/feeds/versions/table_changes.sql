{#
    The changes of a table whose engine records them. Where they do not reach back to what the model has loaded,
    they begin with a baseline: a truncate, and the rows of the first version on record.
#}
{% macro table_changes_sql(format, version_column, relation, columns, start) %}
    {% set reader = format | lower ~ '_changes' %}
    {% set names = dbt_ingest.listed_columns(reader, 'columns', columns) %}
    {% if start is not none and start is not integer %}
        {% do dbt_ingest.refuse_reader_argument(reader, 'start', start, 'Give a version number.') %}
    {% endif %}
    {% if not dbt_ingest.can_inspect(relation) %}
        {% set select_list = names | join(', ') or '*' %}
        {% do return(dbt_ingest.versioned_rows_sql(select_list, relation, version_column, 0, "'insert'")) %}
    {% endif %}
    {% set feed = dbt_ingest.table_feed(relation, format) %}
    {% if not feed %}
        {% set message -%}
            reads {{ format }} tables, and {{ relation }} is not one.
        {%- endset %}
        {% do dbt_ingest.fail_reader(reader, 'wrong_table_format', message) %}
    {% endif %}
    {% set columns = dbt_ingest.followed_columns(reader, relation, names) %}

    {% set start = [feed.start, start or 0] | max %}
    {% set loaded = dbt_ingest.loaded_version(version_column) %}
    {% do dbt_ingest.assert_same_feed(reader, relation, feed, start, loaded) %}
    {% set span = dbt_ingest.versions_to_read(relation, feed, start, loaded.version) %}

    {% set notes = [] %}
    {% if feed.ids %}
        {% do notes.append(dbt_ingest.feed_ids_note(feed.ids[:2])) %}
    {% endif %}
    {% if loaded.version is not none and span.needs_baseline %}
        {% set gap -%}
            the changes of {{ relation }} between versions {{ loaded.version }} and {{ span.start }}
            are no longer on record, so it was read whole.
        {%- endset %}
        {% do dbt_ingest.warn(model.name, gap) %}
        {% do notes.append(dbt_ingest.load_note(dbt_ingest.one_line(gap))) %}
    {% endif %}
    {% set sql -%}
        select * from (
            {{ notes | join('\n') }}
            {{ dbt_ingest.version_events_sql(relation, feed, span, columns, version_column) }}
        ) as changes
        {#- Under --empty dbt limits the relation, but the feed is read by the table's bare name. #}
        {%- if relation.limit == 0 %}
        where false
        {%- endif %}
    {%- endset %}
    {% do return(sql) %}
{% endmacro %}


{# The relation's columns of these `names`, or all. #}
{% macro followed_columns(reader, relation, names) %}
    {% set columns = dbt_ingest.relation_columns(relation) %}
    {% set reading = {'reader': reader, 'relation': relation, 'available': columns | map(attribute='name') | list} %}
    {% set listed = [] %}
    {% for name in names %}
        {% do listed.append(dbt_ingest.find_column(columns, dbt_ingest.spelt_as_in_feed(reading, 'columns', name))) %}
    {% endfor %}
    {% do return(listed or columns) %}
{% endmacro %}


{% macro version_events_sql(relation, feed, span, columns, version_column) %}
    {% set nulls = dbt_ingest.aligned_sql([], columns) %}
    {% set selects = [] %}
    {% if span.needs_baseline %}
        {% set rows -%}
            (select * from {{ feed.rows_sql(relation, span.start) }})
        {%- endset %}
        {% set query -%}
            select * from {{ rows }} as baseline
        {%- endset %}
        {% set aligned = dbt_ingest.aligned_sql(dbt_ingest.query_columns(query), columns) %}
        {% do selects.append(dbt_ingest.versioned_rows_sql(aligned, rows, version_column, span.start, "'insert'")) %}
    {% endif %}

    {# Without a baseline this has no row, but it gives the union its columns. #}
    {% set one_row -%}
        (select 1 from (select 1 as one) as one where {{ span.needs_baseline | string | lower }})
    {%- endset %}
    {% do selects.append(dbt_ingest.versioned_rows_sql(nulls, one_row, version_column, span.start, "'truncate'")) %}

    {% if span.changes_sql %}
        {% set operation -%}
            case __ingest_change
                when 'update_postimage' then 'update'
                when 'update_preimage' then 'delete'
                else __ingest_change
            end
        {%- endset %}
        {% do selects.append(dbt_ingest.versioned_rows_sql(
            dbt_ingest.columns_sql(columns), span.changes_sql, version_column, '__ingest_version', operation
        )) %}
    {% endif %}

    {# A truncate older than every row moves the watermark, so that a quiet table keeps up as versions expire. #}
    {% if feed.shares_versions %}
        {% set heartbeat -%}
            select {{ nulls }}, cast({{ feed.latest }} as bigint), 'truncate', cast(-1 as bigint)
        {%- endset %}
        {% do selects.append(heartbeat) %}
    {% endif %}
    {% do return(selects | join('\nunion all\n')) %}
{% endmacro %}


{#
    Tombstones store this `_sequence`, so its encoding must never change. A version has no order within it. Its
    deletes rank first, so they end only the keys that it does not write.
#}
{% macro versioned_rows_sql(select_list, from_sql, version_column, version, operation) -%}
    select
        {{ select_list }},
        cast({{ version }} as bigint) as {{ version_column }},
        {{ operation }} as _operation,
        cast({{ version }} as bigint) * 2
            + case when {{ operation }} in ('delete', 'truncate') then 0 else 1 end as _sequence
    from (select * from {{ from_sql }}) as versioned
{%- endmacro %}
