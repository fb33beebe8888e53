{# No row names no extract, so there is no point at which to delete. It is still no sign of a complete source. #}
{% macro guard_empty_source(plan) %}
    {% if plan.facts.stored.count and not plan.spec.settings.allow_empty and not dbt_ingest.count_erased(plan) %}
        {% set problem = 'the model gave no rows, so there is no extract to load.' %}
        {% set fix = 'Check the source, or set allow_empty: true to leave the table as it is in such a run.' %}
        {% do dbt_ingest.guard(plan.spec, 'empty_source', problem, fix) %}
    {% endif %}
{% endmacro %}


{# An error's `values`. What names an extract comes from its rows. #}
{% macro shown_extract(plan, extract) %}
    {% do return({plan.version[0].name: extract.label}) %}
{% endmacro %}


{# The conditions that count, among the differences, the keys which the log has and the batch lacks. #}
{% macro lacking_keys() %}
    {% set lacking -%}
        _ingest_kind = {{ dbt_ingest.extract_kinds().absent }}
    {%- endset %}
    {% set lacking_accepted -%}
        {{ lacking }} and {{ dbt_ingest.has_values_sql('__ingest_was') }}
    {%- endset %}
    {% do return({'lacking': lacking, 'lacking_accepted': lacking_accepted}) %}
{% endmacro %}


{# Those counts by the place of each extract that has any. `totals` is their tally over all extracts. #}
{% macro lacking_by_extract(read, totals) %}
    {% if not totals.lacking %}
        {% do return({}) %}
    {% elif read | length == 1 %}
        {% do return({read[0].place: totals}) %}
    {% endif %}
    {% set conditions = dbt_ingest.lacking_keys() %}
    {% set sql -%}
        select
            __ingest_place as place,
            count(*) as lacking,
            count(case when {{ conditions.lacking_accepted }} then 1 end) as lacking_accepted
        from {{ totals.relation }}
        where {{ conditions.lacking }}
        group by __ingest_place
    {%- endset %}
    {% set counts = {} %}
    {% for row in dbt_ingest.fetch_rows(sql) %}
        {% set found = {'lacking': row.lacking | int, 'lacking_accepted': row.lacking_accepted | int} %}
        {% do counts.update({row.place | int: found}) %}
    {% endfor %}
    {% do return(counts) %}
{% endmacro %}


{# Compares each extract with its earlier delivery, and with the extract before it, so none can hide among others. #}
{% macro guard_extracts(plan, log, extracts, totals, events, scope) %}
    {% set read = extracts.listed | selectattr('read') | list %}
    {% set counts = dbt_ingest.lacking_by_extract(read, totals) %}
    {% if plan.facts.parents.doubted %}
        {% do dbt_ingest.guard_doubted_extracts(plan, extracts, counts) %}
    {% endif %}
    {% set deleting = {} %}
    {% for extract in read %}
        {% set lacks_keys = extract.place in counts %}
        {% if extract.leaps and not extract.known %}
            {% do dbt_ingest.guard_leap(plan, extract) %}
        {% endif %}
        {% if extract.known and lacks_keys and not (dbt_ingest.takes_back(plan) or plan.revision.left_out) %}
            {% do dbt_ingest.guard_repeated_extract(plan, extract, counts[extract.place]) %}
        {% endif %}
        {# What an extract lacks of an earlier one in this batch is no difference from the log. #}
        {% if extract.whole and (lacks_keys or not (extract.known or loop.first)) %}
            {% do deleting.update({extract.place: extract}) %}
        {% endif %}
    {% endfor %}
    {% if deleting %}
        {% set sizes = dbt_ingest.fetch_rows(dbt_ingest.table_sizes_sql(plan, log, extracts, events, scope)) %}
        {% do dbt_ingest.guard_deleted_keys(plan, deleting, sizes) %}
    {% endif %}
    {% do dbt_ingest.warn_of_unread_extracts(plan, extracts.listed) %}
{% endmacro %}


{% macro guard_doubted_extracts(plan, extracts, counts) %}
    {% for extract in extracts.listed if extract.known and (extract.gone or extract.place in counts) %}
        {% do dbt_ingest.guard_parent_deletes(plan.spec, plan.facts.parents.doubted) %}
    {% endfor %}
{% endmacro %}


{% macro guard_leap(plan, extract) %}
    {% set problem -%}
        snapshot_by seems to be a date, and jumps into the future next to a new extract. The future one would hide all
        that follow.
    {%- endset %}
    {% set fix = 'Mend it in the source or reject it with expect. If it is stored, force a rewind or a refresh.' %}
    {% do dbt_ingest.guard(plan.spec, 'future_extract', problem, fix, dbt_ingest.shown_extract(plan, extract)) %}
{% endmacro %}


{# An extract that has lost keys may be half purged. Other values in its remaining rows do not rule that out. #}
{% macro guard_repeated_extract(plan, extract, found) %}
    {% set keys = dbt_ingest.counted(found.lacking, 'key') %}
    {% if not extract.whole %}
        {% set message -%}
            an earlier extract has come again without {{ keys }}. They may have been purged, so they stay. To delete
            them at that extract, set watermark and backfill it with ingest_force.
        {%- endset %}
        {% do dbt_ingest.warn(plan.spec.name, message) %}
    {% elif found.lacking_accepted %}
        {% set problem -%}
            an extract has come again without {{ keys }}. Nothing shows whether they were purged or deleted.
        {%- endset %}
        {% set fix -%}
            If they were purged, restore them or wait for the next extract. If they were deleted, give the new delivery
            a later snapshot_by.
        {%- endset %}
        {% do dbt_ingest.guard(plan.spec, 'extract_lost_keys', problem, fix, dbt_ingest.shown_extract(plan, extract)) %}
    {% endif %}
{% endmacro %}


{# An earlier release loaded extracts dated in the future. Their rows go to the quarantine if the source has them. #}
{% macro guard_future_extracts(plan, batch, log, extracts) %}
    {% set future = extracts.listed | selectattr('withdrawn') | selectattr('known') | selectattr('future') | list %}
    {% if not future %}
        {% do return(none) %}
    {% endif %}
    {% set rows -%}
        {{ log.known }} as __events
        where _ingest_kind = {{ dbt_ingest.extract_kinds().row }}
            and {{ dbt_ingest.after_tomorrow_sql(plan.spec, plan.version[0]) }}
    {%- endset %}
    {% if dbt_ingest.count_unmatched(plan, batch, rows, log.data, log.versioned_key) %}
        {% set problem -%}
            a stored extract is dated in the future, so it hides all that follow, and taking it back drops rows that
            this load did not find in the source.
        {%- endset %}
        {% set fix = 'Restore them in the source and run with --full-refresh, which moves them to the quarantine.' %}
        {% do dbt_ingest.guard(plan.spec, 'future_extract', problem, fix, dbt_ingest.shown_extract(plan, future[0])) %}
    {% endif %}
{% endmacro %}


{% macro warn_of_unread_extracts(plan, listed) %}
    {% set passed = listed | selectattr('passed') | list %}
    {% if passed %}
        {% set message -%}
            the history that was taken over already covers {{ dbt_ingest.counted(passed | length, 'extract') }}.
            It stands, and only later extracts are loaded.
        {%- endset %}
        {% do dbt_ingest.warn(plan.spec.name, message) %}
    {% endif %}
    {% set gone = listed | selectattr('gone') | selectattr('known') | rejectattr('withdrawn') | list %}
    {% if gone %}
        {% set message -%}
            the source no longer has {{ dbt_ingest.counted(gone | length, 'extract') }} since
            {{ plan.facts.prior.rewind }}, and may have purged them, so they stay. To take them back, rewind with
            ingest_force.
        {%- endset %}
        {% do dbt_ingest.warn(plan.spec.name, message) %}
    {% endif %}
{% endmacro %}
