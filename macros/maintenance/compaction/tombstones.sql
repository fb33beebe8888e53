{#
    Removes the `delete` tombstones that a newer tombstone or row supersedes, and those older than
    tombstone_retention. A `horizon` mark is written first: it holds the greatest sequence that expires,
    so that cdc_merge can still tell which late events it has no way to judge.
#}
{% macro prune_tombstones(job, node, state, table, relation) %}
    {% set tombstones = dbt_ingest.stored_tombstones(node, state, table, relation) %}
    {% if not tombstones %}
        {% do return(none) %}
    {% endif %}
    {% set least = 1 if job.force else job.min_rows %}
    {% set deletes = " where _ingest_marker = 'delete'" %}
    {% set glance = dbt_ingest.tally(relation ~ deletes, {'all': 'true', 'old': tombstones.old}) %}
    {% if not glance.old and glance.all < least %}
        {% do return(none) %}
    {% endif %}

    {% set judged = dbt_ingest.judged_tombstones_sql(tombstones) %}
    {% set found = dbt_ingest.tally(judged ~ ' as __judged' ~ deletes, {
        'superseded': "__ingest_fate = 'superseded'", 'expired': "__ingest_fate = 'expired'"
    }) %}
    {% if not found.expired and found.superseded < least %}
        {% do return(none) %}
    {% endif %}
    {% if not job.dry_run %}
        {% if found.expired %}
            {% do dbt_ingest.raise_horizon(tombstones, judged) %}
        {% endif %}
        {% set doomed = 'select * from ' ~ judged ~ " as judged where __ingest_fate = 'superseded'"
            ~ " or __ingest_fate = 'expired' and __ingest_covered" %}
        {% set same = dbt_ingest.match_sql(tombstones.data, '__source', '__target') %}
        {% do dbt_ingest.delete_matching(relation, doomed,
            same ~ ' and __source._ingest_marker = __target._ingest_marker') %}
    {% endif %}
    {% do dbt_ingest.report_removal(job, dbt_ingest.dataset_name(node) ~ '__tombstones',
        found.superseded ~ ' superseded and ' ~ dbt_ingest.counted(found.expired, 'expired tombstone')) %}
{% endmacro %}


{# What the ledger says of the tombstones' key and version, or none if the table does not bear it out. #}
{% macro stored_tombstones(node, state, table, relation) %}
    {% set identity = state.get('identity', {}) %}
    {% set is_cdc = state.get('materialization') == 'cdc_merge' %}
    {% set columns = dbt_ingest.relation_columns(relation) %}
    {% set key_names = identity.get('unique_key') or [] %}
    {% set version_names = identity.get('sequence_by' if is_cdc else 'watermark') or [] %}
    {% set data = columns | rejectattr('id', 'in', ['_ingest_marker', '_ingest_buried_at']) | list %}
    {% if not key_names or data | map(attribute='id') | sort != (key_names + version_names) | unique | sort %}
        {% do return(none) %}
    {% endif %}
    {% set version = [] %}
    {% for name in version_names %}
        {% do version.append(dbt_ingest.find_column(data, name)) %}
    {% endfor %}
    {# Without cdc_merge a row can leave with no tombstone, and then its older tombstone counts again. #}
    {% set by_rows = is_cdc and not dbt_ingest.other_columns(data, dbt_ingest.relation_columns(table)) %}
    {% do return({
        'relation': relation,
        'table': table if by_rows else none,
        'columns': columns,
        'data': data,
        'key': data | selectattr('id', 'in', key_names) | list,
        'version': version,
        'old': dbt_ingest.old_tombstone_sql(node) if is_cdc and state.get('expires') else 'false'
    }) %}
{% endmacro %}


{# Only for a model whose state `expires`: a load has then seen the setting, and later loads heed a horizon. #}
{% macro old_tombstone_sql(node) %}
    {% set name = dbt_ingest.dataset_name(node) %}
    {% set retention = dbt_ingest.node_setting(node, 'tombstone_retention') %}
    {% if not retention %}
        {% do return('false') %}
    {% endif %}
    {% set wanted = dbt_ingest.setting_complaint('duration', retention) %}
    {% if wanted %}
        {% do dbt_ingest.fail(name, 'UNNAMED', 'tombstone_retention is ' ~ retention | pprint ~ '. Set it to ' ~ wanted ~ '.') %}
    {% endif %}
    {% do return('_ingest_buried_at < ' ~ dbt_ingest.time_ago_literal(dbt_ingest.duration_seconds(retention))) %}
{% endmacro %}


{#
    Each `delete` and `horizon` mark with its `__ingest_fate`: superseded, expired or NULL. One whose key
    still has an older row is from a load that stopped half way, and stays. `__ingest_covered` says that it
    lies at or below the horizon.
#}
{% macro judged_tombstones_sql(tombstones) %}
    {%- set data = dbt_ingest.columns_sql(tombstones.data) %}
    {%- set version = dbt_ingest.terms(tombstones.version) -%}
    (
        select
            {{ dbt_ingest.columns_sql(tombstones.data, '__tombstone') }},
            __tombstone._ingest_marker,
            case
                when __tombstone.__ingest_rank > 1 then 'superseded'
                when __tombstone._ingest_marker = 'horizon' then null
                {%- if tombstones.table %}
                when live.__ingest_found then case when {{ dbt_ingest.greater_sql(
                    dbt_ingest.terms(tombstones.version, 'live'), dbt_ingest.terms(tombstones.version, '__tombstone')
                ) }} then 'superseded' end
                {%- endif %}
                when {{ tombstones.old }} then 'expired'
            end as __ingest_fate,
            mark.__ingest_found is not null and not {{ dbt_ingest.greater_sql(
                dbt_ingest.terms(tombstones.version, '__tombstone'), dbt_ingest.terms(tombstones.version, 'mark')
            ) }} as __ingest_covered
        from (
            select *, rank() over (
                partition by _ingest_marker, {{ dbt_ingest.key_list_sql(tombstones.key) }}
                order by {{ dbt_ingest.descending_sql(version) }}
            ) as __ingest_rank
            from {{ tombstones.relation }}
            where _ingest_marker in ('delete', 'horizon')
        ) as __tombstone
        {#- A join, since Delta cannot read a table in a subquery of a write to it. #}
        left join (
            select {{ data }}, true as __ingest_found from {{ tombstones.relation }}
            where _ingest_marker = 'horizon'
            order by {{ dbt_ingest.descending_sql(version) }} limit 1
        ) as mark on true
        {%- if tombstones.table %}
        left join (select {{ data }}, true as __ingest_found from {{ dbt_ingest.all_rows(tombstones.table) }} as __stored) as live
            on {{ dbt_ingest.match_sql(tombstones.key, '__tombstone', 'live') }}
        {%- endif %}
    )
{%- endmacro %}


{% macro raise_horizon(tombstones, judged) %}
    {% set columns = tombstones.data + dbt_ingest.other_columns(tombstones.columns, tombstones.data) %}
    {% set horizon -%}
        select
            {{ dbt_ingest.aligned_sql(tombstones.version, tombstones.data) }},
            'horizon' as _ingest_marker,
            {{ dbt_ingest.time_literal(dbt_ingest.utc_now()) }} as _ingest_buried_at
        from (
            select * from {{ judged }} as __judged where __ingest_fate = 'expired'
            order by {{ dbt_ingest.descending_sql(dbt_ingest.terms(tombstones.version)) }} limit 1
        ) as __newest
        where not __ingest_covered
    {%- endset %}
    {% do dbt_ingest.insert_rows(tombstones.relation, columns, horizon) %}
{% endmacro %}
