{# For `dbt-ingest report`: each cause in a model's quarantine, with `all_rows` and the `new_rows` since that time. #}
{% macro quarantine_causes_sql(node, since) -%}
    {% set rules = (dbt_ingest.node_setting(node, 'expect') or {}) | map('string') | list -%}
    select
        cause,
        count(*) as all_rows,
        count(case when {{ dbt_ingest.is_new_reject_sql(since) }} then 1 end) as new_rows
    from (
        select
            _ingest_quarantined_at,
            {%- if dbt_ingest.writes_own_errors(node) %}
            case
                when {{ dbt_ingest.names_only_rules_sql('_ingest_reasons', rules) }} then _ingest_reasons
                else 'see _ingest_reasons'
            end as cause
            {%- else %}
            {{ dbt_ingest.cause_sql('_ingest_reasons', rules) }} as cause
            {%- endif %}
        from {{ dbt_ingest.side_relation(dbt_ingest.node_relation(node), '__quarantine') }}
    ) as causes
    group by cause
{%- endmacro %}


{# Whether anything but our readers may fill the column `_error`, whose text could then hold a row's values. #}
{% macro writes_own_errors(node) %}
    {% set macros = [] %}
    {% for id in dbt_ingest.ancestor_ids(node) + [node.unique_id] if id in graph.nodes %}
        {% if modules.re.search('(?i)\\bas\\s+["`]?_error\\b', graph.nodes[id].get('raw_code') or '') %}
            {% do return(true) %}
        {% endif %}
        {% do macros.extend(graph.nodes[id].depends_on.macros) %}
    {% endfor %}
    {% if node.config.materialized != 'cdc_merge' %}
        {% do return(false) %}
    {% endif %}
    {% for reader in ['debezium_changes', 'datastream_changes', 'dms_changes'] %}
        {% if dbt_ingest.calls_macro(macros, 'macro.dbt_ingest.' ~ reader) %}
            {% do return(false) %}
        {% endif %}
    {% endfor %}
    {# It may come from the source, through `select *`. #}
    {% set quarantine = dbt_ingest.side_relation(dbt_ingest.node_relation(node), '__quarantine') %}
    {% do return('_error' in dbt_ingest.ids_of(dbt_ingest.relation_columns(quarantine))) %}
{% endmacro %}
