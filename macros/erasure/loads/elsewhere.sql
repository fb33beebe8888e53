{# Erasures are stored beside the model's table, so a model that is built in a new place must fetch them. #}

{# A clone reads the same source as its origin, so it takes over the origin's erasures. Returns them as a side table. #}
{% macro inherited_erasures(spec, origin, sides) %}
    {% set relation = dbt_ingest.find_relation(dbt_ingest.side_relation(origin, '__erased')) %}
    {% if not relation %}
        {% do return({}) %}
    {% endif %}
    {% set cursor = dbt_ingest.open_ledger(spec.name, spec.target, lock=false) %}
    {% do return(dbt_ingest.copy_erasures(spec, cursor, [relation], sides)) %}
{% endmacro %}


{# At a first load: the erasures that this model has under another alias or schema, as a side table of its own. #}
{% macro erasures_from_elsewhere(spec, facts) %}
    {% set own = [] %}
    {% for place in dbt_ingest.places_with_erasures(graph.nodes[model.unique_id], spec.target) %}
        {% if dbt_ingest.are_own_erasures(spec, facts, place.home, dbt_ingest.open_erasures(place.table)) %}
            {% do log(spec.name ~ ': takes over the erasures of ' ~ place.home ~ '.', info=true) %}
            {% do own.append(place.table) %}
        {% endif %}
    {% endfor %}
    {% if not own %}
        {% do return({}) %}
    {% endif %}
    {% do return(dbt_ingest.copy_erasures(spec, facts.cursor, own, facts.sides)) %}
{% endmacro %}


{% macro copy_erasures(spec, cursor, relations, sides) %}
    {% set selects = [] %}
    {% for relation in relations %}
        {% do selects.append(dbt_ingest.erasure_rows_sql(relation)) %}
    {% endfor %}
    {% do selects.append(dbt_ingest.owner_note_sql(graph.nodes[model.unique_id])) %}
    {% set step = dbt_ingest.write_step(dbt_ingest.store_erasures, spec.target, '__erased' in sides, selects) %}
    {% do dbt_ingest.commit_erasure_steps(spec, cursor, [step]) %}
    {% set relation = dbt_ingest.side_relation(spec.target, '__erased') %}
    {% do return({'__erased': {'relation': relation, 'columns': dbt_ingest.erasure_columns()}}) %}
{% endmacro %}


{# Where else in the database a model of this name has erasures: each `home`, with its `table` of them. #}
{% macro places_with_erasures(node, target) %}
    {% set by_schema = {} %}
    {% for table in dbt_ingest.tables_ending_in(target, '__erased') %}
        {% do by_schema.setdefault(table.schema, []).append(table) %}
    {% endfor %}
    {% set places = [] %}
    {% for tables in by_schema.values() %}
        {% set ledger = dbt_ingest.find_relation(dbt_ingest.ledger_relation(tables[0])) %}
        {% for place in dbt_ingest.other_places(ledger, [node], with_versions=true) %}
            {% set home = ledger.incorporate(path={'identifier': place.relation_name}) %}
            {% set name = dbt_ingest.side_relation(home, '__erased').identifier | lower %}
            {% for table in tables if table.identifier | lower == name %}
                {% if name == place.relation_name ~ '__erased' %}
                    {# The ledger has the name in lower case. #}
                    {% set identifier = modules.re.sub('(?i)__erased$', '', table.identifier) %}
                    {% set home = home.incorporate(path={'identifier': identifier}) %}
                {% endif %}
                {% do places.append({'home': home, 'table': table}) %}
            {% endfor %}
        {% endfor %}
    {% endfor %}
    {% do return(places) %}
{% endmacro %}


{#
    The relations that a ledger, if there is one, lists for models of these nodes' names, other than where the nodes
    are built now. `with_versions` adds the other versions of a versioned model, wherever they are.
#}
{% macro other_places(ledger, nodes, with_versions=false) %}
    {% if not ledger %}
        {% do return([]) %}
    {% endif %}
    {% set present_nodes = nodes if with_versions else dbt_ingest.built_nodes() %}
    {% set present = [] %}
    {% for node in present_nodes if node.schema | lower == ledger.schema | lower %}
        {% do present.append(node.alias | lower) %}
    {% endfor %}

    {% set sql -%}
        select distinct dataset, relation_name
        from {{ ledger }}
        where materialization is not null
        order by 1, 2
    {%- endset %}
    {% set names = nodes | map(attribute='name') | list %}
    {% set places = [] %}
    {% for row in dbt_ingest.fetch_rows(sql) %}
        {% set place = {'dataset': row.dataset | string, 'relation_name': row.relation_name | string} %}
        {% if place.dataset.partition('.v')[0] in names and place.relation_name not in present %}
            {% do places.append(place) %}
        {% endif %}
    {% endfor %}
    {% do return(places) %}
{% endmacro %}


{# A model may return to an old alias. The next load there then looks for erasures, as a first one does. #}
{% macro flag_old_aliases(nodes) %}
    {% for home in dbt_ingest.ledger_homes(nodes) %}
        {% set ledger = dbt_ingest.find_relation(dbt_ingest.ledger_relation(home)) %}
        {% for place in dbt_ingest.other_places(ledger, nodes) %}
            {% set relation = home.incorporate(path={'identifier': place.relation_name}) %}
            {% do dbt_ingest.flag_old_alias(place.dataset, relation) %}
        {% endfor %}
    {% endfor %}
{% endmacro %}


{% macro flag_old_alias(name, relation) %}
    {% set cursor = dbt_ingest.open_ledger(name, relation) %}
    {% if not cursor.state or cursor.state.erasing == 'elsewhere' %}
        {% do return(none) %}
    {% endif %}
    {% set spec = dbt_ingest.new_spec({'name': name, 'target': relation}) %}
    {% set entry = {
        'mode': 'erase',
        'finished_at': dbt_ingest.utc_now(),
        'message': 'People were erased from a model of this name under another alias.'
    } %}
    {% set record = {'entry': entry, 'state': dict(cursor.state, erasing='elsewhere')} %}
    {% set step = dbt_ingest.write_step(dbt_ingest.append_record, spec, cursor, 'requested', record) %}
    {% do dbt_ingest.commit_writes(spec, cursor, {'intent': [step]}) %}
{% endmacro %}
