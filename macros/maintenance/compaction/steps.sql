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
        {% for home in dbt_ingest.ledger_homes(dbt_ingest.built_nodes() if job.whole_project else job.nodes) %}
            {% do tables.extend(dbt_ingest.compact_ledger(job, home)) %}
        {% endfor %}
    {% endif %}
    {% if job.snapshot_retention %}
        {% do dbt_ingest.expire_history(job, tables) %}
    {% endif %}
{% endmacro %}


{# Compacts the model's tables, and returns them. #}
{% macro compact_model(job, node) %}
    {% set name, relation = dbt_ingest.dataset_name(node), dbt_ingest.node_relation(node) %}
    {% set state = dbt_ingest.open_ledger(name, relation).state %}
    {% set table = dbt_ingest.stored_table(relation, state) %}
    {% set sides = dbt_ingest.side_tables_of(relation) if table and not job.where else {} %}
    {% if '__tombstones' in sides %}
        {% do dbt_ingest.prune_tombstones(job, node, state, table, sides['__tombstones']) %}
    {% endif %}
    {% if '__changes' in sides and job.feed_retention and state %}
        {% do dbt_ingest.prune_feed(job, node, state, sides['__changes']) %}
    {% endif %}
    {% do adapter.commit() %}
    {% if not table %}
        {% do dbt_ingest.report_compaction(name, 'skipped, as it has no table of its own yet', quiet=true) %}
        {% do return([]) %}
    {% endif %}

    {% set identity = state.get('identity', {}) %}
    {% set order = identity.get('unique_key') or identity.get('watermark') or [] %}
    {% do dbt_ingest.compact_table(job, name, table, order) %}
    {% for suffix, side in sides.items() %}
        {% do dbt_ingest.compact_table(dict(job, zorder_by=[]), name ~ suffix, side,
            ['_load_id'] if suffix == '__changes' else order, quiet=true) %}
    {% endfor %}
    {% do return([table] + sides.values() | list) %}
{% endmacro %}


{# The table that holds the model's rows, or none. Older versions are left as they are: they will be dropped. #}
{% macro stored_table(relation, state) %}
    {% set found = dbt_ingest.find_relation(relation) %}
    {% if found and found.is_view and state.get('versions') %}
        {% set found = dbt_ingest.find_relation(dbt_ingest.version_relation(relation, state.versions[0].number)) %}
    {% endif %}
    {% do return(found if found and found.is_table else none) %}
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


{% macro compact_ledger(job, home) %}
    {% set ledger = dbt_ingest.find_relation(dbt_ingest.ledger_relation(home)) %}
    {% if not ledger %}
        {% do return([]) %}
    {% endif %}
    {% set name = ledger.schema ~ '.' ~ ledger.identifier %}
    {% if job.ledger_retention %}
        {% set owners = job.nodes | selectattr('schema', 'eq', home.schema) | map(attribute='alias') | list %}
        {% set seconds = dbt_ingest.duration_seconds(job.ledger_retention) %}
        {% set count = dbt_ingest.prune_ledger(ledger, seconds, none if job.whole_project else owners, job.dry_run) %}
        {% do adapter.commit() %}
        {% if count %}
            {% do dbt_ingest.report_removal(job, name, dbt_ingest.counted(count, 'old row')) %}
        {% endif %}
    {% endif %}
    {% do dbt_ingest.compact_table(dict(job, zorder_by=[]), name, ledger, [], quiet=true) %}
    {% do return([ledger]) %}
{% endmacro %}
