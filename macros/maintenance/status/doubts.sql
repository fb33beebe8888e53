{# The problems of a model whose loads succeed. Those in its state last until they are mended. #}
{% macro state_problems(node, state) %}
    {% set build = dbt_ingest.build_with_parents_words(node) %}
    {% set problems = [] %}
    {% if state.drifted is string %}
        {% set reason = 'an audit found that it differed from its whole SELECT, so each load rebuilds it.' %}
        {% set remedy = dbt_ingest.remedy(dbt_ingest.drift_advice(), build) %}
        {% do problems.append(dbt_ingest.described_problem('misconfigured', reason, [remedy])) %}
    {% endif %}

    {% if state.lost_columns %}
        {% set reason = 'its source no longer has ' ~ state.lost_columns | join(', ') ~ ', so new rows hold NULL.' %}
        {% set step -%}
            Restore the column, or set renamed_columns if it has a new name, or on_schema_change: sync_all_columns
            to drop it. Then run it.
        {%- endset %}
        {% do problems.append(dbt_ingest.described_problem('incomplete', reason, [dbt_ingest.remedy(step, build)])) %}
    {% endif %}

    {% if state.lost_headings and node.config.get('on_schema_change') != 'sync_all_columns' %}
        {# Their names may be those of a row, if an earlier file had no header. #}
        {% set reason = 'its last files lack ' ~ dbt_ingest.counted(state.lost_headings | length, 'column') ~ '.' %}
        {% set step -%}
            Mend the files, or set renamed_columns for a new name, or on_schema_change: sync_all_columns to accept it.
            Then run it.
        {%- endset %}
        {% do problems.append(dbt_ingest.described_problem('incomplete', reason, [dbt_ingest.remedy(step, build)])) %}
    {% endif %}

    {% if state.materialization == 'file_load' and not dbt_ingest.has_read_a_file(node) %}
        {% set remedy = dbt_ingest.remedy('Check its glob, and run it once a file is there.', build) %}
        {% do problems.append(dbt_ingest.described_problem('incomplete', 'it has never found a file.', [remedy])) %}
    {% endif %}
    {% do return(problems) %}
{% endmacro %}


{% macro has_read_a_file(node) %}
    {% set manifest = dbt_ingest.find_relation(dbt_ingest.side_relation(dbt_ingest.node_relation(node), '__files')) %}
    {% do return(manifest and dbt_ingest.has_rows(dbt_ingest.all_rows(manifest))) %}
{% endmacro %}


{# The findings of the loads `since` that time. Other code or settings answer one, and so does a rebuild. #}
{% macro finding_problems(node, committed, since) %}
    {% set build = dbt_ingest.build_words(node) %}
    {% set catalog = [
        ('tied_events', 'doubtful', 'Make sequence_by finer, and rebuild it.', build + ['--full-refresh']),
        ('late_rows', 'misconfigured', 'Those rows are loaded. Set that lookback, and run it.', build)
    ] %}
    {% set sql -%}
        select message
        from (
            select
                message, entry_id, started_at, code_version,
                max(case when mode in ('initial', 'refresh') then entry_id else 0 end) over () as last_rebuild
            from ({{ dbt_ingest.own_entries_sql(dbt_ingest.node_relation(node)) }}) as entries
            where status = 'committed'
        ) as loads
        where entry_id >= last_rebuild
            and message is not null
            and started_at >= {{ dbt_ingest.time_literal(since) }}
            and code_version = {{ dbt_ingest.literal(committed.code_version or '') }}
        order by entry_id desc
    {%- endset %}
    {% set messages = dbt_ingest.fetch_rows(sql) | map(attribute='message') | map('string') | list %}

    {% set problems = [] %}
    {% for code, kind, step, words in catalog %}
        {% set sentences = [] %}
        {% for message in messages %}
            {% do sentences.append(dbt_ingest.finding_in(message, code)) %}
        {% endfor %}
        {% set newest = sentences | select | first %}
        {% if newest %}
            {% set reason = newest[:1] | lower ~ newest[1:] %}
            {% do problems.append(dbt_ingest.described_problem(kind, reason, [dbt_ingest.remedy(step, words)])) %}
        {% endif %}
    {% endfor %}
    {% do return(problems) %}
{% endmacro %}
