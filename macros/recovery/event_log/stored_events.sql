{# The `event_log_table`, with the events that this load goes on from. #}
{% macro open_event_log(plan, batch) %}
    {% set log = dbt_ingest.event_log_table(plan) %}
    {% if dbt_ingest.log_goes_on(plan, log) %}
        {% do return(log) %}
    {% endif %}
    {% do return(dict(log, **dbt_ingest.stored_events(plan, batch, log))) %}
{% endmacro %}


{# The `known` events where the log is new, of another shape, or a clone's; and whether it must be written `anew`. #}
{% macro stored_events(plan, batch, log) %}
    {% set facts = plan.facts %}
    {% set table = facts.trusted_sides.get('__events') %}
    {% if not table %}
        {% do dbt_ingest.guard_discarded_events(plan, batch) %}
    {% endif %}
    {% if '__tombstones' not in facts.trusted_sides %}
        {% do dbt_ingest.guard_discarded_tombstones(plan, batch) %}
    {% endif %}

    {% set selects = [] %}
    {% set is_rewritten = false %}
    {% if table %}
        {% set data = dbt_ingest.fitted_events(plan, batch, log, table) %}
        {% set respelled = data and dbt_ingest.respells_previous_keys(plan, table) %}
        {% set is_rewritten = respelled or table.renamed_rows %}
        {% if data %}
            {% do selects.append(dbt_ingest.logged_events_sql(plan, table, data, respelled)) %}
        {% endif %}
    {% endif %}
    {% set is_seeded = dbt_ingest.needs_seed_events(facts) %}
    {% if is_seeded %}
        {% do selects.extend(dbt_ingest.seed_events(plan, batch, log)) %}
    {% endif %}

    {% set anew = is_seeded or is_rewritten or plan.spec.refresh or facts.prior.overlapped or not log.alive %}
    {% if not selects %}
        {% do return({'known': dbt_ingest.no_rows_sql(log.columns), 'anew': anew}) %}
    {% endif %}
    {% do return({'known': dbt_ingest.bracketed(selects | join('\nunion all\n')), 'anew': anew}) %}
{% endmacro %}


{% macro has_history(facts) %}
    {% do return('_valid_to' in dbt_ingest.ids_of(facts.stored.columns)) %}
{% endmacro %}


{# The events of a stored log, whose values `data` selects. #}
{% macro logged_events_sql(plan, table, data, respelled) -%}
    select
        {{ data }},
        _ingest_kind,
        _ingest_unchanged,
        {% if respelled %}coalesce(__ingest_after, _ingest_previous_key) as {% endif %}_ingest_previous_key
    from {{ dbt_ingest.stored_rows_sql(table) }}
    {%- if respelled %}
    left join ({{ dbt_ingest.key_spellings_sql(plan, table) }}) as __spellings
        on __ingest_before = _ingest_previous_key
    {%- endif %}
{%- endmacro %}


{# A previous key is stored as text, and a key that widens may be spelled otherwise, as 1 becomes 1.00. #}
{% macro respells_previous_keys(plan, table) %}
    {% for old, new in zip(dbt_ingest.same_columns(table.columns, plan.key), plan.key) %}
        {% if plan.facts.prior.has_key_changes and old.type != new.type and new.family not in ('integer', 'text') %}
            {% do return(true) %}
        {% endif %}
    {% endfor %}
    {% do return(false) %}
{% endmacro %}


{% macro key_spellings_sql(plan, table) -%}
    {% set before = [] -%}
    {% set after = [] -%}
    {% for old, new in zip(dbt_ingest.same_columns(table.columns, plan.key), plan.key) -%}
        {% set widened %}cast({{ old.quoted }} as {{ new.type }}){% endset -%}
        {% do before.append(old.quoted) -%}
        {% do after.append(widened) -%}
    {% endfor -%}
    select distinct
        {{ dbt_ingest.key_text_sql(before) }} as __ingest_before,
        {{ dbt_ingest.key_text_sql(after) }} as __ingest_after
    from {{ dbt_ingest.stored_rows_sql(table) }}
{%- endmacro %}


{# A select list of stored events in the log's present types; or none, if they do not fit and the batch has them all. #}
{% macro fitted_events(plan, batch, log, table) %}
    {% set misfit = dbt_ingest.misfit_column(plan, log, table) %}
    {% if misfit %}
        {% do dbt_ingest.refuse_losing_events(plan, batch, log, table, misfit) %}
        {% do return(none) %}
    {% endif %}

    {% set wanted = [] %}
    {% set readable = [] %}
    {% for new in log.data %}
        {% set old = dbt_ingest.find_column(table.columns, new.name) %}
        {% set wider = none %}
        {% if old and not plan.spec.refresh %}
            {% set wider = dbt_ingest.common_type(new, old) %}
        {% endif %}
        {% do wanted.append(dict(new, type=wider or new.type)) %}
        {% if old and (wider or dbt_ingest.holds_type(new, old)) %}
            {% do readable.append(old) %}
        {% endif %}
    {% endfor %}
    {% do return(dbt_ingest.converted_sql(readable, wanted)) %}
{% endmacro %}


{# Events that no longer fit may go only in a rebuild, and if the feed can give all of them again. #}
{% macro refuse_losing_events(plan, batch, log, table, misfit) %}
    {% set shared = dbt_ingest.shared_columns(plan, table.columns, dbt_ingest.ids_of(log.identity[:-1])) %}
    {% if dbt_ingest.reads_anew(plan) and shared %}
        {% if not dbt_ingest.count_unmatched(plan, batch, dbt_ingest.stored_rows_sql(table), table.columns, shared) %}
            {% do return(none) %}
        {% endif %}
    {% endif %}
    {% set message -%}
        events that the feed no longer has are stored with "{{ misfit.name }}" as {{ misfit.type }}, which the model
        has no column to hold. Keep its name and type, give its new name in renamed_columns, or
        {{ dbt_ingest.forced_refresh_advice(plan.spec) }}
    {%- endset %}
    {% do dbt_ingest.fail(plan.spec.name, 'events_do_not_fit', message) %}
{% endmacro %}


{# A stored column with values that would be lost: its type narrowed, or a refresh seems to have renamed it. #}
{% macro misfit_column(plan, log, table) %}
    {% set may_be_renamed = plan.spec.refresh and dbt_ingest.other_columns(log.data, table.columns) %}
    {% for old in dbt_ingest.other_columns(table.columns, log.notes + plan.roles.excluded) %}
        {% set new = dbt_ingest.find_column(log.data, old.name) %}
        {% if not new %}
            {% set fits = not may_be_renamed %}
        {% elif plan.spec.refresh %}
            {% set fits = dbt_ingest.holds_type(new, old) %}
        {% else %}
            {% set fits = dbt_ingest.common_type(old, new) %}
        {% endif %}
        {% if not fits and dbt_ingest.has_stored_values(table, old) %}
            {% do return(old) %}
        {% endif %}
    {% endfor %}
    {% do return(none) %}
{% endmacro %}


{% macro forced_refresh_advice(spec) -%}
    rebuild from the feed alone with --full-refresh --vars '{ingest_force: [{{ spec.name }}]}'.
{%- endmacro %}
