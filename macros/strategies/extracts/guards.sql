{# No row names no extract, so there is no point at which to delete. It is still no sign of a complete source. #}
{% macro guard_empty_source(plan) %}
    {% if plan.facts.stored.count and not plan.spec.settings.allow_empty and not dbt_ingest.count_erased(plan) %}
        {% do dbt_ingest.guard(plan.spec, 'UNNAMED', 'the model gave no rows, so there is no extract to load.',
            'Check the source, or set allow_empty: true to leave the table as it is in such a run.') %}
    {% endif %}
{% endmacro %}


{# How each extract that is read differs from the log, by its place. #}
{% macro count_differences(differences) %}
    {% set sql -%}
        select
            __ingest_place as place,
            count(case when __ingest_was is null then 1 end) as added,
            count(case when _ingest_kind = 1 and __ingest_was > 0 then 1 end) as changed,
            count(case when _ingest_kind = 3 then 1 end) as lacking,
            count(case when _ingest_kind = 3 and __ingest_was > 0 then 1 end) as lacking_accepted
        from {{ differences }}
        group by __ingest_place
    {%- endset %}
    {% set counts = {} %}
    {% for row in dbt_ingest.fetch_rows(sql) %}
        {% do counts.update({row.place | int: {
            'added': row.added | int,
            'changed': row.changed | int,
            'lacking': row.lacking | int,
            'lacking_accepted': row.lacking_accepted | int
        }}) %}
    {% endfor %}
    {% do return(counts) %}
{% endmacro %}


{# Holds each extract against itself as it came before, and against the one before it, so none can hide among others. #}
{% macro guard_extracts(plan, log, extracts, differences, events, scope) %}
    {% set counts = dbt_ingest.count_differences(differences) %}
    {% set deleting = {} %}
    {% for extract in extracts.listed | selectattr('read') %}
        {% set found = counts.get(extract.place, {'lacking': 0}) %}
        {% if extract.leaps and not extract.known %}
            {% do dbt_ingest.guard(plan.spec, 'UNNAMED', 'snapshot_by seems to be a date, and jumps into the future next to the'
                ~ ' extract ' ~ extract.label ~ '. The future one would hide all that follow.',
                'Mend it in the source or reject it with expect. If it is stored, force a rewind or a refresh.') %}
        {% endif %}
        {% if extract.known and found.lacking %}
            {% do dbt_ingest.guard_repeated_extract(plan, extract, found) %}
        {% endif %}
        {# What an extract lacks of an earlier one in this batch is no difference from the log. #}
        {% if extract.whole and (found.lacking or not (extract.known or loop.first)) %}
            {% do deleting.update({extract.place: extract}) %}
        {% endif %}
    {% endfor %}
    {% if deleting %}
        {% set sizes = dbt_ingest.fetch_rows(dbt_ingest.table_sizes_sql(plan, log, extracts, events, scope)) %}
        {% do dbt_ingest.guard_deleted_keys(plan, deleting, sizes) %}
    {% endif %}
    {% do dbt_ingest.warn_of_unread_extracts(plan, extracts.listed) %}
{% endmacro %}


{# Only a row with other values shows that an extract was delivered anew. Without one it may be half purged. #}
{% macro guard_repeated_extract(plan, extract, found) %}
    {% set problem = 'the extract ' ~ extract.label ~ ' has come again without '
        ~ dbt_ingest.counted(found.lacking, 'key') ~ '.' %}
    {% set corrected = found.changed and plan.same_code and not plan.schema %}
    {% if not extract.whole %}
        {% do dbt_ingest.warn(plan.spec.name, problem ~ ' They may have been purged, so they stay. To delete them at that'
            ~ ' extract, set watermark and backfill it with ingest_force.') %}
    {% elif found.lacking_accepted and not corrected %}
        {% do dbt_ingest.guard(plan.spec, 'UNNAMED', problem ~ ' Nothing shows whether they were purged or deleted.',
            'If they were purged, restore them or wait for the next extract. If they were deleted, give the new'
            ~ ' delivery a later snapshot_by.') %}
    {% else %}
        {% set before = extract['keys'] - found.added + found.lacking_accepted %}
        {% do dbt_ingest.guard_extract_size(plan, extract, before, extract['keys']) %}
    {% endif %}
{% endmacro %}


{% macro guard_extract_size(plan, extract, before, after) %}
    {% do dbt_ingest.guard_shrink(plan, before, after, dbt_ingest.shrink_limit(plan.spec),
        'the table at the extract ' ~ extract.label, (plan.version[0], extract.label),
        'Check that the extract is complete and that all its rows have one snapshot_by') %}
{% endmacro %}


{#
    The parts of one extract may be of a size, but each has other keys than the one before. A few keys can all
    change by chance, so those stop a load only under a timestamp, which is what a loader puts on each row.
#}
{% macro guard_deleted_keys(plan, deleting, sizes) %}
    {% set turnovers = [] %}
    {% for row in sizes if row.place | int in deleting %}
        {% set extract = deleting[row.place | int] %}
        {% set before = row.rows_before | int %}
        {% set after = row.rows_after | int %}
        {% set deleted = row.deleted | int %}
        {% do dbt_ingest.guard_extract_size(plan, extract, before, after) %}
        {% if after and deleted / before > dbt_ingest.turnover_limit(plan.spec) %}
            {% do turnovers.append({'label': extract.label, 'before': before, 'deleted': deleted}) %}
        {% endif %}
    {% endfor %}

    {% set least = 1 if plan.version[0].family in ('timestamp', 'timestamptz') else 10 %}
    {% if turnovers | sum(attribute='deleted') >= least %}
        {% set first = turnovers[0] %}
        {% do dbt_ingest.guard_turnover(plan, 'the extract ' ~ first.label ~ ' lacks ' ~ first.deleted ~ ' of the '
            ~ dbt_ingest.counted(first.before, 'key') ~ ' before it') %}
    {% endif %}
{% endmacro %}


{# The same test on all of a batch's extracts at once, before any is compared with the log. #}
{% macro guard_scattered_rows(plan, batch, relation) %}
    {% set columns = plan.key + dbt_ingest.own_columns({'__ingest_turn': 'bigint'}) %}
    {% set rows -%}
        (
            select *, dense_rank() over (order by __ingest_place) as __ingest_turn
            from {{ dbt_ingest.read_rows_sql(plan, batch, {'relation': relation}) }} as __batch
            where __ingest_known = 0
        ) as __rows
    {%- endset %}
    {% set turns -%}
        (
            select
                __ingest_turn,
                max(__ingest_turn) over () as __ingest_last,
                lead(__ingest_turn) over (partition by {{ dbt_ingest.key_list_sql(plan.key) }} order by __ingest_turn)
                    as __ingest_again
            from ({{ dbt_ingest.distinct_keys_sql(columns, rows) }}) as __keys
        ) as __turns
        where __ingest_turn < __ingest_last
    {%- endset %}
    {% set found = dbt_ingest.tally(turns, {'rows': 'true', 'kept': '__ingest_again = __ingest_turn + 1'}) %}
    {% set deleted = found.rows - found.kept %}
    {% if deleted and deleted / found.rows > dbt_ingest.turnover_limit(plan.spec) %}
        {% do dbt_ingest.guard_turnover(plan,
            'the next extract lacks the key of ' ~ deleted ~ ' of ' ~ dbt_ingest.counted(found.rows, 'row')) %}
    {% endif %}
{% endmacro %}


{% macro turnover_limit(spec) %}
    {% do return([0.9, dbt_ingest.shrink_limit(spec)] | max) %}
{% endmacro %}


{% macro guard_turnover(plan, finding) %}
    {% do dbt_ingest.guard(plan.spec, 'UNNAMED',
        finding ~ ', so snapshot_by "' ~ plan.version[0].name ~ '" seems to date rows or chunks, not whole extracts.',
        'Give all rows of an extract one value, such as its day. If the keys do all change, set max_shrink: 1.') %}
{% endmacro %}


{# An earlier release loaded extracts dated in the future. Their rows move to the quarantine, if the source has them. #}
{% macro guard_future_extracts(plan, batch, log, extracts) %}
    {% set future = extracts.listed | selectattr('withdrawn') | selectattr('known') | selectattr('future') | list %}
    {% set rows -%}
        {{ log.known }} as __events
        where _ingest_kind = 1 and {{ dbt_ingest.after_tomorrow_sql(plan.spec, plan.version[0]) }}
    {%- endset %}
    {% if future and dbt_ingest.count_unmatched(plan, batch, rows, log.data, plan.key + plan.version) %}
        {% do dbt_ingest.guard(plan.spec, 'UNNAMED', 'the stored extract ' ~ future[0].label ~ ' is dated in the future, so it hides'
            ~ ' all that follow, and taking it back drops rows that this load did not find in the source.',
            'Restore them in the source and run with --full-refresh, which moves them to the quarantine.') %}
    {% endif %}
{% endmacro %}


{% macro warn_of_unread_extracts(plan, listed) %}
    {% set passed = listed | selectattr('passed') | list %}
    {% if passed %}
        {% do dbt_ingest.warn(plan.spec.name, 'the history that was taken over already covers '
            ~ dbt_ingest.counted(passed | length, 'extract') ~ ', up to ' ~ passed[-1].label
            ~ '. It stands, and only later extracts are loaded.') %}
    {% endif %}
    {% set gone = listed | selectattr('gone') | selectattr('known') | rejectattr('withdrawn') | list %}
    {% if gone %}
        {% do dbt_ingest.warn(plan.spec.name, 'the source no longer has ' ~ dbt_ingest.counted(gone | length, 'extract')
            ~ ' since ' ~ plan.facts.prior.rewind ~ ', and may have purged them, so they stay. To take them back, rewind with'
            ~ ' ingest_force.') %}
    {% endif %}
{% endmacro %}
