{#
    Every step commits on its own and leaves the same rows, so a run may stop anywhere. Our own rows
    are pruned first, so that the files they leave behind are compacted in the same run.
#}
{% macro run_compaction(job) %}
    {% set tables = [] %}
    {% for node in job.nodes %}
        {% do tables.extend(dbt_ingest.compact_model(job, node)) %}
    {% endfor %}
    {# A ledger is shared, and a change to it could make another thread's load fail. #}
    {% if not job.in_load and not job.where %}
        {% set nodes = job.nodes %}
        {% if job.whole_project %}
            {% set nodes = dbt_ingest.built_nodes() %}
        {% endif %}
        {% for home in dbt_ingest.ledger_homes(nodes) %}
            {% do tables.extend(dbt_ingest.compact_ledger(job, home)) %}
        {% endfor %}
    {% endif %}
    {% if job.snapshot_retention %}
        {% do dbt_ingest.expire_history(job, tables) %}
    {% endif %}
{% endmacro %}


{# Compacts the model's tables, and returns them. #}
{% macro compact_model(job, node) %}
    {% set spec = dbt_ingest.operation_spec(node) %}
    {% set cursor = dbt_ingest.open_ledger(spec.name, spec.target) %}
    {% set table = dbt_ingest.stored_table(spec.target, cursor.state) %}
    {% set sides = {} %}
    {% if table and not job.where %}
        {% set sides = dbt_ingest.side_tables_of(spec.target) %}
        {% do dbt_ingest.prune_side_tables(job, node, cursor, table, sides) %}
    {% endif %}
    {% do adapter.commit() %}
    {% if not table %}
        {% do dbt_ingest.report_compaction(spec.name, 'skipped, as it has no table of its own yet', quiet=true) %}
        {% do return([]) %}
    {% endif %}

    {% set identity = cursor.state.get('identity', {}) %}
    {% set order = identity.get('unique_key') or identity.get('watermark') or [] %}
    {% do dbt_ingest.compact_table(job, spec.name, table, order) %}
    {% for suffix, side in sides.items() %}
        {% set side_order = {'__changes': ['_load_id']}.get(suffix, order) %}
        {% do dbt_ingest.compact_table(dict(job, zorder_by=[]), spec.name ~ suffix, side, side_order, quiet=true) %}
    {% endfor %}
    {% do return([table] + sides.values() | list) %}
{% endmacro %}


{# A removal has the `suffix` of its side table, its `writes`, and the `text` that says what goes. #}
{% macro prune_side_tables(job, node, cursor, table, sides) %}
    {% set spec = dbt_ingest.operation_spec(node) %}
    {% set removals = [] %}
    {% if '__tombstones' in sides %}
        {% do removals.append(dbt_ingest.tombstone_removal(job, node, cursor.state, table, sides['__tombstones'])) %}
    {% endif %}
    {% if '__changes' in sides and job.feed_retention and cursor.state %}
        {% do removals.append(dbt_ingest.feed_removal(job, node, cursor.state, sides['__changes'])) %}
    {% endif %}
    {% set removals = removals | select | list %}

    {% if removals and not job.dry_run %}
        {% set steps = dbt_ingest.flattened(removals | map(attribute='writes') | list) %}
        {% do dbt_ingest.commit_writes(spec, cursor, {'release': steps}) %}
    {% endif %}
    {% for removal in removals %}
        {% do dbt_ingest.report_removal(job, spec.name ~ removal.suffix, removal.text) %}
    {% endfor %}
{% endmacro %}


{# The table that holds the model's rows, or none. Older versions are left as they are: they will be dropped. #}
{% macro stored_table(relation, state) %}
    {% set found = dbt_ingest.find_relation(relation) %}
    {% if found and found.is_view and state.get('versions') %}
        {% set found = dbt_ingest.find_relation(dbt_ingest.version_relation(relation, state.versions[0].number)) %}
    {% endif %}
    {% if found and found.is_table %}
        {% do return(found) %}
    {% endif %}
    {% do return(none) %}
{% endmacro %}


{% macro side_tables_of(relation) %}
    {% set sides = {} %}
    {% for suffix in ['__tombstones', '__events', '__quarantine', '__files', '__changes', '__lock'] %}
        {% set side = dbt_ingest.find_relation(dbt_ingest.side_relation(relation, suffix)) %}
        {% if side and side.is_table %}
            {% do sides.update({suffix: side}) %}
        {% endif %}
    {% endfor %}
    {% do return(sides) %}
{% endmacro %}


{# A ledger is no one model's, and is pruned by a single statement, so this needs no `commit_writes`. #}
{% macro compact_ledger(job, home) %}
    {% set ledger = dbt_ingest.find_relation(dbt_ingest.ledger_relation(home)) %}
    {% if not ledger %}
        {% do return([]) %}
    {% endif %}
    {% set name = ledger.schema ~ '.' ~ ledger.identifier %}
    {% if job.ledger_retention %}
        {% set identifiers = none %}
        {% if not job.whole_project %}
            {% set identifiers = job.nodes | selectattr('schema', 'eq', home.schema) | map(attribute='alias') | list %}
        {% endif %}
        {% set seconds = dbt_ingest.duration_seconds(job.ledger_retention) %}
        {% set count = dbt_ingest.prune_ledger(ledger, seconds, identifiers, job.dry_run) %}
        {% do adapter.commit() %}
        {% if count %}
            {% do dbt_ingest.report_removal(job, name, dbt_ingest.counted(count, 'old row')) %}
        {% endif %}
    {% endif %}
    {% do dbt_ingest.compact_table(dict(job, zorder_by=[]), name, ledger, [], quiet=true) %}
    {% do return([ledger]) %}
{% endmacro %}
