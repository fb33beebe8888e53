{# Stops a load that would lose or repeat stored rows. #}
{% macro guard_files(reader, facts) %}
    {% set spec = reader.spec %}
    {% set names_files = dbt_ingest.find_column(facts.stored.columns, '_ingest_file') %}
    {% if spec.refresh and names_files %}
        {% do dbt_ingest.guard_unreadable_files(reader) %}
    {% elif 'identity' not in facts.prior and names_files %}
        {% set unnamed -%}
            {{ spec.target }} where coalesce(_ingest_file, '') = ''
        {%- endset %}
        {% do dbt_ingest.guard_rows_without_file(spec, dbt_ingest.count_rows(unnamed)) %}
    {% elif 'identity' not in facts.prior %}
        {% do dbt_ingest.guard_rows_without_file(spec, facts.stored.count) %}
    {% endif %}
    {% if not spec.refresh and facts.prior.get('files') != reader.options.glob %}
        {% do dbt_ingest.guard_moved_files(reader) %}
    {% endif %}
    {% if reader.files.lose and reader.options.lost_files == 'fail' %}
        {% do dbt_ingest.guard_lost_files(reader) %}
    {% endif %}
{% endmacro %}


{% macro guard_unreadable_files(reader) %}
    {% set unread -%}
        {{ reader.spec.target }} as stored
        where not exists (
            select 1 from {{ reader.files.relation }} as planned
            where planned.file = stored._ingest_file and planned.action = 'read'
        )
    {%- endset %}
    {% set lost = dbt_ingest.tally(unread, {'rows': 'true'}, {'file': 'min(_ingest_file)'}) %}
    {% if lost.rows %}
        {% set problem -%}
            a full refresh would lose {{ dbt_ingest.counted(lost.rows, 'row') }} from files that it cannot read again
            {%- if lost.file %}, such as {{ lost.file }}{% endif %}.
        {%- endset %}
        {% set fix = 'Restore the files, or run without --full-refresh.' %}
        {% do dbt_ingest.guard(reader.spec, 'lost_files', problem, fix) %}
    {% endif %}
{% endmacro %}


{% macro guard_rows_without_file(spec, count) %}
    {% if count %}
        {% set problem -%}
            the table holds {{ dbt_ingest.counted(count, 'row') }} without a file in _ingest_file,
            which this load may {% if spec.refresh %}lose{% else %}repeat{% endif %}.
        {%- endset %}
        {% set fix -%}
            Fill that column with the paths that the glob gives, or drop the table if the files have it all.
        {%- endset %}
        {% do dbt_ingest.guard(spec, 'rows_without_file', problem, fix) %}
    {% endif %}
{% endmacro %}


{# A file is known by its path, so the same files under a new glob would all be loaded again. #}
{% macro guard_moved_files(reader) %}
    {% set pattern = '^' ~ dbt_ingest.glob_pattern(reader.options.glob) ~ '$' %}
    {% set was_moved -%}
        action = 'read' and known_status is null and exists (
            select 1 from {{ reader.files.relation }} as earlier
            where not earlier.listed
                and earlier.known_status <> 'removed'
                and not {{ dbt_ingest.has_pattern_sql('earlier.file', pattern) }}
                and coalesce(earlier.known_size, planned.size) = planned.size
                and substr(earlier.file, length(earlier.folder) + 1) = substr(planned.file, length(planned.folder) + 1)
        )
    {%- endset %}
    {% set moved = dbt_ingest.some_files(reader.files, was_moved) %}
    {% if moved %}
        {% set problem -%}
            the glob is now {{ reader.options.glob }}, and files with the name and size of {{ moved }}
            are loaded already under another path, so their rows would be repeated.
        {%- endset %}
        {% set fix = 'Set the glob back, exclude those files, or rebuild with a forced --full-refresh.' %}
        {% do dbt_ingest.guard(reader.spec, 'moved_files', problem, fix) %}
    {% endif %}
{% endmacro %}


{# New files that come as loaded ones go may be those very files, renamed, merged or written again. #}
{% macro guard_lost_files(reader) %}
    {% set problem -%}
        the landing folder both lost and gained files. The rows of
        {{ dbt_ingest.some_files(reader.files, "action = 'lose'") }} stay in the table, so if the new files are a
        rewrite of those, they would be there twice.
    {%- endset %}
    {% set fix -%}
        For a rewrite, rebuild with a forced --full-refresh
        {%- if not reader.options.marker %}, or set require_marker so that a new marker replaces its folder's rows
        {%- endif %}. If loaded files are only cleared away, set the option lost_files to 'keep'.
    {%- endset %}
    {% do dbt_ingest.guard(reader.spec, 'lost_and_gained', problem, fix) %}
{% endmacro %}


{# For a load that was forced past that guard. #}
{% macro warn_of_lost_files(reader) %}
    {% if reader.options.lost_files == 'fail' %}
        {% set lost = dbt_ingest.some_files(reader.files, "action = 'lose'") %}
        {% do dbt_ingest.warn(reader.spec.name, 'the rows of ' ~ lost ~ ' stay, beside those of the new files.') %}
    {% endif %}
{% endmacro %}


{# A replay can judge only the rows whose file it reads. #}
{% macro warn_of_unreplayed_rows(reader, replayed) %}
    {% set unread -%}
        action not in ('read', 'remove') and file in ({{ replayed }})
    {%- endset %}
    {% set names = dbt_ingest.some_files(reader.files, unread) %}
    {% if names %}
        {% set message -%}
            a replay reads files again, and {{ names }} cannot be: gone, excluded or without a marker.
            Their quarantined rows stay where they are.
        {%- endset %}
        {% do dbt_ingest.warn(reader.spec.name, message) %}
    {% endif %}
{% endmacro %}


{# Rows are replaced by their file, so each must still name the file that it came from. #}
{% macro assert_rows_name_files(reader, batch) %}
    {% set strays -%}
        {{ batch.relation }} as __source
        where not exists (select 1 from {{ reader.files.to_read }} as __read where __read.file = __source._ingest_file)
    {%- endset %}
    {% set count = dbt_ingest.count_rows(strays) %}
    {% if count %}
        {% set message -%}
            the model gives {{ dbt_ingest.counted(count, 'row') }} whose _ingest_file is not a file being read.
            Select _ingest_file unchanged, and only rows that come from new_files.
        {%- endset %}
        {% do dbt_ingest.fail(reader.spec.name, 'rows_without_file', message) %}
    {% endif %}
{% endmacro %}


{% macro report_bad_lines(spec, batch) %}
    {% set sql -%}
        select _ingest_file as file, _ingest_line as line, __ingest_reasons as reasons, count(*) over () as n
        from {{ batch.relation }}
        where __ingest_kind = {{ dbt_ingest.event_kinds().delete }}
        order by 1, 2
        limit 1
    {%- endset %}
    {% set first = dbt_ingest.fetch_row(sql) %}
    {# The reason for a value that does not fit its type quotes that value. #}
    {% set reason = modules.re.sub('(?s) is ".*', ' does not fit its type', first.reasons) %}
    {% set problem -%}
        {{ dbt_ingest.counted(first.n | int, 'line') }} cannot be read.
        The first is in {{ first.file }}{% if first.line %}, line {{ first.line }}{% endif %}: {{ reason }}.
    {%- endset %}

    {% if spec.settings.on_violation == 'fail' %}
        {% set fix = 'Mend or exclude the file, or set on_violation: quarantine.' %}
        {% set values = {} %}
        {% if reason != first.reasons %}
            {% do values.update({'reason': first.reasons}) %}
        {% endif %}
        {% do dbt_ingest.guard(spec, 'bad_lines', problem, fix, values) %}
    {% else %}
        {% set message -%}
            {{ problem }} Such lines are quarantined, with their reasons. Mend the file, or change the options
            and run with --vars '{ingest_replay: [{{ spec.name }}]}'.
        {%- endset %}
        {% do dbt_ingest.warn(spec.name, message) %}
    {% endif %}
{% endmacro %}
