{# Erasures are stored beside the model's table, so a model that is built in a new place must fetch them. #}

{# A clone reads the same source as its origin, so it takes over the origin's erasures. Returns them as a side table. #}
{% macro inherited_erasures(spec, origin, sides) %}
    {% set theirs = dbt_ingest.find_relation(dbt_ingest.side_relation(origin, '__erased')) %}
    {% do return(dbt_ingest.copy_erasures(spec, [theirs] if theirs else [], sides)) %}
{% endmacro %}


{% macro copy_erasures(spec, relations, sides) %}
    {% if not relations %}
        {% do return({}) %}
    {% endif %}
    {% set sql -%}
        {% for relation in relations %}
        {{ dbt_ingest.erasure_rows_sql(relation) }}
        union all
        {% endfor %}
        {{ dbt_ingest.erasure_note_sql('owner', '[]', dbt_ingest.erasure_owner(graph.nodes[model.unique_id])) }}
    {%- endset %}
    {% set stored = dbt_ingest.store_erasures(spec.target, '__erased' in sides, sql) %}
    {% do return({'__erased': {'relation': stored, 'columns': dbt_ingest.erasure_columns()}}) %}
{% endmacro %}


{# At a first load: the erasures that this model has under another alias or schema, as a side table of its own. #}
{% macro erasures_from_elsewhere(spec, facts) %}
    {% set node = graph.nodes[model.unique_id] %}
    {% set listed = dbt_ingest.tables_ending_in(spec.target, '__erased') %}
    {% set places = [] %}
    {% for schema, tables in listed | groupby('schema') %}
        {% set ledger = dbt_ingest.find_relation(dbt_ingest.ledger_relation(tables[0])) %}
        {% for place in (dbt_ingest.other_places(ledger, [node], with_versions=true) if ledger else []) %}
            {% set home = ledger.incorporate(path={'identifier': place.relation_name}) %}
            {% set name = dbt_ingest.side_relation(home, '__erased').identifier | lower %}
            {% for table in tables if table.identifier | lower == name %}
                {% if name == place.relation_name ~ '__erased' %}
                    {# The ledger has the name in lower case. #}
                    {% set home = home.incorporate(path={'identifier': table.identifier.rpartition('__')[0]}) %}
                {% endif %}
                {% do places.append({'home': home, 'erasures': dbt_ingest.open_erasures(table)}) %}
            {% endfor %}
        {% endfor %}
    {% endfor %}

    {% set own = [] %}
    {% for place in places if dbt_ingest.are_own_erasures(spec, facts, place.home, place.erasures) %}
        {% do log(spec.name ~ ': takes over the erasures of ' ~ place.home ~ '.', info=true) %}
        {% do own.append(place.erasures.rows) %}
    {% endfor %}
    {% do return(dbt_ingest.copy_erasures(spec, own, facts.sides)) %}
{% endmacro %}


{#
    The relations that a ledger lists for models of these nodes' names, other than where the nodes are built now.
    `with_versions` adds the other versions of a versioned model, wherever they are.
#}
{% macro other_places(ledger, nodes, with_versions=false) %}
    {% set sql -%}
        select distinct dataset, relation_name from {{ ledger }} where materialization is not null order by 1, 2
    {%- endset %}
    {% set names, present = nodes | map(attribute='name') | list, [] %}
    {% for node in (nodes if with_versions else dbt_ingest.built_nodes())
        if node.schema | lower == ledger.schema | lower %}
        {% do present.append(node.alias | lower) %}
    {% endfor %}
    {% set places = [] %}
    {% for row in dbt_ingest.fetch_rows(sql) %}
        {% set name, relation_name = row.dataset | string, row.relation_name | string %}
        {% if name.partition('.v')[0] in names and relation_name not in present %}
            {% do places.append({'dataset': name, 'relation_name': relation_name}) %}
        {% endif %}
    {% endfor %}
    {% do return(places) %}
{% endmacro %}


{#
    Another project, or another deployment of this one, may have a model of the same name whose ids are other people.
    The erasures' note on their owner decides, and so do the people who are left in the table at `home`.
#}
{% macro are_own_erasures(spec, facts, home, erasures) %}
    {% set owner = dbt_ingest.erasure_owner(graph.nodes[model.unique_id]) %}
    {% set owners = erasures.notes | selectattr('basis', 'eq', 'owner') | map(attribute='salt') | list %}
    {% set projects = modules.re.findall('(\\w+):', owners | join(' ')) %}
    {% if owners and owner.partition(':')[0] not in projects %}
        {% do return(false) %}
    {% endif %}
    {% set source = dbt_ingest.source_table(facts) if facts.sql else none %}
    {% set agree = dbt_ingest.are_same_people(home, source, erasures) if source else none %}
    {% if agree or (agree is none and owner in owners) %}
        {% do return(true) %}
    {% endif %}

    {% set doubtful = erasures %}
    {% if agree is false and owner not in owners %}
        {% set doubtful = dbt_ingest.erasures_of_texts(erasures, source.columns) %}
    {% endif %}
    {% if not spec.trial and '__erased' not in facts.sides
        and (dbt_ingest.has_erased_rows([source], doubtful) if source else not owners) %}
        {% do dbt_ingest.guard(spec, 'UNNAMED', 'a model of this name was built as ' ~ home ~ ', and rows that were erased there'
            ~ ' would be loaded here. It cannot be told whether they are the same people.',
            'If they are, copy ' ~ erasures.rows ~ ' to ' ~ dbt_ingest.side_relation(spec.target, '__erased') ~ '.') %}
    {% endif %}
    {% do return(false) %}
{% endmacro %}


{# The rules on values that are text. Unlike a number, an address is likely to be one person everywhere. #}
{% macro erasures_of_texts(erasures, columns) %}
    {% set rules = [] %}
    {% for rule in erasures.rules if rule.basis == 'value' %}
        {% if dbt_ingest.all_named(columns, dbt_ingest.rule_names(rule)) | selectattr('family', 'eq', 'text') | list %}
            {% do rules.append(rule) %}
        {% endif %}
    {% endfor %}
    {% do return(dict(erasures, rules=rules)) %}
{% endmacro %}


{# Whether most of the keys or values that both have go with the same texts. None if they share none. #}
{% macro are_same_people(home, source, erasures) %}
    {% set relation = dbt_ingest.find_relation(home) %}
    {% if not relation %}
        {% do return(none) %}
    {% endif %}
    {% set old = {'columns': dbt_ingest.relation_columns(relation), 'rows': dbt_ingest.all_rows(relation)} %}
    {% for rule in erasures.rules if rule.basis in ('key', 'value') %}
        {% set names = dbt_ingest.rule_names(rule) %}
        {% set others = dbt_ingest.other_shared_names(old, source, names) %}
        {% set texts = dbt_ingest.all_named(old.columns, others) | selectattr('family', 'eq', 'text') | list %}
        {% if others and dbt_ingest.all_named(old.columns, names) and dbt_ingest.all_named(source.columns, names) %}
            {% set found = dbt_ingest.compare_people(
                old, source, names, dbt_ingest.ids_of(texts) or others, [], true) %}
            {% if found.kept or found.moved %}
                {% do return(found.kept > found.moved) %}
            {% endif %}
        {% endif %}
    {% endfor %}
    {% do return(none) %}
{% endmacro %}


{% macro source_table(facts) %}
    {% do return({'columns': facts.model_columns, 'rows': dbt_ingest.bracketed(facts.sql)}) %}
{% endmacro %}


{# A model may return to an old alias. The next load there then looks for erasures, as a first one does. #}
{% macro flag_old_aliases(nodes) %}
    {% for home in dbt_ingest.ledger_homes(nodes) %}
        {% set ledger = dbt_ingest.find_relation(dbt_ingest.ledger_relation(home)) %}
        {% for place in (dbt_ingest.other_places(ledger, nodes) if ledger else []) %}
            {% set old = home.incorporate(path={'identifier': place.relation_name}) %}
            {% set cursor = dbt_ingest.open_ledger(place.dataset, old) %}
            {% if cursor.state and not cursor.state.erasing %}
                {% do dbt_ingest.append_entry(cursor, {
                    'mode': 'erase',
                    'status': 'requested',
                    'finished_at': dbt_ingest.utc_now(),
                    'message': 'People were erased from a model of this name under another alias.'
                }, dict(cursor.state, erasing='elsewhere')) %}
            {% endif %}
        {% endfor %}
    {% endfor %}
{% endmacro %}
