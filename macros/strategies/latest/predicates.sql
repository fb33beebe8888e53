{#
    dbt's incremental_predicates as a condition on `__target`, or none. One that hid a stored row from the merge
    would duplicate its key, so it counts only if it names key columns alone and holds for the whole batch.
#}
{% macro honoured_predicates(plan, batch, rules) %}
    {% set predicates = plan.spec.predicates %}
    {% set text -%}
        {%- for predicate in ([predicates] if predicates is string else predicates) %}
        {%- if not loop.first %} and {% endif %}{{ dbt_ingest.bracketed(predicate) }}
        {%- endfor %}
    {%- endset %}
    {% set condition = dbt_ingest.on_target_sql(text, plan.key) %}
    {% set others = dbt_ingest.ids_of(dbt_ingest.other_columns(plan.batch_columns, plan.key)) %}
    {% set names_others = dbt_ingest.mentioned_names(text) | select('in', others) | list %}
    {% set unmet -%}
        {{ batch.relation }} as __target where not coalesce({{ condition }}, false)
    {%- endset %}

    {% if names_others or modules.re.search('(?i)dbt_internal_|\\.__target', condition) %}
        {% set cause = 'they name more than the key' %}
    {% elif rules.removes or batch.irregular_keys %}
        {% set cause = 'this load also removes keys that it did not read' %}
    {% elif dbt_ingest.has_rows(unmet) %}
        {% set cause = 'some of the keys read do not meet them' %}
    {% else %}
        {% do return(condition) %}
    {% endif %}
    {% set message -%}
        incremental_predicates are not applied, as {{ cause }}, and a stored row that they hid would get a second one.
        Remove them: the batch's own keys narrow the merge.
    {%- endset %}
    {% do dbt_ingest.warn(plan.spec.name, message) %}
    {% do return(none) %}
{% endmacro %}


{# Users' SQL in which each key column, bare or under dbt's alias, is that of `__target`. #}
{% macro on_target_sql(text, key) %}
    {% set string_or_name = "(?i)('[^']*'" ~ '|(?:dbt_internal_dest\\.)?(?:"[^"]*"|`[^`]*`|\\w+))' %}
    {% set pieces = [] %}
    {% for piece in modules.re.split(string_or_name, text) %}
        {% set column = dbt_ingest.find_column(key, modules.re.sub('(?i)^dbt_internal_dest\\.', '', piece)) %}
        {% do pieces.append('__target.' ~ column.quoted if column else piece) %}
    {% endfor %}
    {% do return(pieces | join) %}
{% endmacro %}


{% macro warn_of_unused_predicates(spec) %}
    {% set message -%}
        incremental_predicates are not applied, as this load merges no single row for each key. Remove them: it finds
        the stored rows that it needs by itself.
    {%- endset %}
    {% do dbt_ingest.warn(spec.name, message) %}
{% endmacro %}
