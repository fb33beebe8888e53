{#
    A mark is a ledger entry whose `is_ready` is set; the newest one of a dataset and partition counts.
    `ready_at` is the age of the data. A mark that has it and is not ready lacks only passing tests.
#}
{% macro marks_sql(entries_sql) -%}
    select
        dataset, partition_key, is_ready and not is_void as is_ready, complete_through, row_count, load_id, ready_at,
        case
            when is_void then 'it was rebuilt or rolled back after this partition was marked'
            else not_ready_reason
        end as not_ready_reason,
        invocation_id, finished_at, schema_name, relation_name
    from (
        select
            *,
            {#- A post-hook's mark shares its entry_id with the load that it ran in, and overrides it. #}
            row_number() over (
                partition by schema_name, relation_name, partition_key
                order by entry_id desc, case when status = 'marked' then 0 else 1 end, finished_at desc
            ) as place,
            {#- These loads may take rows away, so partitions marked before them must be marked anew. #}
            coalesce(partition_key is not null and entry_id < max(
                case
                    when partition_key is not null then null
                    when mode in ('initial', 'rollback', 'empty', 'sample') then entry_id
                    when mode in ('refresh', 'rewind') and forced then entry_id
                end
            ) over (partition by schema_name, relation_name), false) as is_void
        from ({{ entries_sql }}) as entries
        where is_ready is not null
    ) as marks
    where {{ dbt_ingest.is_first_sql('place', group_width=3) }}
{%- endmacro %}


{# The relation under which a node's entries are filed. A source's schema is not ours to write in. #}
{% macro mark_home(node) %}
    {% if node.resource_type != 'source' %}
        {% do return(dbt_ingest.node_relation(node)) %}
    {% endif %}
    {% set place = graph.nodes.get('model.dbt_ingest.ingest_readiness') or target %}
    {% set alias = 'source:' ~ dbt_ingest.dataset_name(node) %}
    {% do return(dbt_ingest.node_relation({'database': place.database, 'schema': place.schema, 'alias': alias})) %}
{% endmacro %}


{# The mark that counts now, or none. With `load_id`, the last one of that load. #}
{% macro find_mark(relation, partition=none, load_id=none) %}
    {% set entries = dbt_ingest.own_entries_sql(relation) %}
    {% if not entries %}
        {% do return(none) %}
    {% elif load_id is not none %}
        {% set entries -%}
            select * from ({{ entries }}) as entries where load_id = {{ load_id }}
        {%- endset %}
    {% endif %}
    {% set sql -%}
        select * from ({{ dbt_ingest.marks_sql(entries) }}) as marks
        {%- if partition is none %}
        where partition_key is null
        {%- else %}
        where partition_key = {{ dbt_ingest.literal(partition) }}
        {%- endif %}
    {%- endset %}
    {% set row = dbt_ingest.fetch_row(sql) %}
    {% if not row %}
        {% do return(none) %}
    {% endif %}
    {% do return(dbt_ingest.plain_entry(row)) %}
{% endmacro %}


{# Records a mark that no load made. The caller commits. #}
{% macro append_mark(node, mark) %}
    {% set cursor = dbt_ingest.open_ledger(dbt_ingest.dataset_name(node), dbt_ingest.mark_home(node)) %}
    {% do dbt_ingest.append_entry(cursor, dict(mark, status='marked', finished_at=dbt_ingest.utc_now())) %}
{% endmacro %}


{# Creates the ledger for a node's marks, and its schema, unless they exist. Says whether it did. #}
{% macro ensure_mark_ledger(node) %}
    {% set home = dbt_ingest.mark_home(node) %}
    {% if dbt_ingest.find_relation(dbt_ingest.ledger_relation(home)) %}
        {% do return(false) %}
    {% endif %}
    {% if node.resource_type == 'source' and not adapter.check_schema_exists(home.database, home.schema) %}
        {% do adapter.create_schema(home) %}
    {% endif %}
    {% do return(dbt_ingest.ensure_ledger(home)) %}
{% endmacro %}
