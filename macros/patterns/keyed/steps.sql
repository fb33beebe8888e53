{#
    Works out what the batch changes and rejects, without writing. `make_rules(load, tombstones)`
    gives the rules of `changes_sql`, and two more on an accepted row `__fresh` and a rejected row `__held`
    of one key: `supersedes`, and optionally `corrects`, which counts once the source stops giving held.
    The optional `won_tie` says that a stored row beat fresh, a different delivery of the same version.
#}
{% macro plan_keyed(load, make_rules, tombstones, quarantine) %}
    {% set read = load.batch.read %}
    {% if load.in_place or not read and load.mode == 'incremental' and not load.settings.get('detect_deletes') %}
        {% do return({'applied': read, 'inserted': read, 'updated': 0, 'deleted': 0}) %}
    {% endif %}
    {% if load.mode in ('refresh', 'rewind') %}
        {% do dbt_ingest.guard_retention(load) %}
        {% do dbt_ingest.keep_newer_rows(load, make_rules(load, tombstones)) %}
    {% endif %}
    {% do dbt_ingest.adopt_irregular_rows(load) if load.adopting %}
    {% set rules = make_rules(load, tombstones) %}
    {% if load.batch.broken or load.batch.rejected %}
        {% do dbt_ingest.plan_quarantine(load, quarantine, dbt_ingest.known_versions(load, rules, tombstones)) %}
    {% endif %}
    {% do return(dict(dbt_ingest.find_changes(load, rules, tombstones), rules=rules)) %}
{% endmacro %}


{% macro find_changes(load, rules, tombstones) %}
    {% set large = dbt_ingest.is_large(load.batch.read)
        or dbt_ingest.is_large(load.held_count) and dbt_ingest.engine().cheap_scans %}
    {% set rows = dbt_ingest.split_batch(load, rules, tombstones) if large
        else {'contested': dbt_ingest.accepted_sql(load)} %}
    {% set sql = dbt_ingest.changes_sql(load, rules, tombstones, rows.contested) %}
    {% set changes = dbt_ingest.count_actions(
        dbt_ingest.create_scratch(load, 'changes', sql),
        load.key,
        marked='__ingest_marker is not null',
        ties='__ingest_tie',
        applied='__ingest_from_batch and (__ingest_action is not null or __ingest_marker is not null)'
    ) if sql else {} %}
    {% do dbt_ingest.add_unopposed(load, changes, rows.unopposed) if large %}
    {% do return(changes) %}
{% endmacro %}


{% macro known_versions(load, rules, tombstones) %}
    {% set select = 'select ' ~ dbt_ingest.columns_sql(tombstones.data) ~ ' from ' %}
    {% do return({
        'stored': [select ~ dbt_ingest.marked_sql(tombstones, 'delete') ~ ' as __gone',
            select ~ load.held ~ ' as __held'],
        'arrived': select ~ dbt_ingest.accepted_sql(load) ~ ' as accepted',
        'supersedes': rules.supersedes
    }) %}
{% endmacro %}


{# Each write is safe to repeat, and none runs ahead of what it depends on, so a retry needs no transaction. #}
{% macro write_keyed(load, changes, tombstones, quarantine) %}
    {% do dbt_ingest.begin_writes(load, dbt_ingest.safe_state(load)) %}
    {% do dbt_ingest.write_quarantine(load, quarantine) %}
    {% do dbt_ingest.write_tombstones(load, tombstones, changes.relation, changes.marked) %}
    {% do dbt_ingest.write_changes(load, changes) %}
    {% if not load.keeps_tombstones %}
        {% set log = dbt_ingest.find_relation(dbt_ingest.side_relation(load.target, '__events')) %}
        {% do dbt_ingest.drop_table(log) if log %}
    {% endif %}
    {% set rules = changes.rules %}
    {% if quarantine.held and rules %}
        {% do dbt_ingest.release_quarantine(load, quarantine,
            '(' ~ rules.supersedes ~ ' or __fresh.__ingest_key_rejects = 0 and ' ~ (rules.corrects or 'false') ~ ')') %}
    {% endif %}
{% endmacro %}


{% macro write_changes(load, changes) %}
    {% if load.rebuild %}
        {% do dbt_ingest.write_table(load, dbt_ingest.upserts_sql(load.columns, changes.relation)) %}
    {% else %}
        {% do dbt_ingest.write_table(load) %}
        {% do dbt_ingest.apply_changes(
            load.target, load.columns, changes.relation, dbt_ingest.match_sql(changes.key, '__fresh', '__held'), changes
        ) %}
    {% endif %}
{% endmacro %}


{# NULL is a value inside a composite key, but rows with no key at all would collapse into one. #}
{% macro keyless_row_sql(key) %}
    {% do return(key | map(attribute='quoted') | join(' is null and ') ~ ' is null') %}
{% endmacro %}
