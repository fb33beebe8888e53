{#
    The `version` that the calling model has loaded, or none if this run reads from the start, and the `ids` of the
    table that it read. Neither engine turns a filter on the version into a range of the feed, so the reader must know.
#}
{% macro loaded_version(version_column) %}
    {% set nothing = {'version': none, 'ids': []} %}
    {% if (dbt_ingest.caller_setting('watermark') or '') | lower != version_column %}
        {% do return(nothing) %}
    {% endif %}
    {% set state = dbt_ingest.caller_state() %}
    {% if not dbt_ingest.caller_resumes(state) %}
        {% do return(nothing) %}
    {% endif %}
    {# A table that was changed behind the model's back is read anew. #}
    {% if state.get('row_count') not in (none, dbt_ingest.count_rows(this)) %}
        {% do return(nothing) %}
    {% endif %}
    {% do return({'version': state.watermark | int, 'ids': state.get('feed_ids') or []}) %}
{% endmacro %}


{# A table that was made anew counts its versions again. #}
{% macro assert_same_feed(reader, relation, feed, start, loaded) %}
    {% set forced_refresh -%}
        --full-refresh --vars '{ingest_force: [{{ model.name }}]}'
    {%- endset %}
    {# A load that is behind `start` reads the table whole, which is right for any table. #}
    {% if feed.ids and loaded.ids and loaded.version >= start and not loaded.ids | select('in', feed.ids) | list %}
        {% set message -%}
            finds that {{ relation }} is not the table that it read before, so the loaded versions mean nothing there.
            Run with {{ forced_refresh }}.
        {%- endset %}
        {% do dbt_ingest.fail_reader(reader, 'source_replaced', message) %}
    {% endif %}
    {% set position = [start, loaded.version or 0] | max %}
    {% if position > feed.latest %}
        {% set message -%}
            is to go on from version {{ position }} of {{ relation }}, whose newest is {{ feed.latest }}.
            Lower start, or if the table was made anew, run with {{ forced_refresh }}.
        {%- endset %}
        {% do dbt_ingest.fail_reader(reader, 'missing_version', message) %}
    {% endif %}
{% endmacro %}


{# The version to `start` from, whether it `needs_baseline` because it is not loaded, and the changes after it. #}
{% macro versions_to_read(relation, feed, start, loaded_version) %}
    {% set resumes = loaded_version is not none and loaded_version >= start %}
    {% if resumes %}
        {% set start = loaded_version %}
    {% endif %}
    {% set readable = feed.changes_after(relation, feed, start, resumes) %}
    {% do return({
        'start': readable.start,
        'needs_baseline': not resumes or readable.start > start,
        'changes_sql': readable.sql
    }) %}
{% endmacro %}
