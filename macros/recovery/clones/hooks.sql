{# A clone that is a view may pass a hook's writes on to its origin, which is production. #}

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
    {% set origin = dbt_ingest.view_origin(spec, view) %}
    {% if not origin %}
        {% do return(none) %}
    {% endif %}

    {% do dbt_ingest.copy_origin_sides(spec, origin) %}
    {% set state = dbt_ingest.inherited_state(spec, origin, dbt_ingest.count_rows(origin)) %}
    {% if cursor.state or state %}
        {% set entry = {
            'mode': 'adopt',
            'status': 'requested',
            'finished_at': dbt_ingest.utc_now(),
            'message': 'A clone has taken the place of its table.'
        } %}
        {% do dbt_ingest.append_entry(cursor, entry, state) %}
    {% endif %}
    {% do dbt_ingest.replace_view_by_table(spec.name, spec.target, 'select * from ' ~ dbt_ingest.all_rows(origin)) %}
    {% do return(origin) %}
{% endmacro %}


{% macro copy_origin_sides(spec, origin) %}
    {% set suffixes = dbt_ingest.inherited_suffixes() %}
    {% set own = dbt_ingest.survey(dbt_ingest.own_relations(spec.target, suffixes), none).tables %}
    {% set originals = dbt_ingest.origin_sides(spec, origin) %}
    {% do dbt_ingest.inherited_erasures(spec, origin, own) %}
    {% for suffix in suffixes %}
        {% set side = dbt_ingest.side_relation(spec.target, suffix) %}
        {% if suffix in originals %}
            {% do dbt_ingest.replace_side_table(side, 'select * from ' ~ originals[suffix].relation) %}
        {% elif suffix in own %}
            {% do dbt_ingest.drop_table(side) %}
        {% endif %}
    {% endfor %}
{% endmacro %}


{# on-run-start. Any hook of the run, of any node, could otherwise write through a clone to its origin. #}
{% macro seal_clones() %}
    {% set views = dbt_ingest.writable_views() %}
    {% if not views %}
        {% do return(none) %}
    {% endif %}
    {% for node in dbt_ingest.built_nodes() if (node.schema | lower, node.alias | lower) in views %}
        {% set view = dbt_ingest.node_relation(node).incorporate(type='view') %}
        {% if dbt_ingest.is_cloned_view(node, view) %}
            {% do dbt_ingest.seal_view(view) %}
        {% endif %}
    {% endfor %}
{% endmacro %}


{% macro is_cloned_view(node, view) %}
    {% set viewed = dbt_ingest.viewed_relation(view) %}
    {% set deferred = dbt_ingest.deferred_relation(node) %}
    {# A model that is a view may well select from a table of its own name. #}
    {% set tables = ['table', 'incremental', 'snapshot', 'seed'] + dbt_ingest.ingest_materializations() | list %}
    {% if not viewed %}
        {% do return(false) %}
    {% elif deferred and dbt_ingest.place_of(viewed) == dbt_ingest.place_of(deferred) %}
        {% do return(true) %}
    {% elif node.config.materialized in tables and viewed.identifier | lower == view.identifier | lower %}
        {% do return(true) %}
    {% elif not dbt_ingest.is_ingest_node(node) %}
        {% do return(false) %}
    {% endif %}
    {% do return(dbt_ingest.is_origin(dbt_ingest.dataset_name(node), view, viewed)) %}
{% endmacro %}
