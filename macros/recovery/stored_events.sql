{# The `known` events where the log is new, of another shape, or a clone's. #}
{% macro stored_events(plan, batch, log) %}
    {% set earlier = plan.facts.trusted_sides.get('__events') %}
    {% if not earlier %}
        {% do dbt_ingest.guard_discarded_events(plan, batch) %}
    {% endif %}
    {% if '__tombstones' not in plan.facts.trusted_sides %}
        {% do dbt_ingest.guard_discarded_tombstones(plan, batch) %}
    {% endif %}
    {# A log beside a table whose state knows of none is from a first fold that was cut short. #}
    {% set unfinished = plan.facts.prior.identity is defined and not plan.facts.prior.logged and not dbt_ingest.has_history(plan.facts) %}
    {% set seeded = (plan.facts.trusted_sides or plan.facts.adopting) and (not earlier or unfinished) %}
    {% set logged = earlier and dbt_ingest.logged_events(plan, batch, log, earlier) %}
    {% set sources = ([logged and logged.sql] + (dbt_ingest.seed_events(plan, batch, log) if seeded else [])) | select | list %}
    {% do return({
        'anew': seeded or plan.spec.refresh or plan.facts.prior.overlapped or not log.alive or earlier.renamed_rows
            or logged and logged.respelled,
        'known': '(%s)' % sources | join('\nunion all\n') if sources else dbt_ingest.no_rows_sql(log.columns)
    }) %}
{% endmacro %}


{% macro has_history(facts) %}
    {% do return('_valid_to' in dbt_ingest.ids_of(facts.stored.columns)) %}
{% endmacro %}


{# A select list of stored events in the log's present types; or none, if they do not fit and the batch has them all. #}
{% macro fitted_events(plan, batch, log, table) %}
    {% set misfit = dbt_ingest.misfit_column(plan, log, table) %}
    {% if misfit %}
        {% set shared = dbt_ingest.shared_columns(plan, table.columns, dbt_ingest.ids_of(log.identity[:-1])) %}
        {% if not (dbt_ingest.reads_anew(plan) and shared)
            or dbt_ingest.count_unmatched(plan, batch, dbt_ingest.rows_of(table) ~ ' as __stored', table.columns, shared) %}
            {% do dbt_ingest.fail(plan.spec.name, 'UNNAMED', 'events that the feed no longer has are stored with "%s" as %s, which the model has'
                ' no column to hold. Keep its name and type, give its new name in renamed_columns, or %s'
                % (misfit.name, misfit.type, dbt_ingest.forced_refresh_advice(plan.spec))) %}
        {% endif %}
        {% do return(none) %}
    {% endif %}
    {% set wanted, readable = [], [] %}
    {% for new in log.data %}
        {% set old = dbt_ingest.find_column(table.columns, new.name) %}
        {% set wider = dbt_ingest.common_type(new, old) if old and not plan.spec.refresh else none %}
        {% do wanted.append(dict(new, type=wider or new.type)) %}
        {% if old and (wider or dbt_ingest.holds_type(new, old)) %}
            {% do readable.append(old) %}
        {% endif %}
    {% endfor %}
    {% do return(dbt_ingest.converted_sql(readable, wanted)) %}
{% endmacro %}


{# A stored column with values that would be lost: its type narrowed, or a refresh seems to have renamed it. #}
{% macro misfit_column(plan, log, table) %}
    {% set renaming = plan.spec.refresh and dbt_ingest.other_columns(log.data, table.columns) %}
    {% for old in dbt_ingest.other_columns(table.columns, log.notes + plan.roles.excluded) %}
        {% set new = dbt_ingest.find_column(log.data, old.name) %}
        {% set fits = (dbt_ingest.holds_type(new, old) if plan.spec.refresh else dbt_ingest.common_type(old, new)) if new else not renaming %}
        {% if not fits
            and dbt_ingest.has_rows('%s as __stored where %s is not null' % (dbt_ingest.rows_of(table), old.quoted)) %}
            {% do return(old) %}
        {% endif %}
    {% endfor %}
    {% do return(none) %}
{% endmacro %}


{% macro forced_refresh_advice(spec) -%}
    rebuild from the feed alone with --full-refresh --vars '{ingest_force: [{{ spec.name }}]}'.
{%- endmacro %}


{# The events of a surveyed log. A key that widens may be `respelled`, as 1 becomes 1.00, and `_previous_key` follows. #}
{% macro logged_events(plan, batch, log, table) %}
    {% set data, old = dbt_ingest.fitted_events(plan, batch, log, table), dbt_ingest.same_columns(table.columns, plan.key) %}
    {% set before, after, changed = [], [], [] %}
    {% for was, now in zip(old, plan.key) %}
        {% do before.append(was.quoted) %}
        {% do after.append('cast(%s as %s)' % (was.quoted, now.type)) %}
        {% if was.type != now.type and now.family not in ('integer', 'text') %}
            {% do changed.append(now) %}
        {% endif %}
    {% endfor %}
    {% set respelled = changed and plan.facts.prior.has_key_changes %}
    {% set sql -%}
        select
            {{ data }}, _ingest_kind, _ingest_unchanged,
            {{ 'coalesce(__ingest_after, _ingest_previous_key) as' if respelled }} _ingest_previous_key
        from {{ dbt_ingest.rows_of(table) }} as __stored
        {%- if respelled %}
        left join (
            select distinct
                {{ dbt_ingest.key_text_sql(before) }} as __ingest_before, {{ dbt_ingest.key_text_sql(after) }} as __ingest_after
            from {{ dbt_ingest.rows_of(table) }} as __stored
        ) as __spellings on __ingest_before = _ingest_previous_key
        {%- endif %}
    {%- endset %}
    {% do return(data and {'sql': sql, 'respelled': respelled}) %}
{% endmacro %}


{#
    A table without a log: each tombstone is a delete or a truncate, and each row an insert, so that
    it supplies whatever the update at its own sequence leaves alone.
#}
{% macro seed_events(plan, batch, log) %}
    {% set tombstones = dbt_ingest.open_tombstones(plan) %}
    {% if '__tombstones' in plan.facts.trusted_sides and not tombstones.any %}
        {% do dbt_ingest.guard_discarded_tombstones(plan, batch) %}
    {% endif %}
    {% do dbt_ingest.require_seedable_table(plan, log, tombstones) %}
    {% set nothing = dbt_ingest.converted_sql([], log.notes[1:]) %}
    {% set data = plan.facts.stored.columns and dbt_ingest.fitted_events(plan, batch, log, plan.facts.stored) %}
    {% set rows -%}
        select *, case {{ plan.roles.kind_sql }} when 3 then 3 when 4 then 4 else 1 end as _ingest_kind, {{ nothing }}
        from (select {{ data }} from {{ dbt_ingest.rows_of(plan.facts.stored) }} as __stored) as __target
    {%- endset %}
    {% set buried -%}
        select
            {{ dbt_ingest.converted_sql(tombstones.data, log.data) }},
            case _ingest_marker when 'delete' then 3 else 4 end as _ingest_kind,
            {{ nothing }}
        from {{ tombstones.rows }} as __tombstone
        where _ingest_marker in ('delete', 'truncate')
    {%- endset %}
    {% do return([data and rows, buried]) %}
{% endmacro %}


{% macro require_seedable_table(plan, log, tombstones) %}
    {% if tombstones.any and dbt_ingest.has_rows(dbt_ingest.marked_sql(tombstones, 'horizon') ~ ' as mark') %}
        {% do dbt_ingest.guard(plan.spec, 'UNNAMED', 'some of its tombstones have expired, and with an event log an event older than'
            ' those could revive a deleted row.', 'Check that the feed will not deliver such events again.') %}
    {% endif %}
    {% if dbt_ingest.has_history(plan.facts) and plan.facts.stored.count %}
        {% do dbt_ingest.fail(plan.spec.name, 'UNNAMED', 'the table holds history, and its events are not in %s. Restore that table, or %s'
            % (log.relation, dbt_ingest.forced_refresh_advice(plan.spec))) %}
    {% endif %}
    {% for column in plan.facts.stored.columns | selectattr('id', 'in', ['_unchanged', '_error'])
        if dbt_ingest.has_rows('%s where %s is not null' % (dbt_ingest.all_rows(plan.spec.target), column.quoted)) %}
        {% do dbt_ingest.fail(plan.spec.name, 'UNNAMED', 'the existing table holds events with %s, which are not whole rows. Keep it under'
            ' another name as the feed, or %s' % (column.name, dbt_ingest.forced_refresh_advice(plan.spec))) %}
    {% endfor %}
{% endmacro %}


{#
    The batch of a refresh or a rewind, once the feed is seen to have what the model holds. A refresh that only
    applies new history settings folds the kept log again, and needs nothing of the feed.
#}
{% macro reset_logged(plan, batch, log) %}
    {% if plan.spec.refresh or not log.any %}
        {% if not (plan.changed_settings and plan.facts.trusted_sides) %}
            {% do dbt_ingest.guard_retention(plan, batch, plan.facts.stored) %}
        {% endif %}
        {% do return(dict(batch, void=plan.spec.forced and not plan.spec.refresh and dbt_ingest.window_sql(plan.window, '__target'))) %}
    {% endif %}
    {% set events = '(select * from %s as __target where %s)' % (log.known, dbt_ingest.arrived_event_sql(plan)) %}
    {% set recent = 'select * from %s as __target where %s and _ingest_kind ' % (events, dbt_ingest.window_sql(plan.window, '__target')) %}
    {% set batch = dbt_ingest.rewound_batch(plan, dbt_ingest.without_truncates(plan, batch, recent ~ '= 4'), recent ~ '< 4') %}
    {% set changes = '(select * from %s as __target where _ingest_kind < 4)' % events %}
    {% do dbt_ingest.guard_retention(plan, batch, {'relation': changes, 'columns': log.columns}) %}
    {% do return(batch) %}
{% endmacro %}
