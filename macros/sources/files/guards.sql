{# Stops a load that would lose or repeat stored rows. `load` is the readers' dict. #}
{% macro guard_files(reader, facts) %}
    {% set named = dbt_ingest.find_column(facts.stored.columns, '_ingest_file') %}
    {% set held = '(select ' ~ ('_ingest_file' if named else "''") ~ ' as file from ' ~ reader.target ~ ') as held' %}
    {% set unread = held ~ ' where not exists (select 1 from ' ~ reader.files.relation
        ~ " as planned where planned.file = held.file and planned.action = 'read')" %}
    {% if reader.refresh and named %}
        {% set lost = dbt_ingest.tally(unread, {'rows': 'true'}, {'file': 'min(file)'}) %}
        {% if lost.rows %}
            {% do dbt_ingest.guard(reader, 'UNNAMED', 'a full refresh would lose ' ~ dbt_ingest.counted(lost.rows, 'row')
                ~ ' from files that it cannot read again' ~ (', such as ' ~ lost.file if lost.file else '') ~ '.',
                'Restore the files, or run without --full-refresh.') %}
        {% endif %}
    {% elif 'identity' not in facts.prior %}
        {% set unnamed = dbt_ingest.count_rows(held ~ " where coalesce(file, '') = ''") %}
        {% if unnamed %}
            {% do dbt_ingest.guard(reader, 'UNNAMED', 'the table holds ' ~ dbt_ingest.counted(unnamed, 'row') ~ ' without a file in'
                ~ ' _ingest_file, which this load may ' ~ ('lose.' if reader.refresh else 'repeat.'),
                'Fill that column with the paths that the glob gives, or drop the table if the files have it all.') %}
        {% endif %}
    {% endif %}
    {% if not reader.refresh and facts.prior.get('files') != reader.spec.glob %}
        {% do dbt_ingest.guard_moved_files(reader) %}
    {% endif %}
{% endmacro %}


{# A file is known by its path, so the same files under a new glob would all be loaded again. #}
{% macro guard_moved_files(reader) %}
    {% set moved = dbt_ingest.some_files(reader, "action = 'read' and known_status is null and exists (select 1 from "
        ~ reader.files.relation ~ " as earlier where not earlier.listed and earlier.known_status <> 'removed'"
        ~ ' and not ' ~ dbt_ingest.has_pattern_sql('earlier.file', '^' ~ dbt_ingest.glob_pattern(reader.spec.glob) ~ '$')
        ~ ' and coalesce(earlier.known_size, planned.size) = planned.size'
        ~ ' and substr(earlier.file, length(earlier.folder) + 1)'
        ~ ' = substr(planned.file, length(planned.folder) + 1))') %}
    {% if moved %}
        {% do dbt_ingest.guard(reader, 'UNNAMED', 'the glob is now ' ~ reader.spec.glob ~ ', and files with the name and size of '
            ~ moved
            ~ ' are loaded already under another path, so their rows would be repeated.',
            'Set the glob back, exclude those files, or rebuild with a forced --full-refresh.') %}
    {% endif %}
{% endmacro %}


{% macro warn_of_files(reader) %}
    {% do dbt_ingest.warn(reader.name, 'the folder %s both lost and gained files. The rows of %s stay, so if the new files'
        ' are a rewrite of those, they are now there twice.'
        % (dbt_ingest.some_files(reader, "action = 'lose'", 'folder') or '.', dbt_ingest.some_files(reader, "action = 'lose'"))
        ~ (" With require_marker, a rewritten marker replaces its folder's rows." if not reader.spec.marker)) %}
{% endmacro %}


{# A replay can judge only the rows whose file it reads. #}
{% macro warn_of_unreplayed_rows(reader, replayed) %}
    {% set names = dbt_ingest.some_files(reader, "action not in ('read', 'remove') and file in (%s)" % replayed) %}
    {% if names %}
        {% do dbt_ingest.warn(reader.name, 'a replay reads files again, and %s cannot be: gone, excluded or without a marker.'
            ' Their quarantined rows stay where they are.' % names) %}
    {% endif %}
{% endmacro %}


{# Rows are replaced by their file, so each must still name the file that it came from. #}
{% macro assert_rows_name_files(reader, batch) %}
    {% set stray = dbt_ingest.count_rows(batch.relation ~ ' as fresh where not exists (select 1 from '
        ~ reader.files.to_read ~ ' as planned where planned.file = fresh._ingest_file)') %}
    {% if stray %}
        {% do dbt_ingest.fail(reader.name, 'UNNAMED', 'the model gives ' ~ dbt_ingest.counted(stray, 'row')
            ~ ' whose _ingest_file is'
            ~ ' not a file being read. Select _ingest_file unchanged, and only rows that come from new_files.') %}
    {% endif %}
{% endmacro %}


{% macro report_bad_lines(reader, batch) %}
    {% set first = dbt_ingest.fetch_row('select _ingest_file, _ingest_line, __ingest_reasons, count(*) over () as n from '
        ~ batch.relation
        ~ ' where __ingest_kind = 3 order by 1, 2 limit 1') %}
    {% set problem = dbt_ingest.counted(first.n | int, 'line') ~ ' cannot be read. The first is in '
        ~ first['_ingest_file'] ~ (', line ' ~ first['_ingest_line'] if first['_ingest_line'] else '') ~ ': '
        ~ first['__ingest_reasons'] ~ '.' %}
    {% if reader.settings.on_violation == 'fail' %}
        {% do dbt_ingest.guard(reader, 'UNNAMED', problem, 'Mend or exclude the file, or set on_violation: quarantine.') %}
    {% else %}
        {% do dbt_ingest.warn(reader.name, problem ~ ' Such lines are quarantined. Mend the file, or change the options'
            ~ " and run with --vars '{ingest_replay: [" ~ reader.name ~ "]}'.") %}
    {% endif %}
{% endmacro %}
