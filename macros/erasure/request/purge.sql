{#
    Stores the erasures, deletes what was `found`, and records it under the `heading`. Returns the keys of the state
    that it changes.
#}
{% macro purge(subject, erasures, found, heading) %}
    {% set cursor = subject.cursor %}
    {% set load_id = dbt_ingest.erasure_load_id(cursor) %}
    {% set live = dbt_ingest.live_counts(subject, found) %}
    {% set writes = dbt_ingest.purge_writes(subject, erasures, found) %}

    {% set started = {'entry': {'load_id': load_id, 'mode': 'erase'}} %}
    {% set committed = {'entry': dict(
        started.entry,
        rows_inserted=0,
        rows_updated=0,
        rows_deleted=live.erased,
        row_count=live.kept,
        message=heading ~ ' ' ~ dbt_ingest.purge_text(found)
    )} %}
    {% set state = dict(cursor.state, **dbt_ingest.purged_sizes(cursor.state, found, live)) %}
    {% do state.update({'erasing': 'elsewhere' if subject.awaits_erasures else false}) %}
    {% if cursor.state %}
        {% do started.update({'state': dict(cursor.state, row_count=none, erasing=state.erasing or load_id)}) %}
        {% if live.erased or cursor.state.erasing == load_id %}
            {% do state.update({'stamps': dbt_ingest.stamps_after_erasure(state, load_id)}) %}
        {% endif %}
        {% do committed.update({'state': state}) %}
    {% endif %}

    {% if state.change_feed %}
        {# After an unfinished load or erasure the feed is in doubt too, and this commit would publish it. #}
        {% if cursor.unfinished or found.values() | selectattr('erased') | list %}
            {% set reset = dbt_ingest.write_step(dbt_ingest.reset_erased_feed, subject.spec.target, state, load_id) %}
            {% do writes.intent.append(reset) %}
        {% else %}
            {% do state.update({'change_feed': dict(state.change_feed, through=load_id)}) %}
        {% endif %}
    {% endif %}
    {% do dbt_ingest.commit_writes(subject.spec, cursor, writes, committed, started) %}
    {% do return(dbt_ingest.only_keys(
        state, ['erasing', 'row_count', 'counter', 'boundary', 'versions', 'change_feed', 'stamps']
    )) %}
{% endmacro %}


{# A retry ends the entry of the erasure that was cut short. #}
{% macro erasure_load_id(cursor) %}
    {% if cursor.state.erasing and cursor.state.erasing == cursor.load_id %}
        {% do return(cursor.load_id) %}
    {% endif %}
    {% do return(cursor.load_id + 1) %}
{% endmacro %}


{# The hashes go first: they keep the rows out from then on, and lead a retry to the keys whose matching row is gone. #}
{% macro purge_writes(subject, erasures, found) %}
    {% set spec = subject.spec %}
    {% set hashed = dbt_ingest.hashed_erasures_sql(erasures, subject.plain) %}
    {% set selects = [hashed, dbt_ingest.owner_note_sql(subject.node)] %}
    {% set table_exists = subject.erased_table is not none %}
    {% set intent = [dbt_ingest.write_step(dbt_ingest.store_erasures, spec.target, table_exists, selects)] %}
    {% if not table_exists %}
        {% do intent.append(dbt_ingest.write_step(dbt_ingest.close_side_tables, spec.name, spec.target)) %}
    {% endif %}

    {% set writes = {'intent': intent} %}
    {% for suffix, table in found.items() if table.erased %}
        {% set steps = writes.setdefault(dbt_ingest.purge_phase(suffix), []) %}
        {% if suffix == '__tombstones' %}
            {% do steps.append(dbt_ingest.write_step(dbt_ingest.keep_truncates, subject, table)) %}
        {% endif %}
        {% for test in table.tests %}
            {% set is_erased %}__source.__ingest_digest = {{ test.digest }}{% endset %}
            {% set step = dbt_ingest.write_step(dbt_ingest.delete_matching, table.relation, test.digests, is_erased) %}
            {% do steps.append(step) %}
        {% endfor %}
    {% endfor %}
    {% do return(writes) %}
{% endmacro %}


{% macro purge_phase(suffix) %}
    {% if suffix.startswith('__quarantine') %}
        {% do return('quarantine') %}
    {% elif suffix in ('__tombstones', '__events') %}
        {% do return('history') %}
    {% elif suffix == '__changes' %}
        {% do return('feed') %}
    {% endif %}
    {% do return('table') %}
{% endmacro %}


{# The rows to store. Those of a plain search have their texts hashed only now. #}
{% macro hashed_erasures_sql(erasures, is_plain) -%}
    {% set digest = dbt_ingest.salted_sql('salt', 'digest') if is_plain else 'digest' -%}
    select distinct
        erasure,
        basis,
        column_names,
        salt,
        cast({{ digest }} as {{ dbt_ingest.engine().text_type }}) as digest,
        had_rows
    from {{ erasures.rows }} as erasures
{%- endmacro %}


{# The sizes follow, so that no load takes the erasure for a change from outside. One made before it still shows. #}
{% macro purged_sizes(state, found, live) %}
    {% set sizes = {'row_count': live.kept, 'counter': none, 'boundary': none} %}
    {% if state.get('row_count') is not none %}
        {% do sizes.update({'row_count': state.row_count - live.erased}) %}
    {% endif %}
    {% for version in state.versions or [] %}
        {% set table = found.get('__v' ~ version.number) %}
        {% do sizes.setdefault('versions', []).append(dict(version, rows=table.kept) if table else version) %}
    {% endfor %}
    {% do return(sizes) %}
{% endmacro %}


{# A write step: tells the feed's readers to start again, and notes that in the `state` that is to be committed. #}
{% macro reset_erased_feed(target, state, load_id) %}
    {% do state.update({'change_feed': dbt_ingest.restart_feed(target, state, load_id).change_feed}) %}
{% endmacro %}


{# A write step: a truncate that happened to carry an erased key stays in force without it. #}
{% macro keep_truncates(subject, tombstones) %}
    {% set sequence = dbt_ingest.identity_names(subject.cursor.state, ['sequence_by']) %}
    {% if not sequence %}
        {% do return(none) %}
    {% endif %}
    {% set personal = subject.key | rejectattr('id', 'in', sequence) | list %}
    {% set columns = dbt_ingest.other_columns(tombstones.columns, personal) %}
    {% set sql -%}
        select {{ dbt_ingest.columns_sql(columns, '__target') }}
        from {{ dbt_ingest.tested_rows_sql(tombstones.tests, dbt_ingest.marked_sql(tombstones, 'truncate')) }}
        where not {{ dbt_ingest.is_kept_sql(tombstones.tests) }}
    {%- endset %}
    {% do dbt_ingest.insert_rows(tombstones.relation, columns, sql) %}
{% endmacro %}
