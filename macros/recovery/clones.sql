{#
    `dbt clone` gives a model the rows that it has in another schema, its origin: as a view, or on some engines as a
    table. It copies no side table, so a load takes the origin's tombstones, events and erasures from there.
#}

{# The origin of the model's relation, or none if that is no clone. #}
{% macro clone_origin(spec, facts) %}
    {% set existing, state = facts.existing, facts.cursor.state %}
    {% if not existing or existing.is_view and state.versions and 'keep_versions' in spec.settings %}
        {% do return(none) %}
    {% elif existing.is_view %}
        {% do return(dbt_ingest.view_origin(spec.name, existing)) %}
    {% elif can_clone_table() and not (state.provisional or state.versions) %}
        {% do return(dbt_ingest.table_origin(spec, facts)) %}
    {% endif %}
    {% do return(none) %}
{% endmacro %}


{% macro view_origin(name, view) %}
    {% set source = dbt_ingest.viewed_relation(view) %}
    {% do return(source if dbt_ingest.is_origin(name, view, source) else none) %}
{% endmacro %}


{# Some engines remember what a table was cloned from. Elsewhere it is the model that the run defers to. #}
{% macro table_origin(spec, facts) %}
    {% set table, was_loaded = facts.existing, facts.cursor.state.identity is defined %}
    {% set source = dbt_ingest.clone_source(table, was_loaded) %}
    {% if dbt_ingest.is_origin(spec.name, table, source) %}
        {% do return(source) %}
    {% elif was_loaded or '__tombstones' in facts.sides or '__events' in facts.sides %}
        {% do return(none) %}
    {% endif %}

    {% set deferred = dbt_ingest.deferred_relation(model) %}
    {% if dbt_ingest.is_origin(spec.name, table, deferred) %}
        {% do return(deferred) %}
    {% endif %}
    {% for other in dbt_ingest.possible_clone_sources(table)
        if '__erased' not in facts.sides and dbt_ingest.is_origin(spec.name, table, other) %}
        {% do dbt_ingest.guard(spec, 'UNNAMED', 'its table may be a clone of %s, whose deletes and erasures it would lack.'
            % other, 'If it is one, run with --defer and the --state that it was cloned from.') %}
    {% endfor %}
    {% do return(none) %}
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


{# The origin's tombstones and events, if they were kept for this kind of load. #}
{% macro origin_memory(spec, origin) %}
    {% set found = dbt_ingest.survey(dbt_ingest.own_relations(origin, ['__tombstones', '__events']), none) %}
    {% set state = dbt_ingest.ledger_cursor(spec.name, origin, found.newest).state %}
    {% do return(found.tables if state.materialization == spec.materialization else {}) %}
{% endmacro %}


{#
    A pre-hook may write to the model, as it does in production. So a clone that is a view first becomes a table of
    its own. The side tables go first, as only the view says where they come from. Returns the origin, or none.
#}
{% macro copy_clone(spec) %}
    {% set view = load_cached_relation(spec.target) %}
    {% if not view or not view.is_view %}
        {% do return(none) %}
    {% endif %}
    {% set cursor = dbt_ingest.open_ledger(spec.name, spec.target) %}
    {% set origin = dbt_ingest.view_origin(spec.name, view) %}
    {% if not origin %}
        {% do return(none) %}
    {% endif %}

    {% set own = dbt_ingest.survey(dbt_ingest.own_relations(spec.target, ['__tombstones', '__events']), none).tables %}
    {% set memory = dbt_ingest.origin_memory(spec, origin) %}
    {% do dbt_ingest.inherited_erasures(spec, origin, own) %}
    {% for suffix in ['__tombstones', '__events'] %}
        {% set side = dbt_ingest.side_relation(spec.target, suffix) %}
        {% if suffix in memory %}
            {% do dbt_ingest.replace_side_table(side, 'select * from ' ~ memory[suffix].relation) %}
        {% elif suffix in own %}
            {% do dbt_ingest.drop_table(side) %}
        {% endif %}
    {% endfor %}
    {% if cursor.state %}
        {% do dbt_ingest.append_entry(cursor, {
            'mode': 'adopt', 'status': 'requested', 'finished_at': dbt_ingest.utc_now(),
            'message': 'A clone has taken the place of its table.'
        }, {}) %}
    {% endif %}
    {% do dbt_ingest.replace_view_by_table(spec.name, spec.target, 'select * from ' ~ dbt_ingest.all_rows(origin)) %}
    {% do return(origin) %}
{% endmacro %}


{# on-run-start. Any hook of the run, of any node, could otherwise write through a clone to its origin. #}
{% macro seal_clones() %}
    {% set views = dbt_ingest.writable_views() %}
    {% for node in dbt_ingest.built_nodes() if (node.schema | lower, node.alias | lower) in views %}
        {% set view = dbt_ingest.node_relation(node).incorporate(type='view') %}
        {% if dbt_ingest.is_cloned_view(node, view) %}
            {% do dbt_ingest.seal_view(view) %}
        {% endif %}
    {% endfor %}
{% endmacro %}


{% macro is_cloned_view(node, view) %}
    {% set source = dbt_ingest.viewed_relation(view) %}
    {% set deferred = dbt_ingest.deferred_relation(node) %}
    {% if not source %}
        {% do return(false) %}
    {% elif deferred and dbt_ingest.place_of(source) == dbt_ingest.place_of(deferred) %}
        {% do return(true) %}
    {% endif %}
    {# A model that is a view may well select from a table of its own name. #}
    {% set tables = ['table', 'incremental', 'snapshot', 'seed'] + dbt_ingest.ingest_materializations() | list %}
    {% if node.config.materialized in tables and source.identifier | lower == view.identifier | lower %}
        {% do return(true) %}
    {% endif %}
    {% do return(dbt_ingest.is_ingest_node(node)
        and dbt_ingest.is_origin(dbt_ingest.dataset_name(node), view, source)) %}
{% endmacro %}
