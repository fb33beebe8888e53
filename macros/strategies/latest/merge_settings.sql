{# The plan's `kept` under dbt's merge_exclude_columns and merge_update_columns. What orders the changes is always updated. #}
{% macro kept_columns(plan) %}
    {# As in dbt, a name that the model does not select is passed over. #}
    {% set named = {'merge_exclude_columns': [], 'merge_update_columns': []} %}
    {% for setting, found in named.items() %}
        {% for name in plan.spec.settings[setting] %}
            {% do found.extend([dbt_ingest.find_column(plan.columns, name)] | select) %}
        {% endfor %}
    {% endfor %}
    {% if plan.spec.settings.merge_exclude_columns and plan.spec.settings.merge_update_columns %}
        {% do dbt_ingest.fail(plan.spec.name, 'UNNAMED', 'merge_exclude_columns and merge_update_columns are both set. Keep one of them.') %}
    {% endif %}
    {% set kept = dbt_ingest.other_columns(plan.columns, named.merge_update_columns) if plan.spec.settings.merge_update_columns
        else named.merge_exclude_columns %}
    {% set ordering = dbt_ingest.same_columns(dbt_ingest.other_columns(kept, plan.roles.key), plan.roles.version + plan.roles.operation) %}
    {% if not plan.roles.key or ordering and not plan.same_code %}
        {% do dbt_ingest.warn(plan.spec.name, 'merge_exclude_columns and merge_update_columns '
            ~ ('do not apply to %s, which orders the changes and is always updated.' % dbt_ingest.column_names(ordering)
            if plan.roles.key else 'have no effect without unique_key. Remove them.')) %}
    {% endif %}
    {% set kept = dbt_ingest.other_columns(kept, plan.roles.key + ordering + plan.roles.derived + plan.kept) %}
    {% do return(plan.kept + kept) %}
{% endmacro %}


{#
    dbt's incremental_predicates as a condition on `__target`, or none. One that hid a stored row from the merge
    would duplicate its key, so it counts only if it names key columns alone and holds for the whole batch.
#}
{% macro honoured_predicates(plan, batch, rules) %}
    {% set predicates = plan.spec.predicates %}
    {% set text = '(' ~ ([predicates] if predicates is string else predicates) | join('\n) and (') ~ '\n)' %}
    {% set names = dbt_ingest.mentioned_names(text) %}
    {% set others = dbt_ingest.other_columns(plan.batch_columns, plan.key) | selectattr('id', 'in', names) | list %}
    {% set pieces = [] %}
    {% for piece in modules.re.split("(?i)('[^']*'" ~ '|(?:dbt_internal_dest\\.)?(?:"[^"]*"|`[^`]*`|\\w+))', text) %}
        {% set column = dbt_ingest.find_column(plan.key, modules.re.sub('(?i)^dbt_internal_dest\\.', '', piece)) %}
        {% do pieces.append('__target.' ~ column.quoted if column else piece) %}
    {% endfor %}
    {% set condition = pieces | join %}
    {% set problem = 'they name more than the key' if others or modules.re.search('(?i)dbt_internal_|\\.__target', condition)
        else 'this load also removes keys that it did not read' if rules.removes or batch.irregular_keys
        else 'some of the keys read do not meet them'
        if dbt_ingest.has_rows('%s as __target where not coalesce(%s, false)' % (batch.relation, condition)) %}
    {% if problem %}
        {% do dbt_ingest.warn(plan.spec.name, 'incremental_predicates are not applied, as %s, and a stored row that they hid would'
            " get a second one. Remove them: the batch's own keys narrow the merge." % problem) %}
    {% endif %}
    {% do return(none if problem else condition) %}
{% endmacro %}


{% macro warn_of_unused_predicates(spec) %}
    {% do dbt_ingest.warn(spec.name, 'incremental_predicates are not applied, as this load merges no single row for each'
        ' key. Remove them: it finds the stored rows that it needs by itself.') %}
{% endmacro %}
