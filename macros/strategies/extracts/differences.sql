{#
    Each key at each extract that is read, where the batch (`__source`) says something else than the log (`__target`).
    `_ingest_kind` is what the batch says, and `__ingest_was` the kind in the log, if it has the key there.
#}
{% macro extract_differences_sql(plan, batch, log, extracts) -%}
    {% set kinds = dbt_ingest.extract_kinds() -%}
    {% set extract = dict(plan.version[0], filled=true) -%}
    {% set events = dbt_ingest.without_markers_sql(log.known) -%}
    select
        {%- for column in log.data %}
        case
            {%- if column in log.versioned_key %}
            when __source._ingest_kind is null then __target.{{ column.quoted }}
            else __source.{{ column.quoted }}
            {%- elif column in plan.absent %}
            when __source._ingest_kind = {{ kinds.row }} and __target.__ingest_known = 1
                then __target.{{ column.quoted }}
            {%- else %}
            when __source._ingest_kind = {{ kinds.row }} then __source.{{ column.quoted }}
            {%- endif %}
        end as {{ column.quoted }},
        {%- endfor %}
        coalesce(__source._ingest_kind, {{ kinds.absent }}) as _ingest_kind,
        coalesce(__source.__ingest_place, __target.__ingest_place) as __ingest_place,
        coalesce(__source.__ingest_next, __target.__ingest_next) as __ingest_next,
        coalesce(__source.__ingest_whole, __target.__ingest_whole) as __ingest_whole,
        __target._ingest_kind as __ingest_was
    from {{ dbt_ingest.extract_rows_sql(plan, batch, log, extracts) }} as __source
    full join (
        select
            {{ dbt_ingest.columns_sql(dbt_ingest.other_columns(log.data, plan.version), 'spans') }},
            extracts.{{ extract.quoted }},
            _ingest_kind, __ingest_place, __ingest_next, __ingest_whole, __ingest_known
        from {{ dbt_ingest.spans_sql(plan.key, extract, events) }} as spans
        cross join (select * from {{ extracts.relation }} where __ingest_read = 1) as extracts
        where _ingest_kind < {{ kinds.absent }}
            and {{ dbt_ingest.within_span_sql(extract, 'extracts.' ~ extract.quoted) }}
    ) as __target on {{ dbt_ingest.match_sql(batch.key + [extract], '__source', '__target') }}
    where {{ dbt_ingest.differs_from_log_sql(plan) }}
    {%- if extracts.listed | selectattr('withdrawn') | list %}
    union all
    select
        {{ dbt_ingest.columns_sql(log.data, '__target') }},
        {{ kinds.withdrawn }}, __ingest_place, __ingest_next, 1, _ingest_kind
    from {{ events }} as __target
    inner join {{ extracts.relation }} as extracts on {{ dbt_ingest.match_sql([extract], 'extracts', '__target') }}
    where __ingest_withdrawn = 1
    {%- endif %}
{%- endmacro %}


{% macro differs_from_log_sql(plan) -%}
    {% set kinds = dbt_ingest.extract_kinds() -%}
    case
        {%- if plan.mode.reads == 'quarantine' %}
        when coalesce(__source.__ingest_known, __target.__ingest_known) = 1
            then __source._ingest_kind = {{ kinds.row }} and __target._ingest_kind = {{ kinds.rejected }}
        {%- endif %}
        when __source._ingest_kind is null or __target._ingest_kind is null then true
        when __source._ingest_kind = {{ kinds.rejected }}
            then __target._ingest_kind <> {{ kinds.rejected }}
                {#- A row that was once accepted gives way to a rejected one only in a refresh for new code. #}
                {%- if plan.same_code or not plan.spec.refresh %}
                and __target.__ingest_known = 0
                {%- endif %}
        when __target._ingest_kind = {{ kinds.rejected }} then true
        else {{ dbt_ingest.unequal_sql(plan.payload, '__source', '__target') }}
    end
{%- endmacro %}


{# One row for each key of each extract that is read: an accepted one, then the last to arrive, then by its values. #}
{% macro extract_rows_sql(plan, batch, log, extracts) -%}
    {% set rows = dbt_ingest.read_rows_sql(plan, batch, extracts.relation) -%}
    {% if extracts.repeats -%}
        {% set columns -%}
            {{ dbt_ingest.columns_sql(log.data) }},
            _ingest_kind, __ingest_place, __ingest_next, __ingest_whole, __ingest_known
        {%- endset -%}
        {% set group = dbt_ingest.terms(plan.key, none, 'keyed') + ['__ingest_place'] -%}
        {% set rank = dbt_ingest.delivery_terms(plan) + dbt_ingest.terms(plan.payload, none, 'exact') -%}
        ({{ dbt_ingest.first_rows_sql(columns, rows ~ ' as __repeated', group, dbt_ingest.descending_sql(rank)) }})
    {%- else -%}
        {{ rows }}
    {%- endif %}
{%- endmacro %}


{% macro delivery_terms(plan) %}
    {% do return(['_ingest_kind'] + dbt_ingest.terms(plan.arrival)) %}
{% endmacro %}


{# The batch's rows that have a key, in the extracts that the table `list` marks as read. #}
{% macro read_rows_sql(plan, batch, list) -%}
    {% set kinds = dbt_ingest.extract_kinds() -%}
    (
        select
            __batch.*,
            case when __ingest_reasons is null then {{ kinds.row }} else {{ kinds.rejected }} end as _ingest_kind,
            __ingest_place, __ingest_next, __ingest_whole, __ingest_known
        from (select * from {{ batch.rows }} as __batch where not ({{ dbt_ingest.all_null_sql(plan.key) }})) as __batch
        inner join {{ list }} as extracts
            on {{ dbt_ingest.match_sql([dict(plan.version[0], filled=true)], 'extracts', '__batch') }}
        where __ingest_read = 1
    )
{%- endmacro %}


{# The keys that an extract gives with different values in its last delivery of them. #}
{% macro extract_ties_sql(plan, batch, extracts) -%}
    {% set shown = plan.key + plan.version -%}
    {% set of_key %}partition by {{ dbt_ingest.key_list_sql(plan.key) }}, __ingest_place{% endset -%}
    {% set delivery = dbt_ingest.delivery_terms(plan) -%}
    {% set variant = delivery + dbt_ingest.terms(plan.payload, none, 'exact') -%}
    {% set ranked -%}
        (
            select
                {{ dbt_ingest.columns_sql(shown) }},
                rank() over ({{ of_key }} order by {{ dbt_ingest.descending_sql(delivery) }}) as __ingest_delivery,
                rank() over ({{ of_key }} order by {{ dbt_ingest.descending_sql(variant) }}) as __ingest_variant
            from {{ dbt_ingest.read_rows_sql(plan, batch, extracts.relation) }} as __batch
            where _ingest_kind = {{ dbt_ingest.extract_kinds().row }}
        ) as __ranked
        where __ingest_delivery = 1 and __ingest_variant > 1
    {%- endset -%}
    ({{ dbt_ingest.distinct_keys_sql(shown, ranked) }}) as __ties
{%- endmacro %}
