{#
    cdc_merge. Events are ranked by sequence, then kind, then their values, then the earliest arrival. The
    order is total and looks at nothing else, so every batching picks the same winner.
#}
{% macro event_rules(plan, batch, tombstones) %}
    {% set rank = plan.version + dbt_ingest.own_columns({'__ingest_kind': 'integer'}) %}
    {% set values = dbt_ingest.other_columns(plan.payload, plan.kept) %}
    {% set deciding = values + plan.operation %}
    {% set other_rank = dbt_ingest.unequal_sql(rank, '__source', '__target', 'ordered') %}
    {% set restates = dbt_ingest.restates_sql(plan) %}
    {% set came_earlier = dbt_ingest.came_earlier_sql(plan) %}
    {% set replaces -%}
        case
            when {{ other_rank }} then true
            {%- if restates != 'false' %}
            when {{ restates }} and {{ dbt_ingest.unequal_sql(deciding, '__source', '__target') }} then true
            {%- endif %}
            else {{ dbt_ingest.after_sql(deciding, '__source', '__target', 'exact', came_earlier) }}
        end
    {%- endset %}
    {% set conflicts -%}
        (not {{ other_rank }} and not {{ restates }} and {{ dbt_ingest.values_conflict_sql(plan, values) }})
    {%- endset %}
    {% set after_delete = dbt_ingest.after_sql(plan.version, '__source', '__tombstone') %}

    {% set rules = dbt_ingest.new_rules({
        'eligible': dbt_ingest.is_keyed_sql('__source.__ingest_kind'),
        'target_kind': dbt_ingest.event_kind_sql(plan.operation[0].quoted),
        'outranks': dbt_ingest.unless_void_sql(dbt_ingest.after_sql(rank, '__target', '__source'), batch),
        'conflicts': conflicts,
        'replaces': replaces,
        'revives': after_delete,
        'buries': after_delete
    }) %}
    {% if dbt_ingest.takes_back(plan) %}
        {% set written = dbt_ingest.other_columns(plan.compared + plan.arrival, plan.kept + plan.roles.ignored) %}
        {% set differs = dbt_ingest.unequal_sql(written, '__source', '__target') %}
        {% do rules.update({'replaces': differs, 'conflicts': 'false'}) %}
    {% endif %}
    {% if batch.repeats %}
        {% do rules.update(dbt_ingest.repeated_event_rules(plan, rank)) %}
    {% endif %}
    {% if batch.truncates or batch.void or 'truncate' in tombstones.markers %}
        {% do rules.update(dbt_ingest.truncate_rules(plan, batch, tombstones, rules.eligible)) %}
    {% endif %}
    {% do return(rules) %}
{% endmacro %}


{% macro repeated_event_rules(plan, rank) %}
    {% set order -%}
        {{ dbt_ingest.descending_sql(dbt_ingest.terms(rank)) }},
        __ingest_carried{% if plan.spec.refresh %} desc{% endif %},
        {{ dbt_ingest.value_order_sql(plan, plan.payload) }}
    {%- endset %}
    {% set ties -%}
        {{ dbt_ingest.is_upsert_sql('__source.__ingest_kind') }}
        and __source.__ingest_carried = other.__ingest_carried
        and not {{ dbt_ingest.unequal_sql(rank, '__source', 'other', 'ordered') }}
        and {{ dbt_ingest.unequal_sql(plan.payload, '__source', 'other') }}
    {%- endset %}
    {% do return({'order': order, 'ties': ties}) %}
{% endmacro %}


{# A truncate ends every row with a lower sequence. The newest is kept as a tombstone, for rows yet to arrive. #}
{% macro truncate_rules(plan, batch, tombstones, eligible) %}
    {% set newest -%}
        (
            select * from {{ batch.accepted }} as __events
            where {{ dbt_ingest.is_truncate_sql() }}
            order by {{ dbt_ingest.descending_sql(dbt_ingest.terms(plan.version)) }}
            limit 1
        )
    {%- endset %}
    {% set arrived = dbt_ingest.greatest_terms(plan.version, newest) %}
    {% set known = dbt_ingest.greatest_terms(plan.version, dbt_ingest.marked_sql(tombstones, 'truncate')) %}
    {% set sequence = dbt_ingest.terms(plan.version, '__source') %}
    {% set eligible -%}
        {{ eligible }}
        {%- if 'truncate' in tombstones.markers %} and not {{ dbt_ingest.greater_sql(known, sequence) }}{% endif %}
        {%- if batch.truncates %} and not {{ dbt_ingest.greater_sql(arrived, sequence) }}{% endif %}
    {%- endset %}
    {% set stays -%}
        (select * from {{ batch.accepted }} as __source where {{ eligible }})
    {%- endset %}
    {% if not batch.truncates %}
        {% do return({'eligible': eligible, 'removes': batch.void, 'stays': stays}) %}
    {% endif %}

    {% set is_truncated = dbt_ingest.greater_sql(arrived, dbt_ingest.terms(plan.version, '__target')) %}
    {% set removes -%}
        ({{ batch.void or 'false' }} or {{ is_truncated }})
    {%- endset %}
    {% set unknown -%}
        (select * from {{ newest }} as __source where {{ dbt_ingest.greater_sql(sequence, known) }})
    {%- endset %}
    {% set marks = {'marker': 'truncate', 'rows': unknown, 'is_event': 'true'} %}
    {% do return({'eligible': eligible, 'removes': removes, 'stays': stays, 'marks': marks}) %}
{% endmacro %}


{# What decides between events of one key, sequence and kind. #}
{% macro value_order_sql(plan, values) -%}
    {{ dbt_ingest.descending_sql(dbt_ingest.terms(values + plan.operation, none, 'exact')) }}
    {%- for term in dbt_ingest.terms(plan.arrival) %}, {{ term }} nulls last{% endfor %}
{%- endmacro %}


{# Of two deliveries of one event, the table keeps the first. #}
{% macro came_earlier_sql(plan) -%}
    {% set arrival = dbt_ingest.other_columns(plan.arrival, plan.key + plan.version + plan.roles.ignored) -%}
    {% if arrival -%}
        coalesce({{ dbt_ingest.terms(arrival, '__source')[0] }} < {{ dbt_ingest.terms(arrival, '__target')[0] }}, false)
    {%- else -%}
        false
    {%- endif %}
{%- endmacro %}


{# A row stored while the model lacked a column holds NULL there, which is no disagreement. #}
{% macro values_conflict_sql(plan, values) -%}
    {% set late = values | selectattr('id', 'in', dbt_ingest.flattened(plan.absences)) | list -%}
    (
        {{ dbt_ingest.unequal_sql(dbt_ingest.other_columns(values, late), '__source', '__target') }}
        {%- for column in late %}
        or {{ dbt_ingest.terms([column], '__target')[0] }} is not null
            and {{ dbt_ingest.unequal_sql([column], '__source', '__target') }}
        {%- endfor %}
    )
{%- endmacro %}


{# Where the batch row is the stored event itself, read again on purpose, its present values win without a tie. #}
{% macro restates_sql(plan) -%}
    {% if plan.routine -%}
        false
    {%- elif plan.revision -%}
        true
    {%- elif plan.facts.adopting or (dbt_ingest.reads_anew(plan) and not (plan.same_code and plan.watermark)) -%}
        true
    {%- elif plan.mode.rereads or plan.facts.prior.table_lost -%}
        ({{ dbt_ingest.match_sql(plan.arrival, '__source', '__target', 'ordered') }})
    {%- else -%}
        false
    {%- endif %}
{%- endmacro %}


{# Whether the batch row comes after the stored one. An event without a sequence has no place in the order. #}
{% macro newer_event_sql(plan) -%}
    (
        {%- for term in dbt_ingest.terms(plan.version, '__target') %}{{ term }} is not null and {% endfor -%}
        {{ dbt_ingest.after_sql(plan.version, '__source', '__target') -}}
    )
{%- endmacro %}
