{# A large table needs an index on its key. Where it has one, its tombstones and events get one too. #}
{% macro postgres__ingest_tune_table(plan, rows) %}
    {% set is_new = plan.rebuild or plan.facts.adopting %}
    {% if is_new %}
        {% set analyze -%}
            analyze {{ plan.spec.target }} ({{ dbt_ingest.columns_sql(plan.key) }})
        {%- endset %}
        {% do dbt_ingest.run_sql(analyze) %}
    {% endif %}

    {% set advised = plan.facts.prior.advised is true %}
    {% if dbt_ingest.postgres_key_is_indexed(plan) %}
        {% do dbt_ingest.postgres_index_side_tables(plan, is_new) %}
    {% elif not (is_new or advised) and plan.spec.layout == plan.facts.prior.layout %}
        {% set message -%}
            {{ plan.spec.name }}: each load reads all {{ rows }} rows, as there is no index on its key.
            Add indexes=[{'columns': {{ plan.key | map(attribute='name') | list }}}] to its config.
        {%- endset %}
        {% do log(dbt_ingest.one_line(message), info=true) %}
        {% set advised = true %}
    {% endif %}
    {% do return({'advised': advised}) %}
{% endmacro %}


{# Whether an index, built or declared, begins with a column of the key. #}
{% macro postgres_key_is_indexed(plan) %}
    {% set leading = (plan.facts.stored.indexed or []) | list %}
    {% for index in config.get('indexes') or [] %}
        {% do leading.append(index.columns[0] | lower) %}
    {% endfor %}
    {% do return(dbt_ingest.ids_of(plan.key) | select('in', leading) | list | length > 0) %}
{% endmacro %}


{% macro postgres_index_side_tables(plan, is_new) %}
    {% for suffix in ['__tombstones', '__events'] %}
        {% set surveyed = plan.facts.sides.get(suffix) %}
        {% if surveyed %}
            {% set needs_index = surveyed.pages > 50 and not surveyed.indexed %}
        {% else %}
            {# A log that this load made is as large as the table. #}
            {% set needs_index = is_new and suffix == '__events' %}
        {% endif %}
        {% set table = dbt_ingest.side_relation(plan.spec.target, suffix) %}
        {% if needs_index and dbt_ingest.find_relation(table) %}
            {% set sql -%}
                create index on {{ table }} ({{ dbt_ingest.columns_sql(plan.key) }});
                {% if suffix == '__events' -%}
                {# Each load of extracts looks for the rows that record whole extracts, which have this kind. -#}
                create index on {{ table }} (_ingest_kind) where _ingest_kind = 4;
                {% endif -%}
                analyze {{ table }}
            {%- endset %}
            {% do dbt_ingest.run_sql(sql) %}
        {% endif %}
    {% endfor %}
{% endmacro %}


{#
    One index for each query of `last_entries_sql`. A run must not wait or fail for their sake, so a ledger that is
    being written, or that another role owns, is left to a later one.
#}
{% macro postgres__ingest_index_ledger(ledger) %}
    {% set is_missing -%}
        not exists (
            select 1 from pg_index
            where indrelid = {{ dbt_ingest.postgres_oid_sql(ledger) }}
                and pg_get_indexdef(indexrelid) like '%(relation_name, entry_id) WHERE (state IS NOT NULL)'
        )
    {%- endset %}
    {% set block -%}
        begin
            if {{ is_missing }} then
                lock table {{ ledger }} in share row exclusive mode nowait;
            end if;
            {# Another run may have made them just before the lock. -#}
            if {{ is_missing }} then
                create index on {{ ledger }} (relation_name, entry_id);
                create index on {{ ledger }} (relation_name, entry_id)
                    where status in ('started', 'committed', 'failed');
                create index on {{ ledger }} (relation_name, entry_id) where state is not null;
            end if;
        exception when lock_not_available or insufficient_privilege then null;
        end
    {%- endset %}
    {% do dbt_ingest.run_sql(dbt_ingest.postgres_do_sql(block)) %}
{% endmacro %}


{% macro postgres_built_indexes(relation) %}
    {% set sql -%}
        select
            indisunique as is_unique,
            amname as method,
            (
                select string_agg(pg_get_indexdef(indexrelid, place, true), ',' order by place)
                from generate_series(1, indnkeyatts) as place
            ) as columns
        from pg_index
        inner join pg_class on pg_class.oid = indexrelid
        inner join pg_am on pg_am.oid = relam
        where indrelid = {{ dbt_ingest.postgres_oid_sql(relation) }} and indpred is null
    {%- endset %}
    {% do return(dbt_ingest.fetch_rows(sql)) %}
{% endmacro %}
