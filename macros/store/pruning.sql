{# Deletes the entries older than `seconds` that nothing reads any more, and returns their number. #}
{% macro prune_ledger(ledger, seconds, identifiers=none, dry_run=false) %}
    {% set obsolete = dbt_ingest.obsolete_entries_sql(ledger, seconds, identifiers) %}
    {% set count = dbt_ingest.count_rows(dbt_ingest.bracketed(obsolete) ~ ' as obsolete') %}
    {% if count and not dry_run %}
        {% set same = '__source.relation_name = __target.relation_name and __source.entry_id = __target.entry_id' %}
        {% do dbt_ingest.delete_matching(ledger, obsolete, same) %}
    {% endif %}
    {% do return(count) %}
{% endmacro %}


{#
    At any age a relation keeps its newest entry, load, state and outcome of tests, the newest readiness mark of
    each partition, and the newest committed load and mark of each mode, since a rebuild voids the marks and backfills
    before it. Backfills are kept for a year at least, as the command line resumes from them. A load's
    entries stay or go together, or its `started` would pass for how it ended. A newer format is left alone.
    Loads with nothing new leave no state, so the newest state may be far older than the newest load.
#}
{% macro obsolete_entries_sql(ledger, seconds, identifiers) %}
    {%- set each = 'over (partition by relation_name)' -%}
    select relation_name, entry_id
    from (
        select
            relation_name, entry_id, load_id, needed,
            max(case when status in ('started', 'committed', 'failed') then needed else 0 end)
                over (partition by relation_name, load_id) as load_needed
        from (
            select
                relation_name, entry_id, load_id, status,
                case
                    when max(format_version) {{ each }} > {{ dbt_ingest.ledger_format() }}
                        or entry_id = max(entry_id) {{ each }}
                        or load_id = max(load_id) {{ each }} and status in ('started', 'committed', 'failed')
                        or entry_id = max(case when state is not null then entry_id end) {{ each }}
                        or entry_id = max(case when status = 'committed' then entry_id end)
                            over (partition by relation_name, mode, forced)
                        or entry_id = max(case when is_ready is not null and mode is not null then entry_id end)
                            over (partition by relation_name, mode, forced)
                        or entry_id = max(case when is_ready is not null then entry_id end)
                            over (partition by relation_name, partition_key)
                        or entry_id = max(case when mode = 'tested' then entry_id end) {{ each }}
                        then 1
                    when coalesce(finished_at, started_at) < case
                        when mode = 'backfill' then {{ dbt_ingest.time_ago_literal([seconds, 366 * 86400] | max) }}
                        else {{ dbt_ingest.time_ago_literal(seconds) }}
                    end then 0
                    else 1
                end as needed
            from {{ ledger }}
            {%- if identifiers is not none %}
            where relation_name in (
                {%- for identifier in identifiers %}
                {{ dbt_ingest.literal(identifier | lower) }}{% if not loop.last %},{% endif %}
                {%- endfor %}
            )
            {%- endif %}
        ) as entries
    ) as judged
    {#- A post-hook's mark shares its entry_id with its load. #}
    group by relation_name, entry_id
    having max(needed) = 0 and max(case when load_id is null then 0 else load_needed end) = 0
{%- endmacro %}
