{#
    `dbt clone` gives a model the rows that it has in another schema, its origin: as a view, or on some engines as a
    table. It copies no side table, so a load takes those and the state from there.
#}

{# The origin of the model's relation, or none if that is no clone. #}
{% macro clone_origin(spec, facts) %}
    {% set existing = facts.existing %}
    {% set state = facts.cursor.state %}
    {% if not existing %}
        {% do return(none) %}
    {% elif existing.is_view and state.versions and 'keep_versions' in spec.settings %}
        {# This is the view that the model itself has published. #}
        {% do return(none) %}
    {% elif existing.is_view %}
        {% do return(dbt_ingest.view_origin(spec, existing)) %}
    {% elif can_clone_table() and not (state.provisional or state.versions) %}
        {% do return(dbt_ingest.table_origin(spec, facts)) %}
    {% endif %}
    {% do return(none) %}
{% endmacro %}


{% macro view_origin(spec, view) %}
    {% set viewed = dbt_ingest.viewed_relation(view) %}
    {% if dbt_ingest.is_origin(spec.name, view, viewed) or dbt_ingest.is_cloned_snapshot(spec, view, viewed) %}
        {% do return(viewed) %}
    {% endif %}
    {% do return(none) %}
{% endmacro %}


{# A dbt snapshot that the model is to take over has no ledger yet, so its name and its columns must tell. #}
{% macro is_cloned_snapshot(spec, view, viewed) %}
    {% if not (viewed and spec.settings.snapshot_by) or viewed.identifier | lower != view.identifier | lower %}
        {% do return(false) %}
    {% endif %}
    {% set meta = dbt_ingest.find_meta_columns(spec, dbt_ingest.relation_columns(view)) %}
    {% do return('dbt_valid_from' in meta and 'dbt_valid_to' in meta) %}
{% endmacro %}


{# Some engines remember what a table was cloned from. Elsewhere it is the model that the run defers to. #}
{% macro table_origin(spec, facts) %}
    {% set table = facts.existing %}
    {% set was_loaded = 'identity' in facts.cursor.state %}
    {% set recorded = dbt_ingest.clone_source(table, was_loaded) %}
    {% if dbt_ingest.is_origin(spec.name, table, recorded) %}
        {% do return(recorded) %}
    {% elif was_loaded or '__tombstones' in facts.sides or '__events' in facts.sides %}
        {% do return(none) %}
    {% endif %}

    {% set deferred = dbt_ingest.deferred_relation(model) %}
    {% if dbt_ingest.is_origin(spec.name, table, deferred) %}
        {% do return(deferred) %}
    {% elif '__erased' not in facts.sides %}
        {% do dbt_ingest.guard_unknown_origin(spec, table) %}
    {% endif %}
    {% do return(none) %}
{% endmacro %}


{% macro guard_unknown_origin(spec, table) %}
    {% for other in dbt_ingest.possible_clone_sources(table) %}
        {% if dbt_ingest.is_origin(spec.name, table, other) %}
            {% set problem -%}
                its table may be a clone of {{ other }}, whose deletes and erasures it would lack.
            {%- endset %}
            {% set fix = 'If it is one, run with --defer and the --state that it was cloned from.' %}
            {% do dbt_ingest.guard(spec, 'unknown_origin', problem, fix) %}
        {% endif %}
    {% endfor %}
{% endmacro %}


{% macro deferred_relation(node) %}
    {% if not node.get('defer_relation') %}
        {% do return(none) %}
    {% endif %}
    {% do return(dbt_ingest.node_relation(node.defer_relation).incorporate(type='table')) %}
{% endmacro %}


{# Whether `other` is where real loads keep the model of that name, in a place other than the clone's. #}
{% macro is_origin(name, clone, other) %}
    {% if not other or dbt_ingest.place_of(other)[:2] == dbt_ingest.place_of(clone)[:2] %}
        {% do return(false) %}
    {% endif %}
    {% set cursor = dbt_ingest.open_ledger(name, other, lock=false) %}
    {% do return(cursor.newest.get('dataset') == name and not cursor.state.provisional) %}
{% endmacro %}


{% macro place_of(relation) %}
    {% do return([relation.database or '', relation.schema, relation.identifier] | map('lower') | list) %}
{% endmacro %}


{#
    The origin's state as that of a clone of `count` rows, so that its load does what the origin's next one will.
    Empty if the origin has moved on since it was cloned, or was left unfinished.
#}
{% macro inherited_state(spec, origin, count) %}
    {% set state = dbt_ingest.open_ledger(spec.name, origin, lock=false).state %}
    {% if not spec.logic or state.materialization != spec.materialization %}
        {% do return({}) %}
    {% elif 'identity' not in state or state.get('row_count') != count %}
        {% do return({}) %}
    {% endif %}
    {% do return(dbt_ingest.without_keys(state, ['change_feed', 'counter', 'layout'])) %}
{% endmacro %}


{% macro inherited_suffixes() %}
    {% do return(['__tombstones', '__events', '__quarantine', '__files']) %}
{% endmacro %}


{# The origin's side tables, if they were kept for this kind of load. #}
{% macro origin_sides(spec, origin) %}
    {% set found = dbt_ingest.survey(dbt_ingest.own_relations(origin, dbt_ingest.inherited_suffixes()), none) %}
    {% set state = dbt_ingest.ledger_cursor(spec.name, origin, found.newest).state %}
    {% if state.materialization != spec.materialization %}
        {% do return({}) %}
    {% endif %}
    {% do return(found.tables) %}
{% endmacro %}
