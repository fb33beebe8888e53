{# Post-hooks, grants and docs. Returns the table's size after them, which the next load will compare with its own. #}
{% macro finish_table(plan, relation, size) %}
    {% if plan.rebuild or plan.schema %}
        {% set reading = dbt_ingest.row_counter(relation) if relation.is_table else none %}
        {% set size = dict(size, counter=reading and [reading[0], reading[1] - size.count]) %}
    {% endif %}
    {% if post_hooks %}
        {% do dbt_ingest.run_post_hooks(plan, plan.id) %}
        {% set size = dict(
            dbt_ingest.table_size(relation, dbt_ingest.row_counter(relation), dict(size, row_count=size.count)),
            unsure=post_hooks | rejectattr('transaction') | list
        ) %}
    {% endif %}
    {% do apply_grants(relation, config.get('grants'), should_revoke=plan.existing is not none) if config.get('grants') %}
    {% do dbt_ingest.write_docs(relation) if config.get('persist_docs') %}
    {% do return(size) %}
{% endmacro %}
