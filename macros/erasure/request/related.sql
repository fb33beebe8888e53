{# The datasets that an erasure does not reach, for its report. #}

{#
    The names of what lies upstream or downstream of the erased models and keeps rows of its own: `sources`, the
    `followers` of the models that lost rows, and `others`. Every model with an obstacle is among those.
#}
{% macro related_datasets(results, obstacles) %}
    {% set searched = [] %}
    {% set changed = [] %}
    {% set upstream = [] %}
    {% for result in results %}
        {% set node = result.subject.node %}
        {% do searched.append(node.unique_id) %}
        {% do upstream.extend(dbt_ingest.ancestor_ids(node)) %}
        {% if result.tables.values() | selectattr('erased') | list %}
            {% do changed.append(node.unique_id) %}
        {% endif %}
    {% endfor %}

    {% set related = {'sources': [], 'followers': [], 'others': []} %}
    {% for id in upstream | unique | sort if id in graph.sources %}
        {% do related.sources.append(dbt_ingest.dataset_name(graph.sources[id])) %}
    {% endfor %}
    {% set followers = dbt_ingest.rebuilt_follower_ids(changed) %}
    {% set lineage = searched + upstream %}
    {% for node in dbt_ingest.built_nodes() | sort(attribute='name') if node.config.materialized != 'view' %}
        {% set id = node.unique_id %}
        {% set name = dbt_ingest.dataset_name(node) %}
        {% set ancestors = dbt_ingest.ancestor_ids(node) if node.depends_on.get('nodes') else [] %}
        {% if id in followers %}
            {% do related.followers.append(name) %}
        {% elif node.config.materialized == 'derived_load' and ancestors | select('in', changed) | list %}
            {% do related.others.append(name ~ ' (does not follow what was erased, so give it a full refresh)') %}
        {% elif id in obstacles %}
            {% do related.others.append(name ~ ' (' ~ obstacles[id] ~ ')') %}
        {% elif id not in searched and (id in upstream or ancestors | select('in', lineage) | list) %}
            {% do related.others.append(name) %}
        {% endif %}
    {% endfor %}
    {% do return(related) %}
{% endmacro %}


{# The derived models that a reset of the feeds of the `parents` rebuilds, directly or in a chain. #}
{% macro rebuilt_follower_ids(parents, known=[]) %}
    {% set found = [] %}
    {% for node in dbt_ingest.ingest_nodes() if node.config.materialized == 'derived_load' %}
        {% if node.unique_id not in known and dbt_ingest.follows_any_of(node, parents) %}
            {% do found.append(node.unique_id) %}
        {% endif %}
    {% endfor %}
    {% if not found %}
        {% do return(known) %}
    {% endif %}
    {% do return(dbt_ingest.rebuilt_follower_ids(found, known + found)) %}
{% endmacro %}


{% macro follows_any_of(node, parents) %}
    {% set follows = dbt_ingest.node_setting(node, 'follows') %}
    {% if follows is not mapping %}
        {% do return(false) %}
    {% endif %}
    {% for id in dbt_ingest.ancestor_ids(node) if id in parents %}
        {% for name, value in follows.items() if value is not false and dbt_ingest.is_named(graph.nodes[id], name) %}
            {% do return(true) %}
        {% endfor %}
    {% endfor %}
    {% do return(false) %}
{% endmacro %}


{# The tables of models of these names in other places. Production's may be among them, so they are only named. #}
{% macro tables_elsewhere(nodes) %}
    {% set by_database = {} %}
    {% for home in dbt_ingest.ledger_homes(nodes) %}
        {% do by_database.setdefault(home.database | string | lower, home) %}
    {% endfor %}
    {% set names = [] %}
    {% for home in by_database.values() %}
        {% for ledger in dbt_ingest.tables_ending_in(home, '_ingest_ledger') %}
            {% do names.extend(dbt_ingest.tables_left_beside(ledger, nodes)) %}
        {% endfor %}
    {% endfor %}
    {% do return(names | unique | list) %}
{% endmacro %}


{% macro tables_left_beside(ledger, nodes) %}
    {% set places = dbt_ingest.other_places(ledger, nodes) %}
    {% if not places %}
        {% do return([]) %}
    {% endif %}
    {% set tables = dbt_ingest.table_names(ledger) | sort %}
    {% set suffix = '(?:__(?:v\\d+|quarantine(?:_\\d+)?|tombstones|events|changes))?' %}
    {% set names = [] %}
    {% for place in places %}
        {% set pattern = '(?i)^' ~ modules.re.escape(place.relation_name) ~ suffix ~ '$' %}
        {% for table in tables if modules.re.search(pattern, table) %}
            {% do names.append(ledger.schema ~ '.' ~ table) %}
        {% endfor %}
    {% endfor %}
    {% do return(names) %}
{% endmacro %}
