{# One relation in each schema where this project may keep a ledger. #}
{% macro ledger_homes(nodes) %}
    {% set homes = {} %}
    {% for node in nodes %}
        {% set place = (node.database ~ '.' ~ node.schema) | lower %}
        {% if place not in homes %}
            {% do homes.update({place: dbt_ingest.node_relation(node)}) %}
        {% endif %}
    {% endfor %}
    {% do return(homes.values() | list) %}
{% endmacro %}


{# The entries of every ledger beside these nodes, with the schema of each. #}
{% macro all_entries_sql(nodes) -%}
    {% set text_type = dbt_ingest.engine().text_type -%}
    {% for ledger in dbt_ingest.existing_ledgers(nodes) -%}
        {% set place = [ledger.database, ledger.schema] | select | join('.') -%}
        select
            {{ dbt_ingest.ledger_columns() | join(', ') }},
            {{ dbt_ingest.typed_literal(place, text_type) }} as schema_name
        from {{ ledger }}
        {% if not loop.last %}union all {% endif -%}
    {% else -%}
        select *, cast(null as {{ text_type }}) as schema_name from ({{ dbt_ingest.no_entries_sql() }}) as entries
    {%- endfor %}
{%- endmacro %}


{% macro existing_ledgers(nodes) %}
    {% set ledgers = [] %}
    {% for home in dbt_ingest.ledger_homes(nodes) %}
        {% set ledger = dbt_ingest.ledger_relation(home) %}
        {% if dbt_ingest.find_relation(ledger) %}
            {% do ledgers.append(ledger) %}
        {% endif %}
    {% endfor %}
    {% do return(ledgers) %}
{% endmacro %}


{# A load may have several entries; the last tells how it ended. #}
{% macro loads_sql(entries_sql) -%}
    select
        dataset, load_id, invocation_id, materialization, mode, status, window_from, window_to, watermark,
        rows_read, rows_applied, rows_superseded, rows_quarantined, rows_inserted, rows_updated, rows_deleted,
        row_count, started_at, finished_at, code_version, source_snapshot, trigger_id, forced, message,
        schema_name, relation_name
    from (
        select *, row_number() over (partition by schema_name, relation_name, load_id order by entry_id desc) as place
        from ({{ entries_sql }}) as entries
        where status in ('started', 'committed', 'failed')
    ) as loads
    where {{ dbt_ingest.is_first_sql('place', group_width=3) }}
{%- endmacro %}


{# The view ingest_loads. #}
{% macro all_loads_sql() %}
    {% do return(dbt_ingest.loads_sql(dbt_ingest.all_entries_sql(dbt_ingest.ingest_nodes()))) %}
{% endmacro %}


{# The view ingest_readiness. Where the engine can list its relations, one that was dropped is not ready. #}
{% macro readiness_sql() %}
    {%- set listing = dbt_ingest.relation_listing_sql() %}
    {%- set entries = dbt_ingest.all_entries_sql(dbt_ingest.built_nodes()) -%}
    select
        dataset,
        partition_key,
        is_ready and is_present as is_ready,
        case when is_ready and is_present then complete_through end as complete_through,
        row_count,
        load_id,
        case when is_ready and is_present then ready_at end as ready_at,
        case when is_present then not_ready_reason else 'its relation does not exist' end as not_ready_reason,
        schema_name,
        relation_name
    from (
        select
            marks.*,
            {%- if listing %}
            marks.relation_name like 'source:%' or exists (
                select 1 from ({{ listing }}) as listed
                where listed.schema_name = lower(marks.schema_name) and listed.relation_name = marks.relation_name
            ) as is_present
            {%- else %}
            true as is_present
            {%- endif %}
        from ({{ dbt_ingest.marks_sql(entries) }}) as marks
    ) as marks
{%- endmacro %}


{# A run that selects only a model in a new schema must not leave the views blind to its ledger. #}
{% macro refresh_views() %}
    {% do dbt_ingest.refresh_view('ingest_loads', dbt_ingest.all_loads_sql) %}
    {% do dbt_ingest.refresh_view('ingest_readiness', dbt_ingest.readiness_sql) %}
{% endmacro %}


{# `select` is the macro that gives the view's SQL. A view that is not built yet stays so. #}
{% macro refresh_view(name, select) %}
    {% set node = graph.nodes.get('model.dbt_ingest.' ~ name) %}
    {% if not node %}
        {% do return(none) %}
    {% endif %}
    {% set view = dbt_ingest.find_relation(dbt_ingest.node_relation(node)) %}
    {% if view and view.is_view %}
        {% do dbt_ingest.lock_relation(view) %}
        {% do dbt_ingest.publish_view(name, view, view, select()) %}
        {% do adapter.commit() %}
    {% endif %}
{% endmacro %}
