{# Prints, for the command line, the backfills of a model that need not be run again. #}
{% macro backfill_history(model=none) %}
    {% set node = dbt_ingest.find_ingest_node(model, 'backfill_history', ['incremental_load', 'cdc_merge']) %}
    {% set name = dbt_ingest.dataset_name(node) %}
    {% set relation = dbt_ingest.node_relation(node) %}
    {% do dbt_ingest.require_dialect(name) %}
    {% set cursor = dbt_ingest.open_ledger(name, relation) %}

    {% set loads = [] %}
    {% if dbt_ingest.table_matches_state(relation, cursor.state) %}
        {% set loads = dbt_ingest.standing_backfills(cursor, dbt_ingest.code_version(node)) %}
    {% endif %}

    {# The name alone would also select a folder of that name. #}
    {% set file = node.original_file_path.replace('\\', '/').split('/')[-1] %}
    {% set selector = 'package:' ~ node.package_name ~ ',fqn:' ~ node.name ~ ',file:' ~ file %}
    {% do print(tojson({'dataset': name, 'selector': selector, 'loads': loads})) %}
{% endmacro %}


{# The ledger says nothing about a table that something else has dropped or changed since. #}
{% macro table_matches_state(relation, state) %}
    {% if not state or not dbt_ingest.find_relation(relation) %}
        {% do return(false) %}
    {% endif %}
    {% do return(state.get('row_count') is none or state.row_count == dbt_ingest.count_rows(relation)) %}
{% endmacro %}
