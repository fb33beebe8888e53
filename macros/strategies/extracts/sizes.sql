{#
    Applies max_shrink to each of the `deleting` extracts, which are mapped by their place.

    The parts of one extract may be of a size, but each has other keys than the one before. A few keys can all
    change by chance, so those stop a load only under a timestamp, which is what a loader puts on each row.
#}
{% macro guard_deleted_keys(plan, deleting, sizes) %}
    {% set turnovers = [] %}
    {% for row in sizes if row.place | int in deleting %}
        {% set extract = deleting[row.place | int] %}
        {% set before = row.rows_before | int %}
        {% set after = row.rows_after | int %}
        {% set deleted = row.deleted | int %}
        {% do dbt_ingest.guard_extract_size(plan, extract, before, after) %}
        {% if after and deleted / before > dbt_ingest.turnover_limit(plan.spec) %}
            {% do turnovers.append({'extract': extract, 'before': before, 'deleted': deleted}) %}
        {% endif %}
    {% endfor %}

    {% set least = 1 if plan.version[0].family in ('timestamp', 'timestamptz') else 10 %}
    {% if turnovers | map(attribute='deleted') | sum >= least %}
        {% set first = turnovers[0] %}
        {% set finding -%}
            an extract lacks {{ first.deleted }} of the {{ dbt_ingest.counted(first.before, 'key') }} before it
        {%- endset %}
        {% do dbt_ingest.guard_turnover(plan, finding, dbt_ingest.shown_extract(plan, first.extract)) %}
    {% endif %}
{% endmacro %}


{# The guard judges the source, so erased rows count on both sides. #}
{% macro guard_extract_size(plan, extract, before, after) %}
    {% set limit = dbt_ingest.shrink_limit(plan.spec) %}
    {% if dbt_ingest.shrinks_too_far(before, after, limit) %}
        {% set erased = dbt_ingest.count_erased(plan, (plan.version[0], extract.label)) %}
        {% set check = 'Check that the extract is complete and that all its rows have one snapshot_by' %}
        {% set values = dbt_ingest.shown_extract(plan, extract) %}
        {% do dbt_ingest.guard_sizes(
            plan.spec, before + erased, after + erased, limit, 'the table at one extract', check, values
        ) %}
    {% endif %}
{% endmacro %}


{# The table's size before and after each extract that deletes keys, once `events` replace those in `scope`. #}
{% macro table_sizes_sql(plan, log, extracts, events, scope) -%}
    {% set extract = plan.version[0] -%}
    {% set columns = dbt_ingest.columns_sql(log.versioned_key) -%}
    {% set previous_kind -%}
        lag(_ingest_kind) over ({{ dbt_ingest.key_history_sql(plan.key, extract) }})
    {%- endset -%}
    with __events as (
        select {{ columns }}, _ingest_kind from {{ events }}
        {%- if scope %}
        union all
        select {{ columns }}, _ingest_kind
        from {{ log.known }} as __target
        where not {{ dbt_ingest.in_scope_sql(scope) }}
        {%- endif %}
    ),

    __steps as (
        select
            {{ extract.quoted }},
            case when {{ dbt_ingest.has_values_sql() }} then 1 else 0 end as __ingest_is,
            case when {{ dbt_ingest.has_values_sql(previous_kind) }} then 1 else 0 end as __ingest_was
        from __events
        where {{ dbt_ingest.has_values_sql() }} or _ingest_kind = {{ dbt_ingest.extract_kinds().absent }}
    ),

    __totals as (
        select
            {{ extract.quoted }},
            sum(__ingest_is - __ingest_was) as __ingest_growth,
            count(case when __ingest_is < __ingest_was then 1 end) as __ingest_deleted
        from __steps
        group by {{ extract.quoted }}
    ),

    __sizes as (
        select *, sum(__ingest_growth) over (order by {{ dbt_ingest.oldest_first_sql([extract]) }}) as __ingest_size
        from __totals
    )

    select
        __ingest_place as place,
        __ingest_size - __ingest_growth as rows_before,
        __ingest_size as rows_after,
        __ingest_deleted as deleted
    from __sizes
    inner join {{ extracts.relation }} as extracts on {{ dbt_ingest.match_sql([extract], 'extracts', '__sizes') }}
    where __ingest_deleted > 0 and __ingest_whole = 1
    order by __ingest_place
{%- endmacro %}


{# The test of turnover on all the new extracts in the table `list` at once, before any is compared with the log. #}
{% macro guard_scattered_rows(plan, batch, list) %}
    {% set columns = plan.key + dbt_ingest.own_columns({'__ingest_turn': 'bigint'}) %}
    {% set rows -%}
        (
            select *, dense_rank() over (order by __ingest_place) as __ingest_turn
            from {{ dbt_ingest.read_rows_sql(plan, batch, list) }} as __batch
            where __ingest_known = 0
        ) as __rows
    {%- endset %}
    {% set turns -%}
        (
            select
                __ingest_turn,
                max(__ingest_turn) over () as __ingest_last,
                lead(__ingest_turn) over (partition by {{ dbt_ingest.key_list_sql(plan.key) }} order by __ingest_turn)
                    as __ingest_again
            from ({{ dbt_ingest.distinct_keys_sql(columns, rows) }}) as __keys
        ) as __turns
        where __ingest_turn < __ingest_last
    {%- endset %}
    {% set found = dbt_ingest.tally(turns, {'rows': 'true', 'kept': '__ingest_again = __ingest_turn + 1'}) %}
    {% set deleted = found.rows - found.kept %}
    {% if deleted and deleted / found.rows > dbt_ingest.turnover_limit(plan.spec) %}
        {% set finding -%}
            the next extract lacks the key of {{ deleted }} of {{ dbt_ingest.counted(found.rows, 'row') }}
        {%- endset %}
        {% do dbt_ingest.guard_turnover(plan, finding) %}
    {% endif %}
{% endmacro %}


{% macro turnover_limit(spec) %}
    {% do return([0.9, dbt_ingest.shrink_limit(spec)] | max) %}
{% endmacro %}


{% macro guard_turnover(plan, finding, values=none) %}
    {% set problem -%}
        {{ finding }}, so snapshot_by "{{ plan.version[0].name }}" seems to date rows or chunks, not whole extracts.
    {%- endset %}
    {% set fix -%}
        Give all rows of an extract one value, such as its day. If the keys do all change, set max_shrink: 1.
    {%- endset %}
    {% do dbt_ingest.guard(plan.spec, 'scattered_extracts', problem, fix, values) %}
{% endmacro %}
