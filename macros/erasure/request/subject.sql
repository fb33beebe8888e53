{#
    The subject: a model as an erasure meets it.

    spec              its name and relation, and the scratch tables made so far
    node
    cursor            its place in the ledger
    tables            by suffix, each that may hold its rows: the `relation`, its `columns`, and `rows` to select from
    relations         those of the tables, and of one that is known to be empty
    live              the suffix of the table that readers see, or none
    columns           those of any of the tables
    key               the columns whose whole history goes with a row
    linked            a row may have changed its key
    version           the columns that order a key's rows
    erased_table      its table of erasures, or none
    stored_rules      the rules in that table, once they are read
    salt              the salt of its first rule, if it has none yet
    plain             the search compares texts, and hashes only what it finds
    awaits_erasures   its next load must fetch erasures that were made under another alias
    is_foreign        it is a view of something else, such as a clone
#}
{% macro new_subject(values) %}
    {% set defaults = {
        'spec': none,
        'node': none,
        'cursor': none,
        'tables': {},
        'relations': [],
        'live': none,
        'columns': [],
        'key': [],
        'linked': false,
        'version': [],
        'erased_table': none,
        'stored_rules': [],
        'salt': local_md5(invocation_id ~ values.spec.target ~ dbt_ingest.utc_now()),
        'plain': false,
        'awaits_erasures': false,
        'is_foreign': false
    } %}
    {% do return(dict(defaults, **values)) %}
{% endmacro %}


{# Locks the model and reads it. `listings` keeps each schema's tables, so that they are listed once for all models. #}
{% macro read_subject(spec, node, listings=none) %}
    {% do dbt_ingest.lock_relation(spec.target) %}
    {% set relations = dbt_ingest.subject_relations(spec.target, listings) %}
    {% set found = dbt_ingest.survey(relations, none) %}
    {% set cursor = dbt_ingest.ledger_cursor(spec.name, spec.target, found.newest) %}
    {% if listings is not none and (cursor.newest.get('rival_entries') or cursor.newest.get('status') == 'started') %}
        {# Another run may have made a table since the schema was listed. #}
        {% do return(dbt_ingest.read_subject(spec, node)) %}
    {% endif %}

    {% set state = cursor.state %}
    {% set is_table = found.tables.get('', {}).get('columns') %}
    {% set live = '' %}
    {% if state.versions and not is_table %}
        {% set live = '__v' ~ state.versions[0].number %}
    {% endif %}
    {% set tables = {} %}
    {% for suffix in [live] + relations | list if suffix != '__erased' %}
        {% set table = found.tables.get(suffix, {}) %}
        {% if table.get('columns') %}
            {% do tables.update({suffix: dict(table, rows=dbt_ingest.all_rows(table.relation))}) %}
        {% endif %}
    {% endfor %}
    {% set known_empty = ['__quarantine'] if state.quarantine_empty and live in tables else [] %}
    {% set columns = dbt_ingest.columns_of_any(tables.values()) %}

    {% do return(dbt_ingest.new_subject({
        'spec': spec,
        'node': node,
        'cursor': cursor,
        'tables': dbt_ingest.without_keys(tables, known_empty),
        'relations': tables.values() | map(attribute='relation') | list,
        'live': live if live in tables else none,
        'columns': columns,
        'key': dbt_ingest.all_named(columns, dbt_ingest.person_key_names(node, state)),
        'linked': state.has_key_changes is true,
        'version': dbt_ingest.stored_version_columns(columns, state),
        'erased_table': found.tables.get('__erased', {}).get('relation'),
        'awaits_erasures': state.erasing == 'elsewhere',
        'is_foreign': '' in found.tables and not is_table and not state.versions
    })) %}
{% endmacro %}


{# The columns of several tables or fits, each name once. #}
{% macro columns_of_any(tables) %}
    {% set by_id = {} %}
    {% for column in dbt_ingest.flattened(tables | map(attribute='columns')) %}
        {% do by_id.setdefault(column.id, column) %}
    {% endfor %}
    {% do return(by_id.values() | list) %}
{% endmacro %}


{# The model's key, if that tells who a row is. A derived row belongs to its group, not to the person whom it names. #}
{% macro person_key_names(node, state) %}
    {% if node.config.materialized == 'derived_load' %}
        {% do return([]) %}
    {% endif %}
    {% set names = dbt_ingest.identity_names(state, ['unique_key']) or dbt_ingest.configured_key_names(node) %}
    {% if names and dbt_ingest.generated_names(node, names) %}
        {% do return([]) %}
    {% endif %}
    {% do return(names) %}
{% endmacro %}


{% macro stored_version_columns(columns, state) %}
    {% set sequence = dbt_ingest.identity_names(state, ['sequence_by', 'snapshot_by']) %}
    {% set names = (sequence + dbt_ingest.identity_names(state, ['watermark'])) | unique | list %}
    {% do return(dbt_ingest.all_named(columns, names | select('in', dbt_ingest.ids_of(columns)) | list)) %}
{% endmacro %}


{# By suffix, the relations that the model may have. With `listings`, only those that its schema has. #}
{% macro subject_relations(target, listings) %}
    {% set listing = dbt_ingest.table_listing(target, {} if listings is none else listings) %}
    {% set numbered = dbt_ingest.numbered_suffixes(target, listing.numbered) %}
    {% set suffixes = ['__quarantine', '__tombstones', '__events', '__changes'] + numbered %}
    {% set relations = {} %}
    {% for suffix, relation in dbt_ingest.own_relations(target, suffixes).items() %}
        {% if listings is none or not suffix or relation.identifier | lower in listing.names %}
            {% do relations.update({suffix: relation}) %}
        {% endif %}
    {% endfor %}
    {% do return(relations) %}
{% endmacro %}


{# The `names` of a schema's tables. Versions and set-aside quarantines are `numbered`, and only found by name. #}
{% macro table_listing(target, listings) %}
    {% set place = (target.database ~ '.' ~ target.schema) | lower %}
    {% if place not in listings %}
        {% set names = dbt_ingest.table_names(target) | map('lower') | sort %}
        {% set numbered = modules.re.findall('(?m)^(.*)(__(?:v|quarantine_)\\d+)$', names | join('\n')) %}
        {% do listings.update({place: {'names': names, 'numbered': numbered}}) %}
    {% endif %}
    {% do return(listings[place]) %}
{% endmacro %}


{% macro numbered_suffixes(target, numbered) %}
    {% set name = target.identifier | lower %}
    {% set suffixes = [] %}
    {# A long name is cut and given a hash, so only its start is sure to be the model's. #}
    {% for stem, suffix in numbered if stem == name or (stem | length > 30 and name.startswith(stem[:10])) %}
        {% if dbt_ingest.side_relation(target, suffix).identifier | lower == stem ~ suffix %}
            {% do suffixes.append(suffix) %}
        {% endif %}
    {% endfor %}
    {% do return(suffixes) %}
{% endmacro %}
