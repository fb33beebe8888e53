{# What follows a load's writes: post-hooks, grants, docs, access rules and indexes. #}
{% macro needs_finishing(plan, size, restricted) %}
    {% if post_hooks or config.get('grants') or config.get('persist_docs') %}
        {% do return(true) %}
    {% elif restricted or plan.facts.cursor.state.owed_policies %}
        {% do return(true) %}
    {% elif not dbt_ingest.engine().indexes %}
        {% do return(false) %}
    {% endif %}
    {% do return(plan.rebuild or plan.schema or dbt_ingest.needs_tuning(plan, size.count)) %}
{% endmacro %}


{# Returns the load's record, with the table's size after the hooks, which the next load will compare with its own. #}
{% macro finish_load(plan, batch, changes, size, restricted) %}
    {% set spec = plan.spec %}
    {% set relation = changes.published or spec.target %}
    {# Hooks and dbt's own macros do not know the queue. #}
    {% do dbt_ingest.close_queue() %}

    {% if (plan.rebuild or plan.schema) and relation.is_table %}
        {% set size = dbt_ingest.counted_size(size.count, dbt_ingest.row_counter(relation)) %}
    {% endif %}
    {% if post_hooks %}
        {% do dbt_ingest.run_post_hooks(spec, plan.id) %}
        {% set known = {'row_count': size.count, 'counter': size.counter} %}
        {% set size = dbt_ingest.table_size(relation, dbt_ingest.row_counter(relation), known) %}
        {% do size.update({'unsure': dbt_ingest.outer_hooks(post_hooks) | length > 0}) %}
    {% endif %}
    {% if config.get('grants') %}
        {% do apply_grants(relation, config.get('grants'), should_revoke=plan.facts.existing is not none) %}
    {% endif %}
    {% if config.get('persist_docs') %}
        {% do dbt_ingest.write_docs(relation) %}
    {% endif %}

    {% if post_hooks or config.get('grants') or (restricted and dbt_ingest.engine().transactions) %}
        {% do dbt_ingest.close_side_tables(spec.name, spec.target) %}
    {% endif %}
    {% if post_hooks or plan.facts.cursor.state.owed_policies %}
        {% do dbt_ingest.assert_policies_restored(plan, relation) %}
    {% endif %}

    {% set record = dbt_ingest.committed_record(plan, batch, changes, size) %}
    {% if dbt_ingest.needs_tuning(plan, size.count) %}
        {% do record.state.update(dbt_ingest.tune_table(plan, size.count)) %}
    {% endif %}
    {% do return(record) %}
{% endmacro %}


{# A table of 100,000 rows needs an index on its key, and so do its tombstones and events once they are large. #}
{% macro needs_tuning(plan, rows) %}
    {% if not (plan.key and dbt_ingest.engine().indexes) or rows < 100000 %}
        {% do return(false) %}
    {% elif not plan.routine %}
        {% do return(true) %}
    {% elif not dbt_ingest.ids_of(plan.key) | select('in', plan.facts.stored.indexed or []) | list %}
        {% do return(not plan.facts.prior.advised) %}
    {% endif %}
    {% for suffix, side in plan.facts.sides.items() if suffix in ('__tombstones', '__events') %}
        {% if side.pages > 50 and not side.indexed %}
            {% do return(true) %}
        {% endif %}
    {% endfor %}
    {% do return(false) %}
{% endmacro %}
